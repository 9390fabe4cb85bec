#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/code.hpp"
#include "checker/machine/heap.hpp"
#include "checker/result/verdict.hpp"
#include "checker/store/word.hpp"
#include "por/footprint.hpp"

namespace heddle {

class ValueDomain;

/// One way in which a step can go.
struct Path {
  using Flags = std::uint32_t;
  static constexpr Flags real = 1U << 0U;       ///< It is not a spurious wakeup.
  static constexpr Flags progress = 1U << 1U;   ///< It shows that the state is no deadlock.
  static constexpr Flags visible = 1U << 2U;    ///< A property may notice it.
  static constexpr Flags may_cycle = 1U << 3U;  ///< For the cycle proviso: every cycle has such a path.
  static constexpr Flags cut = 1U << 4U;
  static constexpr Flags fault = 1U << 5U;     ///< It ends in a violation, and has no successor.
  static constexpr Flags reshapes = 1U << 6U;  ///< It makes, moves or drops a pointer: collect after it.
  static constexpr Flags partial = 1U << 7U;   ///< Only of a step: it has left paths out. See `max_paths`.

  /// Its thread is not stuck: it makes progress, or goes round a loop that has no way out.
  static constexpr Flags advances = 1U << 8U;
  /// It is `real`, and neither `may_cycle` nor `cut`. Paths of this kind cannot go on for ever.
  static constexpr Flags onward = 1U << 9U;

  static constexpr Flags exposed = 1U << 10U;  ///< Only of a step: it has an access that is not isolated.

  /// Fairness counts it as a move of each thread whose cell is among its changes.
  static constexpr Flags carries = 1U << 13U;

  /// It drains the oldest write of a store buffer. Every fair execution takes such a path while it can.
  static constexpr Flags drains = 1U << 15U;

  /// Only of a step: it has no real path, and its thread is blocked within an Idle. It then `advances` too.
  static constexpr Flags rests = 1U << 14U;

  std::span<const Change> changes;
  Flags flags = 0;
  Word result = 0;  ///< Of a function that is run on its own.
};

/// An access that can race.
struct Access {
  Address address = 0;
  bool writes = false;
  bool isolated = false;

  friend auto operator<=>(const Access&, const Access&) = default;
};

/// Sets of accesses, folded into 64 bits, to rule out most races at once.
struct AccessMasks {
  std::uint64_t touched = 0;
  std::uint64_t written = 0;
  std::uint64_t touched_openly = 0;  ///< Not isolated.
  std::uint64_t written_openly = 0;

  void add(const Access& access) {
    const std::uint64_t bit = std::uint64_t{1} << (access.address % 64);
    *this |= {bit, access.writes ? bit : 0, access.isolated ? 0 : bit,
              access.writes && !access.isolated ? bit : 0};
  }
  AccessMasks& operator|=(const AccessMasks& other) {
    *this = {touched | other.touched, written | other.written, touched_openly | other.touched_openly,
             written_openly | other.written_openly};
    return *this;
  }
  [[nodiscard]] bool may_race_with(const AccessMasks& other) const {
    return ((written_openly & other.touched) | (touched_openly & other.written) |
            (touched & other.written_openly) | (written & other.touched_openly)) != 0;
  }
};

/// All that a thread can do next in a state, or the value of a pure function there.
struct Step {
  std::span<const Path> paths;  ///< None if it blocks.
  Path::Flags flags = 0;        ///< Those that any of its paths has.
  Word result = 0;
  AccessMasks access_masks;
  por::Footprint footprint;
  std::span<const Access> accesses;  ///< Sorted.
  /// The lock, or last permit, that it starts by taking. Of two such steps only one can start.
  Address takes = 0;
  /// If it blocks on a lock or a `join`, whatever else memory holds: the cell of that lock or thread.
  Address waits_for = 0;
  bool waits_for_thread = false;
};

/// Why a path ends in a violation.
struct Fault {
  enum class Cause : std::uint8_t {
    Assertion,
    Arithmetic,  ///< Of the operands a and b.
    Null,
    Bounds,        ///< Index a, length b.
    MissingKey,    ///< Key a.
    NegativeSize,  ///< Size a.
    Deleted,       ///< Object a.
    NotHeld,       ///< The lock in object a, at offset b.
    Divergence,
    Stated,     ///< By a Fail, which gives `objection`.
    Objection,  ///< Of a feature, which gives `objection` and says what the other fields mean.
  };

  Cause cause = Cause::Assertion;
  const Site* site = nullptr;
  Word a = 0;
  Word b = 0;
  Entry entry;
  Kind objection = Kind::Assertion;

  [[nodiscard]] Kind kind() const;
};

/// Something that happened on a path, for its story.
struct Event {
  enum class What : std::uint8_t {
    Read,    ///< `variable` at `cell` gives `before`, while it holds `after`.
    Write,   ///< ... goes from `before` to `after`. Locks and conditions too.
    Blocks,  ///< On `variable` at `cell`, on the thread in `cell.object`, or on an expression.
    Value,   ///< A Note or a Choose gives `after`.
    Makes,   ///< `cell.object`, which may be a thread's.
    Deletes,
    Joins,  ///< The thread whose object is `cell.object`.
    Wakes,  ///< The thread `after`, which waited on `variable` at `cell`.
    WakesSpuriously,
    TimesOut,
    Starts,    ///< The dormant thread `after`.
    Passes,    ///< The condition at `site`.
    Picks,     ///< The case of a `select` that starts at `site`.
    Sends,     ///< `after`, on the channel `variable` at `cell`. With `before`, it is lost.
    Receives,  ///< Likewise. With `before`, it stays in the channel.
    Closes,
    Prints,  ///< The message of `site`, with `arguments`. Each is two words: whether it has a value, and
             ///< that.
    Cut,
    Ends,
    Begins,
    Buffers,    ///< The write of `after` to `variable` at `cell`; with no variable, the object's deletion.
    ReadsBack,  ///< Its own write, of `before`.
    Delays,     ///< The write of `after` to `variable` at `cell` goes into the store buffer.
    Releases,

    Retries,  ///< It gives up a branch for its `orelse`.
    RollsBack,
    Commits,  ///< The writes follow.
    Aborts,   ///< The thread `after`, over `cell`. With `before`, that thread has written it, not only read
              ///< it.
    Sql,      ///< A `database::Happening`, which is packed into `arguments`.
    Calls,    ///< The operation `variable`, with `arguments`.
    Returns,  ///< From that operation, with the result `after`.
    // Only with `StepDetail::lists_locals`. `depth` counts the frames up to that of `site`.
    Enters,  ///< The function that `site` calls, with `arguments`.
    Leaves,  ///< That function, with the result `after`.
    Sets,    ///< The slot `variable` goes from `before` to `after`.
  };

  What what = What::Read;
  const Site* site = nullptr;
  Index variable = ir::no_index;
  Cell cell;
  Word before = 0;
  Word after = 0;
  Word depth = 0;
  std::vector<Word> arguments;
  /// The store buffer held a write. So a Read passes that, and a Write is a drain.
  bool with_buffer = false;

  Address thread = 0;  ///< Whose deed it is: that of the step, or one that it has met.

  [[nodiscard]] bool is_local() const { return what >= What::Enters; }
};

struct Choice {
  Word value = 0;
  bool is_address = false;  ///< Of a thread or an object.
  bool is_case = false;     ///< Of what an abstract domain cannot decide.

  friend bool operator==(const Choice&, const Choice&) = default;
};

/// Where on a path a write has left the store buffer.
struct Drained {
  std::uint64_t instructions = 0;  ///< How many had run.
  Address cell = 0;  ///< 0 for the write that was just made, if a reduction spares it the buffer.
};

/// The part of a path that one thread has run.
struct Turn {
  Address thread = 0;
  std::uint64_t instructions = 0;
};

/// A path with its choices and events, for a story. Keeping these is slow, so a search does without.
struct PathDetail {
  std::vector<Choice> choices;
  std::vector<Event> events;
  std::vector<Drained> drained;
  std::vector<Turn> turns;         ///< In order, the last one too. There are none if no other thread was met.
  std::uint64_t instructions = 0;  ///< Of its last turn.
  std::uint64_t prefix = 0;        ///< How many of them came before its first action; see `Mover::Prefix`.
  const Site* last_site = nullptr;  ///< The last that it ran.
  std::optional<Fault> fault;
  std::vector<Change> changes_before_fault;
  std::vector<const Site*> sites;  ///< All that it ran, if `lists_sites`.
  std::any knowledge;              ///< At its end; see `ValueDomain`.
};

struct StepDetail {
  std::vector<PathDetail> paths;  ///< In the order of `Step::paths`.
  std::vector<PathDetail> blocked;
  std::vector<PathDetail> refused;  ///< Meetings that the partner turned down. Their accesses count too.

  std::vector<Event> buffered;  ///< A Delays for each write that was in the store buffer already.
  std::vector<Change> inputs;   ///< The cells that any path has read, if `lists_inputs`.
  // The caller gives the rest.
  /// Empty, or by address the order in which a choice among objects tries them.
  std::span<const Address> ranks;
  /// Whether a path may be dropped once it meets another, though their events differ.
  bool joins_paths = true;
  bool lists_events = true;
  bool lists_locals = false;
  bool lists_sites = false;
  bool lists_inputs = false;
  /// Only if integers are known only in part. The system may have no reduction but `local`.
  const ValueDomain* domain = nullptr;
  std::any knowledge;  ///< What the domain knows of the state.
};

}  // namespace heddle
