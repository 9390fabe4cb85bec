#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "checker/report/style.hpp"
#include "checker/tools/cli/budget.hpp"
#include "frontend/base/source.hpp"
#include "frontend/heddle/compile/compile.hpp"

namespace heddle::cli {

struct Flag {
  std::string name;   ///< With its dashes.
  std::string value;  ///< What the help calls its value; empty for a switch.
  std::string help;
  std::vector<std::string> choices;  ///< If there are any, the value must be one of them.
};

using Flags = std::vector<Flag>;

[[nodiscard]] inline Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Gives the text of a model that is in no file, and is about to be compiled with these options.
using Supply = std::function<std::shared_ptr<const Source>(const CompileOptions&)>;

/// One use of a command.
struct Call {
  std::vector<std::string> operands;
  /// By name, all values that a flag was given, in order. A switch has an empty one for each use.
  std::map<std::string, std::vector<std::string>> flags;
  Style style;
  bool shows_progress = false;
  /// The text that the places of an `InputError` refer to.
  std::shared_ptr<const Source> source;
  Supply supply;  ///< If there is one, it gives the model of the first operand.
  std::shared_ptr<Budget> budget = std::make_shared<Budget>();

  /// Of a repeated flag the last wins.
  [[nodiscard]] std::optional<std::string> flag(const std::string& name) const {
    const auto found = flags.find(name);
    return found == flags.end() ? std::nullopt : std::optional(found->second.back());
  }
};

/// To add one: write its file, declare it here, and list it in app.cpp. Every command has `--json`.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string operand;  ///< What the help calls it. If it ends in "...", there may be several.
  Flags flags;
  /// Bad input or usage throws `InputError`.
  Report (*run)(Call&) = nullptr;
  std::string second_operand;     ///< If it takes two. It too may end in "...".
  bool limits_each_part = false;  ///< Its limits are not for the whole, but for each command that it runs.
};

[[nodiscard]] Command check_command();
[[nodiscard]] Command outcomes_command();
[[nodiscard]] Command traces_command();
[[nodiscard]] Command granularity_command();
[[nodiscard]] Command serial_command();
[[nodiscard]] Command abstract_command();
[[nodiscard]] Command isolation_command();
[[nodiscard]] Command history_command();
[[nodiscard]] Command fix_command();
[[nodiscard]] Command test_command();
[[nodiscard]] Command grade_command();
[[nodiscard]] Command replay_command();
[[nodiscard]] Command step_command();
[[nodiscard]] Command graph_command();
[[nodiscard]] Command ir_command();

}  // namespace heddle::cli
