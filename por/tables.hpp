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

using ir::Mover;

/// What a search looks at, beyond the model's safety properties.
struct Observers {
  std::vector<Index> outcomes;   ///< Globals that it reads in final states.
  std::vector<Index> functions;  ///< Pure functions that it evaluates in every state.
  /// The search goes past violations and tells them apart by their lines. So each shared action starts a
  /// step, and is a step by itself if the local code after it fails. This rules out `por`.
  bool every_violation = false;
  bool allocation = false;   ///< It matters when an object is made.
  bool enabledness = false;  ///< Fairness: it matters in which states a thread is enabled.

  friend bool operator==(const Observers&, const Observers&) = default;
};

/// Whether some values of its operands make the instruction cut its thread.
[[nodiscard]] bool may_cut(const ir::Instruction* at);

/// What the text of a model says about which steps commute. It never changes, so workers share it.
class Tables {
 public:
  Tables(const ir::Program& program, Reductions reductions, const Observers& observers);

  [[nodiscard]] const Roles& roles() const { return roles_; }
  [[nodiscard]] const Locations& locations() const { return locations_; }
  /// Who uses what is known only if some reduction merges steps.
  [[nodiscard]] const Usage& usage(Location location) const { return usage_[location]; }
  /// Whether no code that threads run writes the variable. Unlike `usage`, it does not depend on reductions.
  [[nodiscard]] bool is_fixed_after_init(Index variable) const { return !is_written_[variable]; }
  /// All that transactions may touch.
  [[nodiscard]] Mask transactional() const { return transactional_; }

  /// Whether an invisible access to this location is a Plain mover: any conflict with it would be a race.
  [[nodiscard]] bool conflicts_are_races(Index variable, const Usage& usage) const {
    return program_.variables[variable].can_race() && program_.semantics.report_races && !usage.transactional;
  }

  /// Whether the instruction is a Plain mover, whichever element it names and whichever thread runs it.
  [[nodiscard]] bool is_plain(const ir::Instruction& access) const;

  /// Whether a thread may take this jump back for ever. Every cycle of states has such a jump or a spawn,
  /// even one in which transactions restart, since the thread whose write aborts them must loop too.
  [[nodiscard]] bool is_cyclic(const ir::Instruction& jump) const {
    return graphs_.empty() || cyclic_jumps_.contains(&jump);
  }
  /// Whether every cycle in which a role's thread moves has a cyclic jump of some role that is not driven.
  [[nodiscard]] bool is_driven(RoleId role) const { return role < is_driven_.size() && is_driven_[role]; }
  [[nodiscard]] bool may_write(RoleId role, Location location) const {
    return graphs_.empty() || graphs_[role].whole().written.meets(locations_.mask(location));
  }
  [[nodiscard]] bool may_touch(RoleId role, Location location) const {
    return graphs_.empty() || graphs_[role].whole().touched.meets(locations_.mask(location));
  }
  /// The mover of the Atomic, Region or Statement at `pc`. A statement with at most one action of its own
  /// needs no grouping, and is Local.
  [[nodiscard]] Mover mover_of_group(const ir::Function& function, Index pc) const;
  /// Only with `por`.
  [[nodiscard]] Footprint future(RoleId role, std::span<const FrameView> frames) const {
    return graphs_[role].future(frames);
  }

 private:
  void mark(const std::vector<const ir::Instruction*>& code, bool Usage::* flag);
  void mark_observed(const Observers& observers);
  void mark_written();
  void mark_groups(bool enabledness);
  void mark_enabling(const ir::Function& function, Index pc);
  void walk_roles();
  void find_driven_roles();

  const ir::Program& program_;
  Reductions reductions_;
  bool sees_allocation_;
  Roles roles_;
  Locations locations_;
  std::vector<Usage> usage_;
  std::vector<bool> is_written_;  ///< By variable.
  Mask transactional_;
  std::vector<LocalGraph> graphs_;
  std::vector<bool> is_driven_;
  std::unordered_set<const ir::Instruction*> cyclic_jumps_;
};

}  // namespace heddle::por
