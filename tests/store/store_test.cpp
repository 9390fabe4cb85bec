#include <doctest/doctest.h>

#include <random>
#include <set>
#include <thread>

#include "checker/store/state_store.hpp"

namespace heddle {
namespace {

constexpr Address fixed_cells = 24;

LayoutHints six_groups() {
  LayoutHints hints;
  for (Address address = 0; address < fixed_cells; ++address)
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

TEST_CASE("workers that share a store leave each state in it once, through any number of layouts") {
  constexpr std::size_t workers = 4;
  StateStore store(six_groups(), first_state(), 16);
  std::set<State> wanted{first_state()};
  for (Word wave = 0; wave < 12; ++wave) {
    std::vector<std::vector<State>> drawn(workers);
    std::vector<Batch> batches(workers, store.batch());
    on_threads(workers, [&](std::size_t worker) {
      // Workers draw in pairs, so that they race to add the same nodes.
      std::mt19937_64 random(wave * workers + worker / 2);
      const std::unique_ptr<Packer> packer = store.packer();
      for (int count = 0; count < 1500; ++count)
        batches[worker].add(packer->pack(drawn[worker].emplace_back(draw_state(random, 2 + wave * wave))));
      batches[worker].flush();
    });
    on_threads(store.shard_count(), [&](std::size_t shard) {
      for (Batch& batch : batches) store.insert(shard, batch);
    });
    for (std::size_t worker = 0; worker < workers; ++worker) {
      batches[worker].gather();
      store.append(batches[worker]);
      wanted.insert(drawn[worker].begin(), drawn[worker].end());
    }
    REQUIRE(store.log().size() == wanted.size());
    if (wave % 3 != 0) continue;
    const std::vector<State> before = states_in(store);
    store.repack(on_threads);
    REQUIRE((states_in(store) == before));
  }
  const std::vector<State> stored = states_in(store);
  CHECK((std::set(stored.begin(), stored.end()) == wanted));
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
      for (Address address = 1; address < state.size(); ++address) {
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
