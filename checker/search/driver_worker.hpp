#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "checker/search/driver.hpp"
#include "checker/search/shortcut.hpp"
#include "checker/search/stuck_walk.hpp"

namespace heddle {

/// Expands one state at a time for the driver, which alone includes this.
class alignas(64) Driver::Worker {
 public:
  using Finding = Expander::Finding;

  explicit Worker(Driver& driver)
      : expander(driver.system_, driver.plan_.guess),
        stuck_walk(expander.engine, driver.options_.thresholds.steps_of_stuck_test),
        plan_(driver.plan_),
        thresholds_(driver.options_.thresholds),
        is_in_doubt_(driver.may_have_stuck_thread_),
        first_object_(driver.system_.first_object),
        skips_twins_(!driver.system_.symmetric.empty() && !driver.system_.features->name_threads &&
                     !plan_.follows_each_thread) {
    expander.goes_past_violations = plan_.goes_past_violations;
    expander.engine.stepper.most_kept_bytes = thresholds_.bytes_of_cached_steps;

    use_layout(driver.store_);
  }

  void use_layout(StateStore& store) {
    state = std::make_unique<StoredState>(expander.engine, store.packer(), thresholds_);
    shortcut_ = std::make_unique<Shortcut>(expander, *state);
    if (plan_.graph != nullptr) recorder_.emplace(*plan_.graph, plan_.atoms, expander, *state);
    recent_ = {};
  }

  /// Gives the successors of a state to a batch, and any violation to the visitor.
  void visit(Position position, Root root, Batch& batch, std::vector<Word>& labels, Visitor& visitor) {
    state->load(root);
    Word* roster = nullptr;
    if (shortcut_->is_quiet() && take_shortcut(batch, labels, roster)) return;
    const Finding cause = recorder_ ? expand_into_graph(*recorder_, batch, labels) : expand_into(batch);
    if (roster != nullptr) *roster = labels.back();
    if (cause != nullptr) visitor.on_violation(expander.engine, state->unpacked(), position, *cause);
    if (cause == nullptr && !is_in_doubt_ && expander.may_hide_stuck_thread() &&
        stuck_walk.fails_first(state->unpacked()))
      visitor.on_doubt(position);
  }

  /// The first transition from a state to another, if the search would take one.
  std::optional<Transition> find_transition(Root from, Root to) {
    std::optional<Transition> way;
    state->load(from);
    const Finding cause = follow_ample_set(
        expander.inspect_view(*state), [](std::size_t /*paths*/) {},
        [&](const LiveThread& live, std::uint32_t path, Root next) {
          if (!way && next == to) way = {live.thread, path};
        });
    return cause != nullptr && cause->is_action() && !plan_.goes_past_violations ? std::nullopt : way;
  }

  Expander expander;
  std::unique_ptr<StoredState> state;
  StuckWalk stuck_walk;
  std::uint64_t transitions = 0;

 private:
  /// Calls `reserve` with the number of paths of each step that it follows, and `emit` with each successor.
  template <class Reserve, class Emit>
  [[gnu::always_inline]] Finding follow_ample_set(Finding cause, Reserve reserve, Emit emit) {
    const bool stops = !plan_.goes_past_violations;
    if (cause != nullptr && stops) return cause;
    expander.choose_ample_set();
    if (cause == nullptr && (expander.flags() & Path::fault) != 0)
      cause = expander.note(expander.find_fault());
    if (cause != nullptr && stops) return cause;
    const std::span<const LiveThread> live_threads = expander.live_threads();
    const Root root = state->root();
    ThreadId previous = ended_thread;
    for (std::size_t index = 0; index < live_threads.size(); ++index) {
      const LiveThread& live = live_threads[index];
      const std::span<const Path> paths = live.step->paths;
      if (paths.empty() || !expander.is_in_ample_set(index)) continue;
      // Twins lead to the same states, unless a third thread tells them apart.
      if (skips_twins_ && std::exchange(previous, live.id) == live.id && live.thread < first_object_)
        continue;
      reserve(paths.size());
      const Root* const flips = state->flips(live);
      for (std::uint32_t path = 0; path < paths.size(); ++path) {
        if (flips != nullptr && (flips[path] & Packer::escape_bit) == 0) [[likely]] {
          emit(live, path, root ^ flips[path]);
        } else if ((paths[path].flags & Path::fault) != 0) {
          continue;
        } else if (const std::optional next = state->successor(paths[path])) {
          emit(live, path, *next);
        } else if (cause == nullptr) {
          cause = expander.note(ViolationCause{ViolationCause::Source::Leak, {live.thread, path}});
          if (stops) return cause;
        }
      }
    }
    return cause;
  }

  /// It declines if a graph needs a roster that is not known yet. `roster` then says where to note that.
  bool take_shortcut(Batch& batch, std::vector<Word>& labels, Word*& roster) {
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    std::uint64_t count = 0;
    if (recorder_) {
      const std::optional shape = shortcut_->shape();
      roster = shape ? recorder_->roster_of_quiet(*shape) : nullptr;
      if (roster == nullptr || *roster == 0) return false;
      labels.push_back(*roster);
    }
    shortcut_->for_each_successor(reserve, [&](Root next) {
      ++count;
      batch.add(next, recorder_ || recent_.may_be_new(next));
    });
    transitions += count;
    return true;
  }

  Finding expand_into(Batch& batch) {
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    std::uint64_t count = 0;
    Finding cause = follow_ample_set(expander.inspect_view(*state), reserve,
                                     [&](const LiveThread& /*live*/, std::uint32_t /*path*/, Root next) {
                                       ++count;
                                       batch.add(next, recent_.may_be_new(next));
                                     });
    transitions += count;
    if (cause == nullptr) cause = expander.find_deadlock(*state);
    return cause;
  }

  Finding expand_into_graph(GraphRecorder& recorder, Batch& batch, std::vector<Word>& labels) {
    Finding cause = expander.inspect_view(*state);
    recorder.begin_node(cause == nullptr || plan_.goes_past_violations);
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    cause = follow_ample_set(cause, reserve, [&](const LiveThread& live, std::uint32_t path, Root next) {
      ++transitions;
      batch.add(next);
      recorder.add_edge(live, path);
    });
    if (expander.kind().stands_still && plan_.follows_each_thread) {
      reserve(1);
      batch.add(state->root());
      recorder.add_repeating_edge();
    }
    if (cause == nullptr) cause = expander.find_deadlock(*state);
    recorder.end_node(cause != nullptr, labels);
    return cause;
  }

  const Plan& plan_;
  const Thresholds& thresholds_;
  const bool& is_in_doubt_;
  Address first_object_;
  bool skips_twins_;
  std::unique_ptr<Shortcut> shortcut_;
  RecentRoots recent_;
  std::optional<GraphRecorder> recorder_;
};

}  // namespace heddle
