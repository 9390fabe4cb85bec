#include <doctest/doctest.h>

#include <regex>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

std::string example(const std::string& name) {
  return HEDDLE_SOURCE_DIR "/models/transactions/" + name + ".hed";
}

bool says(const Report& report, std::string_view words) {
  return report.text.find(words) != std::string::npos;
}

TEST_CASE("the table of anomalies in the manual is what `isolation` finds") {
  const std::regex row(
      R"(\| \[[^\]]*\]\(\.\./models/transactions/(.*)\.hed\) \| (.*) \| (.*) \| (.*) \| (.*) \|)");
  std::ifstream page(HEDDLE_SOURCE_DIR "/docs/transactions.md");
  std::size_t rows = 0;
  for (std::string line; std::getline(page, line);) {
    std::smatch cells;
    if (!std::regex_match(line, cells, row)) continue;
    ++rows;
    const Json levels = run({"isolation", example(cells[1])}).json.at("levels");
    std::size_t column = 2;
    for (const char* const form : {"plain", "!WAR", "snapshot", "read_committed"}) {
      INFO(line, " at ", form);
      CHECK(levels[form].value("anomaly", "none") == cells[column].str());
      CHECK(levels[form]["serial"].value("kind", "verified") ==
            (cells[column] == "none" ? "verified" : "not-serializable"));
      ++column;
    }
  }
  CHECK(rows == 8);
}

TEST_CASE("`isolation` tells whether a form is serializable, though a property fails first") {
  const Report report = run_on(
      "int x, y; thread W { transaction { x = 1; y = 1; } }"
      "thread R { transaction { int a = x; assert(a == y); } }",
      {"isolation"});
  CHECK(report.verdict == Verdict::Violated);
  CHECK(report.json["levels"]["!WAR"]["check"]["kind"] == "assertion");
  CHECK(report.json["levels"]["!WAR"]["anomaly"] == "read skew");
  CHECK(says(report, "the weakest form at which the properties hold: snapshot\n"));
  CHECK(answer(run_on("int x; thread T { x = 1; }", {"isolation"})) == "error");
}

TEST_CASE("a cycle is told edge by edge") {
  const Report report = run({"serial", example("hermitage-p4-lost-update"), "-D", "FORM=3"});
  REQUIRE(report.json["cycle"].size() == 2);
  CHECK(report.json["cycle"][0]["kind"] == "write-write");
  CHECK(report.json["cycle"][1]["kind"] == "read-write");
  CHECK(says(report, "T2 must come before T1: it read x (line 19) before T1 wrote it (line 19)"));
}

TEST_CASE("a story tells of begin and commit") {
  const Report report = run_on(
      "int x; thread W { transaction { x = 1; } }\n"
      "thread R { transaction { if (x == 0) { x = 2; } } }\n"
      "thread S { transaction (read_committed) { int a = x; assert(a == x); } }",
      {"check"});
  CHECK(says(report, "begins"));
  CHECK(says(report, "commits, x: 0 -> "));
}

TEST_CASE("a failure of the abstract program is spurious only if the real one does not fail") {
  CHECK(run({"abstract", example("growing-counter"), "-D", "GUESS=3"}).json["spurious"] == true);
  CHECK(run({"abstract", example("labyrinth-released"), "-D", "RECHECK=1"}).json["spurious"] == false);
  CHECK_FALSE(run({"abstract", example("growing-counter"), "-D", "GUESS=2"}).json.contains("spurious"));
}

TEST_CASE("a pass of `abstract` claims nothing about deadlock") {
  // The abstract reader gets on by a value that nobody ever writes.
  const std::string model =
      "bool go; abstract go as v: true; sometimes !go;"
      "thread T { bool seen; while (!seen) { transaction (!WAR) { seen = go; } } }";
  const Report report = run_on(model, {"abstract"});
  REQUIRE(answer(report) == "verified");
  CHECK(report.json["holds"].dump().find("deadlock") == std::string::npos);
  CHECK(report.json["holds"].dump().find("sometimes") == std::string::npos);
  CHECK(answer(run_on(model, {"check"})) == "deadlock");
}

TEST_CASE("`--show` rewrites relaxed reads and their writes, and nothing else") {
  const Report report = run_on(
      "struct N { int f[2]; } N n; int x, other; abstract (N o).f[k] as w in 0..3: w <= o.f[k];\n"
      "thread T { transaction { other = x; !WAR { n.f[other] += 1 + x; } } }",
      {"abstract", "--show"});
  CHECK(says(report,
             "atomic /* transaction */ { write_other(x); /* !WAR */ { write_N_f(read_n(), read_other(), "));
  CHECK(says(report, "int w = choose(0..3);\n  assume(allowed_N_f(o, k, w));"));
  CHECK(says(report, "assert(allowed_N_f(o, k, o.f[k]));"));
}

}  // namespace
}  // namespace heddle::test
