#include <doctest/doctest.h>

#include <random>

#include "checker/analysis/serial/variants.hpp"
#include "checker/machine/engine.hpp"
#include "checker/semantics/semantics.hpp"
#include "frontend/driver/compile.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

bool same_path(const Path& a, const Path& b) {
  return a.flags == b.flags && std::ranges::equal(a.changes, b.changes, [](Change x, Change y) {
           return x.address == y.address && x.value == y.value;
         });
}

bool same_step(const Step& a, const Step& b) {
  return a.flags == b.flags && a.footprint == b.footprint && a.takes == b.takes &&
         std::ranges::equal(a.accesses, b.accesses) && std::ranges::equal(a.paths, b.paths, same_path);
}

/// Makes one random move, or gives false if there is none.
bool compare_and_move(Engine& engine, Machine& machine, State& state, std::mt19937_64& random) {
  engine.stepper.forget_recent();
  std::pmr::monotonic_buffer_resource memory;
  std::vector<const Path*> paths;
  engine.system.for_each_thread(state, [&](Address thread) {
    if (state[thread] == ended_thread ||
        (engine.system.is_initialising(state) && thread != engine.system.first_starter))
      return;
    const Step& cached = engine.stepper.step(state, thread);
    REQUIRE(same_step(cached, machine.step(state, thread, memory)));
    for (const Path& path : cached.paths) {
      if ((path.flags & Path::fault) == 0) paths.push_back(&path);
    }
  });
  if (!paths.empty()) state = engine.successor(state, *paths[random() % paths.size()]);
  return !paths.empty();
}

TEST_CASE("a cached step is the step that the machine would take") {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(400); ++seed) {
    const Source source("random.hed", random_model(seed, {.transactions = seed % 3 == 0}));
    INFO("seed ", seed, "\n", source.text());
    ir::Program program = compile(source, {});
    if (seed % 6 == 0) program = variants::abstract(std::move(program));
    Watch watch;
    System system =
        system_of(program, {seed % 4 == 0 ? por::Reductions::none() : por::Reductions::all()}, watch);
    Engine engine(system);
    Machine machine(system);
    std::mt19937_64 random(seed);
    State state = engine.initial_state();
    for (int moves = 1; moves < 400; ++moves) {
      if (!compare_and_move(engine, machine, state, random) || moves % 80 == 0)
        state = engine.initial_state();
    }
  }
}

}  // namespace
}  // namespace heddle::test
