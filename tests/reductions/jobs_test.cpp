#include <doctest/doctest.h>

#include "tests/support/random_model.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

Json without_figures(Report report) {
  report.json.erase("seconds");
  report.json.erase("peak_memory");
  return report.json;
}

TEST_CASE("the whole result of a wide search is the same for any number of jobs") {
  const std::vector<std::vector<std::string>> searches{
      {"benchmarks/raw.hed", "-D", "N=4"},
      {"benchmarks/bakery.hed", "-D", "ROUNDS=2"},
      {"benchmarks/treiber.hed", "-D", "N=3", "-D", "ROUNDS=2"},
      {"benchmarks/indexer.hed", "-D", "N=10"},
      {"benchmarks/buffer.hed", "-D", "N=3", "--reduce", "local,symmetry"},
      {"models/protocols/raft-election.hed", "-D", "N=5"},
      {"models/protocols/paxos.hed", "-D", "N=5", "-D", "BUG=BREAKS_PROMISE"},
      {"models/dining-philosophers.hed", "-D", "N=4", "--reduce", "none"}};
  for (const std::vector<std::string>& search : searches) {
    const auto with_jobs = [&](const std::string& jobs) {
      std::vector<std::string> arguments{"check", HEDDLE_SOURCE_DIR "/" + search.front(), "--jobs", jobs};
      arguments.insert(arguments.end(), search.begin() + 1, search.end());
      return without_figures(run(arguments, nullptr, {.states_before_sharing_work = 0}));
    };
    const Json alone = with_jobs("1");
    INFO(search.front());
    REQUIRE(alone.contains("states"));
    CHECK(with_jobs("2") == alone);
    CHECK(with_jobs("7") == alone);
  }
}

TEST_CASE("the plain search counts the states of the dials exactly") {
  const Report report = run({"check", HEDDLE_SOURCE_DIR "/benchmarks/raw.hed", "-D", "N=4"});
  CHECK(report.json["states"] == 4 * 5 * 6 * 7 * 8 * 9);
  CHECK(report.json["transitions"] == 4 * 5 * 6 * 7 * 8 * 9 * 6);
}

TEST_CASE("the scout finds bugs that lie too deep for the breadth-first search") {
  for (const std::string name : {"leftfork", "rollover", "lastseat"}) {
    INFO(name);
    const Report report =
        run({"check", HEDDLE_SOURCE_DIR "/benchmarks/" + name + ".hed", "-D",
             "N=" + std::string(name == "leftfork" ? "30" : "8"), "--max-states", "2000000"});
    CHECK(report.verdict == Verdict::Violated);
  }
}

}  // namespace
}  // namespace heddle::test
