#include "checker/search/scout.hpp"

#include <algorithm>
#include <array>

namespace heddle {
namespace {

constexpr std::uint64_t head_start = 2000;
constexpr std::size_t first_length = 128;
constexpr std::size_t most_doublings = 10;

}  // namespace

Scout::Scout(System& system) : expander_(system) { start_dive(); }

// Every other round of dives is short, every fourth twice as long, and so on: no depth is favoured.
void Scout::start_dive() {
  constexpr std::array styles{Style::Block, Style::Persist, Style::Few, Style::Random};
  const std::uint64_t round = 1 + dives_ / styles.size();
  style_ = styles[dives_++ % styles.size()];
  max_length_ = first_length << std::min<std::size_t>(
                    most_doublings,
                    static_cast<std::size_t>(std::countr_zero(round)) + (style_ == Style::Block ? 0 : 2));
  patience_ = style_ == Style::Random ? 1 : std::uint64_t{2} << below(8);
  favourites_ = random_() & (below(2) == 0 ? random_() : ~std::uint64_t{0});
  state_ = expander_.engine.initial_state();
  current_ = 0;
  hops_.clear();
}

std::optional<Route> Scout::run(std::uint64_t steps) {
  while (work_ < head_start + steps) {
    try {
      if (const std::optional finding = step()) return Route{hops_, *finding};
    } catch (const Stopped& stopped) {
      // The search proper may well end in a violation before it comes this deep.
      if (stopped.reason != Stop::Size) throw;
      work_ += max_length_;
      start_dive();
    }
  }
  return std::nullopt;
}

std::optional<Finding> Scout::step() {
  Engine& engine = expander_.engine;
  work_ += 1 + state_.size() / 256;
  if (std::optional finding = expander_.inspect(state_)) return finding;
  if (std::optional finding = expander_.find_fault()) return finding;
  const Move* const move = hops_.size() < max_length_ ? choose_move() : nullptr;
  Hop hop;
  if (move != nullptr) {
    hop = {move->thread, static_cast<std::uint32_t>(below(move->step->paths.size()))};
    draft_ = engine.successor(state_, move->step->paths[hop.path]);
    if (engine.collector.leaked() != 0) return Finding{Finding::Source::Leak, hop};
    current_ = engine.collector.moved(hop.thread);
  }
  PlainState view(engine, state_);
  if (std::optional finding = expander_.find_deadlock(view)) return finding;
  if (hop.thread == 0) {
    start_dive();
  } else {
    hops_.push_back(hop);
    std::swap(state_, draft_);
  }
  return std::nullopt;
}

const Move* Scout::choose_move() {
  const auto gather = [&](auto wanted) {
    candidates_.clear();
    for (const Move& move : expander_.moves()) {
      if (!move.step->paths.empty() && wanted(move)) candidates_.push_back(&move);
    }
    return !candidates_.empty();
  };
  const auto is_real = [](const Move& move) { return (move.step->flags & Path::real) != 0; };
  const auto is_current = [&](const Move& move) { return is_real(move) && move.thread == current_; };
  const auto is_favourite = [&](const Move& move) {
    return is_real(move) && (favourites_ >> (move.thread % 64) & 1U) != 0;
  };

  if (style_ == Style::Block && gather(is_real)) return most_blocking();
  const bool found =
      (below(patience_) != 0 && gather(is_current)) || (style_ == Style::Few && gather(is_favourite)) ||
      (style_ != Style::Random && gather(is_real)) || gather([](const Move& /*any*/) { return true; });
  return found ? candidates_[below(candidates_.size())] : nullptr;
}

// A thread that takes a lock and keeps it counts too: it blocks nobody yet, but may soon.
const Move* Scout::most_blocking() {
  Engine& engine = expander_.engine;
  const Move* best = nullptr;
  std::uint64_t best_score = 0;
  for (const Move* move : candidates_) {
    const Path& path = move->step->paths.front();
    take(draft_ = state_, path);
    std::uint64_t score = 1;
    for (const Move& other : expander_.moves()) {
      const ThreadId id(draft_[other.thread]);
      if (id == ended_thread) continue;
      const bool is_stuck = (engine.stepper.step(draft_, other.thread).flags & Path::real) == 0;
      const bool holds = engine.system.chunk(id).record_count() > 0;
      score += (is_stuck ? 1 : 0) + (holds ? 4 : 0);
    }
    score = score << 16U | below(1U << 16U);
    if (score > best_score) {
      best = move;
      best_score = score;
    }
  }
  work_ += candidates_.size() / 2;
  return best;
}

}  // namespace heddle
