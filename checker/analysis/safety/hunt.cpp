#include "checker/analysis/safety/hunt.hpp"

#include <fmt/format.h>

#include <memory>
#include <vector>

#include "checker/platform/team.hpp"
#include "checker/result/wording.hpp"
#include "checker/search/preemptions.hpp"
#include "checker/search/scout.hpp"
#include "checker/semantics/semantics.hpp"

namespace heddle {
namespace {

constexpr std::uint64_t steps_of_round = 4096;
/// A hunter starts afresh after so many steps, or once it has met so many states of threads.
constexpr std::uint64_t steps_of_life = std::uint64_t{1} << 21U;
constexpr std::size_t most_chunks = std::size_t{1} << 19U;

constexpr const char* left_aside =
    "a hunt does not check `ltl`, `sometimes`, or a thread that is stuck while others run";

/// A scout with tables of its own, which can be thrown away as they grow.
struct Hunter {
  Hunter(const Inquiry& inquiry, std::uint64_t seed)
      : system(system_of(inquiry.program, {inquiry.reductions}, inquiry.watch)), scout(system, seed) {}

  System system;
  Scout scout;
  std::optional<Route> found;
};

class RandomHunt {
 public:
  RandomHunt(const Inquiry& inquiry, std::uint64_t seed)
      : inquiry_(inquiry), seed_(seed), team_(inquiry.search.jobs), hunters_(team_.size()) {}

  /// All hunters work for equal rounds, and the first with a violation wins. So timing has no say.
  Violation run() {
    inquiry_.watch.reach({});
    for (;;) {
      for (std::unique_ptr<Hunter>& hunter : hunters_) renew(hunter);
      team_.run(hunters_.size(), true, [&](std::size_t /*worker*/, std::size_t index) {
        Hunter& hunter = *hunters_[index];
        hunter.found = hunter.scout.run(hunter.scout.work() + steps_of_round);
      });
      for (const std::unique_ptr<Hunter>& hunter : hunters_) {
        if (const std::optional<Route>& found = hunter->found) return tell(*hunter, *found);
      }
      inquiry_.watch.count(steps());
    }
  }

  [[nodiscard]] std::uint64_t steps() const { return total(&Scout::work, past_steps_); }
  [[nodiscard]] std::uint64_t runs() const { return total(&Scout::dives, past_runs_); }

 private:
  [[nodiscard]] std::uint64_t total(std::uint64_t (Scout::*count)() const, std::uint64_t past) const {
    for (const std::unique_ptr<Hunter>& hunter : hunters_) past += hunter ? (hunter->scout.*count)() : 0;
    return past;
  }

  void renew(std::unique_ptr<Hunter>& hunter) {
    if (hunter && hunter->scout.work() < steps_of_life && hunter->system.chunks.size() < most_chunks) return;
    if (hunter) {
      past_steps_ += hunter->scout.work();
      past_runs_ += hunter->scout.dives();
    }
    hunter.reset();
    hunter = std::make_unique<Hunter>(inquiry_, mix(hash(seed_), ++births_));
  }

  Violation tell(Hunter& hunter, const Route& route) const {
    return tell_found(inquiry_, hunter.system, identify(hunter.system, hunter.scout.state(), route));
  }

  const Inquiry& inquiry_;
  std::uint64_t seed_;
  Team team_;
  std::vector<std::unique_ptr<Hunter>> hunters_;
  std::uint64_t births_ = 0;
  std::uint64_t past_steps_ = 0;
  std::uint64_t past_runs_ = 0;
};

}  // namespace

std::optional<Result> hunt_by_preemptions(const Inquiry& inquiry, std::uint64_t bound) {
  por::Reductions reductions = inquiry.reductions;
  reductions.por = false;
  System system = system_of(inquiry.program, {reductions}, inquiry.watch);
  const BoundedSearch search = search_preemptions(system, bound);
  Result result{.effort = search.effort};
  const auto at_most = [](std::uint64_t count) {
    return fmt::format("no schedule with {} has a violation",
                       count == 0 ? "no preemption" : "at most " + counted(count, "preemption"));
  };
  if (search.found) {
    result.violation = tell_found(inquiry, system, *search.found);
    result.notes.push_back(search.preemptions == 0 ? "it takes no preemption"
                                                   : fmt::format("it takes {}, and no violation takes fewer",
                                                                 counted(search.preemptions, "preemption")));
    return result;
  }
  if (!search.stopped && !search.has_met_bound) return std::nullopt;
  result.stopped = search.stopped.value_or(Stopped(Stop::Bound, at_most(bound)));
  if (search.stopped && search.preemptions > 0) result.notes.push_back(at_most(search.preemptions - 1));
  result.notes.emplace_back(left_aside);
  return result;
}

Result hunt_at_random(const Inquiry& inquiry, std::uint64_t seed) {
  Result result;
  RandomHunt hunt(inquiry, seed);
  result.stopped = until_stopped([&] { result.violation = hunt.run(); });
  result.effort = {hunt.steps(), hunt.steps()};
  result.notes.push_back(
      result.violation ? fmt::format("it was found within {}", counted(hunt.runs(), "random run"))
                       : fmt::format("no violation in {}; a state counts each time that one comes to it",
                                     counted(hunt.runs(), "random run")));
  if (!result.violation) result.notes.emplace_back(left_aside);
  return result;
}

}  // namespace heddle
