#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "checker/api/option_text.hpp"
#include "checker/tools/cli/request.hpp"

namespace heddle::cli {

/// A flag, bound to the field of a `Request` that it sets.
struct Flag {
  std::string name;   ///< With its dashes.
  std::string value;  ///< What the help calls its value. Empty for a switch, and if there are `choices`.
  std::string help;
  std::function<void(const OptionText&)> set;  ///< Throws `InputError` for a bad value.
  std::vector<std::string> choices;
  bool repeats = false;  ///< Each use counts, not only the last.
};

using Flags = std::vector<Flag>;

[[nodiscard]] Flags operator+(Flags first, const Flags& second);
[[nodiscard]] Flags without(Flags flags, std::initializer_list<std::string_view> names);

[[nodiscard]] Flag switch_flag(std::string name, std::string help, bool& field);
[[nodiscard]] Flag text_flag(std::string name, std::string value, std::string help,
                             std::optional<std::string>& field);
/// One of `RunOptions`.
[[nodiscard]] Flag run_flag(std::string name, std::string value, std::string help, Request& request);

/// `names` spell the values of the enumeration, in order.
template <class Enumeration, class Field>
[[nodiscard]] Flag choice_flag(std::string name, std::string help, std::span<const std::string_view> names,
                               Field& field) {
  const auto set = [names, &field](const OptionText& given) {
    field = static_cast<Enumeration>(std::ranges::find(names, given.value) - names.begin());
  };
  return {std::move(name), "", std::move(help), set, {names.begin(), names.end()}};
}

/// `-D` and the flags that change what a model means.
[[nodiscard]] Flags model_flags(Request& request);
/// `--jobs`, `--max-memory` and `--max-time`.
[[nodiscard]] Flags job_flags(Request& request);
/// Those, `--reduce` and `--max-states`.
[[nodiscard]] Flags search_flags(Request& request);
/// Those of a model and those of a search.
[[nodiscard]] Flags usual_flags(Request& request);
[[nodiscard]] Flag reduce_flag(Request& request);
[[nodiscard]] Flag domain_flag(Domain& field);
[[nodiscard]] Flag globals_flag(Request& request);

}  // namespace heddle::cli
