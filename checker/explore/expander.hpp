#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "checker/explore/deadlock.hpp"
#include "checker/explore/finding.hpp"
#include "checker/machine/engine.hpp"
#include "por/choice.hpp"

namespace heddle {

/// What has been seen in the states expanded so far.
struct Sightings {
  bool final_state = false;
  Path::Flags path_flags = 0;
  std::vector<bool> witnessed;  ///< By property: a `sometimes` that was true.
  std::set<std::vector<std::int64_t>> outcomes;

  void add(const Sightings& other);
};

/// Judges one state and gives its successors, which depend on that state alone. Each worker has its own.
class Expander {
 public:
  /// With a `guess` by role, `por` takes it that no thread touches more. See `Guess`.
  explicit Expander(System& system, std::span<const por::Footprint> guess = {});

  /// Finds each thread's next step, and any false property or race.
  [[nodiscard]] std::optional<Finding> inspect(State& state);

  // These concern the state that was inspected last.
  [[nodiscard]] std::span<const Move> moves() const { return moves_; }
  [[nodiscard]] bool is_final() const { return is_final_; }
  [[nodiscard]] bool is_cut() const { return is_cut_; }
  [[nodiscard]] std::optional<Finding> find_fault() const;
  /// Drops from `moves` those that `por` can do without.
  void choose_threads(const State& state);
  /// Every deadlock leads to a state of which this is true. The moves may be gone afterwards.
  [[nodiscard]] bool shows_deadlock(State& state) {
    const bool may_be =
        (flags_ & Path::progress) == 0 && ((flags_ & Path::real) == 0 || (flags_ & Path::sticky) != 0);
    return may_be && !is_final_ && !is_cut_ && is_deadlock(engine, state);
  }

  /// All of the above. It calls `emit(hop, successor)`, where the successor is either a whole `State` or a
  /// span of changes to this one.
  template <class Emit>
  [[nodiscard]] std::optional<Finding> expand(State& state, Emit emit) {
    if (std::optional finding = inspect(state)) return finding;
    if (uses_por_) choose_threads(state);
    // A fault of a thread that is not chosen will keep. By then a race that causes it may have shown.
    if (std::optional fault = (flags_ & Path::fault) != 0 ? find_fault() : std::nullopt) return fault;
    ThreadId previous = ended_thread;
    for (const Move& move : moves_) {
      // Twins lead to the same states, unless a third thread tells them apart.
      if (uses_symmetry_ && std::exchange(previous, state[move.thread]) == state[move.thread] &&
          move.thread < engine.system.first_object)
        continue;
      Hop hop{move.thread, 0};
      for (const Path& path : move.step->paths) {
        if (engine.must_collect(path)) {
          const State& next = engine.successor(state, path);
          if (engine.collector.leaked() != 0) return Finding{Finding::Source::Leak, hop};
          emit(hop, Words(next));
        } else {
          emit(hop, path.changes);
        }
        ++hop.path;
      }
    }
    if (shows_deadlock(state)) return Finding{Finding::Source::Deadlock};
    return std::nullopt;
  }

  Engine engine;
  Sightings sightings;

 private:
  std::optional<Finding> check_properties(State& state);

  std::span<const por::Footprint> guess_;
  bool uses_por_;
  bool uses_symmetry_;
  std::vector<Move> moves_;
  Path::Flags flags_ = 0;
  bool is_final_ = false;
  bool is_cut_ = false;
  std::vector<por::Contender> contenders_;
};

}  // namespace heddle
