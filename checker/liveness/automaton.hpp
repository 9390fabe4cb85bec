#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "checker/liveness/formula.hpp"
#include "checker/result/watch.hpp"

namespace heddle::liveness {

/// A set of the things that a formula says will come, one bit for each `until` and `eventually`.
using Promises = std::uint64_t;
inline constexpr Promises all_promises = ~Promises{0};

/// A generalised Büchi automaton with acceptance on its transitions. State 0 is the initial one. A run is
/// accepted unless, from some point on, it puts off one promise at every transition.
class Automaton {
 public:
  struct Transition {
    std::uint32_t to = 0;
    Promises put_off = 0;
  };

  /// Accepts the words on which the formula holds. The alphabet is not empty.
  Automaton(const ir::Formula& formula, const Truths& alphabet, const Watch& watch);
  /// Accepts every word of one letter.
  Automaton() : transitions_{{Transition{}}}, is_recurrent_{true} {}

  [[nodiscard]] std::size_t size() const { return is_recurrent_.size(); }
  [[nodiscard]] std::span<const Transition> transitions(std::uint32_t state, std::uint32_t letter) const {
    return transitions_[state * letters_ + letter];
  }
  /// Whether an accepted run can pass through a state for ever.
  [[nodiscard]] bool is_recurrent(std::uint32_t state) const { return is_recurrent_[state]; }
  /// Whether it can stay in state 0 for as long as it likes, though not for ever.
  [[nodiscard]] bool can_wait() const;

 private:
  void trim();

  std::size_t letters_ = 1;
  std::vector<std::vector<Transition>> transitions_;
  std::vector<bool> is_recurrent_;
};

}  // namespace heddle::liveness
