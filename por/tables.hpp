#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

#include "frontend/ir/program.hpp"
#include "por/local_graph.hpp"
#include "por/locations.hpp"
#include "por/reductions.hpp"
#include "por/roles.hpp"
#include "por/usage.hpp"

namespace heddle::por {

/// How an action may join others in one step. With `por`, a step is
///
///     [Acquire]  Plain*  [Other]  Release*
///
/// or starts with a First in place of all but the Releases. Local actions go anywhere.
enum class Mover : std::uint8_t {
  Local,    ///< No other thread can notice it.
  Acquire,  ///< Takes a lock or semaphore. It could as well happen later.
  Plain,    ///< An invisible access that would race with any that it does not commute with.
  Release,  ///< Gives back a lock or semaphore. It could as well have happened earlier.
  Other,
  First,  ///< Any other action that may block or cut its thread.
};

/// What a search looks at, beyond the model's safety properties.
struct Observers {
  std::vector<Index> outcomes;   ///< Globals that it reads in final states.
  std::vector<Index> functions;  ///< Pure functions that it evaluates in every state.
  bool lines = false;        ///< It matters on which line a thread stands, and not only what code it runs.
  bool enabledness = false;  ///< Fairness: it matters in which states a thread is enabled.
};

/// What the text of a model says about which steps commute. It never changes, so workers share it.
class Tables {
 public:
  Tables(const ir::Program& program, Reductions reductions, const Observers& observers);

  [[nodiscard]] const Roles& roles() const { return roles_; }
  [[nodiscard]] const Locations& locations() const { return locations_; }
  /// Who uses what is known only if some reduction merges steps.
  [[nodiscard]] const Usage& usage(Index location) const { return usage_[location]; }
  /// All that transactions may touch.
  [[nodiscard]] Mask transactional() const { return transactional_; }

  [[nodiscard]] bool has_transactions() const { return has_transactions_; }
  [[nodiscard]] bool may_be_released(Index variable) const { return released_.contains(variable); }

  /// Whether a thread may take this jump back for ever. Every cycle of states has such a jump or a spawn:
  /// an abort needs a write by another thread, which must itself come round again.
  [[nodiscard]] bool is_cyclic(const ir::Instruction& jump) const {
    return graphs_.empty() || cyclic_jumps_.contains(&jump);
  }
  /// The mover of the Atomic, Region or Statement at `pc`. A statement with at most one action of its own
  /// needs no grouping, and is Local.
  [[nodiscard]] Mover mover_of_group(const ir::Function& function, Index pc) const;
  /// Only with `por`.
  [[nodiscard]] Footprint future(Index role, std::span<const FrameView> frames) const {
    return graphs_[role].future(frames);
  }

 private:
  void mark(const std::vector<const ir::Instruction*>& code, bool Usage::* flag);
  void mark_observed(const Observers& observers);
  void mark_groups(bool enabledness);
  void mark_enabling(const ir::Function& function, Index pc);
  void walk_roles();
  [[nodiscard]] bool is_plain(const ir::Instruction& access) const;

  const ir::Program& program_;
  Reductions reductions_;
  Roles roles_;
  Locations locations_;
  std::vector<Usage> usage_;
  Mask transactional_;
  bool has_transactions_ = false;
  std::unordered_set<Index> released_;
  std::vector<LocalGraph> graphs_;
  std::unordered_set<const ir::Instruction*> cyclic_jumps_;
};

}  // namespace heddle::por
