#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <sstream>

#include "frontend/base/text.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

constexpr auto semantic_options =
    std::to_array<std::string_view>({"races", "granularity", "word_bits", "leaks", "wakeups", "fairness",
                                     "deadlock", "assertions", "property", "memory"});
/// These steer the search, so the command line reads their values.
constexpr auto search_options =
    std::to_array<std::string_view>({"reduce", "jobs", "max_memory", "max_time", "max_states"});

/// The position of the option's value among the choices. Reports if it is none of them.
std::ptrdiff_t pick(Context& context, const syntax::Option& option,
                    std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, option.value.text);
  if (found != choices.end()) return found - choices.begin();
  context.error(option.value.place, "`{}` is `{}`, not `{}`", option.name.text, fmt::join(choices, "` or `"),
                printable(option.value.text));
  return 0;
}

int word_bits(Context& context, const syntax::Identifier& value) {
  constexpr int most = 31;
  const std::string_view text = value.text;
  const int bits = parse_integer<int>(text).value_or(0);
  if (bits < 1 || bits > most) {
    context.error(value.place, "`word_bits` is from 1 to {}, not `{}`", most, printable(text));
  }
  return bits;
}

void apply(Context& context, const syntax::Option& option) {
  ir::Semantics& semantics = context.checked.program.semantics;
  const std::string& name = option.name.text;
  if (name == "races") {
    semantics.report_races = pick(context, option, {"report", "ignore"}) == 0;
  } else if (name == "granularity") {
    semantics.granularity =
        static_cast<ir::Granularity>(pick(context, option, {"access", "statement", "word"}));
  } else if (name == "word_bits") {
    semantics.word_bits = word_bits(context, option.value);
  } else if (name == "leaks") {
    semantics.report_leaks = pick(context, option, {"report", "ignore"}) == 0;
  } else if (name == "wakeups") {
    semantics.spurious_wakeups = pick(context, option, {"spurious", "exact"}) == 0;
  } else if (name == "fairness") {
    semantics.fairness = static_cast<ir::Fairness>(pick(context, option, {"weak", "strong", "none"}));
  } else if (name == "memory") {
    semantics.memory = static_cast<ir::MemoryModel>(pick(context, option, {"sc", "tso", "pso"}));
  } else if (name == "deadlock") {
    semantics.deadlock = static_cast<ir::DeadlockRule>(pick(context, option, {"report", "ignore"}));
  } else if (name == "assertions") {
    semantics.report_assertions = pick(context, option, {"report", "ignore"}) == 0;
  } else if (name == "property") {
    std::istringstream names(option.value.text);
    semantics.only_properties.emplace();
    for (std::string each; std::getline(names, each, ',');) semantics.only_properties->push_back(each);
  } else if (std::ranges::count(search_options, name) > 0) {
    context.checked.program.search_options[name] = {.value = option.value.text, .place = option.value.place};
  } else {
    std::vector<std::string> known(semantic_options.begin(), semantic_options.end());
    known.insert(known.end(), search_options.begin(), search_options.end());
    const std::string guess = did_you_mean(name, known);
    context.error(option.name.place, "unknown option `{}`{}", printable(name),
                  guess.empty() ? fmt::format("; there are `{}`", fmt::join(known, "`, `")) : guess);
  }
}

}  // namespace

void apply_options(Context& context, std::span<const syntax::Option> lines,
                   const std::map<std::string, std::string>& overrides) {
  for (const syntax::Option& line : lines) apply(context, line);
  for (const auto& [name, value] : overrides)
    apply(context, {.name = {.text = name}, .value = {.text = value}});
  const ir::Semantics& semantics = context.checked.program.semantics;
  if (!semantics.has_weak_memory() || semantics.granularity == ir::Granularity::Access) return;
  const auto line = std::ranges::find_if(lines, [&](const syntax::Option& each) {
    return (each.name.text == "memory" || each.name.text == "granularity") &&
           !overrides.contains(each.name.text);
  });
  context.error(line == lines.end() ? Place{} : line->value.place,
                "a weak memory needs `access` granularity");
}

}  // namespace heddle::compiler
