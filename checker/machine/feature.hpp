#pragma once

// The seams by which a feature joins the machine. docs/internals/machine.md shows how to add one.

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checker/machine/thread.hpp"
#include "frontend/base/interface.hpp"
#include "por/footprint.hpp"

namespace heddle {

class StepContext;
class System;
class ValueTable;

/// How an instruction ends.
enum class Flow : std::uint8_t {
  Next,    ///< Go on with the instruction after it.
  Jumped,  ///< Go on where it has said.
  Stop,    ///< The path is complete.
  End,     ///< ... and so is the thread.
  Block,
  Cut,
  Fault,
  Dropped,  ///< The path is left out: another covers it, or it cannot happen.
};

/// The ways in which a thread's store buffer can move on by itself. Each is a further path of the thread's
/// step, after those of its code.
struct Drains {
  std::size_t count = 0;
  bool hold_thread = false;  ///< The thread's own code does not run in this step.
};

/// The part of a feature that runs in one machine, and so in one worker. It runs only when the step cache
/// misses, and what it does may depend only on the thread and on what it reads through the workspace.
class Extension : public Interface {
 public:
  // These two are called for the instructions that the feature claims. Giving nothing leaves the
  // instruction to the next extension, and in the end to the machine.
  [[nodiscard]] virtual std::optional<ir::Mover> mover(const Site& /*site*/) { return std::nullopt; }
  [[nodiscard]] virtual std::optional<Flow> execute(const Site& site) = 0;

  /// The step of a thread that is `Waiting`, unless that is left to the machine. It may `pick`.
  [[nodiscard]] virtual std::optional<Flow> while_asleep() { return std::nullopt; }

  virtual void begin_step() {}
  /// The cell still holds its old value. With no variable it is a header, and its object is being deleted.
  virtual void before_write(Index /*variable*/, Cell /*cell*/) {}
  virtual void after_allocation(Address /*object*/) {}
  /// May change how a path of a thread's step ends.
  [[nodiscard]] virtual Flow end_path(Flow flow) { return flow; }

  // These two are called only while `Thread::buffer` holds a write.
  [[nodiscard]] virtual Drains drains() { return {}; }
  /// Takes one of those ways. It gives `Flow::Stop` or `Flow::Fault`.
  [[nodiscard]] virtual Flow drain(std::size_t /*way*/) { return Flow::Stop; }
};

/// What a program uses beyond threads on plain shared memory. All workers share it.
class Feature : public Interface {
 public:
  [[nodiscard]] virtual bool claims(ir::Op op) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Extension> attach(StepContext& context) = 0;
  /// What a thread will yet touch because of what it has done, beyond what its code says.
  [[nodiscard]] virtual por::Footprint pending(const System& /*system*/, Chunk /*chunk*/) const { return {}; }
  /// What it has noted of all steps so far, for the report. The same feature of another process takes that
  /// in.
  [[nodiscard]] virtual std::vector<Word> findings() const { return {}; }
  virtual void add_findings(Words /*findings*/) {}
};

/// A feature that gives a thread its own view of memory, which it keeps in `Thread::view`.
class Memory : public Feature {
 public:
  virtual void pack(const std::any& view, ChunkWriter& writer) const = 0;
  virtual void unpack(ChunkReader& reader, std::any& view) const = 0;
  /// Shows `visit` each word of the model's that a view holds.
  virtual void for_each_word(std::any& view, const WordVisitor& visit) const = 0;
  /// All that a thread may yet touch, with or without a view.
  [[nodiscard]] virtual por::Footprint future(const System& system, const Thread& thread) const = 0;
};

/// A feature that follows an execution and may object to it. It owns one word of the state, which starts
/// at 0 and may be an id in tables of its own.
class Monitor : public Feature {
 public:
  /// A hash of what the word stands for, which unlike an id is the same in every run.
  [[nodiscard]] virtual std::uint64_t fingerprint(const System& system, Word word) const = 0;

  // These carry a word to another process.

  /// All words up to this one stand for something.
  [[nodiscard]] virtual Word last_word() const = 0;
  /// What a word stands for, with none of the monitor's own ids.
  [[nodiscard]] virtual std::vector<Word> spell(Word word) const = 0;
  /// The reverse. It first shows `visit` each word of the model's that may be a record or a collection.
  [[nodiscard]] virtual Word word_for(const System& system, Words spelt, const WordVisitor& visit) = 0;

  /// See `System::reclaim`.
  virtual void reclaim() = 0;
};

/// Lets the integers of a step be known only in part. It sees each instruction before any extension, and
/// keeps what a path knows in `StepContext::Progress::knowledge`.
class ValueDomain : public Interface {
 public:
  [[nodiscard]] virtual std::optional<Flow> execute(StepContext& context, const Site& site) const = 0;
  [[nodiscard]] virtual bool may_hold(const std::any& knowledge, Word a, ir::Op comparison, Word b) const = 0;
};

/// The features of one program, and what they ask of the machine and the search. Each feature's `add`
/// function fills in its part.
struct FeatureSet {
  std::vector<std::unique_ptr<Feature>> all;  ///< In the order in which they see an instruction.
  /// The first system sets it. Those that share a monitor must share this.
  std::shared_ptr<ValueTable> values;
  const Memory* memory = nullptr;
  std::vector<Monitor*> monitors;  ///< In the order of their words.
  Index thread_words = 0;          ///< The size of `Thread::words`.
  bool has_tails = false;          ///< One of them uses `Thread::tail`.

  /// They may read any location without a footprint, even in an object that only one thread can reach.
  bool read_anywhere = false;
  /// A step may choose among all objects, so it matters when one is made.
  bool choose_objects = false;
  /// The shapes whose objects stay in the state when nothing points to them.
  std::vector<Index> lasting_shapes;
  /// A thread's records may name another thread, so two threads with one chunk may still differ.
  bool name_threads = false;
  /// A write may change where another thread goes on.
  bool interrupt_threads = false;
  /// A path may go on in another thread, which has come to the right place by steps that change nothing.
  bool meet_threads = false;
  /// The first feature puts writes into `Thread::buffer`, and drains them.
  bool buffers_writes = false;

  template <class Kind>
  Kind& add(std::unique_ptr<Kind> feature) {
    return static_cast<Kind&>(*all.emplace_back(std::move(feature)));
  }
};

}  // namespace heddle
