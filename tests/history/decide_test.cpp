#include "checker/history/decide.hpp"

#include <doctest/doctest.h>

#include <fstream>

#include "checker/history/files.hpp"
#include "checker/history/witness.hpp"
#include "checker/platform/memory.hpp"

namespace heddle::history {
namespace {

const std::string folder = HEDDLE_SOURCE_DIR "/tests/history/";

HistoryResult check(const std::string& file, Type type) {
  Watch watch;
  return check_files(std::array{folder + file}, {.reading = {type}, .witness = true}, watch).front();
}

/// Operations one after the other.
History sequence(Type type, std::initializer_list<std::pair<Action, Value>> steps) {
  History history{.type = type};
  for (const auto& [action, value] : steps) {
    const auto now = static_cast<Time>(2 * history.operations.size());
    history.operations.push_back({.call = now, .ret = now + 1, .value = value, .action = action});
  }
  return history;
}

/// Even additions that all overlap, and a read of an odd sum: the search must try every subset.
History hard_counter() {
  History history{.type = Type::Counter};
  for (Value i = 0; i < 40; ++i) {
    history.operations.push_back(
        {.call = 0, .ret = 1, .value = 2 * (i * i * i * i * i + 1), .action = Action::Increase});
  }
  history.operations.push_back({.call = 0, .ret = 1, .value = 600'000'001, .action = Action::Read});
  return history;
}

TEST_CASE("each file of patterns gets its known verdict") {
  std::ifstream table(folder + "expected.tsv");
  std::string file, type, verdict;
  std::getline(table, file);
  std::size_t rows = 0;
  for (; table >> file >> type >> verdict; ++rows) {
    INFO(file);
    CHECK(check(file, static_cast<Type>(std::ranges::find(type_names, type) - type_names.begin())).verdict ==
          (verdict == "linearizable" ? Verdict::Verified : Verdict::Violated));
  }
  CHECK(rows > 0);
}

TEST_CASE("a refusal names the pattern") {
  const auto pattern = [](const std::string& file, Type type) {
    return check("patterns/" + file + ".jsonl", type).pattern;
  };
  CHECK(pattern("queue-removed-without-insertion", Type::Queue) == "never-inserted");
  CHECK(pattern("queue-removed-before-insertion", Type::Queue) == "removed-early");
  CHECK(pattern("queue-removed-twice", Type::Queue) == "removed-twice");
  CHECK(pattern("queue-out-of-order", Type::Queue) == "queue-order");
  CHECK(pattern("pool-empty-chain-3", Type::Pool) == "not-empty");
  CHECK(pattern("stack-pairwise-legal", Type::Stack) == "stack-order");
  CHECK(pattern("priority-queue-smaller-chain", Type::PriorityQueue) == "smaller-present");
}

TEST_CASE("a core leaves out what has no part in the fault") {
  using enum Action;
  const Watch watch;
  const History stack = sequence(Type::Stack, {{Insert, 9},
                                               {Insert, 1},
                                               {Insert, 2},
                                               {Insert, 3},
                                               {Remove, 3},
                                               {Remove, 1},
                                               {Remove, 2},
                                               {Remove, 9}});
  CHECK(decide(stack, watch).core == Indices{1, 2, 5, 6});
  const History cell =
      sequence(Type::CasRegister, {{Write, 1}, {Read, 1}, {Write, 2}, {Write, 3}, {Read, 1}, {Write, 4}});
  CHECK(decide(cell, watch).core == Indices{3, 4});
  const History set = sequence(Type::Set, {{Add, 1}, {Discard, 1}, {Add, 1}, {Add, 2}, {Add, 1}});
  CHECK(decide(set, watch).core == Indices{2, 4});
}

TEST_CASE("a core leaves out the timeouts that cannot lead to a value that is read") {
  using enum Action;
  History history = sequence(Type::CasRegister, {{Write, 1}, {Cas, 2}, {Write, 3}, {Read, 4}});
  history.operations[1].expected = 1;
  history.operations[0].ret = history.operations[1].ret = history.operations[2].ret = never;
  CHECK(decide(history, Watch()).core == Indices{3});
}

TEST_CASE("a witness must be whole, keep to precedence and run on the type") {
  using enum Action;
  const History history = sequence(Type::Pool, {{Insert, 1}, {Insert, 2}, {Remove, 2}});
  CHECK(is_legal(history, {{0}, {1}, {2}}));
  CHECK_FALSE(is_legal(history, {{0}, {1}}));
  CHECK_FALSE(is_legal(history, {{1}, {0}, {2}}));
  CHECK_FALSE(is_legal(history, {{0}, {0}, {1}, {2}}));
  CHECK_FALSE(is_legal(sequence(Type::Queue, {{Insert, 1}, {Insert, 2}, {Remove, 2}}), {{0}, {1}, {2}}));
}

TEST_CASE("a search that is stopped gives no verdict") {
  Watch watch;
  watch.stop(Stop::Time);
  CHECK_THROWS_AS((void)decide(hard_counter(), watch), Stopped);
}

#ifndef HEDDLE_SANITIZED
TEST_CASE("a search obeys the limit on memory") {
  const Watch watch;
  const MemoryLimit limit(memory_in_use() + (std::size_t{8} << 20U));
  const auto stopped = until_stopped([&] { (void)decide(hard_counter(), watch); });
  REQUIRE(stopped);
  CHECK(stopped->reason == Stop::Memory);
}
#endif

TEST_CASE("a hard key does not hide a plain fault under another") {
  History history = hard_counter();
  history.operations.push_back({.call = 0, .ret = 1, .value = 5, .key = 1, .action = Action::Read});
  CHECK(decide(history, Watch()).core == Indices{41});
}

TEST_CASE("of several files, the worst verdict counts") {
  Watch watch;
  std::vector files{folder + "patterns/queue-insertions-overlap.jsonl",
                    folder + "patterns/queue-out-of-order.jsonl"};
  CHECK(worst(check_files(files, {.reading = {Type::Queue}}, watch)) == Verdict::Violated);
  files.push_back(folder + "missing");
  CHECK(worst(check_files(files, {.reading = {Type::Queue}}, watch)) == Verdict::Error);
}

TEST_CASE("on a timeline, equal times overlap and a pending operation runs off the end") {
  const std::array bars{Bar{"a", "enq(1)", 9, 1, 5}, Bar{"bb", "deq", 10, 5, std::nullopt}};
  CHECK(draw_timeline(bars) ==
        "  line  9  a   |-----|     enq(1)\n"
        "  line 10  bb     |----->  deq\n");
}

}  // namespace
}  // namespace heddle::history
