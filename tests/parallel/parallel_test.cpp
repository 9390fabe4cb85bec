// Searches whose workers really share the work. CI runs these under the thread sanitizer too.

#include <doctest/doctest.h>

#include <array>

#include "checker/history/files.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/seeds.hpp"

namespace heddle::test {
namespace {

/// Gives the number of states, or 0 if there are too many.
std::uint64_t compare_with_one_worker(const std::string& model, por::Reductions reductions,
                                      SearchOptions options) {
  const Searches searches(model);
  const Result alone = searches.check(reductions, options);
  options.jobs = 3;
  options.thresholds.states_before_sharing_work = 0;
  const Result shared = searches.check(reductions, options);
  if (alone.stopped || shared.stopped) return 0;
  REQUIRE(agree(shared, alone));
  REQUIRE(shared.effort.states == alone.effort.states);
  return alone.effort.states;
}

TEST_CASE("workers that share every level of a small search find what one does") {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(60); ++seed) {
    const std::string model = random_model(seed, {.transactions = seed % 5 == 0, .ltl = seed % 3 == 0});
    INFO("seed ", seed, "\n", model);
    compare_with_one_worker(model, seed % 2 == 0 ? por::Reductions::all() : por::Reductions::none(),
                            {.max_states = 3000, .thresholds = lowered_thresholds(seed)});
  }
}

TEST_CASE("workers that share the wide levels of a search find what one does") {
  const std::vector<std::string> models{
      "volatile int x[5]; thread T[i : 5] { while (true) x[i] = (x[i] + 1) % (5 + i); }",
      "struct N { int v; N next; } volatile N top;"
      "thread T[i : 4] { for (k : 2) { N n = new N(i, null); do { n.next = top; } while (!cas(top, n.next, "
      "n)); } }",
      "volatile int x[4]; thread T[i : 4] { while (true) x[i] = (x[i] + 1) % (6 + i); }"
      "ltl always eventually x[0] == 0;"};
  for (const std::string& model : models) {
    INFO(model);
    CHECK(compare_with_one_worker(model, {.local = true, .sharing = true}, {}) > 5000);
  }
}

TEST_CASE("workers decide the files and the keys of histories side by side") {
  const std::array<std::string, 2> files{HEDDLE_SOURCE_DIR "/tests/history/forms/independent-queues.edn",
                                         HEDDLE_SOURCE_DIR
                                         "/tests/history/patterns/queue-out-of-order.jsonl"};
  Watch watch;
  const std::vector alone = history::check_files(files, {.reading = {history::Type::Queue}}, watch, 1);
  const std::vector shared = history::check_files(files, {.reading = {history::Type::Queue}}, watch, 3);
  CHECK(shared.front().verdict == alone.front().verdict);
  CHECK(shared.back().verdict == Verdict::Violated);
}

}  // namespace
}  // namespace heddle::test
