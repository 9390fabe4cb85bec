#pragma once

#include <boost/container/small_vector.hpp>
#include <unordered_map>

#include "checker/history/strategy.hpp"

namespace heddle::history {

/// The state that an order of some operations leads to, and what it leaves to be done. A bit that is set only
/// restricts what can follow. So of two configurations with one state, the one whose bits are a subset of the
/// other's dominates it.
///
///     | owed: a bit for each slot | spent: a bit for each slot | used: a bit for each pending operation |
///
/// A completed operation has a slot from its call to its return. It is *owed* while it has to be placed, and
/// *spent* once it has changed the state. One that is neither may be placed or not.
struct Configuration {
  using Bits = boost::container::small_vector<std::uint64_t, 6>;

  Specification::State state = 0;
  Bits bits;
  Index trail = none;  ///< The last step of its order.
  bool alive = true;

  [[nodiscard]] bool has(Index bit) const { return (bits[bit / 64] >> bit % 64 & 1U) != 0; }
  void set(Index bit) { bits[bit / 64] |= std::uint64_t{1} << bit % 64; }
  void clear(Index bit) { bits[bit / 64] &= ~(std::uint64_t{1} << bit % 64); }
};

/// A set of configurations in which none dominates another, with a limit on how many have one state.
class Configurations {
 public:
  /// `weights` says for each word of the bits what one bit of it costs, when the better ones must be chosen.
  Configurations(Overflow overflow, std::size_t width, std::span<const std::uint8_t> weights,
                 Allowance& allowance)
      : overflow_(overflow), width_(width), weights_(weights), allowance_(&allowance) {}

  /// Says whether the configuration is now the last of `all`, perhaps merged with another.
  bool add(const Configuration& configuration);
  /// In the order of their arrival. Those that have been replaced are not alive.
  [[nodiscard]] std::span<Configuration> all() { return all_; }
  /// Drops all but the best few, whatever their states.
  void keep_best(std::size_t count);
  void clear();
  /// Whether any configuration has been merged or dropped, even before `clear`.
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }

 private:
  using Rivals = boost::container::small_vector<Index, 4>;

  [[nodiscard]] std::uint64_t cost(const Configuration& configuration) const;
  void merge_with_nearest(Configuration& configuration, const Rivals& rivals) const;

  Overflow overflow_;
  std::size_t width_;
  std::span<const std::uint8_t> weights_;
  Allowance* allowance_;
  std::vector<Configuration> all_;
  std::vector<std::uint64_t> costs_;
  std::unordered_map<Specification::State, Rivals> by_state_;
  bool has_overflowed_ = false;
};

}  // namespace heddle::history
