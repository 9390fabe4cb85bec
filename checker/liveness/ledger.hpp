#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "checker/liveness/product.hpp"

namespace heddle::liveness {

/// What an execution still owes if it goes round some vertices and arcs for ever: promises to the formula,
/// and moves to the threads.
///
/// It counts seats, not threads. A thread can move up only so often, so one that never moves again keeps
/// its seat in the end. So a seat is owed nothing if its thread moves or an older one leaves.
class Ledger {
 public:
  Ledger(ir::Fairness fairness, std::size_t seats) : fairness_(fairness), seats_(seats) { clear(); }

  void clear() {
    std::ranges::fill(seats_, Account{});
    visits_ = 0;
    first_shifted_ = static_cast<Seat>(seats_.size());
    put_off_ = all_promises;
  }

  void visit(Words enabled) {
    ++visits_;
    for (const Seat seat : enabled) ++seats_[seat].enabled;
  }

  void take(const Arc& arc) {
    put_off_ &= arc.put_off;
    if (arc.actor == Actor::nobody) return;
    seats_[Actor::seat(arc.actor)].has_moved = true;
    if (Actor::leaves(arc.actor)) first_shifted_ = std::min(first_shifted_, Actor::seat(arc.actor));
  }

  [[nodiscard]] bool keeps_promises() const { return put_off_ == 0; }
  [[nodiscard]] bool is_owed(Seat seat) const {
    if (fairness_ == ir::Fairness::None || seat >= first_shifted_ || seats_[seat].has_moved) return false;
    return seats_[seat].enabled >= (fairness_ == ir::Fairness::Weak ? visits_ : 1);
  }
  [[nodiscard]] bool is_settled() const {
    for (Seat seat = 0; seat < first_shifted_; ++seat) {
      if (is_owed(seat)) return false;
    }
    return keeps_promises();
  }

  /// Whether it would settle some debt to take an arc, after which the threads in `enabled` are so.
  [[nodiscard]] bool is_helped_by(const Arc& arc, Words enabled) const {
    if ((put_off_ & ~arc.put_off) != 0) return true;
    for (Seat seat = 0; seat < first_shifted_; ++seat) {
      if (!is_owed(seat)) continue;
      const Seat mover = Actor::seat(arc.actor);
      if (mover == seat || (mover < seat && Actor::leaves(arc.actor))) return true;
      if (fairness_ == ir::Fairness::Weak && std::ranges::find(enabled, seat) == enabled.end()) return true;
    }
    return false;
  }

 private:
  struct Account {
    std::size_t enabled = 0;  ///< At how many visits.
    bool has_moved = false;
  };

  ir::Fairness fairness_;
  std::vector<Account> seats_;
  std::size_t visits_ = 0;
  Seat first_shifted_ = 0;
  Promises put_off_ = all_promises;
};

}  // namespace heddle::liveness
