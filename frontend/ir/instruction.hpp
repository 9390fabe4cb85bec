#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frontend/base/place.hpp"

namespace heddle::ir {

/// An index into one of the tables of a `Program`, into a frame, or into a function's code.
using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

/// The instructions of a register machine. Each reads the operands `in` (written a, b, c, ... below)
/// and may write the slot `out`. Every value is 32 bits: `false` and `null` are 0, `true` is 1, and an
/// enum name is its position.
///
/// An instruction with a *location* names it by the variable `id`, the object a (constant 0 for a
/// global), and the flat index b (constant 0 for a scalar). The instruction itself checks for `null`,
/// for a deleted object and for the length of a heap array. The indices of a fixed array are checked
/// by one `Bound` each, after all operands (the right side of an assignment too) are evaluated.
///
///   X(name, text, what `id` is, reach)
#define HEDDLE_INSTRUCTIONS(X)                                                                      \
  X(Move, "move", None, Local)             /* out = a */                                            \
  X(Negate, "negate", None, Local)         /* out = -a */                                           \
  X(Not, "not", None, Local)               /* out = !a */                                           \
  X(Complement, "complement", None, Local) /* out = ~a */                                           \
  X(Add, "add", None, Local)               /* out = a + b, and likewise down to GreaterEqual */     \
  X(Subtract, "subtract", None, Local)                                                              \
  X(Multiply, "multiply", None, Local)                                                              \
  X(Divide, "divide", None, Local)                                                                  \
  X(Remainder, "remainder", None, Local)                                                            \
  X(ShiftLeft, "shift_left", None, Local)                                                           \
  X(ShiftRight, "shift_right", None, Local)                                                         \
  X(And, "and", None, Local)                                                                        \
  X(Or, "or", None, Local)                                                                          \
  X(Xor, "xor", None, Local)                                                                        \
  X(Equal, "equal", None, Local)                                                                    \
  X(NotEqual, "not_equal", None, Local)                                                             \
  X(Less, "less", None, Local)                                                                      \
  X(LessEqual, "less_equal", None, Local)                                                           \
  X(Greater, "greater", None, Local)                                                                \
  X(GreaterEqual, "greater_equal", None, Local)                                                     \
  X(Bound, "bound", None, Local)            /* a memory violation unless 0 <= a < b */              \
  X(LoadSlot, "load_slot", Slot, Local)     /* out = slot[id + a], of a local array of b slots */   \
  X(StoreSlot, "store_slot", Slot, Local)   /* slot[id + a] = c, of a local array of b slots */     \
  X(ClearSlots, "clear_slots", Slot, Local) /* the a slots from id on become 0 */                   \
  X(Jump, "jump", Target, Local)            /* the only instruction that may go backwards */        \
  X(Repeat, "repeat", Target, Local)        /* ... but for this: the jump back of `for (i : N)`, */ \
                                            /* `forall` or `exists`, which surely end */            \
  X(JumpIf, "jump_if", Target, Local)       /* forwards, if a */                                    \
  X(JumpUnless, "jump_unless", Target, Local)                                                       \
  X(Call, "call", Function, Local)         /* out = id(in...); they become its first slots */       \
  X(Return, "return", None, Local)         /* gives a, if there is one; or ends the thread */       \
  X(Choose, "choose", None, Local)         /* out = any of a..b; cuts the thread if a > b */        \
  X(Assert, "assert", Message, Local)      /* a violation unless a; id may be no_index */           \
  X(Assume, "assume", None, Local)         /* cuts the thread unless a */                           \
  X(Note, "note", None, Local)             /* slot a holds the part of an assertion or property */  \
                                           /* at `place`: for reports only */                       \
  X(New, "new", Shape, Local)              /* out = an object whose first cells are in... */        \
  X(NewArray, "new_array", Shape, Local)   /* out = an array of a elements */                       \
  X(Statement, "statement", None, Control) /* an action starts here (statement granularity) */      \
  X(Atomic, "atomic", None, Control)       /* up to EndAtomic is one action, and isolated */        \
  X(EndAtomic, "end_atomic", None, Control)                                                         \
  X(Region, "region", None, Control) /* up to EndRegion is one action, but not isolated */          \
  X(EndRegion, "end_region", None, Control)                                                         \
  X(Require, "require", None, Control)      /* in Atomic or Region: the path blocks unless a */     \
  X(Length, "length", Shape, Shared)        /* out = a.length */                                    \
  X(Load, "load", Variable, Shared)         /* out = location */                                    \
  X(Store, "store", Variable, Shared)       /* location = c */                                      \
  X(Cas, "cas", Variable, Shared)           /* out = cas(location, c, d) */                         \
  X(Exchange, "exchange", Variable, Shared) /* out = exchange(location, c) */                       \
  X(FetchAdd, "fetch_add", Variable, Shared)                                                        \
  X(Delete, "delete", Shape, Shared) /* delete a */                                                 \
  X(Lock, "lock", Variable, Shared)  /* reentrant if the variable is a Monitor */                   \
  X(TryLock, "trylock", Variable, Shared)                                                           \
  X(Unlock, "unlock", Variable, Shared)                                                             \
  X(Down, "down", Variable, Shared)                                                                 \
  X(Up, "up", Variable, Shared)                                                                     \
  X(Wait, "wait", Variable, Shared)     /* releases the lock (id, a, b), out = its levels, and */   \
                                        /* waits on the condition (c, d, e); c is a constant */     \
  X(Retake, "retake", Variable, Shared) /* straight after Wait: takes the lock, c levels */         \
  X(Holds, "holds", Variable, Local)    /* lock-misuse unless held; before a monitor's Signal */    \
  X(Signal, "signal", Variable, Shared)                                                             \
  X(Broadcast, "broadcast", Variable, Shared)                                                       \
  X(Spawn, "spawn", Function, Shared) /* out = the handle of a new thread running id(in...) */      \
  X(Fork, "fork", Function, Shared)   /* as Spawn, for a branch of ||: a daemon in a daemon */      \
  X(Join, "join", None, Shared)       /* blocks until the thread a has ended */                     \
  X(Begin, "begin", Form, Control)    /* up to Commit is a transaction; they nest by calls */       \
  X(Commit, "commit", None, Shared)                                                                 \
  X(Relax, "relax", None, Control) /* up to EndRelax is a `!WAR` block */                           \
  X(EndRelax, "end_relax", None, Control)                                                           \
  X(Release, "release", Variable, Control)                                                          \
  X(Invoke, "invoke", Operation, Shared)   /* first in a linearizable function; in = arguments */   \
  X(Respond, "respond", Operation, Shared) /* just before each of its Returns; a = the result */

enum class Op : std::uint8_t {
#define HEDDLE_X(name, text, id, reach) name,
  HEDDLE_INSTRUCTIONS(HEDDLE_X)
#undef HEDDLE_X
};

/// What the `id` of an instruction stands for.
enum class IdKind : std::uint8_t { None, Slot, Target, Function, Message, Shape, Variable, Form, Operation };

enum class Reach : std::uint8_t {
  Local,    ///< Concerns its own thread alone.
  Control,  ///< Groups other instructions into actions or transactions.
  Shared,   ///< An action that other threads may notice.
};

struct OpInfo {
  std::string_view text;
  IdKind id;
  Reach reach;
};

inline constexpr std::array op_table{
#define HEDDLE_X(name, text, id, reach) OpInfo{text, IdKind::id, Reach::reach},
    HEDDLE_INSTRUCTIONS(HEDDLE_X)
#undef HEDDLE_X
};

[[nodiscard]] constexpr const OpInfo& info(Op op) { return op_table[static_cast<std::size_t>(op)]; }

/// A slot of the current frame, or a constant.
struct Operand {
  std::int32_t value = 0;
  bool is_constant = true;

  [[nodiscard]] static constexpr Operand constant(std::int32_t value) { return {value, true}; }
  [[nodiscard]] static constexpr Operand slot(Index slot) { return {static_cast<std::int32_t>(slot), false}; }
  [[nodiscard]] constexpr Index index() const { return static_cast<Index>(value); }

  friend bool operator==(const Operand&, const Operand&) = default;
};

/// Slots that lie side by side.
struct SlotRun {
  Index first = 0;
  Index count = 0;

  friend bool operator==(const SlotRun&, const SlotRun&) = default;
};

struct Instruction {
  Op op = Op::Move;
  Index out = no_index;  ///< Always given if the instruction has a result, even an unused one.
  Index id = no_index;
  std::vector<Operand> in;
  /// The expression or simple statement that it comes from: `a[i]` for its Load, Store or Bound, the
  /// condition for Assert and Assume, all of `await(e)` for its Atomic and Require, the closing brace
  /// for what leaving a block does.
  Place place;
  /// The slots whose values may yet be read when it is about to run, in order. A pass fills this in.
  std::vector<SlotRun> live;
};

/// Calls `visit` with each instruction of the same function that may run after the one at `pc`.
template <class Visit>
void for_each_successor(const Instruction& instruction, Index pc, Visit visit) {
  if (info(instruction.op).id == IdKind::Target) visit(instruction.id);
  if (instruction.op != Op::Jump && instruction.op != Op::Repeat && instruction.op != Op::Return)
    visit(pc + 1);
}

}  // namespace heddle::ir
