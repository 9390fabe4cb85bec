// Follows all paths of a step, depth first.

#include "checker/machine/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <ranges>
#include <utility>

#include "checker/machine/arena.hpp"
#include "checker/machine/limits.hpp"

namespace heddle {
Machine::Machine(System& system)
    : StepContext(system),
      coverage_(system.code.sites().size()),
      footprints_(system.tables.roles().all().size()) {}

Step Machine::step(State& state, Address thread, std::pmr::memory_resource& memory, StepDetail* detail) {
  memory_ = &memory;
  runs_past_action_ = system_.setup.observers.every_violation && reductions_.merges_steps();
  runs_past_meeting_ = reductions_.merges_steps() && !runs_past_action_ && !program_.semantics.report_leaks &&
                       !system_.features->buffers_writes;
  fails_past_action_ = false;
  const Step merged = run_thread(state, thread, detail);
  if (!fails_past_action_) return merged;
  // The other threads must get to see the action, so it becomes a step by itself.
  runs_past_action_ = runs_past_meeting_ = false;
  if (detail != nullptr) detail->paths = detail->blocked = detail->refused = {};
  const Step single = run_thread(state, thread, detail);
  space_.forbid_caching();
  return single;
}

Step Machine::run_thread(State& state, Address thread, StepDetail* detail) {
  begin(state, detail);
  self_ = first_ = thread;
  codec_.unpack(system_.chunk(ThreadId(space_.read(thread))), thread_);
  const por::RoleId role = thread_.role;
  find_slots();
  now_.in_prologue =
      reductions_.por && thread < system_.first_object && thread_.stack.frames.size() == 1 && here()->pc == 0;
  for (const auto& extension : extensions_) extension->begin_step();
  switch (thread_.status) {
    case Status::Running: thread_.buffer.empty() ? explore() : explore_with_buffer(); break;
    case Status::Served: explore(); break;
    case Status::Waiting:
      end_path(sleep());
      while (backtrack()) end_path(sleep());
      break;
    case Status::Cut: break;
  }
  footprints_[role] |= step_.footprint;
  return finish();
}

Step Machine::evaluate(State& state, Index function, Words arguments, std::pmr::memory_resource& memory,
                       StepDetail* detail) {
  thread_.start(system_, function, arguments);
  return run_alone(state, memory, detail);
}

/// Runs `thread_`, which is not in the state, to its end as one action.
Step Machine::run_alone(State& state, std::pmr::memory_resource& memory, StepDetail* detail) {
  begin(state, detail);
  memory_ = &memory;
  self_ = first_ = 0;
  find_slots();
  now_.groups = 1;
  now_.action = start_;
  explore();
  return finish();
}

Step Machine::finish() {
  space_.rollback(start_);
  if (is_idle_ && (step_.flags & Path::real) == 0) step_.flags |= Path::rests | Path::advances;
  step_.paths = copy_into<Path>(*memory_, paths_);
  step_.accesses = copy_into(*memory_, space_.accesses());
  for (const Access& access : step_.accesses) step_.access_masks.add(access);
  if (step_.access_masks.touched_openly != 0) step_.flags |= Path::exposed;
  if (detail_ != nullptr && detail_->lists_inputs)
    detail_->inputs.assign(space_.inputs().begin(), space_.inputs().end());
  return step_;
}

void Machine::explore() {
  end_path(run_turns(false));
  while (backtrack()) end_path(run_turns(true));
}

Flow Machine::run_turns(bool resumes) {
  Flow flow = run(resumes);
  while (now_.next_thread != 0 && (flow == Flow::Stop || flow == Flow::End)) {
    if (detail_ != nullptr) now_.turns.push_back({self_, now_.instructions});
    space_.write(self_, pack_thread(flow), Content::Bookkeeping);
    run_instead(now_.next_thread);
    flow = run(false);
  }
  return flow;
}

/// The running thread, which has come to a stop or to its end.
ThreadId Machine::pack_thread(Flow flow) {
  const std::optional after = flow == Flow::End ? std::nullopt : std::optional(codec_.pack(thread_));
  if ((now_.flags & Path::reshapes) == 0 &&
      !holds_same_objects(system_.chunk(ThreadId(space_.peek(self_))), after))
    now_.flags |= Path::reshapes;
  return after ? system_.intern(*after) : ended_thread;
}

void Machine::explore_with_buffer() {
  // A buffered write is about to happen until it drains, so it can race.
  if (detail_ != nullptr) detail_->buffered.clear();
  for (const BufferedWrite& write : thread_.buffer) {
    if (program_.variables[write.variable()].can_race()) space_.note({write.cell.address(), true, false});
    if (detail_ != nullptr)
      detail_->buffered.push_back(
          {Event::What::Delays, write.store, write.variable(), write.cell, 0, write.value});
  }
  space_.keep_writes();

  Extension& memory = *extensions_.front();
  const Drains drains = memory.drains();
  if (!drains.hold_thread) explore();
  for (std::size_t way = 0; way < drains.count; ++way) {
    space_.rollback(start_);
    codec_.unpack(system_.chunk(ThreadId(space_.peek(self_))), thread_);
    find_slots();
    now_ = {};
    told_ = {};
    end_path(memory.drain(way));
  }
}

// A path that resumes is in the middle of the instruction that chose, and runs it again.
Flow Machine::run(bool resumes) {
  for (;; resumes = false) {
    const Site& site = *here();
    if (site.op == ir::Op::Print) [[unlikely]] {
      tell_message(site);
      coverage_[&site - system_.code.sites().data()] = 1;
      ++here();
      continue;
    }
    if (!resumes) {
      if (now_.finished && !now_.in_group()) {
        if (!runs_past_action_ || now_.has_met) return Flow::Stop;
        now_.finished = false;
        now_.committed = true;
      }
      if (site.is_gate && !passes_gate(site)) return Flow::Stop;
      ++now_.instructions;
      told_.last_site = &site;
      if (detail_ != nullptr && detail_->lists_sites) told_.sites.push_back(&site);
      coverage_[&site - system_.code.sites().data()] = 1;
    }
    const Flow flow = detail_ != nullptr && detail_->lists_locals ? execute_and_tell(site) : dispatch(site);
    if (flow == Flow::Next) {
      here() = &site + 1;
    } else if (flow != Flow::Jumped) {
      return flow;
    }
  }
}

std::optional<Flow> Machine::intercept(const Site& site) {
  std::optional flow = domain_ != nullptr ? domain_->execute(*this, site) : std::nullopt;
  for (std::size_t i = 0; !flow && i < extensions_.size(); ++i) {
    if (site.is_claimed_by(i)) flow = extensions_[i]->execute(site);
  }
  return flow;
}

void Machine::tell_changes_before_fault() {
  if (detail_ == nullptr) return;
  add_changes();
  if (self_ != 0) changes_.push_back({self_, system_.intern(codec_.pack(thread_))});
  told_.changes_before_fault = std::exchange(changes_, {});
}

void Machine::end_path(Flow flow) {
  for (const auto& extension : extensions_) {
    if (self_ != 0) flow = extension->end_path(flow);
  }
  told_.turns = now_.turns;
  if (!told_.turns.empty()) told_.turns.push_back({self_, now_.instructions});
  told_.instructions = now_.instructions;
  told_.prefix = now_.prefix;
  if (domain_ != nullptr) told_.knowledge = now_.knowledge;
  changes_.clear();
  if (flow == Flow::Dropped) {
    if (detail_ != nullptr && !told_.turns.empty()) detail_->refused.push_back(told_);
    return;
  }

  fails_past_action_ |=
      flow == Flow::Fault && ((now_.committed && runs_past_action_) || (now_.has_met && !now_.in_group()));
  if (flow == Flow::Block || (flow == Flow::Cut && self_ == 0)) {
    if (detail_ != nullptr) detail_->blocked.push_back(told_);
    return;
  }
  if (flow == Flow::Fault || self_ == 0) {
    flow == Flow::Fault ? tell_changes_before_fault() : add_changes();

    add_path(Path::real | Path::progress | (flow == Flow::Fault ? Path::fault : 0));
    return;
  }
  assert(flow == Flow::Cut || now_.groups == 0);
  if (flow == Flow::Cut) {
    // Only the first action of a step can cut, so the thread stays just as the step found it.
    tell({.what = Event::What::Cut});
    codec_.unpack(system_.chunk(ThreadId(space_.peek(self_))), other_);
    other_.status = Status::Cut;
    changes_.push_back({self_, system_.intern(codec_.pack(other_))});
    add_path(Path::real | Path::progress | Path::visible | Path::cut);
    return;
  }

  add_changes();
  changes_.insert(changes_.begin(), {self_, pack_thread(flow)});
  space_.keep_writes();
  step_.footprint.written |= now_.written;
  add_path(now_.flags);
}

// The collector lays out first what the globals reach, so a thread's pointers to that have no say.
bool Machine::holds_same_objects(Chunk before, std::optional<Chunk> after) {
  const Words now = after ? after->pointers() : Words{};
  if (std::ranges::equal(before.pointers(), now)) return true;
  if (before.has_view() || (after && after->has_view())) return false;
  const auto has_a_say = std::views::filter(
      [&](Word pointer) { return pointer != 0 && pointer >= space_.read(system_.end_of_global_objects); });
  return std::ranges::equal(before.pointers() | has_a_say, now | has_a_say);
}

void Machine::add_changes() {
  for (const Workspace::Undo& was : space_.written_since(start_)) {
    const bool is_carried = (now_.flags & Path::carries) != 0 && system_.is_starter(was.address);
    if ((space_.peek(was.address) == was.value && !is_carried) || (was.address == self_ && self_ != 0))
      continue;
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
  if ((flags & (Path::real | Path::may_cycle | Path::cut)) == Path::real) flags |= Path::onward;
  paths_.push_back({copy_into<Change>(*memory_, changes_), flags, step_.result});
  step_.flags |= flags;
  if (detail_ != nullptr) detail_->paths.push_back(told_);
}

}  // namespace heddle
