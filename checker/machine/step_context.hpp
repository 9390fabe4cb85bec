#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/machine/feature.hpp"
#include "checker/machine/step.hpp"
#include "checker/machine/system.hpp"
#include "checker/machine/thread.hpp"
#include "checker/machine/workspace.hpp"

namespace heddle {

/// A step while it runs, and the operations from which the machine and its extensions build instructions.
class StepContext : public Interface {
 public:
  /// A rendezvous that is under way.
  struct Meeting {
    enum class Stage : std::uint8_t { None, Asked, Offered, Seen };

    Stage stage = Stage::None;
    Address channel = 0;
    Address receiver = 0;
    Word message = 0;
    std::vector<Word> words;  ///< For a partner whose own code takes the message apart.
    std::uint64_t count = 0;  ///< See `count_meeting`.
    std::vector<Word> landmark;
  };

  /// How far a path has come. It is copied at each choice.
  struct Progress {
    std::uint64_t instructions = 0;
    std::uint64_t prefix = 0;  ///< How many of them came before its first action; see `Mover::Prefix`.
    Path::Flags flags = Path::real;
    por::Mask written;
    Word groups = 0;  ///< Open Atomics and Regions.
    Word isolations = 0;
    bool in_statement = false;
    bool committed = false;  ///< It has done its Other action, or a Release.
    bool finished = false;   ///< It ends as soon as its action does.
    bool has_chosen = false;
    bool has_read = false;    ///< It has read what another thread may change.
    bool is_steered = false;  ///< ... and since then has branched, or named a lock or thread by a value.
    bool has_cycled = false;
    bool in_prologue = false;  ///< It began where its thread does, and all so far is local.
    bool in_prefix = false;    ///< It began with a Prefix, and all since is local.
    bool is_private = false;   ///< Of the instruction that is running.
    bool has_met = false;  ///< It has done its part of a rendezvous, and may go on only through local code.
    Address next_thread = 0;  ///< Which goes on when this one has stopped.
    Meeting meeting;
    std::vector<Turn> turns;  ///< Those that are over. Only with `detail`.
    Workspace::Mark action;   ///< Where the open group began.
    std::size_t locks_before = 0;
    std::uint64_t jumps = 0;     ///< Back, within the open group.
    std::vector<Word> landmark;  ///< An earlier configuration; the group diverges if it comes back.
    std::any knowledge;          ///< See `ValueDomain`.

    [[nodiscard]] bool in_group() const { return groups > 0 || in_statement; }
  };

  explicit StepContext(System& system);

  [[nodiscard]] System& system() const { return system_; }
  [[nodiscard]] const ir::Program& program() const { return program_; }
  [[nodiscard]] Workspace& space() { return space_; }
  [[nodiscard]] ValueCache& values() { return values_; }
  [[nodiscard]] ThreadCodec& codec() { return codec_; }
  /// The address of the thread that runs, or 0 for a function that is evaluated on its own.
  [[nodiscard]] Address self() const { return self_; }
  [[nodiscard]] bool is_init() const {
    return program_.init != ir::no_index && self_ == system_.first_starter;
  }
  [[nodiscard]] Thread& thread() { return thread_; }
  [[nodiscard]] Progress& now() { return now_; }
  [[nodiscard]] const Workspace::Mark& start() const { return start_; }
  [[nodiscard]] por::Footprint& footprint() { return step_.footprint; }
  /// Null unless the caller wants the paths in full.
  [[nodiscard]] const StepDetail* detail() const { return detail_; }

  // The running frame.
  [[nodiscard]] const Site*& here() { return thread_.stack.frames.back().site; }
  [[nodiscard]] Word& slot(Index index) { return slots_[index]; }
  [[nodiscard]] Word value(ir::Operand operand) const {
    return operand.is_constant ? static_cast<Word>(operand.value) : slots_[operand.index()];
  }
  [[nodiscard]] std::int32_t number(ir::Operand operand) const {
    return static_cast<std::int32_t>(value(operand));
  }
  [[nodiscard]] Address pointer(ir::Operand operand) const { return Address(value(operand)); }
  /// The values of all operands. Valid until the next call.
  [[nodiscard]] Words arguments(const Site& site);
  Flow jump(const Site& site);
  /// Goes on from a stack that the thread had earlier.
  Flow resume(const Stack& stack) {
    thread_.stack = stack;
    find_slots();
    return Flow::Jumped;
  }

  // Memory. `check_object`, `check_element` and `locate` give false or nothing after a fault.
  [[nodiscard]] bool check_object(Address object);
  [[nodiscard]] bool check_element(Index variable, Address object, Word element);
  [[nodiscard]] std::optional<Cell> locate(Index variable, ir::Operand object, ir::Operand element);
  [[nodiscard]] std::optional<Cell> locate(const Site& site) {
    return locate(site.id, site.in[0], site.in[1]);
  }
  /// The cell that an instruction names, unchecked.
  [[nodiscard]] Cell cell_of(const Site& site) const {
    return system_.cell_of(site.id, pointer(site.in[0]), value(site.in[1]));
  }
  [[nodiscard]] bool is_visible(const por::Usage& usage) const {
    return usage.visible || (usage.read_at_end && thread_.is_daemon);
  }
  /// Whether no other thread, and no property, can tell when this access happens. Only with `sharing`.
  [[nodiscard]] bool is_private(Cell cell, const por::Usage& usage, bool writes);
  /// Whether no other thread can get to an object before this thread's next action. Only with `sharing`.
  [[nodiscard]] bool is_unshared(Address object);
  /// Adds to the footprint of the step.
  void touch(por::Location location, bool writes);
  Word load(Index variable, Cell cell);
  void store(Index variable, Cell cell, Word content);
  /// As `store`, but it leaves the footprint, races, progress and the story to the caller.
  void put(Index variable, Cell cell, Word content);
  void destroy(Address object);

  // Meeting another thread, which stands at an Atomic.
  /// The running thread stops after its action and any local code, and then the path goes on in `next`, if
  /// any.
  void meet(Address next);
  /// Forgets what the running thread has done, which may be no change, and goes on in another.
  Flow run_instead(Address thread);
  /// After `meet`: ends the path if its meetings have brought it back to where it has been.
  Flow count_meeting();
  /// Runs another thread, which is unpacked, until an instruction gives Stop or Fault. Its code may not
  /// choose. What it reads and writes counts for this step, but is no part of the story.
  Flow run_aside(Address cell, Thread& thread);

  // Sleeping.
  /// Ends the path with the thread `Waiting` on a cell.
  Flow fall_asleep(Cell cell);
  /// The threads that wait on a cell, of which there are so many.
  [[nodiscard]] std::vector<Address> sleepers(Cell cell, std::size_t count);
  /// Calls `is_last` with the address of each thread's cell, until it gives true.
  template <class Visit>
  void find_thread(Visit is_last) {
    for (Address thread = system_.first_starter; thread < system_.first_object; ++thread) {
      if (is_last(thread)) return;
    }
    for (Address link = system_.first_spawned; system_.tables.roles().has_spawns() && space_.read(link) != 0;
         link = space_.read_pointer(link) + ThreadObject::next) {
      if (is_last(space_.read_pointer(link) + ThreadObject::thread)) return;
    }
  }
  /// Another thread, unpacked. `put_back` stores it again.
  [[nodiscard]] Thread other(Address thread);
  void put_back(Address thread, const Thread& changed);
  /// The step can do nothing until this lock is released.
  void wait_for_lock(Cell lock) { step_.waits_for = lock.address(); }

  /// All between these two is one action. They do nothing inside another group.
  void open_group();
  void close_group();

  /// One of 0 to `count` - 1; the others follow on later paths, which run the instruction again. So it must
  /// not have changed anything yet. If it gives nothing, `flow` ends the path.
  [[nodiscard]] std::optional<std::uint64_t> pick(std::uint64_t count, Flow& flow);
  /// Marks the step as partial, and as making progress, since the path that is left out might.
  Flow leave_out() {
    step_.flags |= Path::partial | Path::progress | Path::advances;
    return Flow::Dropped;
  }
  Flow block(Index variable = ir::no_index, Cell cell = {});
  Flow fail(Fault::Cause cause, Word a = 0, Word b = 0) { return fail({cause, here(), a, b}); }
  /// A fault without a site is one of the last instruction.
  Flow fail(Fault fault);

  // For the story.
  void tell(Event&& event) {
    if (detail_ == nullptr || !detail_->lists_events) return;
    event.site = here();
    event.thread = self_;
    event.with_buffer = !thread_.buffer.empty();
    told_.events.push_back(std::move(event));
  }
  /// Of the write at the current site. See `Drained::cell`.
  void drained(Address cell) {
    told_.last_site = here();
    if (detail_ == nullptr) return;
    told_.drained.push_back({now_.instructions, cell});
    if (detail_->lists_sites && cell != 0) told_.sites.push_back(here());
  }
  void chose(Choice choice) {
    if (detail_ != nullptr) told_.choices.push_back(choice);
  }

 protected:
  /// Runs one instruction, whatever the gates would say.
  virtual Flow perform(const Site& site) = 0;
  void begin(State& state, StepDetail* detail);
  /// Goes back to the newest choice that has a value left. False if there is none.
  bool backtrack();
  /// Ends the path if the open group is back where it has been.
  Flow jump_back();
  [[nodiscard]] bool has_forked() const { return open_forks_ > 0; }
  [[nodiscard]] bool may_hold(Word a, ir::Op comparison, Word b) const;

  /// The path is about to block on a variable, if on any.
  void note_idleness(Index variable);
  void find_slots() { slots_ = thread_.stack.slots.data() + thread_.stack.frames.back().base; }

  System& system_;
  const ir::Program& program_;
  const por::Reductions reductions_;
  Workspace space_;
  ThreadCodec codec_;
  ValueCache values_;
  std::vector<std::unique_ptr<Extension>> extensions_;

  // The step.
  Address self_ = 0;
  Address first_ = 0;  ///< The thread whose step it is.
  bool runs_past_meeting_ = false;
  Workspace::Mark start_;
  Step step_;
  std::vector<Path> paths_;
  StepDetail* detail_ = nullptr;
  const ValueDomain* domain_ = nullptr;
  bool is_idle_ = false;  ///< Some path has blocked within an Idle.

  // The path.
  Thread thread_;
  Word* slots_ = nullptr;
  Progress now_;
  PathDetail told_;

 private:
  /// A choice that has been made, and all that is needed to make it again.
  struct Fork {
    Address self = 0;
    Thread thread;
    Progress progress;
    Workspace::Mark mark;
    std::size_t choices = 0;
    std::size_t events = 0;
    std::size_t drained = 0;
    std::size_t sites = 0;
    std::uint64_t next = 0;
    std::uint64_t count = 0;
    bool* is_open = nullptr;  ///< Its entry in `met_`, if it has one.
  };

  bool leaves_paths_out();
  std::vector<Word> configuration();

  struct {
    Step step;
    Progress progress;
  } blank_;
  std::vector<Fork> forks_;
  std::size_t open_forks_ = 0;  ///< The others are kept for their buffers.
  std::size_t picks_ = 0;
  std::optional<std::uint64_t> forced_;
  /// The configurations at which paths have forked within an action, and whether the fork is still open.
  std::unordered_map<std::vector<Word>, bool, WordsHash> met_;
  std::vector<Word> arguments_;
};

}  // namespace heddle
