// Follows all paths of a step, depth first.

#include "checker/machine/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "checker/machine/arena.hpp"
#include "checker/machine/limits.hpp"
#include "checker/machine/linearizer.hpp"
#include "checker/machine/predicates.hpp"

namespace heddle {
namespace {

/// Most actions fork only a few times, and comparing their configurations would cost more than it saves.
constexpr std::size_t picks_before_comparing = 16;
constexpr std::size_t paths_for_each_fork = 8;
constexpr std::uint64_t jumps_between_comparisons = 64;
/// The last word of a configuration says what the garbage is that it leaves out.
constexpr Word left_leak = 1;
constexpr Word left_values = 2;  ///< For later relaxed reads: so paths that look alike may still differ.

}  // namespace

Machine::Machine(System& system)
    : system_(system),
      program_(system.program),
      reductions_(system.setup.reductions),
      space_(system),
      codec_(program_, system.code),
      coverage_(system.code.sites().size()),
      footprints_(system.tables.roles().all().size()) {}

Machine::~Machine() = default;

Step Machine::step(State& state, Address thread, std::pmr::memory_resource& memory, StepDetail* detail) {
  begin(state, memory, detail);
  self_ = thread;
  codec_.unpack(system_.chunk(space_.read(thread)), thread_);
  find_slots();
  now_.in_prologue =
      reductions_.por && thread < system_.first_object && thread_.stack.frames.size() == 1 && here()->pc == 0;
  // Any write of what a transaction may touch can abort it, or change what it will read.
  if (thread_.transaction) step_.footprint.touched |= system_.tables.transactional();
  switch (thread_.status) {
    case Status::Running: explore(); break;
    case Status::Waiting: end_path(stir()); break;
    case Status::Cut: break;
  }
  footprints_[thread_.role] |= step_.footprint;
  return finish();
}

Step Machine::evaluate(State& state, Index function, Words arguments, std::pmr::memory_resource& memory,
                       StepDetail* detail) {
  begin(state, memory, detail);
  self_ = 0;
  thread_.records.clear();
  thread_.transaction.reset();
  thread_.status = Status::Running;
  thread_.stack.frames.assign(1, {system_.code.entry(function), 0});
  thread_.stack.slots.assign(arguments.begin(), arguments.end());
  thread_.stack.slots.resize(program_.functions[function].slots.size());
  find_slots();
  now_.groups = 1;
  now_.action = start_;
  explore();
  return finish();
}

void Machine::begin(State& state, std::pmr::memory_resource& memory, StepDetail* detail) {
  space_.open(state);
  start_ = space_.mark();
  memory_ = &memory;
  detail_ = detail;
  step_ = {};
  paths_.clear();
  open_forks_ = 0;
  picks_ = 0;
  forced_.reset();
  if (!met_.empty()) met_ = {};
  now_ = {};
  trail_ = {};
  approximates_ = detail != nullptr && detail->symbols != nullptr;
  if (approximates_) now_.symbols = *detail->symbols;
}

Step Machine::finish() {
  space_.rollback(start_);
  step_.paths = copy_into<Path>(*memory_, paths_);
  step_.accesses = copy_into(*memory_, space_.accesses());
  for (const Access& access : step_.accesses) step_.access_masks.add(access);
  if (step_.access_masks.touched_openly != 0) step_.flags |= Path::exposed;
  return step_;
}

void Machine::explore() {
  end_path(run(false));
  while (backtrack()) end_path(run(true));
}

// A path that resumes is in the middle of the instruction that chose, and runs it again.
Machine::Flow Machine::run(bool resumes) {
  for (;; resumes = false) {
    const Site& site = *here();
    if (!resumes) {
      if (now_.finished && !now_.in_group()) return Flow::Stop;
      if (site.is_gate && !passes_gate(site)) return Flow::Stop;
      ++now_.instructions;
      trail_.last_site = &site;
      if (detail_ != nullptr && detail_->lists_sites) trail_.sites.push_back(&site);
      coverage_[system_.code.index_of(&site)] = 1;
    }
    const std::optional approximated = approximates_ ? approximate(site) : std::nullopt;
    const Flow flow = approximated ? *approximated : execute(site);
    if (flow == Flow::Next) {
      here() = &site + 1;
    } else if (flow != Flow::Jumped) {
      return flow;
    }
  }
}

void Machine::end_path(Flow flow) {
  if (program_.mode == ir::Mode::Abstract && self_ != 0) flow = judge_abstraction(flow);
  trail_.instructions = now_.instructions;
  if (approximates_) trail_.symbols = now_.symbols;
  changes_.clear();
  if (flow == Flow::Joined) return;
  if (flow == Flow::Block || (flow == Flow::Cut && self_ == 0)) {
    if (detail_ != nullptr) detail_->blocked.push_back(trail_);
    return;
  }
  if (flow == Flow::Fault || self_ == 0) {
    if (flow != Flow::Fault || detail_ != nullptr) add_changes();
    if (flow == Flow::Fault && detail_ != nullptr) {
      if (self_ != 0) changes_.push_back({self_, system_.chunks.intern(codec_.pack(thread_).words())});
      trail_.changes_before_fault = std::exchange(changes_, {});
    }
    add_path(Path::real | Path::progress | (flow == Flow::Fault ? Path::fault : 0));
    return;
  }
  const Chunk before = system_.chunk(space_.peek(self_));
  if (flow == Flow::Cut) {
    // Only the first action of a step can cut, so the thread stays just as the step found it.
    tell({.what = Event::What::Cut});
    codec_.unpack(before, other_);
    other_.status = Status::Cut;
    changes_.push_back({self_, system_.chunks.intern(codec_.pack(other_).words())});
    add_path(Path::real | Path::progress | Path::visible | Path::cut);
    return;
  }

  const std::optional after = flow == Flow::End ? std::nullopt : std::optional(codec_.pack(thread_));
  changes_.push_back({self_, after ? system_.chunks.intern(after->words()) : ended_thread});
  if (!std::ranges::equal(before.pointers(), after ? after->pointers() : Words{}))
    now_.flags |= Path::reshapes;
  add_changes();
  space_.keep_writes();
  step_.footprint.written |= now_.written;
  add_path(now_.flags);
}

void Machine::add_changes() {
  for (const Workspace::Undo& was : space_.written_since(start_)) {
    if (space_.peek(was.address) == was.value) continue;
    changes_.push_back({was.address, space_.peek(was.address)});
    if (was.content == Content::Pointer) now_.flags |= Path::reshapes;
  }
}

void Machine::add_path(Path::Flags flags) {
  if (paths_.size() == run_limits::paths_of_step) {
    throw Stopped(Stop::Size,
                  fmt::format("one step has more than the limit of {} choices", run_limits::paths_of_step));
  }
  if ((flags & Path::progress) != 0) flags |= Path::advances;
  if ((flags & (Path::real | Path::sticky | Path::cut)) == Path::real) flags |= Path::onward;
  paths_.push_back({copy_into<Change>(*memory_, changes_), flags, step_.result});
  step_.flags |= flags;
  if (detail_ != nullptr) detail_->paths.push_back(trail_);
}

/// One of 0 to `count` - 1; the others follow on later paths. If it gives nothing, `flow` ends the path.
/// The instruction must not have changed anything yet.
std::optional<std::uint64_t> Machine::pick(std::uint64_t count, Flow& flow) {
  if (forced_) return std::exchange(forced_, std::nullopt);
  if (count == 1) return 0;
  if (leaves_paths_out()) {
    flow = Flow::Joined;
    return std::nullopt;
  }
  bool* is_open = nullptr;
  if (now_.in_group() && ++picks_ > picks_before_comparing) {
    const auto [entry, is_new] = met_.try_emplace(configuration(), true);
    const bool may_join = (entry->first.back() & left_values) == 0 &&
                          (detail_ == nullptr || detail_->joins_paths) && !approximates_;
    if (!is_new && (entry->second || may_join)) {
      flow = entry->second ? fail(Fault::Cause::Divergence) : Flow::Joined;
      return std::nullopt;
    }
    is_open = &(entry->second = true);
  }
  if (open_forks_ == forks_.size()) forks_.emplace_back();
  Fork& fork = forks_[open_forks_++];
  fork.thread = thread_;
  fork.progress = now_;
  fork.mark = space_.mark();
  fork.choices = trail_.choices.size();
  fork.events = trail_.events.size();
  fork.sites = trail_.sites.size();
  fork.next = 1;
  fork.count = count;
  fork.is_open = is_open;
  return 0;
}

/// Whether the step has as many paths as it may, or a path has forked too often. What is left out may
/// progress.
bool Machine::leaves_paths_out() {
  const std::size_t most = program_.semantics.max_paths;
  if (self_ == 0 || (paths_.size() < most && open_forks_ < most / paths_for_each_fork)) return false;
  step_.flags |= Path::partial | Path::progress | Path::advances;
  return true;
}

bool Machine::backtrack() {
  // One fault is enough, and the paths of an action that diverges may be without number.
  if ((step_.flags & Path::fault) != 0 && picks_ > picks_before_comparing && self_ != 0) return false;
  for (; open_forks_ > 0; --open_forks_) {
    Fork& fork = forks_[open_forks_ - 1];
    if (fork.next == fork.count) {
      if (fork.is_open != nullptr) *fork.is_open = false;
      continue;
    }
    if (paths_.size() >= program_.semantics.max_paths && leaves_paths_out()) return false;
    system_.watch.poll();
    space_.rollback(fork.mark);
    thread_ = fork.thread;
    find_slots();
    now_ = fork.progress;
    trail_.choices.resize(fork.choices);
    trail_.events.resize(fork.events);
    trail_.sites.resize(fork.sites);
    trail_.fault.reset();
    trail_.changes_before_fault.clear();
    trail_.last_site = here();
    forced_ = fork.next++;
    return true;
  }
  return false;
}

// Brent's search for a cycle, on every so many jumps: compare with a landmark that moves ever more rarely.
Machine::Flow Machine::jump_back() {
  system_.watch.poll();
  if (!now_.in_group() || ++now_.jumps % jumps_between_comparisons != 0) return Flow::Jumped;
  const bool moves_landmark = std::has_single_bit(now_.jumps);
  // A loop that counts differs in its slots, which are cheap to compare, and they come first.
  const Words thread = codec_.pack(thread_).rest();
  const bool may_repeat = now_.landmark.size() >= thread.size() &&
                          std::ranges::equal(thread, Words(now_.landmark).first(thread.size()));
  if (!may_repeat && !moves_landmark) return Flow::Jumped;
  std::vector<Word> current = configuration();
  if (current == now_.landmark) return fail(Fault::Cause::Divergence);
  if (moves_landmark) now_.landmark = std::move(current);
  return Flow::Jumped;
}

/// All that decides how the path goes on. Objects made in this step are numbered in order of discovery,
/// so that a loop which only makes garbage comes back to where it was.
std::vector<Word> Machine::configuration() {
  const Address first_new = space_.source_length();
  std::vector<Address> found;
  std::map<Address, Word> numbers;
  const auto renamed = [&](Address pointer) {
    if (pointer < first_new) return pointer;
    const auto [entry, is_new] = numbers.try_emplace(pointer, first_new + found.size());
    if (is_new) found.push_back(pointer);
    return entry->second;
  };

  const Chunk chunk = codec_.pack(thread_);
  std::vector<Word> key(chunk.rest().begin(), chunk.rest().end());
  key.insert(key.end(), {now_.flags & ~Path::reshapes, now_.groups, now_.isolations,
                         static_cast<Word>(chunk.record_count())});
  for (const Address pointer : chunk.pointers()) key.push_back(renamed(pointer));
  key.insert(key.end(), chunk.pointers().end(), chunk.rest().begin());

  const std::span<const Workspace::Undo> listed = space_.written_since(start_);
  std::vector<Workspace::Undo> written(listed.begin(), listed.end());
  std::ranges::sort(written, {}, &Workspace::Undo::address);
  for (const Workspace::Undo& was : written) {
    if (was.address == 0 || was.address >= first_new) continue;
    const Word content = space_.peek(was.address);
    key.insert(key.end(), {was.address, was.content == Content::Pointer ? renamed(content) : content});
  }
  key.push_back(0);
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    const Address object = found[next];
    const Address size = space_.size_of(object);
    const std::size_t at = key.size();
    for (Address offset = 0; offset < size; ++offset) key.push_back(space_.peek(object + offset));
    system_.layout_of(key[at]).for_each_pointer(
        size, [&](Address offset) { key[at + offset] = renamed(key[at + offset]); });
  }

  key.push_back(0);
  const bool minds_garbage = program_.semantics.report_leaks || program_.mode == ir::Mode::Abstract;
  for (Address object = first_new; minds_garbage && object < space_.peek(0);
       object += space_.size_of(object)) {
    if (numbers.contains(object)) continue;
    if (program_.semantics.report_leaks && (space_.peek(object) & Header::deleted) == 0)
      key.back() |= left_leak;
    if (system_.layout_of(space_.peek(object)).outlives_references) key.back() |= left_values;
  }
  return key;
}

}  // namespace heddle
