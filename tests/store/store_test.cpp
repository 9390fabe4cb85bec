#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>
#include <ranges>
#include <set>
#include <thread>
#include <unordered_set>

#include "checker/store/row_set.hpp"
#include "checker/store/state_store.hpp"

namespace heddle {
namespace {

constexpr Word fixed_cells = 24;

LayoutHints six_groups() {
  LayoutHints hints;
  for (Word address = 0; address < fixed_cells; ++address)
    hints.cells.push_back({.address = address, .group = address / 4, .family = address % 4});
  return hints;
}

/// Mostly small values, as in real states, but now and then any word, and any length.
State draw_state(std::mt19937_64& random, Word bound) {
  State state(fixed_cells + (random() % 8 == 0 ? random() % (2 + bound) : 0));
  for (int changes = 0; changes < 4; ++changes)
    state[random() % state.size()] =
        static_cast<Word>(random() % 64 == 0 ? random() : random() % bound - bound / 4);
  state[0] = static_cast<Word>(state.size());
  return state;
}

State first_state() {
  State state(fixed_cells);
  state[0] = fixed_cells;
  return state;
}

void on_threads(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t index = 0; index < count; ++index) threads.emplace_back(task, index);
}

std::vector<State> states_in(StateStore& store) {
  std::vector<Root> roots(store.log().size());
  store.log().read(0, roots);
  const std::unique_ptr<Packer> packer = store.packer();
  std::vector<State> states;
  states.reserve(roots.size());
  for (const Root root : roots) states.push_back(packer->unpack(root));
  return states;
}

TEST_CASE(
    "workers that share a store leave each state in it once and in order, through any number of layouts") {
  constexpr std::size_t workers = 4;
  for (const auto numbering : {StateStore::Numbering::Off, StateStore::Numbering::On}) {
    StateStore store(six_groups(), first_state(), 16, numbering);
    std::map<State, Node> numbers{{first_state(), 0}};
    std::vector<State> wanted{first_state()};
    for (Word slice = 0; slice < 12; ++slice) {
      std::vector<std::vector<State>> drawn(workers);
      std::vector<Batch> batches(workers);
      on_threads(workers, [&](std::size_t worker) {
        // Workers draw in pairs, so that they race to add the same nodes.
        std::mt19937_64 random(slice * workers + worker / 2);
        const std::unique_ptr<Packer> packer = store.packer();
        batches[worker].reserve_more(1500);
        for (int count = 0; count < 1500; ++count)
          batches[worker].add(
              packer->pack(drawn[worker].emplace_back(draw_state(random, 2 + slice * slice))));
        batches[worker].sort_by_shard(store.shard_count());
      });
      store.add(batches, on_threads);
      for (std::size_t worker = 0; worker < workers; ++worker) {
        std::vector<Node> nodes;
        for (const State& state : drawn[worker]) {
          const auto [entry, is_new] = numbers.try_emplace(state, wanted.size());
          if (is_new) wanted.push_back(state);
          if (numbering == StateStore::Numbering::On) nodes.push_back(entry->second);
        }
        REQUIRE(std::ranges::equal(batches[worker].nodes(), nodes));
      }
      if (slice % 3 == 0) store.repack(on_threads);
      REQUIRE((states_in(store) == wanted));
    }
  }
}

TEST_CASE("a limit that is met while the layout changes loses no state") {
  StateStore store(six_groups(), first_state(), 16, StateStore::Numbering::Off);
  std::mt19937_64 random;
  std::vector<Batch> batches(1);
  batches[0].reserve_more(1000);
  for (int count = 0; count < 1000; ++count) batches[0].add(store.packer()->pack(draw_state(random, 9)));
  batches[0].sort_by_shard(store.shard_count());
  store.add(batches, on_threads);
  const std::vector<State> before = states_in(store);
  CHECK_THROWS_AS(store.repack([](std::size_t, const auto&) { throw std::bad_alloc(); }), std::bad_alloc);
  CHECK((states_in(store) == before));
}

TEST_CASE("a set of roots is exact while its slots turn narrow, take in more bits and turn wide again") {
  for (const bool uses_vectors : {false, true}) {
    std::mt19937_64 random;
    RootSet set;
    set.uses_vectors = uses_vectors;
    std::unordered_set<Root> wanted;
    std::vector<Root> earlier;
    std::vector<bool> was_narrow;
    for (const Root varying :
         {0x0F00'FF00'00F0'0F3FU, 0x0F00'FFF0'00FF'0FFFU, 0x0F0F'FFFF'00FF'0FFFU, ~Root{0} >> 1U}) {
      for (int round = 0; round < 40; ++round) {
        std::vector<Root> roots(2000);
        for (Root& root : roots) {
          const bool repeats = !earlier.empty() && random() % 3 == 0;
          root = repeats ? earlier[random() % earlier.size()]
                         : earlier.emplace_back((random() & varying) | 0x1000U);
        }
        std::vector<Root> answers = roots;
        set.insert(answers);
        for (Root& root : roots) root = wanted.insert(root).second ? root : RootSet::known;
        REQUIRE((answers == roots));
      }
      was_narrow.push_back(set.is_narrow());
    }
    CHECK((was_narrow == std::vector{true, true, false, false}));
  }
}

TEST_CASE("a set of rows gives each once, in order") {
  std::mt19937_64 random;
  std::array<RowSet, 2> sets;
  std::set<std::array<std::int64_t, 3>> wanted;
  for (std::size_t count = 0; count < 40000; ++count) {
    std::array<std::int64_t, 3> row{};
    for (std::int64_t& cell : row) cell = static_cast<std::int64_t>(random() % 30) - 10;
    sets.at(count % 2).add(row);
    wanted.insert(row);
  }
  sets[0].merge(std::move(sets[1]));
  CHECK(std::ranges::equal(sets[0].take(), std::views::join(wanted)));
}

TEST_CASE("packing only the changes gives the root of the whole state") {
  std::mt19937_64 random;
  for (const Word bound : {2U, 5U, 40U, 300U}) {
    Census census(six_groups());
    for (int count = 0; count < 20; ++count) census.add(draw_state(random, bound));
    Tree tree{Layout(census)};
    Packer by_changes(tree);
    Packer whole(tree);
    for (int count = 0; count < 2000; ++count) {
      State state = draw_state(random, bound);
      REQUIRE((by_changes.unpack(whole.pack(state)) == state));
      std::vector<Change> changes;
      for (Word address = 1; address < state.size(); ++address) {
        if (random() % 10 != 0) continue;
        state[address] = static_cast<Word>(random() % (bound + 1));
        changes.push_back({address, state[address]});
      }
      REQUIRE(by_changes.pack(changes) == whole.pack(state));
    }
  }
}

}  // namespace
}  // namespace heddle
