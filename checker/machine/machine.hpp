#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/machine/step.hpp"
#include "checker/machine/system.hpp"
#include "checker/machine/thread.hpp"
#include "checker/machine/workspace.hpp"

namespace heddle {

class Linearizer;
class Predicates;

/// Runs one step of one thread, along all its paths. Every command, property and replay uses it.
/// Each worker has its own. A fault in the model is a value; only a limit throws.
///
/// Its parts: machine.cpp follows the paths, gates.cpp decides where a step ends, and the others say
/// what each instruction does.
class Machine {
 public:
  explicit Machine(System& system);
  Machine(const Machine&) = delete;
  Machine(Machine&&) = delete;
  Machine& operator=(const Machine&) = delete;
  Machine& operator=(Machine&&) = delete;
  ~Machine();

  /// The next step of a thread that has not ended. The result lies in `memory`, and `state` is as it was.
  [[nodiscard]] Step step(State& state, Address thread, std::pmr::memory_resource& memory,
                          StepDetail* detail = nullptr);
  /// Runs a function as one action, in no thread. A pure one has one path, which may be a fault.
  [[nodiscard]] Step evaluate(State& state, Index function, Words arguments,
                              std::pmr::memory_resource& memory, StepDetail* detail = nullptr);

  /// That of the last path, if it had one.
  [[nodiscard]] const std::optional<Fault>& fault() const { return trail_.fault; }
  [[nodiscard]] const Workspace& workspace() const { return space_; }
  /// By site: whether it has run.
  [[nodiscard]] const std::vector<std::uint8_t>& coverage() const { return coverage_; }
  /// By role: all that its steps have touched.
  [[nodiscard]] std::span<const por::Footprint> footprints() const { return footprints_; }

 private:
  /// How an instruction ends.
  enum class Flow : std::uint8_t {
    Next,    ///< Go on with the instruction after it.
    Jumped,  ///< Go on where it has said.
    Stop,    ///< The path is complete.
    End,     ///< ... and so is the thread.
    Block,
    Cut,
    Fault,
    Joined,  ///< The path has met one that is already explored.
  };

  /// How far a path has come. It is copied at each choice.
  struct Progress {
    std::uint64_t instructions = 0;
    Path::Flags flags = Path::real;
    por::Mask written;
    Word groups = 0;  ///< Open Atomics and Regions.
    Word isolations = 0;
    bool in_statement = false;
    bool committed = false;  ///< It has done its Other action, or a Release.
    bool finished = false;   ///< It ends as soon as its action does.
    bool has_chosen = false;
    bool has_read = false;  ///< What it does may depend on memory, other than by blocking.
    bool has_cycled = false;
    bool in_prologue = false;  ///< It began where its thread does, and all so far is local.
    bool is_private = false;   ///< Of the instruction that is running.
    Workspace::Mark action;    ///< Where the open group began.
    std::size_t locks_before = 0;
    std::uint64_t jumps = 0;  ///< Back, within the open group.
    std::vector<Word> landmark;
    Symbols symbols;
    std::size_t approximations = 0;  ///< Its forks, and the symbols that it has made.

    [[nodiscard]] bool in_group() const { return groups > 0 || in_statement; }
  };

  struct Fork {
    Thread thread;
    Progress progress;
    Workspace::Mark mark;
    std::size_t choices = 0;
    std::size_t events = 0;
    std::size_t sites = 0;
    std::uint64_t next = 0;
    std::uint64_t count = 0;
    bool* is_open = nullptr;  ///< Its entry in `met_`, if it has one.
  };

  /// A thread with an open transaction. It may be the one that is running.
  struct Peer {
    Address address = 0;
    Thread* thread = nullptr;
  };

  // machine.cpp
  void begin(State& state, std::pmr::memory_resource& memory, StepDetail* detail);
  void explore();
  Flow run(bool resumes);
  void end_path(Flow flow);
  void add_path(Path::Flags flags);
  void add_changes();
  bool backtrack();
  Step finish();
  std::optional<std::uint64_t> pick(std::uint64_t count, Flow& flow);
  bool leaves_paths_out();
  Flow jump_back();
  std::vector<Word> configuration();

  // gates.cpp
  bool passes_gate(const Site& site);
  bool admit(por::Mover mover);
  bool admit_once(bool& done) const;
  por::Mover mover_of(const Site& site);
  por::Mover mover_of_location(const Site& site);
  por::Mover mover_of_end() const;
  std::optional<por::Mover> mover_in_transaction(const Site& site);
  bool is_private(const Site& site, bool writes);
  [[nodiscard]] bool is_visible(const por::Usage& usage) const;
  void open_group();
  void close_group();

  // instructions.cpp
  Flow execute(const Site& site);
  Flow call(const Site& site);
  Flow leave(const Site& site);
  Flow choose(const Site& site);
  Flow make(const Site& site);
  Flow erase(const Site& site);
  void destroy(Address object);
  Flow length(const Site& site);
  Flow access(const Site& site);
  bool check_object(Address object);
  std::optional<Cell> locate(Index variable, ir::Operand object, ir::Operand element);
  void touch(Index location, bool writes);
  Word load(Index variable, Cell cell);
  void store(Index variable, Cell cell, Word content);
  [[nodiscard]] Index location_of(Index variable, Cell cell) const;
  Flow fail(Fault::Cause cause, Word a = 0, Word b = 0);

  // approximation.cpp
  std::optional<Flow> approximate(const Site& site);
  std::optional<Flow> approximate_arithmetic(const Site& site);
  std::optional<Flow> approximate_choice(const Site& site);
  Flow approximate_update(const Site& site);
  std::optional<std::uint64_t> pick_case(std::uint64_t count, Flow& flow);
  std::optional<bool> decide(Word a, ir::Op comparison, Word b, Flow& flow);
  Flow pin_operands(const Site& site);
  Flow pin_index(ir::Operand index, Word length, bool checks);
  Flow pin(ir::Operand operand, const Number& within);

  // environment.cpp
  Flow interfere(const Site& site, Cell cell, ir::Range range);

  // synchronisation.cpp
  Flow synchronise(const Site& site);
  Flow lock(const Site& site, Cell cell, Word levels);
  Flow unlock(const Site& site, Cell cell);
  Flow wait(const Site& site, Cell lock);
  Flow wake(const Site& site, Cell condition);
  Flow stir();
  Flow spawn(const Site& site);
  Flow join(const Site& site);
  Flow block(Index variable, Cell cell);

  // transactions.cpp
  Flow begin_transaction(const Site& site);
  Flow commit();
  bool order_commit(const Transaction& transaction);
  Flow release(const Site& site);
  Flow transact(const Site& site, Transaction& transaction);
  Flow read_in(Transaction& transaction, const Site& site, Cell cell);
  Flow buffer(Transaction& transaction, const Entry& write);
  bool check_visible(const Transaction& transaction, Address object);

  // conflicts.cpp
  std::span<Peer> open_peers();
  void close_peers();
  void overwrite(Index variable, Cell cell);
  void abort(const Peer& peer, Cell cell, bool has_written);
  [[nodiscard]] bool is_in_snapshot(const Thread& thread, const Transaction& transaction, Address object);

  // relaxed_reads.cpp
  Predicates& predicates();
  [[nodiscard]] bool may_be_released(Index variable) const;
  Flow guess(const Transaction& transaction, const Site& site, Cell cell);
  Flow justify_reads(const Transaction& transaction);
  Flow judge_abstraction(Flow flow);

  // operations.cpp
  Linearizer& linearizer();
  Flow invoke(const Site& site);
  Flow respond(const Site& site);

  [[nodiscard]] const Site*& here() { return thread_.stack.frames.back().site; }
  [[nodiscard]] Word value(ir::Operand operand) const {
    return operand.is_constant ? static_cast<Word>(operand.value) : slots_[operand.index()];
  }
  [[nodiscard]] std::int32_t number(ir::Operand operand) const {
    return static_cast<std::int32_t>(value(operand));
  }
  [[nodiscard]] bool differ(Word a, Word b) const {
    return approximates_ ? now_.symbols.surely_differ(a, b) : a != b;
  }
  void find_slots() { slots_ = thread_.stack.slots.data() + thread_.stack.frames.back().base; }
  void tell(Event&& event) {
    if (detail_ == nullptr) return;
    event.site = here();
    trail_.events.push_back(std::move(event));
  }
  void chose(Choice choice) {
    if (detail_ != nullptr) trail_.choices.push_back(choice);
  }

  System& system_;
  const ir::Program& program_;
  const por::Reductions reductions_;
  Workspace space_;
  ThreadCodec codec_;
  std::vector<std::uint8_t> coverage_;
  std::vector<por::Footprint> footprints_;

  // The step.
  Address self_ = 0;  ///< 0 in `evaluate`.
  Workspace::Mark start_;
  Step step_;
  std::vector<Path> paths_;
  std::pmr::memory_resource* memory_ = nullptr;
  StepDetail* detail_ = nullptr;
  bool approximates_ = false;
  std::vector<Fork> forks_;
  std::size_t open_forks_ = 0;  ///< The others are kept for their buffers.
  std::size_t picks_ = 0;
  std::optional<std::uint64_t> forced_;
  /// The configurations at which paths have forked within an action, and whether the fork is still open.
  std::unordered_map<std::vector<Word>, bool, WordsHash> met_;

  // The path.
  Thread thread_;
  Word* slots_ = nullptr;
  Progress now_;
  PathDetail trail_;

  std::unique_ptr<Predicates> predicates_;
  std::unique_ptr<Linearizer> linearizer_;
  std::vector<Peer> peers_;
  std::vector<Thread> peer_threads_;
  Thread other_;
  std::vector<Change> changes_;
  std::vector<Word> arguments_;
};

}  // namespace heddle
