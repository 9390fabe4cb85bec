#include "checker/story/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "checker/result/wording.hpp"
#include "checker/search/races.hpp"
#include "checker/search/shorten.hpp"
#include "checker/semantics/transactions/transactions.hpp"
#include "checker/story/channels.hpp"
#include "checker/story/database/explain.hpp"
#include "checker/story/dependency_cycle.hpp"
#include "checker/story/guesses.hpp"
#include "checker/story/misordered.hpp"
#include "checker/story/scenery.hpp"
#include "checker/story/stuck.hpp"

namespace heddle {
namespace {

using Cause = Fault::Cause;
using ir::Op;

/// `plainly` follows the text at the place if there is no more to say.
std::string falsehood(const Narrator& narrator, const std::vector<Event>& events, Place place,
                      std::string_view plainly = " is false") {
  std::vector<std::string> parts = narrator.parts(events, place);
  std::erase(parts, on_one_line(narrator.source.slice(place)) + " is false");
  return parts.empty() ? narrator.quote(place).append(plainly)
                       : fmt::format("{}, but {}", narrator.quote(place), listed(parts));
}

std::string arithmetic(const Fault& fault) {
  const auto a = static_cast<std::int32_t>(fault.a);
  const auto b = static_cast<std::int32_t>(fault.b);
  const Op op = fault.site->op;
  if ((op == Op::Divide || op == Op::Remainder) && b == 0) return fmt::format("divides {} by zero", a);
  if ((op == Op::ShiftLeft || op == Op::WrapShift || op == Op::ShiftRight) && fault.b > 31)
    return fmt::format("shifts by {}, which is outside 0 to 31", b);
  if (op == Op::Negate) return fmt::format("overflows: -({}) does not fit in 32 bits", a);
  const char* const sign = op == Op::Subtract    ? "-"
                           : op == Op::Multiply  ? "*"
                           : op == Op::Divide    ? "/"
                           : op == Op::ShiftLeft ? "<<"
                                                 : "+";
  return fmt::format("overflows: {} {} {} does not fit in 32 bits", a, sign, b);
}

/// What a property has read, if it has called a function: the parts of its own text would not tell.
std::vector<std::string> values_behind(const Narrator& narrator, const std::vector<Event>& events,
                                       Index function) {
  constexpr std::size_t most_values = 16;
  const auto is_read = [](const Event& event) { return event.what == Event::What::Read; };
  if (std::ranges::none_of(
          events, [&](const Event& event) { return is_read(event) && event.site->function != function; }))
    return {};
  std::vector<std::string> lines{"it depends on:"};
  const auto add = [&](std::string line) {
    if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
  };
  const SceneView scene = scene_of(narrator.simulator.engine(), narrator.simulator.state(), narrator.names());
  for (const Event& event : events | std::views::filter(is_read)) {
    const ir::Variable& variable = narrator.program.variables[event.variable];
    const auto whole = std::ranges::find(scene.globals, variable.name, &SceneView::Variable::name);
    if (lines.size() > most_values) {
      lines.emplace_back("  and more");
      break;
    }
    if (variable.is_global() && variable.size <= most_values && whole != scene.globals.end()) {
      add(fmt::format("  {} = {}", variable.name, whole->text()));
    } else {
      add(fmt::format("  {} = {}", narrator.names().cell(event.cell.address()),
                      narrator.names().value(variable.type, event.before)));
    }
  }
  return lines;
}

/// With a space before it, if there is one.
std::string message_of(Narrator& narrator, const ir::Message& message) {
  if (message.pieces.empty()) return "";
  std::vector<Word> arguments;
  for (const Index function : message.arguments) {
    const Path& path = narrator.simulator.evaluate(function, 0).paths.front();
    arguments.insert(arguments.end(), {Word{(path.flags & Path::fault) == 0}, path.result});
  }
  return fmt::format(" \"{}\"", narrator.message_text(message, arguments));
}

/// The same for an assertion that has failed, in a thread or in the evaluation of a property.
std::string message_of(const Narrator& narrator, const Site& assertion, const std::vector<Event>& events) {
  if (assertion.id == ir::no_index) return "";
  Words arguments;
  for (const std::vector<Event>* told : {&narrator.last_path().events, &events}) {
    if (!told->empty() && told->back().site == &assertion) arguments = told->back().arguments;
  }
  return fmt::format(" \"{}\"", narrator.message_text(narrator.program.messages[assertion.id], arguments));
}

Violation explain_property(Narrator& narrator, const ir::Property& property) {
  const PathDetail path = narrator.simulator.tell_evaluation(property.function).detail.paths.at(0);
  if (path.fault) return explain_fault(narrator, *path.fault, "the " + title_of(property), path.events);
  std::vector<std::string> explanation = values_behind(narrator, path.events, property.function);
  for (std::string& line : database::tables_behind(narrator, path.events))
    explanation.push_back(std::move(line));
  return {.place = property.place,
          .subject = title_of(property) + message_of(narrator, property.message),
          .message = falsehood(narrator, path.events, property.place),
          .explanation = std::move(explanation)};
}

Violation explain_race(Narrator& narrator, const Counterexample& counterexample) {
  const ViolationCause& cause = counterexample.cause;
  Simulator& simulator = narrator.simulator;
  const std::array threads{simulator.number_of(cause.transition.thread), simulator.number_of(cause.other)};
  const std::array steps{simulator.tell_step(threads[0]), simulator.tell_step(threads[1])};
  const std::optional race =
      counterexample.race ? counterexample.race : find_race(steps[0]->step.accesses, steps[1]->step.accesses);
  if (!race) throw std::logic_error("a race has no accesses");
  const std::array accesses{race->first, race->second};
  const std::string cell = narrator.names().cell(race->first.address);

  Violation violation{.subject = fmt::format("race on `{}`", cell)};
  std::array<std::string, 2> deeds;
  bool is_bare = true;
  std::string variable_name;
  for (std::size_t side = 0; side < 2; ++side) {
    const Event event = event_of(steps[side]->detail, accesses[side]);
    const Place place = event.site->instruction->place;
    const std::string& who = narrator.names().thread(threads[side]);
    const char* const verb = event.what == Event::What::Deletes ? "delete"
                             : accesses[side].writes            ? "write"
                                                                : "read";
    const std::vector<std::string> locks = locks_of(narrator, threads[side]);
    if (side == 0) violation.place = place;
    if (event.variable != ir::no_index) variable_name = narrator.program.variables[event.variable].name;
    is_bare = is_bare && locks.empty() && event.what != Event::What::Deletes && !variable_name.empty();
    if (std::ranges::any_of(steps[side]->detail.buffered,
                            [&](const Event& write) { return write.cell == event.cell; })) {
      is_bare = false;
      deeds[side] = fmt::format("{} has a write to it in its store buffer", who);
      violation.parties.push_back({who, place.line, "has buffered a write to " + cell, "", locks});
      violation.explanation.push_back(
          fmt::format("{} has written {} on line {}, and that has not drained:  {}", who, cell, place.line,
                      on_one_line(narrator.source.line(place))));
      continue;
    }
    deeds[side] = fmt::format("{} can {} it", who, verb);
    violation.parties.push_back({who, place.line, fmt::format("is about to {} {}", verb, cell), "", locks});
    violation.explanation.push_back(
        fmt::format("{} is about to {} {} on line {}{}, holding {}:  {}", who, verb, cell, place.line,
                    accesses[side].isolated ? ", in isolation" : "",
                    locks.empty() ? "no lock" : listed(locks), on_one_line(narrator.source.line(place))));
  }
  violation.message = fmt::format("{} while {}", deeds[0], deeds[1]);
  if (is_bare)
    violation.explanation.push_back(fmt::format(
        "Take one lock around both accesses, or declare `{}` volatile if they are meant to interleave.",
        variable_name));
  return violation;
}

Violation explain_leak(Narrator& narrator) {
  Simulator& simulator = narrator.simulator;
  simulator.engine().collector.collect(simulator.state());
  const Names::Object& lost = narrator.names().object(simulator.engine().collector.leaked());
  const Place place = narrator.last_path().last_site->instruction->place;
  return {.place = place,
          .subject = "leak",
          .message = fmt::format("nothing points to {} any more, and it was not deleted", lost.name),
          .explanation = {fmt::format("{} was made {}", lost.name, lost.origin),
                          fmt::format("it was lost by {} on line {}",
                                      narrator.names().thread(narrator.last_thread()), place.line)}};
}

/// Plays an action, and keeps the beginning of the story up to date.
const PathDetail& play(Narrator& narrator, Action action, Story* so_far) {
  constexpr std::size_t most_lines_of_beginning = 200;
  const PathDetail& path = narrator.play(action);
  // The newest line may still grow.
  const std::vector<StoryLine>& lines = narrator.story().lines;
  while (so_far != nullptr && so_far->lines.size() + 1 < std::min(lines.size(), most_lines_of_beginning))
    so_far->lines.push_back(lines[so_far->lines.size()]);
  return path;
}

/// The narrator has played up to the violation.
Violation conclude(Narrator& narrator, const Counterexample& counterexample) {
  Violation violation = explain_here(narrator, counterexample);
  violation.story = narrator.take_story();
  return violation;
}

std::string out_of_bounds(const ir::Program& program, const Fault& fault) {
  const Site& site = *fault.site;
  if (site.op == Op::Part && fault.b == 0) return "needs an element, but the list is empty";
  if (site.op == Op::Bound && !site.in[0].is_constant &&
      program.functions[site.function].slots[site.in[0].index()].type.kind == ir::TypeKind::Position)
    return "has the index null";
  return fmt::format("has the index {}, but the length is {}", static_cast<std::int32_t>(fault.a), fault.b);
}

}  // namespace

std::string subject_of(Kind kind) {
  if (kind == Kind::Sql) return "SQL error";
  if (kind == Kind::Memory || kind == Kind::Arithmetic || kind == Kind::Channel)
    return fmt::format("{} error", name(kind));
  std::string words(name(kind));
  std::ranges::replace(words, '-', ' ');
  return words;
}

Violation untold_violation(Kind kind, Place place, std::string subject) {
  return {.kind = kind,
          .place = place,
          .subject = std::move(subject),
          .message = "the search has reached it, but was stopped before the whole story was told",
          .explanation = {"For the whole story, run the check again with more time or memory."}};
}

std::string title_of(const ir::Property& property) {
  const char* const kind = property.kind == ir::PropertyKind::Invariant ? "invariant"
                           : property.kind == ir::PropertyKind::Final   ? "final property"
                                                                        : "sometimes";
  return property.name.empty() ? kind : fmt::format("{} `{}`", kind, property.name);
}

Violation explain_fault(const Narrator& narrator, const Fault& fault, const std::string& who,
                        const std::vector<Event>& events) {
  const Place place = fault.site->instruction->place;
  Violation violation{.kind = fault.kind(), .place = place, .subject = subject_of(fault.kind())};
  const auto say = [&](const std::string& what) {
    violation.message = fmt::format("in {}, {} {}", who, narrator.quote(place), what);
  };
  switch (fault.cause) {
    case Cause::Assertion:
      violation.subject += message_of(narrator, *fault.site, events);
      violation.message =
          narrator.source.slice(place) == "false"
              ? who + " comes to `assert(false)`"
              : fmt::format("{} asserts {}", who, falsehood(narrator, events, place, ", which is false"));
      break;
    case Cause::Arithmetic: say(arithmetic(fault)); break;
    case Cause::Stated: say(narrator.program.messages[fault.site->id].pieces.front()); break;
    case Cause::Null: say("uses null"); break;
    case Cause::Bounds: say(out_of_bounds(narrator.program, fault)); break;
    case Cause::MissingKey:
      say(fmt::format(
          "has the key {}, which is not in the map",
          narrator.names().value(narrator.program.value_types[fault.site->id].parts.front(), fault.a)));
      break;
    case Cause::NegativeSize: say(fmt::format("has the size {}", static_cast<std::int32_t>(fault.a))); break;
    case Cause::Deleted: {
      const Names::Object& object = narrator.names().object(Address(fault.a));
      if (fault.site->op == Op::Commit) {
        violation.message = fmt::format("{} commits a change to {} after it was deleted", who, object.name);
      } else if (fault.site->op == Op::Store && !narrator.last_path().drained.empty()) {
        say(fmt::format("drains into {} after it was deleted", object.name));
      } else {
        say(fault.site->op == Op::Delete ? fmt::format("deletes {} a second time", object.name)
                                         : fmt::format("uses {} after it was deleted", object.name));
      }
      violation.explanation = {fmt::format("{} was made {}", object.name, object.origin),
                               fmt::format("it was deleted {}", object.end)};
      break;
    }
    case Cause::NotHeld:
      violation.message =
          fmt::format("{} does not hold {} at {}", who, narrator.names().cell(Address(fault.a) + fault.b),
                      narrator.quote(place));
      break;
    case Cause::Divergence:
      violation.message = fmt::format("{} can loop here for ever within one action", who);
      violation.explanation = {"No other thread moves during an action, so none can end the loop."};
      break;
    case Cause::Objection:
      if (fault.objection == Kind::Channel) {
        say(misuse_of_channel(fault, narrator.names()));
      } else if (ir::is_sql(fault.site->op)) {
        database::explain_objection(narrator, fault, who, violation);
      } else if (fault.objection == Kind::NotLinearizable) {
        explain_misordered(narrator, fault, violation);
      } else if (fault.objection == Kind::UnsoundAbstraction) {
        explain_unsound(narrator, fault, who, violation);
      } else if (transactions::Objection{fault.a} == transactions::Objection::StaleRead) {
        explain_stale_read(narrator, fault, who, violation);
      } else {
        explain_cycle(narrator, violation);
      }
      break;
  }
  return violation;
}

Violation explain_here(Narrator& narrator, const Counterexample& counterexample) {
  Violation violation;
  switch (counterexample.cause.source) {
    case ViolationCause::Source::Fault:
      violation = explain_fault(narrator, narrator.last_path().fault.value_or(Fault{}),
                                narrator.names().thread(narrator.last_thread()),
                                narrator.notes(narrator.last_thread()));
      break;
    case ViolationCause::Source::Leak: violation = explain_leak(narrator); break;
    case ViolationCause::Source::Race: violation = explain_race(narrator, counterexample); break;
    case ViolationCause::Source::Property:
      violation = explain_property(narrator, narrator.program.properties[counterexample.cause.property]);
      break;
    case ViolationCause::Source::Deadlock:
    case ViolationCause::Source::Stuck: violation = explain_deadlock(narrator); break;
  }
  violation.kind = counterexample.kind;
  return violation;
}

Violation explain(Simulator& simulator, const Source& source, Schedule schedule, Story* so_far) {
  StuckBudget budget{StuckBudget::unlimited};
  // After a limit, a long story is better than none.
  static_cast<void>(until_stopped([&] {
    if (schedule.size() > longest_story_to_polish) return;
    if (std::optional counterexample = replay(simulator, schedule, Scrutiny::EveryState, budget))
      schedule = shorten(simulator, std::move(*counterexample));
  }));

  const Reprieve reprieve(simulator.system().watch);
  Narrator narrator(simulator, source);
  narrator.expect(schedule.size());
  std::optional<ViolationCause> cause;
  for (const Action action : schedule) {
    if (cause = simulator.inspect(); cause) break;
    if (play(narrator, action, so_far).fault)
      cause = {ViolationCause::Source::Fault, {simulator.threads()[action.thread], action.path}};
    if (cause) break;
  }
  if (!cause) cause = simulator.inspect_fully(budget);
  if (!cause) throw std::logic_error("a counterexample does not fail when it is replayed without reduction");
  return conclude(narrator, {.cause = *cause, .kind = kind_of(simulator, *cause)});
}

Violation tell(Simulator& simulator, const Source& source, const Counterexample& counterexample) {
  const Reprieve reprieve(simulator.system().watch);
  Narrator narrator(simulator, source);
  narrator.expect(counterexample.schedule.size());
  for (const Action action : counterexample.schedule) narrator.play(action);
  return conclude(narrator, counterexample);
}

}  // namespace heddle
