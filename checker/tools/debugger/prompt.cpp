#include "checker/tools/debugger/prompt.hpp"

#include <histedit.h>

#include <clocale>
#include <cstdio>
#include <memory>

namespace heddle::debugger {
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

std::optional<std::string> read_typed_line() {
  static LineEditor editor;
  return editor.read();
}

}  // namespace heddle::debugger
