#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/base/place.hpp"
#include "frontend/ir/instruction.hpp"

namespace heddle::sql {
struct Database;
}

namespace heddle::ir {

enum class TypeKind : std::uint8_t {
  Int,
  Bool,
  Enum,       ///< `index` is into `Program::enums`.
  Reference,  ///< `index` is into `Program::shapes`.
  Thread,
  Value,      ///< A record or a collection; see values.hpp. `index` is into `Program::value_types`.
  Holder,     ///< A Value that has a pointer among its parts, at any depth.
  Symmetric,  ///< `index` is into `Program::symmetric_types`. 0 is `null`, and the ids count from 1.
  Channel,    ///< A channel in a table, or 0. `index` is into `Program::channel_types`.
  Position,   ///< The flat index of a cell in an array that ids index. `index` is into `Program::grids`.
  Mutex,
  Semaphore,
  Condition,
  Monitor,  ///< The hidden, reentrant mutex of an object that `synchronized` is used on.
};

struct Type {
  TypeKind kind = TypeKind::Int;
  Index index = 0;

  /// Whether its values point into the heap.
  [[nodiscard]] bool is_pointer() const { return kind == TypeKind::Reference || kind == TypeKind::Thread; }
  /// Whether the collector must look at its values.
  [[nodiscard]] bool holds_pointers() const { return is_pointer() || kind == TypeKind::Holder; }
  [[nodiscard]] bool is_value() const { return kind == TypeKind::Value || kind == TypeKind::Holder; }
  [[nodiscard]] bool is_synchroniser() const { return kind >= TypeKind::Mutex; }

  friend bool operator==(const Type&, const Type&) = default;
};

struct Enum {
  std::string name;
  std::vector<std::string> values;
};

/// A record or a collection. The types of its parts come before it.
struct ValueType {
  enum class Kind : std::uint8_t { Record, List, Set, Bag, Map };

  Kind kind = Kind::Record;
  std::string name;                 ///< `Msg`, `set<Msg>`
  std::vector<Type> parts;          ///< The fields, the element, or the key and the value.
  std::vector<std::string> fields;  ///< Of a record.
  bool holds_ids = false;           ///< It has a symmetric id among its parts, at any depth.
  /// The parts of the values 1, 2, ..., which the program may name as constants. A Holder has none.
  std::vector<std::vector<std::uint32_t>> constants;

  [[nodiscard]] Type part(std::size_t position) const { return parts[position % parts.size()]; }
  /// How many parts each element takes.
  [[nodiscard]] std::size_t stride() const { return kind == Kind::Map ? 2 : 1; }
};

struct SymmetricType {
  std::string name;
  Index size = 0;
  Place place;
};

/// The form of a fixed array that has a dimension indexed by symmetric ids.
struct Grid {
  std::vector<Index> dimensions;
  std::vector<Type> axes;

  friend bool operator==(const Grid&, const Grid&) = default;
};

/// Such an array, among the slots of a frame or the cells of a thread.
struct GridAt {
  Index first = 0;
  Index grid = 0;
};

/// What the positions in a family, or along one dimension of a fixed array, stand for.
struct Axis {
  Type type;
  std::int32_t first = 0;          ///< The value at position 0.
  std::vector<std::string> names;  ///< By position, unless the values are numbers.

  [[nodiscard]] std::int32_t value_at(Index position) const {
    return first + static_cast<std::int32_t>(position);
  }
  [[nodiscard]] std::string name_at(Index position) const {
    return names.empty() ? std::to_string(value_at(position)) : names[position];
  }
};

/// Who gets a semaphore, a mutex or a signal for which several threads wait.
enum class Queue : std::uint8_t {
  None,     ///< Whoever takes it.
  Handoff,  ///< Any one of the waiters. The cell of a semaphore counts them below 0.
  Fifo,     ///< The longest waiter. The cell of a mutex counts them above 1.
  Hoare,    ///< Of a condition: the longest waiter, which gets the signaller's mutex too.
};

/// A global, a field, or the elements of a heap array type. It takes one cell for each element.
struct Variable {
  std::string name;  ///< Empty for the elements of a heap array, and for a monitor and its condition.
  Type type;
  std::vector<Index> dimensions;      ///< Of a fixed array.
  std::vector<Axis> axes;             ///< By dimension. Those that are missing count from 0.
  Index grid = no_index;              ///< Into `Program::grids`, if ids index it.
  Index size = 1;                     ///< The product of the dimensions.
  Index shape = no_index;             ///< What it is part of; no_index for a global.
  Index offset = 0;                   ///< Of its first cell, among the globals or within its object.
  std::vector<std::int32_t> initial;  ///< Its first cells; the others start at 0.
  bool is_volatile = false;
  bool is_element = false;        ///< The elements of a heap array, which follow its other cells.
  bool in_specification = false;  ///< A global of a `linearizable { }` block.

  Index channel_type = no_index;  ///< If it is one of the three variables of that.
  Queue queue = Queue::None;
  bool serves_hoare = false;  ///< A mutex for which the signallers of a `hoare` condition may wait.

  bool is_released = false;  ///< The text has a `release` of it.
  bool is_relaxed = false;   ///< It is released, or the text reads it under `!WAR` or another weak form.
  Place place;
  /// At `word` granularity: the unnamed global that holds its words, `words_per_int` for each element. Its
  /// own cells then hold the lengths. See words.hpp.
  Index words = no_index;
  Index words_of = no_index;  ///< Of that unnamed global: the variable whose words it holds.

  [[nodiscard]] bool has_queue() const { return queue != Queue::None || serves_hoare; }
  [[nodiscard]] bool is_split() const { return words != no_index; }
  [[nodiscard]] bool is_global() const { return shape == no_index; }
  /// A global that only keeps the books, and that no report shows.
  [[nodiscard]] bool is_hidden() const {
    return is_global() && name.empty() && words_of == no_index && channel_type == no_index;
  }
  [[nodiscard]] bool can_race() const { return !is_volatile && !is_split() && !type.is_synchroniser(); }
};

/// The index in each dimension, of one element of a fixed array.
[[nodiscard]] inline std::vector<Index> indices_of(std::vector<Index> dimensions, Index element) {
  for (std::size_t i = dimensions.size(); i-- > 0;)
    element /= std::exchange(dimensions[i], element % dimensions[i]);
  return dimensions;
}

enum class ShapeKind : std::uint8_t {
  Struct,
  Array,     ///< Cell 0 is its length, which is no variable. The last variable is its elements.
  Box,       ///< Holds one local that branches of `||` name, unless it is read-only and so is copied.
  Resource,  ///< Holds the mutex of one run of a `resource` block.
  Channel,
};

/// A type of heap object. If the model ever uses one as a monitor, two unnamed variables follow its
/// declared fields (or its length): a Monitor, then a Condition.
struct Shape {
  std::string name;  ///< `Node`, `int[]`, or the name of the local or resource.
  ShapeKind kind = ShapeKind::Struct;
  std::vector<Index> variables;
  Index size = 0;  ///< In cells, without the elements of a heap array.
};

/// The channels for one type of message. See channels.hpp.
struct ChannelType {
  std::string name;  ///< `channel<int>`
  Type message;
  Type reference;          ///< Of the kind Channel if they lie in a table, or else a Reference.
  Index queue = no_index;  ///< A list: the messages of an ordered channel.
  Index pool = no_index;   ///< Those of an unordered one: a bag, or a list if messages hold pointers.
  Index mode = no_index;
  std::vector<std::string> names;  ///< In a table: what stories call each, from `null` on.
  bool may_meet = false;           ///< Some may have capacity 0.
  bool may_duplicate = false;
};

/// One word of a frame. It keeps its type: temporaries are reused only for values of the same type.
struct Slot {
  Type type;
  std::string name;  ///< Empty for a temporary; `a[1]` in a local array; `x` for the pointer to its Box.
  /// A named slot is in scope for instructions in [scope_begin, scope_end). That starts only after the
  /// instruction that initialises it.
  Index scope_begin = 0;
  Index scope_end = 0;
  bool counts_rounds = false;  ///< It is the counter of a `for` over a domain, which has an end.
};

/// One word that each thread has for itself, and that all its frames see.
struct OwnCell {
  Type type;
  std::string name;
  std::int32_t initial = 0;
};

/// A function, the body of a thread, of `init` or of a branch of `||`, or an expression of a property.
/// All its paths end in Return.
///
/// - Constant expressions are folded, and a constant condition makes no instruction, nor does the code
///   that it rules out. So `while (true) atomic { }` is just Atomic, EndAtomic, Jump.
/// - The code leaves `with`, `synchronized`, `atomic`, `transaction` and `!WAR` blocks by explicit
///   instructions on every way out. An `atomic` function is Atomic ... EndAtomic, Return.
/// - `await(e)` is Atomic, e, Require, EndAtomic. `with m when (e)` evaluates where m is, then enters
///   by Region, Lock, e, Require, EndRegion. `with m` and `synchronized` enter by Lock alone.
/// - Nothing gets past Retry or Rollback; a Jump back to it follows. RolledBack comes straight after
///   each Begin that a Rollback may return to.
/// - `||` is Region, a Fork for each branch, EndRegion, then a Join for each. A Box is made, by New
///   and with its first value, where its local is declared.
/// - At statement granularity, and only there, Statement comes before each simple statement (a
///   declaration, the parts of a `for` too), each evaluation of a condition that is not constant, each
///   entry to a block or `||`, each Join of a `||`, each instruction that leaves a `with`,
///   `synchronized` or `transaction`, each Invoke and Respond, and straight after each Call of a function
///   that is not `atomic`. There is none between Wait and Retake, and none in the text of an `atomic`
///   block or function, an `await`, a `when` or a property.
/// - In an assertion or property, a Note follows each variable, element, field, length and call that
///   is not constant, and starts each round of a quantifier (for its variable, at its name).
struct Function {
  std::string name;      ///< A branch has the name of the function or thread around it.
  Index parameters = 0;  ///< They are the first slots.
  std::optional<Type> result;
  std::vector<Slot> slots;
  std::vector<Instruction> code;
  Place place;
  std::vector<GridAt> grids;
  /// So many instructions at its start are Moves of constants, which a thread has done before its first step.
  Index presets = 0;
};

/// Of threads that do not run until a Start names them. Their function serves no other family.
struct Dormancy {
  /// The global that counts those that have started. They start in order. A single thread that never ends
  /// needs none.
  Index started = no_index;
  bool restarts = false;     ///< The last to start ends first, and the count then falls.
  bool keeps_seats = false;  ///< They are not interchangeable.
  std::vector<std::string> names;
};

/// `count` threads that run one function. An indexed one passes its value on `axis` as its one argument.
struct Thread {
  std::string name;
  Index function = no_index;
  Index count = 1;
  bool is_family = false;  ///< Declared with `[ ]`.
  bool is_indexed = false;
  bool is_daemon = false;
  Axis axis;
  std::optional<Dormancy> dormant;
};

enum class PropertyKind : std::uint8_t { Invariant, Final, Sometimes };

/// What a report says of an assertion or a property that is false, or at a Print. The value of an argument
/// goes after each piece but the last.
struct Message {
  std::vector<std::string> pieces;
  /// Pure functions, which only a report runs. Their parameters are the first slots of the running frame.
  std::vector<Index> arguments;

  /// One without arguments, in quotes and after a space. Empty if there is none.
  [[nodiscard]] std::string as_suffix() const { return pieces.empty() ? "" : " \"" + pieces.front() + "\""; }
};

struct Property {
  PropertyKind kind = PropertyKind::Invariant;
  std::string name;           ///< May be empty.
  Index function = no_index;  ///< No parameters; gives a bool.
  Place place;                ///< Of its expression.
  Message message;            ///< It has no pieces if there is none.
};

enum class Connective : std::uint8_t {
  Atom,
  Not,
  And,
  Or,
  Implies,
  Always,
  Eventually,
  Until,
  LeadsTo,
  Accepted
};

/// An edge of a Büchi automaton, whose first state is 0. A run is accepted if it takes accepting edges for
/// ever.
struct AutomatonEdge {
  Index from = 0;
  Index to = 0;
  bool accepts = false;

  [[nodiscard]] std::size_t states_needed() const { return std::size_t{std::max(from, to)} + 1; }
};

/// An atom is a largest part without `always`, `eventually`, `until` or `leadsto`.
struct Formula {
  Connective connective = Connective::Atom;
  Index function = no_index;      ///< Of an atom: gives a bool; in a family, it takes the index.
  std::vector<Formula> operands;  ///< An atom that is an `->` has its left side, to tell if that ever holds.
  Place place;
  /// Of Accepted, which stands only as `Not` of it at the top: an edge for each operand. Those are atoms.
  std::vector<AutomatonEdge> edges;
};

struct TemporalProperty {
  std::string name;
  std::optional<Index> family_size;
  Formula formula;
  Place place;
  Axis axis;        ///< Names the members of a family. Its atoms take a position.
  Message message;  ///< It has no arguments.
  // These are for one that is not written as a formula.
  std::string title;
  std::string complaint;        ///< What is wrong with an execution that fails it.
  bool counts_steps = false;    ///< To repeat a state may change its value.
  bool spares_endings = false;  ///< It asks nothing of an execution that comes to a standstill.
};

/// The `id` of Begin.
enum class Form : std::uint8_t { Plain, NoWar, Snapshot, ReadCommitted };

struct Abstraction {
  Index variable = no_index;
  /// Gives a bool. It takes the object (unless the variable is global), then one index for each
  /// dimension (or that of a heap array's element), then the value.
  Index predicate = no_index;
  std::int32_t low = 0;  ///< The values to try, unless they are references.
  std::int32_t high = 0;
  Place place;  ///< Of the predicate.
};

enum class Container : std::uint8_t { Pool, Queue, Stack, PriorityQueue, Set, Map, Register, Own };

struct Operation {
  Index function = no_index;
  Index specification = no_index;  ///< The function of the same name, for Container::Own.
  Index ignored = 0;               ///< How many of its first parameters Invoke leaves out.
};

struct Linearizable {
  Container container = Container::Own;
  std::vector<Operation> operations;  ///< For a container, in the order of its declaration.
  std::int32_t empty = 0;             ///< What stands for an empty container, or a missing key.
  Place place;
};

enum class Granularity : std::uint8_t { Access, Statement, Word };
enum class Fairness : std::uint8_t { Weak, Strong, None };
enum class MemoryModel : std::uint8_t { Sc, Tso, Pso };

/// Which states are deadlocks.
enum class DeadlockRule : std::uint8_t {
  Stuck,       ///< Those in which some thread can never get any further.
  Ignore,      ///< None.
  Standstill,  ///< Those in which no thread can move.
};

/// Both bounds are included.
struct Range {
  std::int32_t low = 0;
  std::int32_t high = 0;
};

/// The settings that change what a model means: its `option` lines, overridden by flags.
struct Semantics {
  bool report_races = true;                                 ///< races = report | ignore
  Granularity granularity = Granularity::Access;            ///< granularity = access | statement | word
  int word_bits = 8;                                        ///< word_bits = 1 to 31
  bool report_leaks = false;                                ///< leaks = ignore | report
  bool spurious_wakeups = true;                             ///< wakeups = spurious | exact
  Fairness fairness = Fairness::Weak;                       ///< fairness = weak | strong | none
  MemoryModel memory = MemoryModel::Sc;                     ///< memory = sc | tso | pso
  DeadlockRule deadlock = DeadlockRule::Stuck;              ///< deadlock = report | ignore
  bool report_assertions = true;                            ///< assertions = report | ignore
  std::optional<std::vector<std::string>> only_properties;  ///< property = NAME,... | none
  /// Only for a search without reductions: a thread's read of an `int` gives any of these values.
  std::optional<Range> open;
  /// Only to look for a violation: a step follows at most this many paths. If it has more, nothing is proved.
  std::size_t max_paths = SIZE_MAX;
  /// Only to look for a violation that a script can force on a real database. A statement runs until it ends
  /// or waits, no transaction fails harmlessly, and a thread is cut where the order of a statement's rows
  /// would matter.
  bool whole_statements = false;

  [[nodiscard]] bool has_weak_memory() const { return memory != MemoryModel::Sc; }
};

/// How transactions run. The command decides.
enum class Mode : std::uint8_t {
  Real,
  Serial,    ///< As Real, and a commit that is not serializable is a violation.
  Abstract,  ///< The abstract program, in which an unsound abstraction is a violation.
};

/// The value of an `option` line that steers the search, as written. The command line checks it.
struct SearchOption {
  std::string value;
  Place place;
};

struct Constant {
  std::string name;
  Type type;
  std::int32_t value = 0;
  bool overridden = false;  ///< By -D.
  Place place;
};

/// A compiled model. It does not refer to the syntax tree.
struct Program {
  Semantics semantics;
  Mode mode = Mode::Real;
  /// By name: `reduce`, `jobs`, `max_memory`, `max_time`, `max_states`.
  std::map<std::string, SearchOption> search_options;
  std::vector<Constant> constants;
  std::vector<Enum> enums;
  std::vector<ValueType> value_types;
  std::vector<SymmetricType> symmetric_types;
  std::vector<Grid> grids;
  std::vector<Variable> variables;  ///< Globals are in the order of their declarations and offsets.
  Index global_cells = 0;
  std::vector<OwnCell> thread_locals;
  std::vector<GridAt> thread_local_grids;
  Index idle_cell = no_index;  ///< The one of those that counts the open Idles, if there are any.
  std::vector<Shape> shapes;
  std::vector<ChannelType> channel_types;
  std::vector<Function> functions;
  std::vector<Message> messages;  ///< Of Assert and Print.
  Index init = no_index;          ///< Its code is Atomic ... EndAtomic, Return. It may Spawn and Begin,
                                  ///< but not Wait, Join or Fork.
  std::vector<Thread> threads;    ///< A family of none is left out.
  std::vector<Property> properties;
  std::vector<TemporalProperty> temporal_properties;
  std::vector<std::string> unselected;  ///< What `Semantics::only_properties` has taken out of those two.
  std::vector<Abstraction> abstractions;
  std::optional<Linearizable> linearizable;
  std::shared_ptr<const sql::Database> database;  ///< Null if it has none. See database.hpp.
};

/// That of a reference to a channel, or `no_index` for any other type.
[[nodiscard]] inline Index channel_type_of(const Program& program, Type type) {
  if (type.kind == TypeKind::Channel) return type.index;
  if (type.kind != TypeKind::Reference || program.shapes[type.index].kind != ShapeKind::Channel)
    return no_index;
  return program.variables[program.shapes[type.index].variables.front()].channel_type;
}

/// The first instruction that `is_wanted`, or null.
template <class Predicate>
[[nodiscard]] const Instruction* find_instruction(const Program& program, Predicate is_wanted) {
  for (const Function& function : program.functions) {
    for (const Instruction& at : function.code) {
      if (is_wanted(at)) return &at;
    }
  }
  return nullptr;
}

}  // namespace heddle::ir
