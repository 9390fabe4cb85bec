#include <doctest/doctest.h>

#include <cstdlib>

#include "checker/history/decide.hpp"
#include "checker/history/search.hpp"
#include "checker/history/sorting.hpp"
#include "checker/history/strategy.hpp"
#include "checker/history/witness.hpp"
#include "tests/history/simulation.hpp"

namespace heddle::history::testing {
namespace {

constexpr std::array containers{Type::Pool, Type::Queue, Type::Stack, Type::PriorityQueue};
constexpr std::array cells{Type::Set, Type::CasRegister, Type::Kv, Type::Mutex, Type::Counter};

/// HEDDLE_SEEDS asks for a longer run.
std::size_t seeds() {
  const char* const wanted = std::getenv("HEDDLE_SEEDS");
  return wanted == nullptr ? 2000 : std::stoul(wanted);
}

bool core_is_refused(History history, Decision decision) {
  std::ranges::sort(decision.core);
  history.operations = select(history.operations, decision.core);
  return !BruteForce(history).linearizable();
}

/// The plain search wins every race on so small a history, so each sweep is run alone, from the least width.
void compare_sweeps(const History& history, bool expected) {
  const Watch watch;
  Allowance allowance(watch);
  const Indices kept = relevant(history, history.operations);
  const Big<Operation> sorted = select(history.operations, kept);
  const std::unique_ptr<Specification> specification = specify(history, sorted);
  const Problem problem{sorted, *specification, pools_of(sorted), {}, allowance};
  for (const Overflow overflow : {Overflow::Merge, Overflow::Drop}) {
    INFO("overflow ", static_cast<int>(overflow));
    std::optional<Decision> decision = sweep(problem, overflow)->advance(200'000);
    if (!decision) {
      // Merging may make a sum or a count grow without end.
      const bool is_unbounded = is_container(history.type) || history.type == Type::Counter;
      REQUIRE((overflow == Overflow::Drop ? !expected : is_unbounded));
      continue;
    }
    REQUIRE(decision->linearizable() == expected);
    lift(*decision, kept);
    REQUIRE((!expected || is_legal(history, decision->witness)));
  }
}

/// The fast paths answer most histories, so the searches are asked too.
void compare_searches(const History& history, bool expected) {
  const Watch watch;
  Allowance allowance(watch);
  const Decision searched = search(history, history.operations, {}, allowance);
  REQUIRE(searched.linearizable() == expected);
  if (expected) REQUIRE(is_legal(history, searched.witness));
  if (!expected && is_container(history.type)) REQUIRE(core_is_refused(history, searched));
  if (history.type == Type::Queue || history.type == Type::Stack) return;
  if (std::ranges::none_of(history.operations, &Operation::drains)) compare_sweeps(history, expected);
}

void compare_with_brute_force(Type type, std::size_t values, std::size_t pending, std::size_t keys = 1,
                              bool whole = false) {
  const Watch watch;
  std::size_t accepted = 0;
  for (std::size_t seed = 0; seed < seeds(); ++seed) {
    INFO(name(type), ", seed ", seed, ", values ", values, ", pending ", pending);
    const Shape shape{type, 3 + seed % 11, 1 + seed % 7, values, pending, 1 + seed % 5, keys, whole};
    History history = Simulation(shape, seed).run();
    const bool expected = BruteForce(history).linearizable();
    accepted += expected ? 1 : 0;
    const Decision decision = decide(history, watch, true);
    REQUIRE(decision.linearizable() == expected);
    REQUIRE((expected ? is_legal(history, decision.witness) : core_is_refused(history, decision)));
    if (keys == 1) compare_searches(history, expected);
  }
  CHECK(accepted > seeds() / 10);
  CHECK(accepted <= seeds() - seeds() / 10);
}

TEST_CASE("containers with distinct values agree with brute force") {
  for (const Type type : containers) compare_with_brute_force(type, 0, 0);
}

TEST_CASE("containers with pending operations agree with brute force") {
  for (const Type type : containers) compare_with_brute_force(type, 0, 25);
}

TEST_CASE("containers with repeated values agree with brute force") {
  for (const Type type : containers) {
    compare_with_brute_force(type, 3, 0);
    compare_with_brute_force(type, 4, 20);
  }
}

TEST_CASE("sets, registers, key-value stores, mutexes and counters agree with brute force") {
  for (const Type type : cells) {
    compare_with_brute_force(type, 2, 0);
    compare_with_brute_force(type, 3, 25);
  }
}

TEST_CASE("every type with keys agrees with brute force") {
  for (const Type type : containers) compare_with_brute_force(type, 4, 15, 3);
  for (const Type type : cells) compare_with_brute_force(type, 2, 15, 3, type == Type::Set);
}

TEST_CASE("drains, and sets that are read whole, agree with brute force") {
  for (const Type type : {Type::Pool, Type::Queue, Type::Set}) {
    compare_with_brute_force(type, 0, 15, 1, true);
    compare_with_brute_force(type, 3, 15, 1, true);
  }
}

TEST_CASE("with many operations under way, pruning keeps the verdict of brute force") {
  for (const Type type : {Type::CasRegister, Type::Queue, Type::Counter}) {
    for (std::size_t seed = 0; seed < seeds() / 4; ++seed) {
      INFO(name(type), ", seed ", seed);
      History history =
          Simulation({type, 16, 4 + seed % 9, 2 + seed % 2, seed % 3 * 15, 3 + seed % 7}, seed).run();
      // Jepsen drops a comparison that fails, and some rules hold only without one.
      std::erase_if(history.operations,
                    [](const Operation& operation) { return !operation.result && !operation.pending(); });
      compare_searches(history, BruteForce(history).linearizable());
    }
  }
}

TEST_CASE("the fast algorithms agree with the search on histories too long for brute force") {
  const Watch watch;
  for (const Type type : containers) {
    for (std::size_t seed = 0; seed < seeds() / 4; ++seed) {
      INFO(name(type), ", seed ", seed);
      const History history = Simulation({type, 30, 2 + seed % 4, 0, seed % 3 * 8, seed % 4}, seed).run();
      Allowance allowance(watch);
      REQUIRE(decide(history, watch, true).linearizable() ==
              search(history, history.operations, {}, allowance).linearizable());
    }
  }
}

TEST_CASE("a long run of a correct object is accepted, with a legal order") {
  const Watch watch;
  const auto accepts = [&](Shape shape) {
    const History history = Simulation(shape, 1).run();
    const Decision decision = decide(history, watch, true);
    return decision.linearizable() && is_legal(history, decision.witness);
  };
  for (const Type type : containers) {
    INFO(name(type));
    CHECK(accepts({type, 20000, 40}));
    CHECK(accepts({type, 20000, 40, 0, 2}));
    CHECK(accepts({type, 20000, 1, 5}));
  }
  CHECK(accepts({Type::Stack, 5000, 5, 5}));
  CHECK(accepts({Type::Queue, 5000, 8, 5, 1}));
  CHECK(accepts({Type::Queue, 5000, 8, 0, 1, 0, 1, true}));
  CHECK(accepts({Type::Set, 1000, 8, 0, 2, 0, 1, true}));
  CHECK(accepts({Type::CasRegister, 1000, 100, 5, 4}));
  for (const Type type : cells) {
    INFO(name(type));
    CHECK(accepts({type, 20000, 6, 3}));
    CHECK(accepts({type, 2000, 6, 3, 2}));
  }
}

TEST_CASE("the radix sort is a stable sort, however far apart the keys lie") {
  std::mt19937_64 random(1);
  for (const unsigned shift : {0U, 20U, 31U, 32U, 33U, 50U, 62U}) {
    std::vector<std::int64_t> keys(1000);
    for (std::int64_t& key : keys) key = static_cast<std::int64_t>(random()) >> shift;
    const auto key = [&](Index i) { return keys[i]; };
    Indices expected(keys.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, {}, [&](Index i) { return std::pair(keys[i], i); });
    CHECK(sorted_by(keys.size(), key) == expected);
  }
}

}  // namespace
}  // namespace heddle::history::testing
