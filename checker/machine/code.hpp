#pragma once

#include <array>
#include <vector>

#include "frontend/ir/program.hpp"
#include "por/tables.hpp"

namespace heddle {

using ir::Index;

struct FeatureSet;

/// An instruction as the machine runs it. All functions lie in one array.
struct Site {
  ir::Op op = ir::Op::Move;
  bool is_gate = false;                ///< A step may have to stop before it; gates.cpp decides.
  bool ends_statement = false;         ///< A statement's action is over when it comes here.
  bool closes_endless_loop = false;    ///< It jumps back in a loop that has no way out.
  bool is_cyclic = false;              ///< See `por::Tables::is_cyclic`.
  bool may_cut = false;                ///< The group that it starts may cut the thread.
  ir::Mover mover = ir::Mover::Local;  ///< At best; for the start of a group, that of the group.
  std::uint8_t claims = 0;             ///< A bit for each feature that claims it.
  Index out = ir::no_index;
  Index id = ir::no_index;
  std::array<ir::Operand, 4> in{};
  Index function = 0;
  Index pc = 0;
  const ir::Instruction* instruction = nullptr;

  [[nodiscard]] bool is_claimed_by(std::size_t feature) const { return (claims >> feature & 1U) != 0; }
};

/// The slots of a frame that are part of the state. The others count as 0.
struct KeptSlots {
  std::vector<ir::SlotRun> values;
  std::vector<ir::SlotRun> pointers;
};

class Code {
 public:
  Code(const ir::Program& program, const por::Tables& tables, por::Reductions reductions,
       const FeatureSet& features);

  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const Site* entry(Index function) const { return &sites_[entries_[function]]; }
  /// The site may be that of another `Code` of the same program.
  [[nodiscard]] Index index_of(const Site* site) const { return entries_[site->function] + site->pc; }
  /// `calling` says that the frame is inside the Call at `site`, not before it.
  [[nodiscard]] const KeptSlots& kept(const Site* site, bool calling) const {
    return kept_[kept_at_[index_of(site)][calling]];
  }

 private:
  void add_kept_slots(const ir::Function& function, bool keeps_values, bool keeps_pointers);

  std::vector<Site> sites_;
  std::vector<Index> entries_;
  std::vector<KeptSlots> kept_;
  std::vector<std::array<Index, 2>> kept_at_;
};

}  // namespace heddle
