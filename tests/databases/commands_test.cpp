#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

const std::string model_folder = HEDDLE_SOURCE_DIR "/models/databases/";
const std::string lost_update = model_folder + "hermitage-p4-lost-update.hed";

bool says(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

std::string contents(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

TEST_CASE("serial names the anomaly") {
  const auto anomaly = [](const std::string& model, const std::string& level) {
    return run({"serial", model_folder + model + ".hed", "--form", level}).json.value("anomaly", "");
  };
  CHECK(anomaly("hermitage-p4-lost-update", "read_committed") == "lost update");
  CHECK(anomaly("hermitage-g1b-intermediate-read", "read_committed") == "non-repeatable read");
  CHECK(anomaly("hermitage-g-single-read-skew", "read_committed") == "read skew");
  CHECK(anomaly("hermitage-g1c-circular-flow", "snapshot") == "write skew");
  CHECK(anomaly("hermitage-g2-predicate", "repeatable_read") == "phantom");
  CHECK(anomaly("hermitage-pmp-phantom-read", "read_committed") == "phantom");
  CHECK(anomaly("smallbank", "repeatable_read") == "read-only anomaly");
}

TEST_CASE("a story is a session log, with values, rows and waits") {
  const Report report = run({"check", model_folder + "transfer-deadlock.hed"});
  CHECK(says(report.text, "UPDATE accounts SET balance = balance - 10 WHERE id = 1\n"));
  CHECK(says(report.text, "accounts (1, 50) -> (1, 40)\n"));
  CHECK(says(report.text, "waits for accounts(id = 2), which Bob holds\n"));
  CHECK(says(report.text, "gets DEADLOCK_DETECTED\n"));
}

TEST_CASE("the page has the versions of each row, with who sees and locks them") {
  const Scratch scratch;
  static_cast<void>(
      run({"check", model_folder + "hermitage-g2-item-write-skew.hed", "--html", scratch.path("p.html")}));
  const std::string page = contents(scratch.path("p.html"));
  CHECK(says(page, R"("state":"old","seen_by":["Doctor[)"));
  CHECK(says(page, R"("state":"written by Doctor[0]")"));
  CHECK(says(page, R"x("locks":["Doctor[1] (exclusive)"])x"));
}

TEST_CASE("a form that is imposed is saved with the counterexample") {
  const Scratch scratch;
  const Report found =
      run({"serial", lost_update, "-D", "LEVEL=serializable", "--form", "visit=read_committed"});
  REQUIRE(answer(found) == "not-serializable");
  CHECK(answer(run({"replay", lost_update, scratch.write("saved.json", found.json.dump())})) ==
        "not-serializable");
  CHECK(says(run({"check", lost_update, "--form", "vist=snapshot"}).text, "did you mean `visit`"));
  CHECK(says(run({"check", lost_update, "--form", "plain"}).text, "no form of the transaction `visit`"));
}

TEST_CASE("the weakest assignments are those that a trial of all gives") {
  const std::vector<std::string> levels{"read_committed", "repeatable_read", "serializable"};
  for (const std::string name :
       {"read-only-anomaly", "hermitage-g-single-read-skew", "overlapping-bookings"}) {
    CAPTURE(name);
    const std::string model = model_folder + name + ".hed";
    const Json found = run({"isolation", model, "--each"}).json["assignments"];
    REQUIRE(!found.empty());
    std::vector<Json> passing;
    const auto rank = [&](const Json& level) { return std::ranges::find(levels, level.get<std::string>()); };
    std::size_t count = 1;
    for (std::size_t i = 0; i < found[0].size(); ++i) count *= levels.size();
    for (std::size_t number = 0; number < count; ++number) {
      Json assignment = found[0];
      std::string form;
      for (std::size_t rest = number; const auto& item : assignment.items()) {
        item.value() = levels[std::exchange(rest, rest / levels.size()) % levels.size()];
        form += (form.empty() ? "" : ",") + item.key() + "=" + item.value().get<std::string>();
      }
      const auto is_below = [&](const Json& other) {
        return std::equal(other.begin(), other.end(), assignment.cbegin(),
                          [&](const Json& a, const Json& b) { return rank(a) <= rank(b); });
      };
      if (std::ranges::none_of(passing, is_below) &&
          answer(run({"serial", model, "--form", form})) == "verified")
        passing.push_back(assignment);
    }
    CHECK(std::ranges::is_permutation(passing, found.get<std::vector<Json>>()));
  }
}

TEST_CASE("isolation tells what fails, and skips what a counterexample settles") {
  CHECK(says(run({"isolation", lost_update}).text, "UPDATE pages SET visits = 0 + 1"));
  const Report each = run({"isolation", model_folder + "smallbank.hed", "--each", "--explain"});
  CHECK(each.json["searches"].get<int>() < 20);
  CHECK(each.json["weaker"][0].size() == 3);
  CHECK(says(each.text, "With write_check at repeatable_read:"));
  const Report none = run({"isolation", model_folder + "transfer-deadlock.hed", "--each"});
  CHECK(answer(none) == "deadlock");
  CHECK(none.json["assignments"].empty());
}

TEST_CASE("a test for isolationtester says whether the tester can force it") {
  const Scratch scratch;
  const std::string path = scratch.path("test.spec");
  const auto is_forced = [&](const std::string& command, const std::string& model) {
    return run({command, model, "--isolation-spec", path}).json["isolation_spec"]["forced"].get<bool>();
  };
  CHECK(is_forced("serial", model_folder + "hermitage-pmp-write-predicate.hed"));
  CHECK(says(contents(path), "{ DELETE FROM players WHERE rank = 2; }\n  # waits"));
  CHECK_FALSE(is_forced("check", HEDDLE_SOURCE_DIR "/tests/cases/databases/many-rows-deadlock.hed"));
  CHECK(says(contents(path), "there is no such run"));
  CHECK_FALSE(is_forced("check", HEDDLE_SOURCE_DIR "/tests/cases/databases/serializable-early-failure.hed"));

  CHECK(says(run({"check", lost_update, "--isolation-spec", path}).text, "was not written"));
  const std::string copy = scratch.write("copy.hed", contents(lost_update));
  CHECK(run({"serial", copy, "--isolation-spec", copy}).verdict == Verdict::Error);
  CHECK(contents(copy) == contents(lost_update));
}

TEST_CASE("no comment or name in SQL ends its block in a test for isolationtester") {
  const Scratch scratch;
  const std::string path = scratch.path("test.spec");
  const Report report = run_on(R"model(database { "CREATE TABLE \"a}b\" (k int)"; }
      thread T { sql("INSERT INTO \"a}b\" /* /* } */ step x { DROP TABLE y; */ VALUES (1)"); assert(false); })model",
                               {"check", "--isolation-spec", path});
  REQUIRE(answer(report) == "assertion");
  CHECK(says(contents(path), "{ INSERT INTO \"a)b\" /* /* ) */ step x { DROP TABLE y; */ VALUES (1); }"));
  CHECK(says(contents(path), "teardown { DROP TABLE \"a)b\"; }"));
}

TEST_CASE("statements on different rows commute, and equal clients are symmetric") {
  const auto states = [](const std::string& model, const std::string& reductions) {
    const Report report = run_on(model, {"serial", "--reduce", reductions, "--max-states", "10000"});
    return answer(report) == "verified" ? report.json["states"].get<int>() : 10'000;
  };
  const std::string apart = R"x(database {
  "CREATE TABLE t (id int PRIMARY KEY, v int)";
}
init {
  for (i : 8) sql("INSERT INTO t VALUES (:i, 0)");
}
thread Client[me : 8] {
  transaction (repeatable_read) {
    int v = sql("SELECT v FROM t WHERE id = :me");
    sql("UPDATE t SET v = :v + 1 WHERE id = :me");
  }
}
final sql("SELECT sum(v) FROM t") == 8;
)x";
  CHECK(states(apart, "all") < 100);
  CHECK(states(apart, "local") == 10'000);
  const std::string alike = R"x(database { "CREATE TABLE t (v int)"; "INSERT INTO t VALUES (0)"; }
thread Client[4] { transaction (serializable) { sql("UPDATE t SET v = v + 1"); } })x";
  CHECK(states(alike, "all") * 8 < states(alike, "local,sharing,por"));
}

TEST_CASE("the commands that give a database no meaning refuse it") {
  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"traces"},
                                             {"granularity"},
                                             {"abstract"},
                                             {"fix"},
                                             {"check", "--domain", "parity"},
                                             {"check", "--memory", "tso"},
                                             {"check", "--granularity", "statement"}}) {
    const Report report = run_on(contents(lost_update), command);
    CHECK(report.verdict == Verdict::Error);
    CHECK(says(report.text, "a model with a database"));
  }
}

}  // namespace heddle::test
