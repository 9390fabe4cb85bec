#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/code.hpp"
#include "checker/machine/heap.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// The id of a thread's chunk, which is what a state holds for the thread.
using ThreadId = Word;
inline constexpr ThreadId ended_thread = 0;

enum class Status : std::uint8_t { Running, Waiting, Cut };

/// Something that a thread knows about some cells. It does not keep their objects alive: the collector
/// drops it with any of them.
struct Record {
  enum class Tag : Word {
    Holds,  ///< One level of a lock.
    // The rest last as long as a transaction. First, what it has read and not released:
    Guarded,  ///< Under the first rule.
    Tied,     ///< Under the second rule.
    Stale,    ///< Under the second rule, and overwritten since.
    Owed,     ///< In the abstract program: the path counts only if a release is yet to come.
    // Then its place among other transactions; see dependencies.hpp.
    Read,
    PrecedesRead,
    PrecedesWrite,
    PrecedesThread,
    PrecedesAttempt,
  };

  Tag tag = Tag::Holds;
  std::array<Address, 3> cells{};

  friend auto operator<=>(const Record&, const Record&) = default;
};

struct Frame {
  const Site* site = nullptr;  ///< Its next instruction, or the Call that it is in.
  Index base = 0;              ///< Of its slots.
};

struct Stack {
  std::vector<Frame> frames;
  std::vector<Word> slots;
};

/// An attempt at a transaction. Its reads are among the thread's records.
struct Transaction {
  ir::Form form = ir::Form::Plain;
  Word depth = 1;           ///< Nested transactions are part of it.
  Word relaxed_blocks = 0;  ///< Open `!WAR` blocks.
  Word calls = 0;           ///< Those of the thread at its start.
  Stack start;
  std::vector<Entry> writes;      ///< Buffered. One of a header deletes the object.
  std::vector<Entry> old_values;  ///< Of a snapshot: what overwritten locations held at its start.
  std::vector<Entry> seen;        ///< What it has read, if its commit must justify that by the abstraction.
  std::vector<Address> made;      ///< With `leaks = report`: its new objects.
};

/// A thread, unpacked so that it can run.
struct Thread {
  Index role = 0;
  Status status = Status::Running;
  bool is_daemon = false;
  Stack stack;
  /// A Holds for each level of each lock. A mutex itself says only free or held, so nothing names a thread.
  std::vector<Record> records;
  Cell waits_on;
  std::optional<Transaction> transaction;
  Word calls = 0;  ///< How deep it is in calls of linearizable functions.
  Word token = 0;  ///< Names its pending operation in the history.

  [[nodiscard]] bool has(const Record& record) const {
    return std::ranges::find(records, record) != records.end();
  }
  void add(const Record& record) {
    if (!has(record)) records.push_back(record);
  }
  [[nodiscard]] std::size_t count(Record::Tag tag) const {
    return static_cast<std::size_t>(std::ranges::count(records, tag, &Record::tag));
  }

  [[nodiscard]] std::size_t levels(Address lock) const {
    return static_cast<std::size_t>(std::ranges::count(records, Record{.cells = {lock}}));
  }
};

/// A thread, packed. All that the collector needs comes first:
///
///     | role, flags | P | R | P pointers | R records, sorted | the rest |
class Chunk {
 public:
  static constexpr std::size_t prefix = 3;
  static constexpr std::size_t record_size = 4;

  explicit Chunk(Words words) : words_(words) {}

  [[nodiscard]] static Word flags_of(const Thread& thread) {
    return thread.role << 4U | Word{thread.transaction.has_value()} << 3U | Word{thread.is_daemon} << 2U |
           static_cast<Word>(thread.status);
  }
  [[nodiscard]] Index role() const { return words_[0] >> 4U; }
  [[nodiscard]] bool in_transaction() const { return (words_[0] & 8U) != 0; }
  [[nodiscard]] bool is_daemon() const { return (words_[0] & 4U) != 0; }
  [[nodiscard]] Status status() const { return static_cast<Status>(words_[0] & 3U); }

  [[nodiscard]] Words words() const { return words_; }
  [[nodiscard]] Words pointers() const { return words_.subspan(prefix, words_[1]); }
  [[nodiscard]] std::size_t record_count() const { return words_[2]; }
  [[nodiscard]] Record record(std::size_t index) const {
    const Words at = words_.subspan(prefix + words_[1] + index * record_size);
    return {static_cast<Record::Tag>(at[0]), {at[1], at[2], at[3]}};
  }
  [[nodiscard]] bool holds(Address lock) const {
    for (std::size_t i = 0; i < record_count(); ++i) {
      if (record(i) == Record{.cells = {lock}}) return true;
    }
    return false;
  }
  [[nodiscard]] Words rest() const { return words_.subspan(prefix + words_[1] + words_[2] * record_size); }

  /// Puts a chunk together in `out`. It sorts `records`.
  static void assemble(Word flags, Words pointers, std::vector<Record>& records, Words rest,
                       std::vector<Word>& out);

 private:
  Words words_;
};

/// Packs and unpacks threads. Each worker has its own.
class ThreadCodec {
 public:
  ThreadCodec(const ir::Program& program, const Code& code) : program_(program), code_(code) {}

  /// Valid until the next call.
  [[nodiscard]] Chunk pack(const Thread& thread);
  void unpack(Chunk chunk, Thread& thread) const;

 private:
  struct Reader;

  void pack(const Stack& stack);
  void unpack(Reader& reader, Stack& stack) const;
  void pack(const Transaction& transaction);
  void unpack(Reader& reader, Transaction& transaction) const;
  [[nodiscard]] bool holds_pointer(const Entry& entry) const {
    return entry.variable != ir::no_index && program_.variables[entry.variable].type.is_pointer();
  }

  const ir::Program& program_;
  const Code& code_;
  std::vector<Word> pointers_;
  std::vector<Word> rest_;
  std::vector<Record> records_;
  std::vector<Word> chunk_;
};

}  // namespace heddle
