#include <doctest/doctest.h>

#include <fstream>
#include <regex>
#include <sstream>

#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"
#include "tests/support/searches.hpp"

namespace heddle::test {
namespace {

TEST_CASE("a guess that rests on a few steps, and so is mostly wrong, changes no verdict and no outcome") {
  const std::uint64_t count = seeds(1500);
  for (std::uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    const std::string model = random_model(seed);
    INFO("seed ", seed, "\n", model);
    const Searches searches(model);
    const Result plain = searches.check(por::Reductions::all(), {.thresholds = plain_thresholds});
    const Result guessed = searches.check(
        por::Reductions::all(),
        {.thresholds = {.states_before_guessing = 0, .steps_of_guess = std::size_t{2} << seed % 6}});
    REQUIRE(agree(guessed, plain));
  }
}

TEST_CASE("a guess that starts too narrow is widened, and still spares states") {
  std::ostringstream text;
  text << std::ifstream(HEDDLE_SOURCE_DIR "/benchmarks/indexer.hed").rdbuf();
  const Searches searches(std::regex_replace(text.str(), std::regex("const N = 3"), "const N = 9"));
  const auto verdict_with = [&](const Thresholds& thresholds) {
    return searches.check(por::Reductions::all(), {.max_states = 20'000, .thresholds = thresholds}).verdict();
  };
  CHECK(verdict_with(plain_thresholds) == Verdict::Incomplete);
  CHECK(verdict_with({.states_before_guessing = 0, .steps_of_guess = 256}) == Verdict::Verified);
}

TEST_CASE("threads that seldom collide in a hash table need few states") {
  const Report report =
      run({"check", HEDDLE_SOURCE_DIR "/benchmarks/indexer.hed", "-D", "N=9", "--max-states", "100000"});
  CHECK(report.verdict == Verdict::Verified);
}

TEST_CASE("a step outside the guess undoes the choices that relied on it") {
  // One step of `Writer` tells nothing of `cell`, so on that guess `Reader` goes first, and alone.
  const Source source("late.hed",
                      "volatile int cell, noise;"
                      "thread Reader { assert(cell == 0); }"
                      "thread Writer { noise = 1; noise = 2; cell = 1; }"
                      "thread Other { noise = 3; }");
  ir::Program program = compile(source, {});
  Watch watch;
  const Inquiry inquiry{source,
                        program,
                        watch,
                        por::Reductions::all(),
                        {.thresholds = {.states_before_guessing = 0, .steps_of_guess = 1}}};
  CHECK(check_all(inquiry).verdict() == Verdict::Violated);
}

}  // namespace
}  // namespace heddle::test
