#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "frontend/ir/program.hpp"
#include "por/footprint.hpp"
#include "por/locations.hpp"
#include "por/roles.hpp"
#include "por/usage.hpp"

namespace heddle::por {

/// One frame of a running thread.
struct FrameView {
  Index function = 0;
  Index pc = 0;
  std::span<const std::uint32_t> slots;
};

/// All that one role can do, found by running it alone on values that may be unknown. A read of shared
/// memory is unknown, unless nothing can have written there yet. So indices that a thread works out for
/// itself are exact, and a loop that it can count through is no cycle.
class LocalGraph {
 public:
  struct Context {
    const ir::Program& program;
    const Locations& locations;
    std::vector<Usage>& usage;  ///< Read for what others write, and extended by what this role does.
    bool trusts_initial_values;
  };

  LocalGraph(const Context& context, RoleId role_index, const Role& role);

  /// Whether it has relied on the initial value of a cell that another thread is now known to write.
  [[nodiscard]] bool is_outdated(const std::vector<Usage>& usage) const;
  /// Works out the futures, and adds the jumps back that may be taken for ever.
  void finish(std::unordered_set<const ir::Instruction*>& cyclic_jumps);
  /// All that the role may ever touch. Only after `finish`.
  [[nodiscard]] const Footprint& whole() const { return nodes_.front().footprint; }
  /// If the role cannot go on for ever without using up messages: the tails of the channels they come from.
  [[nodiscard]] std::optional<Mask> fuel(
      const std::unordered_set<const ir::Instruction*>& cyclic_jumps) const;
  /// What a thread with these frames may yet touch, with the threads that it may start.
  [[nodiscard]] Footprint future(std::span<const FrameView> frames) const;

 private:
  class Walker;

  struct Known {
    Index depth;
    Index slot;
    std::int32_t value;

    friend auto operator<=>(const Known&, const Known&) = default;
  };
  /// The function and the pc of each frame, in turn.
  using Position = std::vector<Index>;

  struct Node {
    const Position* position;
    std::vector<Known> known;
    Mask written;         ///< What this thread may have written on the way here.
    Footprint footprint;  ///< Of its own instruction; after `finish`, of its whole future.
    std::vector<Index> next;
    const ir::Instruction* jump_back = nullptr;
    Mask uses_up;              ///< The tail of a channel from which it takes a message for good.
    bool covers_call = false;  ///< It stands for the whole of a call that was not followed.
  };

  /// Whether some ways to an instruction may pass it with no node. `depth` counts the frames.
  [[nodiscard]] static bool may_skip(const ir::Instruction& at, Index pc, std::size_t depth);
  /// By node, its strongly connected component. Edges never lead to a higher one.
  [[nodiscard]] std::vector<std::size_t> components(bool stops_at_messages) const;

  const ir::Program* program_;
  RoleId role_;
  std::vector<Node> nodes_;
  std::map<Position, std::vector<Index>> at_;
  std::vector<Location> trusted_;
  std::vector<const ir::Instruction*> unfollowed_jumps_;
};

}  // namespace heddle::por
