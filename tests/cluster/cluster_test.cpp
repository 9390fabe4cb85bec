// Threads stand for the processes here. tests/cluster/test_mpi.py runs the real ones.

#include <doctest/doctest.h>

#include <filesystem>

#include "checker/tools/grader/expectation.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/seeds.hpp"
#include "tests/support/talking_model.hpp"
#include "tests/support/together.hpp"

namespace heddle::test {
namespace {

constexpr std::array<std::size_t, 4> process_counts{1, 2, 3, 5};

/// Says whether several processes have finished the search.
bool agrees_with_one(const std::vector<std::string>& arguments, std::size_t count,
                     const Thresholds& thresholds) {
  const Report alone = run(arguments);
  if (alone.verdict == Verdict::Incomplete || alone.verdict == Verdict::Error) return false;
  const Report together = run_together(count, arguments, thresholds);
  INFO(count, " processes\n", alone.text, together.text);
  if (together.text.find("several processes cannot") != std::string::npos) return false;
  // Which violation is met first may differ, and so whether a limit comes before it.
  if (alone.verdict == Verdict::Violated && together.verdict == Verdict::Incomplete) return false;
  REQUIRE(together.verdict == alone.verdict);
  REQUIRE(together.json.value("outcomes", Json()) == alone.json.value("outcomes", Json()));
  if (alone.verdict == Verdict::Verified && alone.json["states"] < 4096 &&
      thresholds.states_before_guessing >= 4096) {
    REQUIRE(together.json["transitions"] == alone.json["transitions"]);
    REQUIRE(together.json["holds"] == alone.json["holds"]);
  }
  return together.json.contains("processes");
}

TEST_CASE("several processes give the verdict and the outcomes of one, on random models") {
  const Scratch scratch;
  std::uint64_t compared = 0;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(300); ++seed) {
    const std::string model = seed % 3 == 0 ? talking_model(seed, Talk::Both)
                                            : random_model(seed, {.transactions = seed % 4 == 1,
                                                                  .shorthands = true,
                                                                  .values = true,
                                                                  .symmetric = seed % 2 == 0});
    INFO("seed ", seed, "\n", model);
    const std::vector<std::string> arguments{
        "outcomes", scratch.write("model.hed", model), "--reduce",     seed % 5 == 0 ? "none" : "all",
        "--jobs",   seed % 7 == 0 ? "2" : "1",         "--max-states", "100000"};
    compared += agrees_with_one(arguments, process_counts.at(seed % process_counts.size()),
                                lowered_thresholds(seed / 4))
                    ? 1
                    : 0;
  }
  CHECK(compared > seeds(300) / 2);
}

TEST_CASE("several processes give the verdict of one, on each shipped model and case") {
  std::size_t compared = 0;
  for (const char* const folder : {HEDDLE_SOURCE_DIR "/models", HEDDLE_SOURCE_DIR "/tests/cases"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".hed" && entry.path().extension() != ".pml") continue;
      for (const grader::Expectation& expectation : grader::expectations_in(Source::read(entry.path()))) {
        std::vector<std::string> arguments = expectation.arguments;
        if (arguments.front() != "check" && arguments.front() != "outcomes") continue;
        arguments.insert(arguments.end(), {entry.path(), "--jobs", "1", "--max-states", "50000"});
        INFO(entry.path().string());
        compared += agrees_with_one(arguments, 2 + compared % 2, {}) ? 1 : 0;
      }
    }
  }
  CHECK(compared > 300);
}

TEST_CASE("each process holds its part of the states") {
  const Report report =
      run_together(4, {"check", HEDDLE_SOURCE_DIR "/benchmarks/raw.hed", "-D", "N=7", "--jobs", "1"});
  REQUIRE(report.verdict == Verdict::Verified);
  const auto total = report.json["states"].get<double>();
  for (const Json& share : report.json["processes"])
    CHECK(share["states"].get<double>() == doctest::Approx(total / 4).epsilon(0.1));
}

TEST_CASE("several processes hold just the states of one, whatever a root cannot say") {
  const std::vector<std::string> models{
      R"(volatile int wide[11];
         thread Up { while (true) atomic { wide[0] = (wide[0] + 1) % 300; } }
         thread Round { while (true) atomic { wide[1] = (wide[1] + 1) % 3; wide[2] = wide[0] % 2; } })",
      R"(struct Node { int v; Node next; } Node top; volatile int turn;
         thread Grow { for (n : 6) atomic { top = new Node(turn, top); } }
         thread Turn { while (true) turn = 1 - turn; })",
      R"(struct Box { list<int> items; } Box box = new Box();
         void add(int v) { atomic { box.items.push_back(v); } }
         thread Main[i : 2] { spawn add(i); add(i + 2); })",
      R"(struct Box { list<int> items; } struct Number { int n; } Box box; Number number; volatile int turn;
         thread Turn { while (true) turn = (turn + 1) % 20; }
         thread Swap { while (true) {
           atomic { box = null; number = new Number(choose(30)); }
           atomic { number = null; box = new Box(); for (k : 3) box.items.push_back(choose(3)); } } })",
      R"(volatile list<int> held;
         atomic void put(int v) { held.push_back(v); }
         atomic int take() { return held.pop_front(); }
         linearizable { list<int> all; void put(int v) { all.push_back(v); } int take() { return all.pop_front(); } }
         thread Client[i : 2] { put(i); put(choose(3)); take(); })"};
  const Scratch scratch;
  Thresholds never_repacks = plain_thresholds;
  never_repacks.escapes_before_repacking = SIZE_MAX / 2;
  Thresholds often_repacks = plain_thresholds;
  often_repacks.slice_size = 8;
  often_repacks.escapes_before_repacking = 0;
  for (const std::string& model : models) {
    const std::vector<std::string> arguments{
        "check", scratch.write("model.hed", model), "--reduce", "none", "--max-states", "200000"};
    const Report alone = run(arguments);
    INFO(model, alone.text);
    REQUIRE(alone.verdict == Verdict::Verified);
    for (const Thresholds& thresholds : {never_repacks, often_repacks})
      CHECK(run_together(3, arguments, thresholds).json["states"] == alone.json["states"]);
  }
}

TEST_CASE("several processes find a stuck thread wherever it is, and tell the way there") {
  const Scratch scratch;
  const std::string model = scratch.write("model.hed", R"(
    const LAST = 4;
    volatile int turn, go;
    thread Waiter { for (i : 0..LAST) turn = i; await(go == 1); }
    thread Other { while (true) { go = 2; go = 3; } })");
  for (int last = 4; last < 12; ++last) {
    const Report report = run_together(5, {"check", model, "-D", "LAST=" + std::to_string(last)});
    CHECK(answer(report) == "deadlock");
    CHECK(report.json.contains("processes"));
    CHECK(report.json["trace"].dump().find("turn: 3 -> 4") != std::string::npos);
  }
}

TEST_CASE("a limit ends all the processes, with no proof") {
  const Scratch scratch;
  const std::string endless = scratch.write("model.hed",
                                            "volatile int x, y;\nthread A { while (true) x++; }\n"
                                            "thread B { while (true) y++; }");
  CHECK(run_together(3, {"check", endless, "--max-states", "5000"}).verdict == Verdict::Incomplete);
  CHECK(run_together(3, {"check", endless, "--max-time", "0.2"}).verdict == Verdict::Incomplete);
}

TEST_CASE("several processes refuse what they cannot do") {
  const Scratch scratch;
  const std::string plain = scratch.write("plain.hed", "int x; thread T { x = 1; }");
  const std::string temporal =
      scratch.write("ltl.hed", "int x; thread T { x = 1; } ltl set: eventually x == 1;");
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"check", temporal},

                                             {"check", plain, "--keep-going"},
                                             {"fix", plain}})
    CHECK(run_together(2, arguments).verdict == Verdict::Error);
  CHECK(run_together(2, {"check", temporal, "--property", "none"}).verdict == Verdict::Verified);
}

}  // namespace
}  // namespace heddle::test
