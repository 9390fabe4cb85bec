#include "checker/traces/traces.hpp"

#include <fmt/format.h>

#include "checker/explore/lift.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/explain.hpp"
#include "checker/traces/listing.hpp"
#include "checker/traces/product.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::traces {
namespace {

ir::Program for_tracing(ir::Program program, const Options& options) {
  program.properties.clear();
  program.semantics.report_leaks = false;
  program.semantics.open = options.open;
  return program;
}

/// The traces of one program.
struct Meaning {
  Meaning(const Inquiry& inquiry, const Options& options, Alphabet& alphabet, Effort& effort)
      : program(for_tracing(inquiry.program, options)),
        graph(program, alphabet, options.shows_tries, inquiry.watch, effort),
        automaton(determinise(graph, alphabet, options.max_length, inquiry.watch)) {}

  const ir::Program program;
  ActionGraph graph;
  const Automaton automaton;
};

void note_what_is_untraced(const Inquiry& inquiry, const Meaning& meaning, std::vector<std::string>& notes) {
  const ir::Program& program = inquiry.program;
  const std::string& file = inquiry.source.name();
  if (!program.semantics.report_races) notes.push_back(fmt::format("races in {} were ignored", file));
  if (meaning.graph.has_failure())
    notes.push_back(fmt::format("some executions of {} fail or deadlock, and have no trace", file));
  if (meaning.graph.has_cut())
    notes.push_back(fmt::format("some executions of {} are cut, and have no trace", file));
  if (!program.properties.empty() || !program.temporal_properties.empty() || program.linearizable ||
      program.semantics.report_leaks)
    notes.push_back(fmt::format("the properties of {} are left to `heddle check`", file));
}

Stopped too_long(const Options& options) {
  return Stopped(Stop::Size, fmt::format("some executions go past `--max-length {}`", options.max_length));
}

void find_traces(const Inquiry& inquiry, const Options& options, TracesResult& result) {
  Alphabet alphabet;
  Meaning meaning(inquiry, options, alphabet, result.effort);
  TraceList list = list_of(meaning.automaton, alphabet, options.limit, options.max_length, inquiry.watch);
  note_what_is_untraced(inquiry, meaning, result.notes);
  if (const std::optional route = meaning.graph.route_to_violation()) {
    Simulator simulator(meaning.program, inquiry.watch);
    result.violation = explain(simulator, inquiry.source, lift(meaning.graph.system(), *route, simulator));
  } else if (list.goes_on) {
    result.stopped = too_long(options);
  } else if (!list.is_complete()) {
    result.stopped = Stopped(Stop::Size, fmt::format("the list is cut off at `--limit {}`", options.limit));
  } else {
    result.holds.emplace_back("no trace aborts");
  }
  result.list = std::move(list);
}

void find_difference(const Inquiry& first, const Inquiry& second, const Options& options,
                     EqualityResult& result) {
  Alphabet alphabet;
  const Meaning ours(first, options, alphabet, result.effort);
  const Meaning theirs(second, options, alphabet, result.effort);
  const Comparison comparison = compare(ours.automaton, theirs.automaton, alphabet, first.watch);
  note_what_is_untraced(first, ours, result.notes);
  note_what_is_untraced(second, theirs, result.notes);
  if (const std::optional<Witness>& witness = comparison.witness) {
    const TraceDifference difference{alphabet.text(witness->trace),
                                     (witness->is_in_first ? first : second).source.name(),
                                     witness->is_prefix};
    std::string what = difference.is_prefix ? "an infinite trace" : "the empty trace";
    if (!difference.trace.empty())
      what = fmt::format("{} `{}`", difference.is_prefix ? what + " that starts with" : "the trace",
                         difference.trace);
    result.violation = {.kind = Kind::DifferentTraces,
                        .subject = "different traces",
                        .message = fmt::format("only {} has {}", difference.only_in, what)};
    result.difference = difference;
  } else if (!comparison.is_complete) {
    result.notes.push_back(
        fmt::format("they have the same traces of up to {}", counted(options.max_length, "action")));
    result.stopped = too_long(options);
  } else {
    result.holds.push_back(fmt::format("{} has the same traces", second.source.name()));
  }
}

}  // namespace

void check_traceable(const ir::Program& program, const Options& options) {
  for (const ir::Function& function : program.functions) {
    for (const ir::Instruction& at : function.code) {
      if (options.open && at.op == ir::Op::Begin)
        throw InputError(at.place, "`--open` gives no meaning to a transaction; run `traces` without it");
    }
  }
}

TracesResult list_traces(const Inquiry& inquiry, const Options& options) {
  TracesResult result;
  if (std::optional stopped = until_stopped([&] { find_traces(inquiry, options, result); }))
    result.stopped = std::move(stopped);
  return result;
}

EqualityResult compare_traces(const Inquiry& first, const Inquiry& second, const Options& options) {
  EqualityResult result;
  if (std::optional stopped = until_stopped([&] { find_difference(first, second, options, result); }))
    result.stopped = std::move(stopped);
  return result;
}

}  // namespace heddle::traces
