#include "checker/story/guesses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "checker/semantics/transactions/transactions.hpp"

namespace heddle {
namespace {

/// A value of a location, and the predicate that is about it.
struct RelaxedRead {
  RelaxedRead(const Narrator& narrator, const Entry& entry)
      : cell(narrator.names().cell(entry.cell.address())),
        value(narrator.names().value(narrator.program.variables[entry.variable].type, entry.value)) {
    const auto& all = narrator.program.abstractions;
    const auto found = std::ranges::find(all, entry.variable, &ir::Abstraction::variable);
    if (found == all.end()) {
      predicate =
          fmt::format("{} has no `abstract` line, so a read of it may give only its current value", cell);
      return;
    }
    const auto number = static_cast<std::int32_t>(entry.value);
    const bool is_outside = narrator.program.variables[entry.variable].type.kind == ir::TypeKind::Int &&
                            (number < found->low || number > found->high);
    predicate =
        is_outside
            ? fmt::format("the range on line {} is {}..{}", found->place.line, found->low, found->high)
            : fmt::format("the predicate on line {} is {}", found->place.line, narrator.quote(found->place));
  }

  std::string cell;
  std::string value;
  std::string predicate;
};

}  // namespace

void explain_stale_read(const Narrator& narrator, const Fault& fault, const std::string& who,
                        Violation& violation) {
  const RelaxedRead read(narrator, fault.entry);
  violation.anomaly = "stale read";
  violation.message =
      fmt::format("{} commits after reading {} = {}, which the abstraction does not allow any more", who,
                  read.cell, read.value);
  const auto changes = [&](const Narrator::Deed& deed) {
    const bool deletes =
        deed.event.what == Event::What::Deletes && deed.event.cell.object == fault.entry.cell.object;
    return deletes || (deed.event.what == Event::What::Write && deed.event.cell == fault.entry.cell);
  };
  const auto deeds = std::views::reverse(narrator.deeds());
  if (const auto last = std::ranges::find_if(deeds, changes); last != deeds.end()) {
    const ir::Type type = narrator.program.variables[fault.entry.variable].type;
    const std::string& writer = narrator.names().thread(last->thread);
    violation.explanation.push_back(last->event.what == Event::What::Deletes
                                        ? fmt::format("{} has since deleted it", writer)
                                        : fmt::format("{} has since set {} to {}", writer, read.cell,
                                                      narrator.names().value(type, last->event.after)));
  }
  violation.explanation.push_back(read.predicate);
}

void explain_unsound(const Narrator& narrator, const Fault& fault, const std::string& who,
                     Violation& violation) {
  const RelaxedRead read(narrator, fault.entry);
  if (transactions::Objection{fault.a} == transactions::Objection::NotAllowed) {
    violation.message =
        fmt::format("{} is {}, and its predicate is false for that value", read.cell, read.value);
    violation.explanation = {read.predicate, "A predicate must always allow the current value."};
    return;
  }
  violation.message =
      fmt::format("a relaxed read of {} could give {} before the last action of {}, and cannot after it",
                  read.cell, read.value, who);
  violation.explanation = {
      read.predicate,
      "What a predicate allows must stay allowed: a real transaction may have read it already."};
}

}  // namespace heddle
