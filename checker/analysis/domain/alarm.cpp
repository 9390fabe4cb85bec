#include "checker/analysis/domain/alarm.hpp"

#include <fmt/format.h>

#include <cmath>

#include "checker/result/wording.hpp"
#include "checker/story/explain.hpp"

namespace heddle::domain {
namespace {

std::string text_of(const Number& number) {
  if (number.is_exact()) return fmt::format("{:.0f}", number.low);
  const char* const parity = number.parity == Parity::Even ? "even" : "odd";
  if (std::isinf(number.low) && std::isinf(number.high))
    return number.parity == Parity::Either ? "any" : parity;
  return fmt::format("[{:.0f}, {:.0f}]", number.low, number.high);
}

std::optional<std::string> effect_of(const ir::Program& program, const Event& event, const Symbols& symbols) {
  const bool writes = event.what == Event::What::Write;
  if (!writes && event.what != Event::What::Read) return std::nullopt;
  const ir::Variable& variable = program.variables[event.variable];
  if (variable.type.is_pointer() || variable.type.is_synchroniser()) return std::nullopt;
  const Word word = writes ? event.after : event.before;
  const std::string value = variable.type.kind == ir::TypeKind::Int
                                ? text_of(symbols[word])
                                : std::visit([](const auto& plain) { return fmt::to_string(plain); },
                                             value_of(program, variable.type, word));
  return fmt::format("{} {} {}", element_name(variable, event.cell.offset - 1 - variable.offset),
                     writes ? "becomes" : "is", value);
}

std::string thread_name(const Run& run, std::uint32_t thread) {
  const std::vector<por::Starter>& starters = run.system->tables.roles().starters();
  return thread < starters.size() ? starters[thread].name
                                  : fmt::format("spawned#{}", thread - starters.size() + 1);
}

}  // namespace

Violation tell_alarm(const Run& run, const Source& source) {
  const ir::Program& program = run.system->program;
  Violation told{
      .kind = run.kind, .subject = std::string(name(run.kind)), .message = "it cannot be ruled out"};
  std::vector<StoryLine>& lines = told.story.lines;
  AbstractStepper stepper(*run.system);
  for (Run::Turn turn : run.turns) {
    const auto line_at = [&](const Site* site) -> StoryLine& {
      const std::uint32_t number = site->instruction->place.line;
      const std::string thread = thread_name(run, turn.thread);
      if (lines.empty() || lines.back().thread != thread || lines.back().line != number)
        lines.push_back({thread, number, on_one_line(source.line(number))});
      return lines.back();
    };
    const PathDetail path =
        stepper.step(turn.scene, turn.transition.thread).detail.paths.at(turn.transition.path);
    for (const Event& event : path.events) {
      if (event.what == Event::What::Ends || event.what == Event::What::Value) continue;
      StoryLine& line = line_at(event.site);
      if (std::optional effect = effect_of(program, event, approximation::symbols_of(path)))
        line.effects.push_back(std::move(*effect));
    }
    if (path.fault) {
      line_at(path.fault->site).effects.emplace_back("may fail");
      told.place = path.fault->site->instruction->place;
    }
  }
  if (run.cause.source == ViolationCause::Source::Property) {
    told.subject = title_of(program.properties[run.cause.property]);
    told.place = program.properties[run.cause.property].place;
  }
  return told;
}

}  // namespace heddle::domain
