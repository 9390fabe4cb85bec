#include "checker/tools/cli/prompt.hpp"

#include <fmt/format.h>
#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <memory>

#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

class LineEditor {
 public:
  LineEditor() {
    constexpr int lines_kept = 500;
    static_cast<void>(std::setlocale(LC_CTYPE, ""));  // So that accents can be typed.
    editor_.reset(el_init("heddle", stdin, stdout, stderr));
    if (!editor_ || !past_) throw std::bad_alloc();
    ::history(past_.get(), &event_, H_SETSIZE, lines_kept);
    ::history(past_.get(), &event_, H_SETUNIQUE, 1);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, ::history, past_.get());
    el_set(editor_.get(), EL_PROMPT, +[](EditLine*) { return "(heddle) "; });
  }

  std::optional<std::string> read() {
    int count = 0;
    const char* const text = el_gets(editor_.get(), &count);
    if (text == nullptr || count <= 0) return std::nullopt;
    std::string line = text;
    if (line.ends_with('\n')) line.pop_back();
    if (!line.empty()) ::history(past_.get(), &event_, H_ENTER, line.c_str());
    return line;
  }

 private:
  std::unique_ptr<::History, decltype(&history_end)> past_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
  HistEvent event_{};
};

}  // namespace

bool is_interactive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

std::optional<std::string> read_typed_line() {
  static LineEditor editor;
  return editor.read();
}

std::optional<std::string> read_script_line(std::istream& script) {
  constexpr std::size_t longest = 65'536;
  std::string line;
  for (int letter = script.get(); letter != '\n'; letter = script.get()) {
    if (letter == EOF) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() == longest) throw InputError(fmt::format("a command is longer than {} bytes", longest));
    line += static_cast<char>(letter);
  }
  return line;
}

}  // namespace heddle::cli
