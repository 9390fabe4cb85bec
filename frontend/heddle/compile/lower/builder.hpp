#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/heddle/compile/checked.hpp"
#include "frontend/ir/program.hpp"

namespace heddle::compiler {

enum class Label : Index {};

/// Assembles one function: its code, its jumps and its slots. Code that no path reaches is dropped, and
/// so is a jump over nothing; that is all it takes to make a constant condition vanish.
class Builder {
 public:
  explicit Builder(const ir::Program& program) : program_(&program) {}

  /// For a function whose parameters are all the slots that this one has so far.
  [[nodiscard]] Builder aside() const;

  void emit(ir::Instruction instruction);
  [[nodiscard]] bool is_reachable() const { return reachable_; }

  /// A label for jumps forwards, to be bound later.
  Label label();
  void bind(Label label);
  [[nodiscard]] bool is_used(Label label) const { return !jumps_[static_cast<Index>(label)].empty(); }
  void jump(Label label, Place place);
  void jump_if(ir::Operand condition, bool when, Label label, Place place);
  /// The position of the next instruction, for a jump backwards.
  [[nodiscard]] Index here() const { return static_cast<Index>(function_.code.size()); }
  void jump_back(ir::Op op, Index target, Place place, bool is_endless = false);

  /// Temporaries form a stack: `release(mark())` frees those taken in between.
  Index temporary(ir::Type type);
  [[nodiscard]] std::size_t mark() const { return taken_.size(); }
  void release(std::size_t mark);
  [[nodiscard]] ir::Type type_of(ir::Operand operand) const {
    return operand.is_constant ? ir::Type{} : function_.slots[operand.index()].type;
  }
  [[nodiscard]] bool is_temporary(Index slot) const { return function_.slots[slot].name.empty(); }

  /// Slots side by side that have no name, and are never reused. Gives the first.
  Index unnamed_array(ir::Type type, Index size);
  /// The same, with room for the cells of a local.
  Index unnamed_copy(const Local& local);
  /// Gives a local slots for its cells, or one for the pointer to its box. Gives the first.
  Index allocate(const Local& local, bool boxed);
  [[nodiscard]] Index slot_of(const Local& local) const { return slots_.at(&local); }
  void mark_as_counter(Index slot) { function_.slots[slot].counts_rounds = true; }
  /// Scopes form a stack too: `close_scopes(open_scopes())` ends those begun in between.
  void begin_scope(Index first_slot, Index count);
  [[nodiscard]] std::size_t open_scopes() const { return in_scope_.size(); }
  void close_scopes(std::size_t remaining);
  /// For a parameter that has moved into its box.
  void end_scope_early(Index slot) { function_.slots[slot].scope_end = here(); }

  [[nodiscard]] ir::Function finish(const Routine& routine) &&;

 private:
  using TypeKey = std::pair<ir::TypeKind, Index>;

  struct Jump {
    Label label{};
    Place place;
  };

  void add_jump(ir::Op op, Label label, std::vector<ir::Operand> operands, Place place);

  const ir::Program* program_;
  ir::Function function_;
  bool reachable_ = true;
  std::optional<Jump> held_;               ///< A jump that is needed only if some code follows it.
  std::vector<std::vector<Index>> jumps_;  ///< By label: the instructions that wait for its position.
  std::vector<Index> taken_;
  std::map<TypeKey, std::vector<Index>> free_;
  std::unordered_map<const Local*, Index> slots_;
  std::vector<Index> in_scope_;
};

}  // namespace heddle::compiler
