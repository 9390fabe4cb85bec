#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/engine.hpp"
#include "checker/search/races.hpp"
#include "checker/search/violation_cause.hpp"
#include "checker/store/row_set.hpp"
#include "por/choice.hpp"

namespace heddle {

/// What has been seen in the states expanded so far.
struct Observations {
  bool final_state = false;
  bool standstill = false;  ///< A state that is not final, in which no thread can move.
  Path::Flags path_flags = 0;
  std::vector<bool> witnessed;  ///< By property: a `sometimes` that was true.
  RowSet outcomes;

  void add(Observations other);
};

/// Gives an `Expander` a state that is unpacked already. `StoredState` is the other such view.
class PlainState {
 public:
  PlainState(Engine& engine, State& state) : engine_(engine), state_(state) {}

  StateKind list_live_threads(std::vector<LiveThread>& live_threads) {
    return engine_.list_live_threads(state_, live_threads);
  }
  [[nodiscard]] const Step& step(const LiveThread& live) { return engine_.stepper.step(state_, live.thread); }
  [[nodiscard]] const Step& evaluate(Index function) { return engine_.stepper.evaluate(state_, function); }
  [[nodiscard]] State& unpacked() { return state_; }

 private:
  Engine& engine_;
  State& state_;
};

/// Judges one state at a time, and says which of its threads a search must follow. Both depend on that state
/// alone. Each worker has its own.
class Expander {
 public:
  /// Null if nothing is wrong. It is valid until the next is found. A search passes one around for each
  /// state, so it is no more than a word.
  using Finding = const ViolationCause*;

  /// With a `guess` by role, `por` takes it that no thread touches more. See `FootprintGuess`.
  explicit Expander(System& system, std::span<const por::Footprint> guess = {});

  /// Finds each thread's next step, and any false property or race. After a false property the steps are
  /// missing, unless it `goes_past_violations`.
  template <class View>
  [[nodiscard]] Finding inspect_view(View& view) {
    engine.stepper.forget_recent();
    kind_ = view.list_live_threads(live_threads_);
    ample_set_ = ~por::ThreadSet{0};
    Finding cause = nullptr;
    if (kind_.is_final || has_properties_) cause = check_properties(view);
    if (cause != nullptr && !goes_past_violations) return cause;

    std::uint64_t touched = 0;
    std::uint64_t touched_twice = 0;
    Path::Flags any = 0;
    Path::Flags all = ~Path::Flags{0};
    for (LiveThread& live : live_threads_) {
      if (live.step == nullptr) live.step = &view.step(live);
      any |= live.step->flags;
      all &= live.step->flags;
      touched_twice |= touched & live.step->access_masks.touched;
      touched |= live.step->access_masks.touched;
    }
    observations.path_flags |= any_flags_ = any;
    common_flags_ = all;
    if ((any & Path::real) == 0) [[unlikely]] {
      if (const Finding at_end = settle(view)) cause = at_end;
    }
    if (cause == nullptr && touched_twice != 0 && (any & Path::exposed) != 0 && reports_races_)
      return note(find_race(live_threads_));
    return cause;
  }
  [[nodiscard]] std::optional<ViolationCause> inspect(State& state) {
    PlainState view(engine, state);
    const Finding cause = inspect_view(view);
    return cause != nullptr ? std::optional(*cause) : std::nullopt;
  }
  [[nodiscard]] Finding note(const std::optional<ViolationCause>& cause) {
    return cause ? &(found_ = *cause) : nullptr;
  }

  // The rest concerns the state that was inspected last.

  [[nodiscard]] std::span<const LiveThread> live_threads() const { return live_threads_; }
  [[nodiscard]] const StateKind& kind() const { return kind_; }
  [[nodiscard]] bool is_final() const { return kind_.is_final; }
  [[nodiscard]] bool is_cut() const { return kind_.is_cut; }
  /// Those of any path of any step.
  [[nodiscard]] Path::Flags flags() const { return any_flags_; }

  /// Leaves out the steps that `por` can do without.
  void choose_ample_set() {
    if (may_leave_out(any_flags_)) narrow_ample_set();
  }
  [[nodiscard]] bool is_in_ample_set(std::size_t live) const { return (ample_set_ >> (live % 64) & 1U) != 0; }
  /// A fault of a step in the ample set. One of another step will keep, and by then a race that causes it may
  /// show.
  [[nodiscard]] std::optional<ViolationCause> find_fault() const;

  [[nodiscard]] bool may_hide_stuck_thread() const {
    return may_hide_stuck_thread(any_flags_, common_flags_) && kind_.may_deadlock();
  }
  /// The deadlocks that show without a search: nothing can happen at all, or a thread is locked out. Each
  /// such state leads to one for which this gives a cause. The steps may be gone afterwards.
  template <class View>
  [[nodiscard]] Finding find_deadlock(View& view) {
    const bool may_be_total = may_be_total_deadlock(any_flags_) && kind_.may_deadlock();
    if (!may_be_total && !may_hide_stuck_thread()) return nullptr;
    return probe_for_deadlock(view.unpacked(), may_be_total);
  }

  // The rules that it shares with a `Shortcut`. `any` are the flags of some step, and `all` those of each.

  /// Every state in which nothing can happen leads to one of which this is true.
  [[nodiscard]] bool may_be_total_deadlock(Path::Flags any) const {
    return (any & Path::progress) == 0 &&
           ((any & Path::real) == 0 || ((any & Path::may_cycle) != 0 && minds_spinning_));
  }
  /// Every state in which a thread is stuck leads to one of which this is true: the paths that are
  /// `onward` run out, and they keep the thread stuck.
  [[nodiscard]] bool may_hide_stuck_thread(Path::Flags any, Path::Flags all) const {
    return (any & Path::onward) == 0 && (all & Path::advances) == 0 && minds_spinning_;
  }
  [[nodiscard]] bool may_leave_out(Path::Flags any) const { return uses_por_ && (any & Path::onward) != 0; }
  /// Whether a step may be followed only if all are.
  [[nodiscard]] static bool is_barred(const Step& step) {
    return (step.flags & (Path::visible | Path::may_cycle)) != 0;
  }
  [[nodiscard]] por::Footprint future_of(ThreadId id) {
    const por::Footprint& future = engine.facts[id].future;
    return guess_.empty() ? future : future & guess_[engine.system.chunk(id).role()];
  }
  /// Of a state that is past `init`, and not final.
  template <class View>
  [[nodiscard]] bool properties_hold(View& view) {
    if (!has_properties_) return true;
    kind_ = {};
    return check_properties(view) == nullptr;
  }

  Engine engine;
  Observations observations;
  bool goes_past_violations = false;

 private:
  template <class View>
  Finding check_properties(View& view) {
    const std::vector<ir::Property>& properties = engine.system.program.properties;
    for (Index index = 0; index < properties.size(); ++index) {
      if (!kind_.evaluates(properties[index])) continue;
      // A `sometimes` that has its witness is still evaluated, since it may yet end in a fault.
      const Step& value = view.evaluate(properties[index].function);
      if (violates(properties[index], value.flags, value.result))
        return note(ViolationCause{.source = ViolationCause::Source::Property, .property = index});
      if (value.result != 0 && properties[index].kind == ir::PropertyKind::Sometimes)
        observations.witnessed[index] = true;
    }
    observations.final_state |= kind_.is_final;
    if (kind_.is_final && !engine.system.setup.observers.outcomes.empty()) note_outcome(view.unpacked());
    return nullptr;
  }
  /// Of a state in which no thread can move. It may turn out to be final.
  template <class View>
  Finding settle(View& view) {
    const bool was_final = kind_.is_final;
    engine.settle(kind_, live_threads_);
    observations.standstill |= kind_.stands_still && !kind_.is_final;
    return kind_.is_final && !was_final ? check_properties(view) : nullptr;
  }
  void note_outcome(const State& state);
  void narrow_ample_set();
  Finding probe_for_deadlock(State& state, bool may_be_total);

  std::span<const por::Footprint> guess_;
  bool uses_por_;
  bool has_properties_;
  bool reports_races_;
  bool minds_spinning_;
  std::vector<LiveThread> live_threads_;
  StateKind kind_;
  ViolationCause found_;
  Path::Flags any_flags_ = 0;
  Path::Flags common_flags_ = 0;
  por::ThreadSet ample_set_ = 0;
  std::vector<por::Footprint> futures_;
  std::vector<std::int64_t> outcome_;
};

}  // namespace heddle
