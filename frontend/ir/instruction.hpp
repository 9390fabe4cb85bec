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
/// The columns are the name and the fields of `OpTraits`. None has a default.
// clang-format off
#define HEDDLE_INSTRUCTIONS(X)                                                                               \
  /* out = a, -a, !a, ~a */                                                                                  \
  X(Move,         "move",          None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Negate,       "negate",        None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Not,          "not",           None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Complement,   "complement",    None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = a + b, and so on */                                                                               \
  X(Add,          "add",           None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Subtract,     "subtract",      None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Multiply,     "multiply",      None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* the same, and a << b, but what does not fit in 32 bits is dropped */                                    \
  X(WrapAdd,      "wrap_add",      None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(WrapSubtract, "wrap_subtract", None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(WrapMultiply, "wrap_multiply", None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(WrapShift,    "wrap_shift",    None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Divide,       "divide",        None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Remainder,    "remainder",     None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(ShiftLeft,    "shift_left",    None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(ShiftRight,   "shift_right",   None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(And,          "and",           None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Or,           "or",            None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Xor,          "xor",           None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Equal,        "equal",         None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(NotEqual,     "not_equal",     None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Less,         "less",          None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(LessEqual,    "less_equal",    None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Greater,      "greater",       None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(GreaterEqual, "greater_equal", None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* a memory violation unless 0 <= a < b */                                                                 \
  X(Bound,        "bound",         None,      2,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* out = the record or collection with the parts in...; see values.hpp */                                  \
  X(MakeValue,    "make_value",    Value,     any, Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = the length of a; its field, element or key at position b; how often it holds b; a[b] of a map */  \
  X(Size,         "size",          Value,     1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Part,         "part",          Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Count,        "count",         Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Lookup,       "lookup",        Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = a with c in place of, or before, position b; without position b; with the key b set to c */       \
  X(Replace,      "replace",       Value,     3,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(InsertAt,     "insert_at",     Value,     3,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(RemoveAt,     "remove_at",     Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Put,          "put",           Value,     3,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = a with one more b, which in a list comes last; a with one b less, unless it is a list */          \
  X(Include,      "include",       Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Exclude,      "exclude",       Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = a + b, a - b, a & b, a <= b, of collections */                                                    \
  X(Union,        "union",         Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Difference,   "difference",    Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Intersection, "intersection",  Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Subset,       "subset",        Value,     2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = whether all that follows, up to the end of the innermost block, is in one Atomic or Region */     \
  X(InAction,     "in_action",     None,      0,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* out = slot[id + a], and slot[id + a] = c, in a local array of b slots */                                \
  X(LoadSlot,     "load_slot",     Slot,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(StoreSlot,    "store_slot",    Slot,      3,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* the a slots from id on become 0 */                                                                      \
  X(ClearSlots,   "clear_slots",   Slot,      1,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* as LoadSlot and StoreSlot, on the cells of `Program::thread_locals` */                                  \
  X(LoadOwn,      "load_own",      Own,       2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(StoreOwn,     "store_own",     Own,       3,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* only these two go backwards; Repeat closes a loop that surely ends, such as `for (i : N)` */            \
  X(Jump,         "jump",          Target,    0,   No,    Local,   None,      Local,   Never,  Jumps,    No) \
  X(Repeat,       "repeat",        Target,    0,   No,    Local,   None,      Local,   Never,  Jumps,    No) \
  /* forwards, depending on a */                                                                             \
  X(JumpIf,       "jump_if",       Target,    1,   No,    Local,   None,      Local,   Never,  Branches, No) \
  X(JumpUnless,   "jump_unless",   Target,    1,   No,    Local,   None,      Local,   Never,  Branches, No) \
  /* out = id(in...); the arguments become its first slots */                                                \
  X(Call,         "call",          Function,  any, Maybe, Local,   None,      Local,   Never,  Next,     No) \
  /* gives a, if there is one; or ends the thread */                                                         \
  X(Return,       "return",        None,      any, No,    Local,   None,      Local,   Never,  Returns,  No) \
  /* out = any of a..b; cuts the thread if a > b */                                                          \
  X(Choose,       "choose",        None,      2,   Yes,   Local,   None,      Local,   Cuts,   Next,     No) \
  /* a violation unless a; id may be no_index */                                                             \
  X(Assert,       "assert",        Message,   1,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* cuts the thread unless a */                                                                             \
  X(Assume,       "assume",        None,      1,   No,    Local,   None,      Local,   Cuts,   Next,     No) \
  /* for reports only: slot a holds the part of an assertion or property at `place` */                       \
  X(Note,         "note",          None,      1,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* for stories only; it does not count as an instruction, and no thread stops at it */                     \
  X(Print,        "print",         Message,   0,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* a thread that is blocked between these two rests */                                                     \
  X(Idle,         "idle",          None,      0,   No,    Local,   None,      Local,   Never,  Next,     No) \
  X(EndIdle,      "end_idle",      None,      0,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* out = an object whose first cells are in...; an array of a elements */                                  \
  X(New,          "new",           Shape,     any, Yes,   Local,   Allocates, Local,   Never,  Next,     No) \
  X(NewArray,     "new_array",     Shape,     1,   Yes,   Local,   Allocates, Local,   Never,  Next,     No) \
  /* at statement granularity, an action starts here */                                                      \
  X(Statement,    "statement",     None,      0,   No,    Control, None,      Group,   Never,  Next,     No) \
  /* one action, isolated */                                                                                 \
  X(Atomic,       "atomic",        None,      0,   No,    Control, None,      Group,   Never,  Opens,    Yes)\
  X(EndAtomic,    "end_atomic",    None,      0,   No,    Control, None,      Local,   Never,  Closes,   No) \
  /* one action, not isolated */                                                                             \
  X(Region,       "region",        None,      0,   No,    Control, None,      Group,   Never,  Opens,    Yes)\
  X(EndRegion,    "end_region",    None,      0,   No,    Control, None,      Local,   Never,  Closes,   No) \
  /* in Atomic or Region: the path blocks unless a */                                                        \
  X(Require,      "require",       None,      1,   No,    Control, None,      Local,   Blocks, Next,     No) \
  /* out = a.length */                                                                                       \
  X(Length,       "length",        Shape,     1,   Yes,   Shared,  Measures,  Other,   Never,  Next,     No) \
  /* out = location; location = c */                                                                         \
  X(Load,         "load",          Variable,  2,   Yes,   Shared,  Reads,     Plain,   Never,  Next,     No) \
  X(Store,        "store",         Variable,  3,   No,    Shared,  Writes,    Plain,   Never,  Next,     No) \
  /* out = cas(location, c, d), exchange(location, c), fetch_add(location, c) */                             \
  X(Cas,          "cas",           Variable,  4,   Yes,   Shared,  Writes,    Other,   Never,  Next,     Yes)\
  X(Exchange,     "exchange",      Variable,  3,   Yes,   Shared,  Writes,    Other,   Never,  Next,     Yes)\
  X(FetchAdd,     "fetch_add",     Variable,  3,   Yes,   Shared,  Writes,    Other,   Never,  Next,     Yes)\
  /* as Exchange, on the flag of a label: it is no progress, and no memory model delays it */                \
  X(Mark,         "mark",          Variable,  3,   Yes,   Shared,  Writes,    Other,   Never,  Next,     No) \
  /* does nothing but wait for the store buffer */                                                           \
  X(Fence,        "fence",         None,      0,   No,    Local,   None,      Local,   Never,  Next,     Yes)\
  /* delete a */                                                                                             \
  X(Delete,       "delete",        Shape,     1,   No,    Shared,  Deletes,   Other,   Never,  Next,     Yes)\
  /* a lock is reentrant if its variable is a Monitor */                                                     \
  X(Lock,         "lock",          Variable,  2,   No,    Shared,  Writes,    Acquire, Blocks, Next,     Yes)\
  X(TryLock,      "trylock",       Variable,  2,   Yes,   Shared,  Writes,    Other,   Never,  Next,     Yes)\
  X(Unlock,       "unlock",        Variable,  2,   No,    Shared,  Writes,    Release, Never,  Next,     Yes)\
  X(Down,         "down",          Variable,  2,   No,    Shared,  Writes,    Acquire, Blocks, Next,     Yes)\
  X(Up,           "up",            Variable,  2,   No,    Shared,  Writes,    Release, Never,  Next,     Yes)\
  X(TryDown,      "trydown",       Variable,  2,   Yes,   Shared,  Writes,    Other,   Never,  Next,     Yes)\
  /* out = how many threads sleep on the location */                                                         \
  X(Sleepers,     "sleepers",      Variable,  2,   Yes,   Shared,  Reads,     Other,   Never,  Next,     No) \
  /* releases the lock (id, a, b), out = its levels, and waits on the condition (c, d, e) */                 \
  X(Wait,         "wait",          Variable,  5,   Yes,   Shared,  Notifies,  Other,   Sleeps, Next,     Yes)\
  /* straight after Wait: takes c levels of the lock; with an out, the wait may time out, and give 0 */      \
  X(Retake,       "retake",        Variable,  3,   Maybe, Shared,  Writes,    Acquire, Sleeps, Next,     Yes)\
  /* lock-misuse unless the lock is held; it comes before a monitor's Signal */                              \
  X(Holds,        "holds",         Variable,  2,   No,    Local,   None,      Local,   Never,  Next,     No) \
  X(Signal,       "signal",        Variable,  2,   No,    Shared,  Notifies,  Other,   Never,  Next,     Yes)\
  X(Broadcast,    "broadcast",     Variable,  2,   No,    Shared,  Notifies,  Other,   Never,  Next,     Yes)\
  /* out = a new thread that runs id(in...); a Fork, for a branch of ||, is a daemon in a daemon */          \
  X(Spawn,        "spawn",         Function,  any, Yes,   Shared,  Spawns,    Other,   Never,  Next,     Yes)\
  X(Fork,         "fork",          Function,  any, Yes,   Shared,  Spawns,    Other,   Never,  Next,     Yes)\
  /* blocks until the thread a has ended */                                                                  \
  X(Join,         "join",          None,      1,   No,    Shared,  Joins,     First,   Blocks, Next,     Yes)\
  /* see channels.hpp; out = the mode of a new channel with the capacity a and the flags b */                \
  X(Mode,         "mode",          None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* before an Atomic at which a thread can be met; starts a case, which can be a meeting if a */            \
  X(Arrive,       "arrive",        None,      0,   No,    Local,   None,      Local,   Never,  Next,     Yes)\
  X(Case,         "case",          None,      1,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* in Atomic: sends c; out = the first position to try, and that after c; receives what is at c */         \
  X(Send,         "send",          Variable,  3,   No,    Shared,  Passes,    First,   Blocks, Next,     Yes)\
  X(Offer,        "offer",         Variable,  2,   Yes,   Shared,  Passes,    First,   Blocks, Next,     Yes)\
  X(Pass,         "pass",          Variable,  3,   Yes,   Shared,  Passes,    First,   Blocks, Next,     Yes)\
  X(Take,         "take",          Variable,  3,   No,    Shared,  Passes,    Other,   Never,  Next,     Yes)\
  X(Close,        "close",         Variable,  2,   No,    Shared,  Passes,    Other,   Never,  Next,     Yes)\
  /* out = the message at position c; how many there are; whether Send needs no partner; closed(c) */        \
  X(MessageAt,    "message_at",    Variable,  3,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  X(Pending,      "pending",       Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  X(CanSend,      "can_send",      Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  X(Closed,       "closed",        Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  /* out = a list of its messages */                                                                         \
  X(Contents,     "contents",      Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  /* as CanSend, and whether Pending is not 0, for a thread that does nothing else because of a no */        \
  X(HasRoom,      "has_room",      Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  X(HasMessage,   "has_message",   Variable,  2,   Yes,   Shared,  Passes,    Other,   Never,  Next,     No) \
  /* puts c before position d, in an ordered channel that has room */                                        \
  X(Insert,       "insert",        Variable,  4,   No,    Shared,  Passes,    Other,   Never,  Next,     Yes)\
  /* one whole step; see turns.hpp */                                                                        \
  X(Turn,         "turn",          None,      0,   No,    Control, None,      First,   Never,  Opens,    No) \
  X(EndTurn,      "end_turn",      None,      0,   No,    Control, None,      Local,   Never,  Closes,   No) \
  /* out = the position of any operand that is not 0, of which there is one at least */                      \
  X(Pick,         "pick",          None,      any, Yes,   Control, None,      Local,   Never,  Next,     No) \
  /* out = word a of the question; answers a, and a Jump back to it follows */                               \
  X(Question,     "question",      None,      1,   Yes,   Control, None,      Local,   Never,  Next,     No) \
  X(Answer,       "answer",        None,      1,   No,    Control, None,      Local,   Never,  Next,     No) \
  /* out = whether no other thread can move, asked only if this one cannot; whether some other can */        \
  X(Stranded,     "stranded",      None,      any, Yes,   Shared,  None,      Other,   Never,  Next,     No) \
  X(Outranked,    "outranked",     None,      any, Yes,   Shared,  None,      Other,   Never,  Next,     No) \
  /* on a port: counts as a write; out = whether a thread would accept c...; one does, after EndTurn */      \
  X(Listen,       "listen",        Variable,  2,   No,    Shared,  Writes,    Other,   Never,  Next,     No) \
  X(Invite,       "invite",        Variable,  any, Yes,   Shared,  Writes,    Other,   Never,  Next,     No) \
  X(HandOver,     "hand_over",     Variable,  any, No,    Shared,  Writes,    Other,   Never,  Next,     No) \
  /* the dormant thread at position a of the family with this function runs id(in...) up to a Turn */        \
  X(Start,        "start",         Function,  any, No,    Shared,  Starts,    Other,   Never,  Next,     No) \
  /* for stories: the condition at `place` holds; c is sent on a channel, or without d received */           \
  X(Passes,       "passes",        None,      0,   No,    Control, None,      Local,   Never,  Next,     No) \
  X(Handshake,    "handshake",     Variable,  4,   No,    Control, None,      Local,   Never,  Next,     No) \
  /* a violation of the `Failure` a, where the message says what the text at `place` does */                 \
  X(Fail,         "fail",          Message,   1,   No,    Control, None,      Local,   Never,  Next,     No) \
  /* a transaction; they nest by calls */                                                                    \
  X(Begin,        "begin",         Form,      0,   No,    Control, None,      Local,   Never,  Opens,    Yes)\
  X(Commit,       "commit",        None,      0,   No,    Shared,  None,      Other,   Never,  Closes,   No) \
  /* a branch that has an `orelse`; out = whether a Retry in it has brought the thread back here */          \
  X(Try,          "try",           None,      0,   Yes,   Local,   None,      Local,   Never,  Opens,    No) \
  X(EndTry,       "end_try",       None,      0,   No,    Local,   None,      Local,   Never,  Closes,   No) \
  /* back to the innermost Try; with none, it blocks until the transaction is aborted */                     \
  X(Retry,        "retry",         None,      0,   No,    Shared,  None,      First,   Blocks, Next,     No) \
  /* back to the outermost Begin; out = whether that has happened, and then Commit must follow */            \
  X(Rollback,     "rollback",      None,      0,   No,    Shared,  None,      Other,   Never,  Next,     No) \
  X(RolledBack,   "rolled_back",   None,      0,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(Transacting,  "transacting",   None,      0,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* a `!WAR` block */                                                                                       \
  X(Relax,        "relax",         None,      0,   No,    Local,   None,      Local,   Never,  Opens,    No) \
  X(EndRelax,     "end_relax",     None,      0,   No,    Local,   None,      Local,   Never,  Closes,   No) \
  /* the transaction forgets its reads of the location */                                                    \
  X(Release,      "release",       Variable,  2,   No,    Control, Reads,     Local,   Never,  Next,     No) \
  /* a database transaction at the `sql::Level` a; b says whether it has a `catch` */                        \
  X(SqlBegin,     "sql_begin",     None,      2,   No,    Control, Queries,   Local,   Never,  Opens,    No) \
  /* commits, unless it is rolled back; out = the `sql::Error` */                                            \
  X(SqlEnd,       "sql_end",       None,      0,   Yes,   Shared,  None,      First,   Blocks, Closes,   No) \
  /* out = the statement id(in...), in several actions; any value for no row is the last operand */          \
  X(Sql,          "sql",           Statement, any, Yes,   Shared,  Queries,   First,   Blocks, Next,     No) \
  /* out = whether the transaction has been rolled back, so that the thread must go to its SqlEnd */         \
  X(SqlRollback,  "sql_rollback",  None,      0,   No,    Shared,  None,      First,   Blocks, Next,     No) \
  X(SqlFailed,    "sql_failed",    None,      0,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  /* of the innermost loop over rows: out = how many may come next; column b of row a; no row a, and */      \
  /* out = whether a property could have taken another in its place; no loop */                              \
  X(RowsLeft,     "rows_left",     None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(RowColumn,    "row_column",    None,      2,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(DropRow,      "drop_row",      None,      1,   Yes,   Local,   None,      Local,   Never,  Next,     No) \
  X(EndRows,      "end_rows",      None,      0,   No,    Local,   None,      Local,   Never,  Next,     No) \
  /* first in a linearizable function, with its arguments; before each Return, with its result */            \
  X(Invoke,       "invoke",        Operation, any, No,    Shared,  Announces, Plain,   Never,  Next,     No) \
  X(Respond,      "respond",       Operation, any, No,    Shared,  Reports,   Release, Never,  Next,     No)
// clang-format on

enum class Op : std::uint8_t {
#define HEDDLE_X(name, ...) name,
  HEDDLE_INSTRUCTIONS(HEDDLE_X)
#undef HEDDLE_X
};

/// What the `id` of an instruction stands for.
enum class IdKind : std::uint8_t {
  None,
  Slot,
  Own,
  Target,
  Function,
  Message,
  Shape,
  Variable,
  Form,
  Statement,
  Value,
  Operation
};

enum class HasResult : std::uint8_t { No, Yes, Maybe };

/// Whether, under a weak memory, an instruction first waits until its thread's store buffer is empty. It then
/// acts on memory itself, and so does all of an action or transaction that it opens.
enum class Fences : std::uint8_t { No, Yes };

enum class Reach : std::uint8_t {
  Local,    ///< Concerns its own thread alone.
  Control,  ///< Groups other instructions into actions or transactions.
  Shared,   ///< An action that other threads may notice.
};

/// What an instruction does to anything but its thread's slots.
enum class Effect : std::uint8_t {
  None,
  Reads,     ///< Its location.
  Writes,    ///< Its location, which it may read too.
  Notifies,  ///< Writes its location, and changes who waits on a condition.
  Passes,    ///< Uses the channel whose `queue` is its location.
  Allocates,
  Measures,  ///< Needs the object a to exist.
  Deletes,   ///< The object a, and so writes all its cells.
  Spawns,
  Starts,  ///< A dormant thread.
  Joins,
  Queries,    ///< Whatever its statement, or its level, may do in the database.
  Announces,  ///< Tells a monitor its operands. To tell it later can only make the monitor stricter.
  Reports,    ///< Tells a monitor its operands, and the order matters.
};

/// How an action may join others in one step (Lipton's movers). With `por`, a step is
///
///     [Prefix]  [Acquire]  Plain*  [Other]  Release*
///
/// or has a First in place of the middle three. Local actions go anywhere. The table gives the best case:
/// an access is an Other if its location rules that out, and Local if no other thread can reach it.
enum class Mover : std::uint8_t {
  Local,    ///< No other thread can notice it.
  Prefix,   ///< It can be put off, even for ever, until the next action of its thread.
  Acquire,  ///< Takes a lock or semaphore. It could as well happen later.
  Plain,    ///< An invisible access that would race with any that it does not commute with.
  Release,  ///< Gives back a lock or semaphore. It could as well have happened earlier.
  Other,
  First,  ///< Any other action that may block or cut its thread.
  Group,  ///< Only in the table: it starts an action, whose instructions decide.
};

/// Why a thread may fail to get past an instruction, other than by a violation.
enum class Stall : std::uint8_t {
  Never,
  Blocks,  ///< The whole action that it is in then waits.
  Sleeps,  ///< The thread waits between two actions.
  Cuts,
};

enum class Control : std::uint8_t {
  Next,
  Opens,  ///< As Next. It starts a block, which the instruction after it in the table ends.
  Closes,
  Branches,  ///< To `id`, or to the next instruction.
  Jumps,
  Returns,
};

struct OpTraits {
  static constexpr int any = -1;

  std::string_view text;
  IdKind id;
  int operands;  ///< How many, or `any`.
  HasResult result;
  Reach reach;
  Effect effect;
  Mover mover;
  Stall stall;
  Control control;
  Fences fences;
};

inline constexpr std::array op_table = [] {
  constexpr int any = OpTraits::any;
#define HEDDLE_X(name, text, id, operands, result, reach, effect, mover, stall, control, fences) \
  OpTraits{text,           IdKind::id,   operands,     HasResult::result, Reach::reach,          \
           Effect::effect, Mover::mover, Stall::stall, Control::control,  Fences::fences},
  return std::array{HEDDLE_INSTRUCTIONS(HEDDLE_X)};
#undef HEDDLE_X
}();

[[nodiscard]] constexpr const OpTraits& traits(Op op) { return op_table[static_cast<std::size_t>(op)]; }

[[nodiscard]] constexpr bool is_sql(Op op) { return op >= Op::SqlBegin && op <= Op::EndRows; }

/// Of an instruction that `Opens` a block.
[[nodiscard]] constexpr Op closer_of(Op opener) { return static_cast<Op>(static_cast<int>(opener) + 1); }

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
  /// Of a Jump back: its loop has no way out, so a thread that goes round it is not stuck.
  bool closes_endless_loop = false;
  bool may_retry = false;   ///< Of a Begin: its transaction can reach a Retry, and so must stay plain.
  bool only_looks = false;  ///< Of an Atomic: it is an `await` or the like, and so no fence.
  bool chooses_position =
      false;                ///< Of a Choose, for stories: the value is a position in a list or an array.
  bool is_case = false;     ///< Of a Choose or an instruction on a channel: it is part of a `select`.
  bool meets = false;       ///< Of an Atomic: a thread that stands there can be the partner of a rendezvous.
  bool only_polls = false;  ///< Of that Atomic, and its Sends and Offers: two such never meet.
  /// In a Turn: it helps to decide whether the thread can move. Stories leave it out.
  bool is_guard = false;
  /// The slots whose values may yet be read when it is about to run, in order. A pass fills this in.
  std::vector<SlotRun> live;
};

[[nodiscard]] inline bool is_fence(const Instruction& at) {
  return traits(at.op).fences == Fences::Yes && !at.only_looks;
}

/// Calls `visit` with each instruction of the same function that may run after the one at `pc`.
template <class Visit>
void for_each_successor(const Instruction& instruction, Index pc, Visit visit) {
  const Control control = traits(instruction.op).control;
  if (control == Control::Jumps || control == Control::Branches) visit(instruction.id);
  if (control != Control::Jumps && control != Control::Returns) visit(pc + 1);
}

}  // namespace heddle::ir
