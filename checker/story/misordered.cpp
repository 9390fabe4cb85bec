#include "checker/story/misordered.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "checker/history/decide.hpp"
#include "checker/result/wording.hpp"
#include "checker/semantics/linearizability/linearizability.hpp"

namespace heddle {
namespace {

constexpr std::size_t most_operations_shown = 12;

struct Called {
  Bar bar;
  const Event* call = nullptr;
  Word result = 0;
};

/// In the order of their calls.
std::vector<Called> operations_of(const Narrator& narrator) {
  std::vector<Called> all;
  std::map<std::uint32_t, std::size_t> pending;
  std::int64_t time = 0;
  for (const auto& [thread, event] : narrator.deeds()) {
    if (event.what == Event::What::Calls) {
      pending[thread] = all.size();
      all.push_back(
          {{.who = narrator.names().thread(thread), .what = narrator.call_text(event), .call = ++time},
           &event});
    } else if (event.what == Event::What::Returns) {
      Called& called = all[pending.at(thread)];
      const std::string result = narrator.result_text(event.variable, event.after);
      called.bar.what += result.empty() ? "" : " -> " + result;
      called.bar.ret = ++time;
      called.result = event.after;
    }
  }
  return all;
}

/// Nothing unless it is a pool, a queue or a stack of some kind, or if the value that means "empty" is also
/// inserted.
std::optional<history::History> container_history(const ir::Linearizable& declared,
                                                  const std::vector<Called>& all) {
  const std::map<ir::Container, history::Type> types{
      {ir::Container::Pool, history::Type::Pool},
      {ir::Container::Queue, history::Type::Queue},
      {ir::Container::Stack, history::Type::Stack},
      {ir::Container::PriorityQueue, history::Type::PriorityQueue}};
  if (!types.contains(declared.container)) return std::nullopt;
  history::History recorded{.type = types.at(declared.container)};
  for (const Called& called : all) {
    const bool inserts = !called.call->arguments.empty();
    const auto value = static_cast<std::int32_t>(inserts ? called.call->arguments.front() : called.result);
    if (inserts && value == declared.empty) return std::nullopt;
    const bool has_value = inserts || (called.bar.ret && value != declared.empty);
    recorded.operations.push_back({.call = called.bar.call,
                                   .ret = called.bar.ret.value_or(history::never),
                                   .value = has_value ? value : history::nil,
                                   .action = inserts ? history::Action::Insert : history::Action::Remove});
  }
  return recorded;
}

}  // namespace

void explain_misordered(const Narrator& narrator, const Fault& fault, Violation& violation) {
  System& system = narrator.simulator.system();
  const std::vector<Called> all = operations_of(narrator);
  const Called& last =
      *std::ranges::max_element(all, {}, [](const Called& called) { return called.bar.ret; });
  std::vector<std::string> possible;
  for (const Word result : linearizability::possible_results(system, fault))
    possible.push_back(narrator.result_text(last.call->variable, result));
  const std::string culprit = fmt::format("{} in {}", narrator.call_text(*last.call), last.bar.who);
  const std::string given = narrator.result_text(last.call->variable, last.result);
  violation.message =
      possible.empty() ? fmt::format("{} returns, but can take effect in no order of the operations", culprit)
                       : fmt::format("{} returns {}, but in every order of the operations it gives {}",
                                     culprit, given, listed(possible, "or"));

  if (const auto recorded =
          container_history(narrator.program.linearizable.value_or(ir::Linearizable{}), all)) {
    const history::Decision decision = history::decide(*recorded, system.watch);
    if (!decision.pattern) throw std::logic_error("the two checks of linearizability disagree");
    for (const history::Index index : decision.core) violation.operations.push_back(all[index].bar);
    violation.explanation = {fmt::format("The rule that they break: {}.", history::rule(*decision.pattern))};
    return;
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool overlaps = all[i].bar.ret.value_or(history::never) > last.bar.call;
    if (overlaps || i + most_operations_shown >= all.size()) violation.operations.push_back(all[i].bar);
  }
  if (const std::size_t hidden = all.size() - violation.operations.size(); hidden > 0)
    violation.explanation.push_back(fmt::format("Not shown: {}.", counted(hidden, "earlier operation")));
  violation.explanation.emplace_back(
      "Each operation must take effect at one instant of its bar, with the result that the specification "
      "gives.");
}

}  // namespace heddle
