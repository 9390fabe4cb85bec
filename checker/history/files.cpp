#include "checker/history/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "checker/history/decide.hpp"
#include "checker/history/hint.hpp"
#include "checker/history/search.hpp"
#include "checker/history/shrink.hpp"
#include "checker/platform/input_file.hpp"
#include "checker/platform/team.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

History read_file(const std::string& file, const Request& request, const Watch& watch) {
  InputFile input = file == "-" ? InputFile(watch) : InputFile(file, watch);
  std::error_code no_size;
  const std::uintmax_t bytes = std::filesystem::file_size(file, no_size);
  return read(input, request.reading, watch, no_size ? 0 : bytes);
}

std::vector<Bar> bars_of(const History& history, const Witness& witness) {
  std::vector<Bar> bars;
  bars.reserve(witness.size());
  for (const Step& step : witness) {
    const Operation& operation = history.operations[step.operation];
    bars.push_back(bar_of(history, operation));
    if (operation.pending() && operation.action == Action::Remove) {
      Operation completed = operation;
      completed.ret = operation.call;
      completed.value = step.taken;
      bars.back().what = describe(history, completed);
    }
  }
  return bars;
}

/// The operation of the core whose return no order gets past. A rule does not name it, so the search does.
Index unplaceable(const History& history, const Decision& decision, const Watch& watch) {
  if (decision.stuck != none) return decision.stuck;
  Allowance allowance(watch, 100'000);
  Index stuck = none;
  within_allowance(
      [&] { stuck = search(history, select(history.operations, decision.core), {}, allowance).stuck; });
  return stuck == none ? none : decision.core[stuck];
}

void check_file(HistoryResult& result, const Request& request, const Watch& watch) {
  const History history = read_file(result.file, request, watch);
  result.operations = history.operations.size();
  result.tally = history.tally;
  if (result.tally.pending == result.operations) {
    result.verdict = Verdict::Violated;
    result.kind = Kind::Vacuous;
    result.message = "no operation completed, so the history shows nothing";
    result.hint = hint_for_vacuous(history);
    return;
  }
  for (const Disturbance& band : history.disturbances) {
    const auto end = band.to == never ? std::nullopt : std::optional(band.to);
    result.bands.push_back({band.process, band.what, band.line, band.from, end, Bar::Role::Band});
  }
  const Decision decision = decide(history, watch, request.witness);
  if (!decision.pattern) {
    if (request.witness) result.witness = bars_of(history, decision.witness);
    result.verdict = Verdict::Verified;
    return;
  }
  result.pattern = name(*decision.pattern);
  result.message = rule(*decision.pattern);
  if (decision.member)
    result.message += fmt::format(" (the value is {})", printable(history.symbols.text(*decision.member)));
  result.hint = hint_for_violation(history, decision, request.reading.initial.has_value());
  if (decision.stuck != none) result.line = history.operations[decision.stuck].line;
  const Index marked = unplaceable(history, decision, watch);
  for (const Index index : decision.core) {
    result.core.push_back(bar_of(history, history.operations[index]));
    if (index == marked) result.core.back().role = Bar::Role::Stuck;
  }
  result.verdict = Verdict::Violated;
}

HistoryResult check_file(const std::string& file, const Request& request, Watch& watch) {
  const auto start = std::chrono::steady_clock::now();
  HistoryResult result{.file = file, .type = std::string(name(request.reading.type))};
  try {
    if (const auto stopped = until_stopped([&] { check_file(result, request, watch); })) {
      result.stop = stopped->reason;
      // Running out of memory raises the limit a little, so the other files must stop too.
      watch.stop(stopped->reason);
    }
  } catch (const InputError& error) {
    result.verdict = Verdict::Error;
    result.message = error.what();
    result.line = error.diagnostics().front().place.line;
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace

std::vector<HistoryResult> check_files(std::span<const std::string> files, const Request& request,
                                       Watch& watch, std::size_t jobs) {
  if (std::ranges::count(files, "-") > 1) throw InputError("standard input (-) can be read only once");
  std::vector<HistoryResult> results(files.size());
  with_workers(jobs, [&] {
    in_parallel(files.size(), [&](std::size_t i) { results[i] = check_file(files[i], request, watch); });
  });
  return results;
}

}  // namespace heddle::history
