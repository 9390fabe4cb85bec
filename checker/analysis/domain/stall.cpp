// A thread is stuck in a case if all of its own choices are, and it may be stuck if it is in any case that
// the domain cannot rule out. So the paths of a step form a tree of meets and unions.

#include "checker/analysis/domain/stall.hpp"

#include <algorithm>
#include <map>

namespace heddle::domain {
namespace {

/// A thread that has made no sure progress after this many steps counts as stuck.
constexpr std::size_t steps_of_probe = 512;
constexpr std::size_t most_cases = 64;

/// The values of the first scene's symbols with which there may be no progress.
using Cases = std::vector<Symbols>;

Cases in_both(const Cases& ours, const Cases& theirs) {
  if (ours.size() * theirs.size() > most_cases * most_cases)
    return ours.size() < theirs.size() ? ours : theirs;
  Cases both;
  for (const Symbols& one : ours) {
    for (Symbols other : theirs) {
      if (other.merge(one) && std::ranges::find(both, other) == both.end()) both.push_back(std::move(other));
    }
  }
  return both;
}

class StallProbe {
 public:
  StallProbe(AbstractStepper& stepper, Address thread, std::size_t symbols)
      : stepper_(stepper), thread_(thread), symbols_(symbols) {}

  Cases from(Scene scene) {
    if (steps_ == steps_of_probe || std::ranges::find(way_, scene.state) != way_.end())
      return only(scene.symbols.value_or(Symbols{}));
    ++steps_;
    const ToldStep told = stepper_.step(scene, thread_);
    std::vector<Leaf> leaves;
    leaves.reserve(told.detail.paths.size() + told.detail.blocked.size());
    for (const PathDetail& path : told.detail.paths) leaves.push_back({&path, leaves.size()});
    for (const PathDetail& path : told.detail.blocked) leaves.push_back({&path, std::nullopt});
    way_.push_back(scene.state);
    Cases cases = leaves.empty() ? Cases{} : below(scene, told, leaves, 0);
    way_.pop_back();
    return cases;
  }

 private:
  struct Leaf {
    const PathDetail* detail = nullptr;
    std::optional<std::size_t> path;  ///< None if it blocks.
  };

  [[nodiscard]] Cases only(Symbols symbols) const {
    symbols.truncate(symbols_);
    return {std::move(symbols)};
  }

  Cases at(const Scene& scene, const ToldStep& told, const Leaf& leaf) {
    if (!leaf.path || (told.step.paths[*leaf.path].flags & Path::real) == 0)
      return only(approximation::symbols_of(*leaf.detail));
    if ((told.step.paths[*leaf.path].flags & Path::progress) != 0) return {};
    return from(scene.after(told, *leaf.path));
  }

  /// The leaves share their first `depth` choices.
  Cases below(const Scene& scene, const ToldStep& told, const std::vector<Leaf>& leaves, std::size_t depth) {
    if (leaves.size() == 1) return at(scene, told, leaves.front());
    std::map<Word, std::vector<Leaf>> branches;
    for (; branches.size() < 2; ++depth) {
      branches.clear();
      for (const Leaf& leaf : leaves) branches[leaf.detail->choices.at(depth).value].push_back(leaf);
    }
    const bool is_case = leaves.front().detail->choices[depth - 1].is_case;
    Cases cases;
    bool is_first = true;
    for (const auto& [value, branch] : branches) {
      const Cases more = below(scene, told, branch, depth);
      if (std::exchange(is_first, false) || is_case) {
        cases.insert(cases.end(), more.begin(), more.end());
      } else {
        cases = in_both(cases, more);
      }
      if (cases.empty() && !is_case) break;
    }
    return cases;
  }

  AbstractStepper& stepper_;
  Address thread_;
  std::size_t symbols_;
  std::size_t steps_ = 0;
  std::vector<State> way_;
};

}  // namespace

bool may_stall(AbstractStepper& stepper, const Scene& scene, std::span<const Address> threads) {
  Cases cases{scene.symbols.value_or(Symbols{})};
  const std::size_t symbols = cases.front().size();
  for (const Address thread : threads) {
    cases = in_both(cases, StallProbe(stepper, thread, symbols).from(scene));
    if (cases.empty()) return false;
  }
  return true;
}

}  // namespace heddle::domain
