#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

/// Sections 8 and 9 of the language, word for word, for transactions without branches. It keeps every
/// committed transaction, and shares no code with the machine.
namespace heddle::test::reference {

constexpr int variables = 3;
constexpr int modulus = 7;
using Memory = std::array<int, variables>;

enum class Form : std::uint8_t { Plain, NoWar, Snapshot, ReadCommitted };
/// A read is `r = (2 * r + x) % modulus`, and a write is `x = (r + 1) % modulus`.
enum class Verb : std::uint8_t { Read, RelaxedRead, Release, Write };

struct Statement {
  Verb verb = Verb::Read;
  int variable = 0;
};
struct Transaction {
  Form form = Form::Plain;
  std::vector<Statement> body;
};
using Program = std::vector<std::vector<Transaction>>;

struct Findings {
  std::set<Memory> outcomes;
  bool has_cycle = false;
};

class Explorer {
 public:
  explicit Explorer(Program program) : program_(std::move(program)) {}

  Findings run() {
    visit({.threads = std::vector<Thread>(program_.size())});
    return findings_;
  }

 private:
  /// An access that is made after `time` commits.
  using Access = std::pair<int, std::size_t>;
  struct Attempt {
    std::size_t next = 0;
    int r = 0;
    std::size_t start = 0;
    Memory snapshot{};
    std::array<std::optional<int>, variables> writes{};
    std::set<int> guarded, tied, overwritten;
    std::set<Access> reads;
    auto operator<=>(const Attempt&) const = default;
  };
  struct Thread {
    std::size_t done = 0;
    int r = 0;
    std::optional<Attempt> attempt;
    auto operator<=>(const Thread&) const = default;
  };
  struct Committed {
    std::size_t thread = 0;
    std::set<Access> reads;
    std::set<int> writes;
    auto operator<=>(const Committed&) const = default;
  };
  struct World {
    Memory memory{};
    std::vector<Thread> threads;
    std::vector<Committed> log;
    auto operator<=>(const World&) const = default;
  };

  void visit(const World& world) {
    if (!seen_.insert(world).second) return;
    bool is_final = true;
    for (std::size_t thread = 0; thread < program_.size(); ++thread) {
      if (world.threads[thread].done == program_[thread].size()) continue;
      is_final = false;
      World next = world;
      move(next, thread);
      for (std::size_t each = 0; each < program_.size(); ++each) abort_if_due(next.threads[each]);
      visit(next);
    }
    if (!is_final) return;
    findings_.outcomes.insert(world.memory);
    findings_.has_cycle = findings_.has_cycle || has_cycle(world.log);
  }

  static void abort_if_due(Thread& thread) {
    if (!thread.attempt) return;
    const Attempt& open = *thread.attempt;
    if (std::ranges::any_of(open.overwritten, [&](int x) { return open.writes[x].has_value(); }))
      thread.attempt.reset();
  }

  void move(World& world, std::size_t number) const {
    Thread& thread = world.threads[number];
    const Transaction& text = program_[number][thread.done];
    if (!thread.attempt) {
      thread.attempt = {.r = thread.r};
      if (text.form != Form::Snapshot) return;
      thread.attempt->start = world.log.size();
      thread.attempt->snapshot = world.memory;
      for (int x = 0; x < variables; ++x) thread.attempt->tied.insert(x);
    } else if (thread.attempt->next < text.body.size()) {
      perform(world, *thread.attempt, text.form, text.body[thread.attempt->next++]);
    } else {
      commit(world, number);
    }
  }

  static void perform(const World& world, Attempt& open, Form form, Statement statement) {
    const int x = statement.variable;
    if (statement.verb == Verb::Write) {
      open.writes[x] = (open.r + 1) % modulus;
    } else if (statement.verb == Verb::Release) {
      for (std::set<int>* reads : {&open.guarded, &open.tied, &open.overwritten}) reads->erase(x);
    } else {
      const bool is_snapshot = form == Form::Snapshot;
      open.r =
          (2 * open.r + open.writes[x].value_or((is_snapshot ? open.snapshot : world.memory)[x])) % modulus;
      if (open.writes[x]) return;
      open.reads.insert({x, is_snapshot ? open.start : world.log.size()});
      if (form == Form::Plain && statement.verb == Verb::Read) {
        open.guarded.insert(x);
      } else if (form != Form::ReadCommitted) {
        open.tied.insert(x);
      }
    }
  }

  static void commit(World& world, std::size_t number) {
    Thread& thread = world.threads[number];
    const Attempt open = *thread.attempt;
    thread = {thread.done + 1, open.r};
    world.log.push_back({number, open.reads});
    for (int x = 0; x < variables; ++x) {
      if (!open.writes[x]) continue;
      world.memory[x] = *open.writes[x];
      world.log.back().writes.insert(x);
      for (Thread& other : world.threads) {
        if (other.attempt && other.attempt->guarded.contains(x)) other.attempt.reset();
        if (other.attempt && other.attempt->tied.contains(x)) other.attempt->overwritten.insert(x);
      }
    }
  }

  static bool precedes(const std::vector<Committed>& log, std::size_t a, std::size_t b) {
    const auto writes = [&](std::size_t at, int x) { return log[at].writes.contains(x); };
    return a != b &&
           ((a < b && log[a].thread == log[b].thread) ||
            std::ranges::any_of(log[a].writes, [&](int x) { return a < b && writes(b, x); }) ||
            std::ranges::any_of(log[a].reads,
                                [&](Access read) { return read.second <= b && writes(b, read.first); }) ||
            std::ranges::any_of(log[b].reads,
                                [&](Access read) { return a < read.second && writes(a, read.first); }));
  }

  static bool has_cycle(const std::vector<Committed>& log) {
    std::set<std::size_t> left;
    for (std::size_t at = 0; at < log.size(); ++at) left.insert(at);
    const auto is_first = [&](std::size_t b) {
      return std::ranges::none_of(left, [&](std::size_t a) { return precedes(log, a, b); });
    };
    for (auto first = left.begin(); (first = std::ranges::find_if(left, is_first)) != left.end();)
      left.erase(first);
    return !left.empty();
  }

  Program program_;
  std::set<World> seen_;
  Findings findings_;
};

}  // namespace heddle::test::reference
