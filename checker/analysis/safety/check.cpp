#include "checker/analysis/safety/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "checker/analysis/safety/buffer_bound.hpp"
#include "checker/analysis/safety/growth.hpp"
#include "checker/analysis/safety/multipliers.hpp"
#include "checker/analysis/safety/nameless_threads.hpp"
#include "checker/analysis/safety/outcomes.hpp"
#include "checker/analysis/safety/unrun.hpp"
#include "checker/result/wording.hpp"
#include "checker/search/lift.hpp"
#include "checker/semantics/semantics.hpp"
#include "checker/semantics/weak_memory/weak_memory.hpp"
#include "checker/story/explain.hpp"
#include "frontend/ir/database.hpp"

namespace heddle {
namespace {

using ir::PropertyKind;

std::string quoted(const Inquiry& inquiry, Place place) {
  return fmt::format("`{}`", on_one_line(inquiry.source.slice(place)));
}

std::optional<Violation> find_vacuity(const Inquiry& inquiry, const Observations& seen) {
  const std::vector<ir::Property>& properties = inquiry.program.properties;
  const auto vacuous = [](Place place, std::string subject, std::string message) {
    return Violation{
        .kind = Kind::Vacuous, .place = place, .subject = std::move(subject), .message = std::move(message)};
  };
  // Without a cycle every execution ends, and if none does so in a final state, all are cut.
  if (!seen.final_state && !seen.standstill && (seen.path_flags & Path::may_cycle) == 0) {
    return vacuous(
        {}, "vacuous",
        "every execution is cut by an `assume` or an empty `choose`, so nothing is checked to its end");
  }
  for (std::size_t index = 0; index < properties.size(); ++index) {
    const ir::Property& property = properties[index];
    if (property.kind == PropertyKind::Final && !seen.final_state) {
      return vacuous(property.place, "vacuous " + title_of(property),
                     "no execution ends, so it is never checked");
    }
    if (property.kind == PropertyKind::Sometimes && !seen.witnessed[index]) {
      return vacuous(property.place, title_of(property) + property.message.as_suffix(),
                     quoted(inquiry, property.place) + " is true in no state");
    }
  }
  return std::nullopt;
}

/// What makes a search large, as far as there is time to find out.
std::vector<std::string> causes_of_size(System& system, const Exploration& found) {
  std::vector<std::string> causes;
  if (found.even_sample.empty()) return causes;
  const Reprieve reprieve(system.watch);
  static_cast<void>(
      until_stopped([&] { causes = what_multiplies(system, found.even_sample, found.effort.states); }));
  std::ranges::move(families_for_symmetry(system.program), std::back_inserter(causes));
  return causes;
}

std::vector<std::string> why_unfinished(System& system, const Exploration& found) {
  const bool nears_end = found.frontier.size < found.frontier.before;
  std::vector<std::string> notes =
      nears_end ? std::vector<std::string>() : what_grows(system, found.earlier_states, found.latest_states);
  if (const Frontier& frontier = found.frontier; frontier.depth > 1) {
    notes.push_back(fmt::format("no violation within {}{}; the frontier has {}, and is {}",
                                counted(frontier.depth - 1, "step"),
                                system.setup.reductions.por ? ", in the orders that `por` tries first" : "",
                                counted(frontier.size, "state"), frontier.trend()));
  }
  std::ranges::move(causes_of_size(system, found), std::back_inserter(notes));

  return notes;
}

}  // namespace

Violation tell_found(const Inquiry& inquiry, System& system, const Exploration::Found& found) {
  const std::string subject = found.cause.source == ViolationCause::Source::Property
                                  ? title_of(inquiry.program.properties[found.cause.property])
                                  : subject_of(found.kind);
  Violation violation = untold_violation(found.kind, found.place, subject);
  static_cast<void>(until_stopped([&] {
    if (!found.transitions) return;
    Simulator simulator(inquiry.program, inquiry.watch);
    violation = explain(simulator, inquiry.source, lift(system, {*found.transitions, found.cause}, simulator),
                        &violation.story);
  }));
  return violation;
}

std::vector<std::string> assumptions(const ir::Semantics& semantics, const Observations& seen) {
  std::vector<std::string> notes;
  if (!semantics.report_races) notes.emplace_back("races were ignored");
  if (semantics.granularity == ir::Granularity::Statement)
    notes.emplace_back("each statement was taken as one action");
  if (semantics.granularity == ir::Granularity::Word)
    notes.push_back(fmt::format("each plain `int` global was taken as {}-bit words", semantics.word_bits));
  if (!semantics.spurious_wakeups) notes.emplace_back("spurious wakeups were ruled out");
  if ((seen.path_flags & Path::cut) != 0)
    notes.emplace_back("some executions are cut by an `assume` or an empty `choose`");
  if (!seen.final_state) notes.emplace_back("no execution ends");
  return notes;
}

std::vector<std::string> safety_claims(const Inquiry& inquiry) {
  const ir::Program& program = inquiry.program;
  std::vector<std::string> absent;
  if (program.semantics.report_races) absent.emplace_back("race");
  // The abstract program may get on by a value that no real read gives.
  const bool is_abstract = program.mode == ir::Mode::Abstract;
  if (!is_abstract && program.semantics.deadlock != ir::DeadlockRule::Ignore) absent.emplace_back("deadlock");
  if (program.semantics.report_assertions) absent.emplace_back("failed assertion");
  if (program.semantics.report_leaks) absent.emplace_back("leak");
  absent.emplace_back("memory, arithmetic or lock error");
  std::vector<std::string> holds{fmt::format("no {}", fmt::join(absent, ", "))};
  if (program.database) holds.emplace_back("no SQL error without a `catch`");
  for (const ir::Property& property : program.properties) {
    if (is_abstract && property.kind == PropertyKind::Sometimes) continue;
    holds.push_back(title_of(property) +
                    (property.name.empty() ? " " + quoted(inquiry, property.place) : ""));
  }
  if (program.linearizable) holds.emplace_back("every history is linearizable");
  if (is_abstract) holds.emplace_back("the abstraction is sound");
  if (program.mode != ir::Mode::Real && !program.abstractions.empty()) {
    holds.emplace_back("serializable: every commit is an action of the abstract program");
  } else if (program.mode == ir::Mode::Serial) {
    holds.emplace_back("serializable: committed transactions form no cycle");
  }
  return holds;
}

void note_unchecked(const ir::Program& program, Result& result) {
  std::vector<std::string> left = program.unselected;
  if (program.semantics.deadlock == ir::DeadlockRule::Ignore) left.emplace_back("deadlock");
  if (!program.semantics.report_assertions) left.emplace_back("assertions");
  result.unchecked.insert(result.unchecked.end(), left.begin(), left.end());
}

Result safety_result(const Inquiry& inquiry, System& system, Exploration& found,
                     const std::optional<std::vector<Index>>& outcomes) {
  Result result{.effort = found.effort};
  Observations& seen = found.observations;
  if (found.found) {
    result.violation = tell_found(inquiry, system, *found.found);
  } else if (found.stopped || (seen.path_flags & Path::partial) != 0) {
    if (found.latest_states.size() > 1) result.notes = why_unfinished(system, found);
    result.frontier = found.frontier;
    result.stopped = found.stopped.value_or(Stopped(Stop::States));
    result.full_buffer = full_buffer_of(system, found);
    if (result.full_buffer && !found.stopped) result.stopped = weak_memory::overflow_of(system);
  } else {
    result.violation = find_vacuity(inquiry, seen);
  }
  if (!result.stopped) result.causes_of_size = causes_of_size(system, found);
  result.shares = found.shares;
  if (found.was_left_to_one_process)
    result.notes.emplace_back(
        "one process searched alone, since only the graph of all states could show that every thread goes "
        "on");
  if (result.verdict() != Verdict::Verified) return result;
  result.holds = safety_claims(inquiry);
  std::ranges::move(assumptions(inquiry.program.semantics, seen), std::back_inserter(result.notes));

  note_unchecked(inquiry.program, result);
  // What would follow a cut is unknown, and might free a thread. Where every run ends, that hides nothing.
  if (inquiry.program.semantics.deadlock == ir::DeadlockRule::Stuck && (seen.path_flags & Path::cut) != 0 &&
      (seen.path_flags & Path::may_cycle) != 0)
    result.unchecked.emplace_back("threads that are stuck while another can be cut");
  if (std::optional unrun = lines_never_run(system, inquiry.source, found.coverage))
    result.notes.push_back(std::move(*unrun));
  if (outcomes) result.outcomes = outcomes_of(system, *outcomes, seen);
  return result;
}

Result check_safety(const Inquiry& inquiry) {
  return with_growing_buffers(inquiry, [](const Inquiry& bounded, std::size_t bound) {
    Result result;
    const std::optional stopped = until_stopped([&] {
      System system = system_of(bounded.program, {bounded.reductions, {}, bound}, bounded.watch);
      Exploration found = search(system, bounded.search);
      result = safety_result(bounded, system, found, std::nullopt);
    });
    if (stopped) result.stopped = stopped;
    return result;
  });
}

}  // namespace heddle
