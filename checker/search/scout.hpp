#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "checker/search/expander.hpp"

namespace heddle {

/// Looks for violations that lie too deep for a breadth-first search to reach soon. It dives from the
/// initial state again and again, in several styles and with a fixed seed, and stores nothing. It can only
/// find a violation sooner; it has no say in `verified`.
class Scout {
 public:
  explicit Scout(System& system, std::uint64_t seed = 0);

  /// Goes on until it has worked for `steps` in all, beyond a head start.
  [[nodiscard]] std::optional<Route> run(std::uint64_t steps);

  [[nodiscard]] std::uint64_t dives() const { return dives_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Where the route that it has given ends.
  [[nodiscard]] const State& state() const { return state_; }

 private:
  enum class Style : std::uint8_t {
    Block,    ///< Towards states in which more threads are blocked.
    Persist,  ///< One thread runs on, with few preemptions.
    Few,      ///< Only a few of the threads move, as long as they can.
    Random,
    /// The first enabled thread in a random order moves, and now and then it goes to the back. This follows
    /// Burckhardt et al., "A randomized scheduler with probabilistic guarantees of finding bugs", 2010.
    Ranked,
  };

  void start_dive();
  std::optional<ViolationCause> step();
  const LiveThread* choose_thread();
  const LiveThread* most_blocking();
  const LiveThread* first_in_rank();
  std::uint32_t choose_path(const Step& step);
  [[nodiscard]] bool changes_state(const Path& path) const;
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  Expander expander_;
  std::mt19937_64 random_;
  std::uint64_t work_ = 0;
  std::uint64_t dives_ = 0;

  Style style_ = Style::Block;
  std::size_t max_length_ = 0;
  std::uint64_t patience_ = 1;  ///< The mean number of steps between preemptions.
  std::uint64_t favourites_ = 0;
  std::vector<std::uint64_t> ranks_;  ///< By the address of a thread, folded. The highest moves.
  std::uint64_t demotions_ = 0;
  State state_;
  Address current_ = 0;
  std::vector<Transition> hops_;
  std::vector<const LiveThread*> candidates_;
  State draft_;
};

}  // namespace heddle
