#include <doctest/doctest.h>

#include "tests/counterexamples/support.hpp"

namespace heddle::test {
namespace {

TEST_CASE("`fix -o` replaces a repair of the model, and any other file only by force") {
  const Scratch scratch;
  const std::string model =
      "volatile int x;\nthread T {\n  int r;\n  r = x;\n  x = r + 1;\n  assert(r < 2);\n}\n"
      "thread U {\n  int s = x;\n  x = s + 1;\n  assert(s < 2);\n}\nfinal x == 2;\n";
  const std::string path = scratch.path("out.hed");
  for (int time = 0; time < 2; ++time) CHECK(answer(run_on(model, {"fix", "-o", path})) == "verified");
  for (const std::string& other : {contents(path) + "// my own note\n", std::string(lost_update)}) {
    scratch.write("out.hed", other);
    CHECK(answer(run_on(model, {"fix", "-o", path})) == "error");
    CHECK(contents(path) == other);
  }
  CHECK(answer(run_on(model, {"fix", "-o", path, "--force"})) == "verified");
  CHECK(answer(run({"check", path})) == "verified");
}

TEST_CASE("a call costs the statements that it runs, and `--within` says where sections may lie") {
  const std::string model =
      "volatile int x;\nvoid add() {\n  int r = x;\n  x = r + 1;\n}\nthread T[2] {\n  add();\n}\nfinal x == "
      "2;";
  CHECK(run_on(model, {"fix"}).json["solutions"].dump() == R"([[{"from":3,"to":4}]])");
  const Json outside = run_on(model, {"fix", "--within", "T"}).json;
  CHECK(outside["solutions"].dump() == R"([[{"from":7,"to":7}]])");
  CHECK(outside["repairs"][0]["statements"] == 3);
  CHECK(has(run_on(model, {"fix", "--within", "ad"}).text, "no function or thread"));
}

TEST_CASE("the note on a false alarm says that it is about the repaired model") {
  const Report report =
      run({"fix", HEDDLE_SOURCE_DIR "/models/fix/even-counter.hed", "--domain", "interval"});
  CHECK(has(report.text, "in the repaired model, with line"));
}

}  // namespace
}  // namespace heddle::test
