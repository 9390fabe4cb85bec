#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "checker/report/printing.hpp"
#include "checker/tools/cli/app.hpp"
#include "tests/support/seeds.hpp"

namespace heddle::test {

/// A folder that is gone, with all in it, when this is.
class Scratch {
 public:
  Scratch() {
    static int count = 0;
    path_ = std::filesystem::temp_directory_path() /
            ("heddle-" + std::to_string(getpid()) + "-" + std::to_string(++count));
    std::filesystem::create_directory(path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch& operator=(Scratch&&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string path(std::string_view name) const { return path_ / name; }
  /// Gives the file's path.
  std::string write(std::string_view name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::filesystem::path path_;
};

/// Runs heddle in this process, as from a shell that is no terminal.
inline Report run(const std::vector<std::string>& arguments, Network* network = nullptr,
                  const Thresholds& thresholds = {}) {
  Report report = cli::execute(arguments, {}, network, thresholds);
  // Tables and long lists are formatted only as a report is printed.
  std::string text;
  std::string json;
  print_text(report, [&](std::string_view piece) { text += piece; });
  print_json(report, [&](std::string_view piece) { json += piece; });
  report.text = std::move(text);
  report.json = Json::parse(json);
  return report;
}

/// Runs a command, given with its flags, on the text of a model.
inline Report run_on(std::string_view model, std::vector<std::string> arguments) {
  static const Scratch scratch;
  arguments.insert(arguments.begin() + 1, scratch.write("model.hed", model));
  return run(arguments);
}

/// The kind of the violation, or else the verdict.
inline std::string answer(const Report& report) {
  return report.json.value("kind", std::string(name(report.verdict)));
}

}  // namespace heddle::test
