#include "checker/search/scout.hpp"

#include <algorithm>
#include <array>

namespace heddle {
namespace {

constexpr std::uint64_t head_start = 2000;
constexpr std::size_t first_length = 128;
constexpr std::size_t most_doublings = 10;
constexpr std::size_t ranked_threads = 61;

}  // namespace

Scout::Scout(System& system, std::uint64_t seed) : expander_(system), random_(seed), ranks_(ranked_threads) {
  start_dive();
}

// Every other round of dives is short, every fourth twice as long, and so on: no depth is favoured.
void Scout::start_dive() {
  constexpr std::array styles{Style::Block, Style::Persist, Style::Few, Style::Random, Style::Ranked};
  const std::uint64_t round = 1 + dives_ / styles.size();
  style_ = styles[dives_++ % styles.size()];
  max_length_ = first_length << std::min<std::size_t>(
                    most_doublings,
                    static_cast<std::size_t>(std::countr_zero(round)) + (style_ == Style::Block ? 0 : 2));
  patience_ = style_ == Style::Random ? 1 : std::uint64_t{2} << below(8);
  favourites_ = random_() & (below(2) == 0 ? random_() : ~std::uint64_t{0});
  if (style_ == Style::Ranked)
    std::ranges::generate(ranks_, [&] { return random_() | std::uint64_t{1} << 63U; });
  demotions_ = 0;
  state_ = expander_.engine.initial_state();
  current_ = 0;
  hops_.clear();
}

std::optional<Route> Scout::run(std::uint64_t steps) {
  while (work_ < head_start + steps) {
    try {
      if (const std::optional cause = step()) return Route{hops_, *cause};
    } catch (const Stopped& stopped) {
      // The search proper may well end in a violation before it comes this deep.
      if (stopped.reason != Stop::Size) throw;
      work_ += max_length_;
      start_dive();
    }
  }
  return std::nullopt;
}

std::optional<ViolationCause> Scout::step() {
  Engine& engine = expander_.engine;
  work_ += 1 + state_.size() / 256;
  if (std::optional cause = expander_.inspect(state_)) return cause;
  if (std::optional cause = expander_.find_fault()) return cause;
  const LiveThread* const live = hops_.size() < max_length_ ? choose_thread() : nullptr;
  Transition transition;
  if (live != nullptr) {
    transition = {live->thread, choose_path(*live->step)};
    draft_ = engine.successor(state_, live->step->paths[transition.path]);
    if (engine.collector.leaked() != 0) return ViolationCause{ViolationCause::Source::Leak, transition};
    current_ = engine.collector.moved(transition.thread);
  }
  PlainState view(engine, state_);
  if (const Expander::Finding cause = expander_.find_deadlock(view)) return *cause;
  if (transition.thread == 0) {
    start_dive();
  } else {
    hops_.push_back(transition);
    std::swap(state_, draft_);
  }
  return std::nullopt;
}

const LiveThread* Scout::choose_thread() {
  const auto gather = [&](auto wanted) {
    candidates_.clear();
    for (const LiveThread& live : expander_.live_threads()) {
      if (wanted(live) &&
          std::ranges::any_of(live.step->paths, [&](const Path& path) { return changes_state(path); }))
        candidates_.push_back(&live);
    }
    return !candidates_.empty();
  };
  const auto is_real = [](const LiveThread& live) { return (live.step->flags & Path::real) != 0; };
  const auto is_current = [&](const LiveThread& live) { return is_real(live) && live.thread == current_; };
  const auto is_favourite = [&](const LiveThread& live) {
    return is_real(live) && (favourites_ >> (live.thread % 64) & 1U) != 0;
  };

  if (style_ == Style::Block && gather(is_real)) return most_blocking();
  if (style_ == Style::Ranked && gather(is_real)) return first_in_rank();
  const bool found =
      (below(patience_) != 0 && gather(is_current)) || (style_ == Style::Few && gather(is_favourite)) ||
      (style_ != Style::Random && gather(is_real)) || gather([](const LiveThread& /*any*/) { return true; });
  return found ? candidates_[below(candidates_.size())] : nullptr;
}

// A dive ends where nothing can change any more.
bool Scout::changes_state(const Path& path) const {
  return path.changes.size() != 1 || path.changes.front().value != state_[path.changes.front().address];
}

std::uint32_t Scout::choose_path(const Step& step) {
  std::uint64_t path = below(step.paths.size());
  while (!changes_state(step.paths[path])) path = below(step.paths.size());
  return static_cast<std::uint32_t>(path);
}

const LiveThread* Scout::first_in_rank() {
  const auto rank = [&](const LiveThread* live) -> std::uint64_t& {
    return ranks_[live->thread % ranks_.size()];
  };
  const LiveThread* const first = std::ranges::max(candidates_, {}, rank);
  if (below(patience_) == 0) rank(first) = max_length_ - ++demotions_;
  return first;
}

// A thread that takes a lock and keeps it counts too: it blocks nobody yet, but may soon.
const LiveThread* Scout::most_blocking() {
  Engine& engine = expander_.engine;
  const LiveThread* best = nullptr;
  std::uint64_t best_score = 0;
  for (const LiveThread* live : candidates_) {
    const Path& path = live->step->paths.front();
    take(draft_ = state_, path);
    std::uint64_t score = 1;
    for (const LiveThread& other : expander_.live_threads()) {
      const ThreadId id(draft_[other.thread]);
      if (id == ended_thread) continue;
      const bool is_stuck = (engine.stepper.step(draft_, other.thread).flags & Path::real) == 0;
      const bool holds = engine.system.chunk(id).record_count() > 0;
      score += (is_stuck ? 1 : 0) + (holds ? 4 : 0);
    }
    score = score << 16U | below(1U << 16U);
    if (score > best_score) {
      best = live;
      best_score = score;
    }
  }
  work_ += candidates_.size() / 2;
  return best;
}

}  // namespace heddle
