#include "checker/search/simulator.hpp"

#include <algorithm>

#include "checker/semantics/semantics.hpp"

namespace heddle {

Place place_of(const System& system, const State& state, Address cell) {
  if (state[cell] == ended_thread) return {};
  Thread thread;
  ThreadCodec(system).unpack(system.chunk(state, cell), thread);
  return thread.stack.frames.empty() ? Place{} : thread.stack.frames.back().site->instruction->place;
}

Simulator::Simulator(const ir::Program& program, Watch& watch)
    : system_(system_of(program, {}, watch)), expander_(system_), initial_(system_.initial_state()) {
  restart();
}

void Simulator::restart() {
  told_.release();
  restore(initial_);
}

void Simulator::restore(const State& state) {
  state_ = state;
  list_threads();
}

std::shared_ptr<const ir::Program> Simulator::program_copy() {
  if (!program_copy_) program_copy_ = std::make_shared<const ir::Program>(system_.program);
  return program_copy_;
}

void Simulator::list_threads() {
  threads_.clear();
  system_.for_each_thread(state_, [&](Address thread) { threads_.push_back(thread); });
}

std::uint32_t Simulator::number_of(Address thread) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(threads_, thread) - threads_.begin());
}

bool Simulator::is_running(std::uint32_t thread) {
  if (thread >= threads_.size() || state_[threads_[thread]] == ended_thread) return false;
  if (system_.is_initialising(state_)) return thread == 0;
  const auto is_awaited = [&](Address other) {
    return state_[other] != ended_thread && ThreadFacts::is_awaited(system_.chunk(state_, other));
  };
  return is_awaited(threads_[thread]) || system_.chunk(state_, threads_[thread]).has_buffered_writes() ||
         std::ranges::any_of(threads_, is_awaited);
}

const Path* Simulator::path_of(Action action) {
  if (!is_running(action.thread)) return nullptr;
  engine().stepper.forget_recent();
  const Step& step = engine().stepper.step(state_, threads_[action.thread]);
  return action.path < step.paths.size() ? &step.paths[action.path] : nullptr;
}

void Simulator::take(const Path& path) {
  const std::size_t length = state_.size();
  heddle::take(state_, path);
  if (state_.size() != length) list_threads();
}

const ToldStep& Simulator::tell_step_in_passing(std::uint32_t thread, Telling telling) {
  passing_.reset();
  passing_ = tell_step(thread, telling);
  return *passing_;
}

ToldStep Simulator::tell_evaluation(Index function, Words arguments) {
  ToldStep told;
  told.step = engine().stepper.machine().evaluate(state_, function, arguments, told_, &told.detail);
  return told;
}

std::optional<ViolationCause> Simulator::inspect() {
  if (system_.program.semantics.report_leaks) {
    engine().collector.collect(state_);
    if (engine().collector.leaked() != 0) return ViolationCause{ViolationCause::Source::Leak};
  }
  // A race takes two.
  const auto is_alive = [&](Address thread) { return state_[thread] != ended_thread; };
  if (system_.program.properties.empty() && std::ranges::count_if(threads_, is_alive) < 2)
    return std::nullopt;
  return expander_.inspect(state_);
}

std::optional<ViolationCause> Simulator::inspect_fully(StuckBudget& budget) {
  if (std::optional cause = inspect()) return cause;
  const std::optional deadlock = deadlock_of(engine(), state_, budget);
  return deadlock ? std::optional(ViolationCause{deadlock->source}) : std::nullopt;
}

}  // namespace heddle
