#include "checker/analysis/liveness/lasso.hpp"

#include <doctest/doctest.h>

#include "checker/analysis/liveness/check.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle::test {
namespace {

struct Crossing {
  explicit Crossing(const CompileOptions& options = {}) : program(compile(source, options)) {}

  Violation check() {
    const Inquiry inquiry{source, program, watch};
    return check_all(inquiry).violation.value_or(Violation{});
  }

  std::optional<Violation> replay(const Lasso& lasso) {
    Simulator simulator(program, watch);
    return replay_lasso(simulator, source, lasso);
  }

  Source source{"crossing.hed", R"(
    const CONTENT = false;
    volatile bool green, crossed;
    thread Light { while (true) { green = true; green = false; } }
    thread Walker { await(green); crossed = true; }
    ltl crosses: eventually (crossed || CONTENT);
  )"};
  ir::Program program;
  Watch watch;
};

TEST_CASE("a lasso is replayed only while it is a fair counterexample") {
  Crossing crossing;
  const Violation found = crossing.check();
  Lasso lasso = found.lasso.value_or(Lasso{});
  REQUIRE_FALSE(lasso.loop.empty());
  CHECK(crossing.replay(lasso).value_or(Violation{}).explanation.at(0) == found.explanation.at(0));
  CHECK_FALSE(Crossing({.options = {{"fairness", "strong"}}}).replay(lasso));
  CHECK_FALSE(Crossing({.defines = {"CONTENT=true"}}).replay(lasso));

  SUBCASE("the loop does not close") { lasso.loop.pop_back(); }
  SUBCASE("the program has not ended") { lasso.loop.clear(); }
  SUBCASE("no such thread") { lasso.loop.front().thread = 9; }
  SUBCASE("no such path") { lasso.loop.front().path = 9; }
  SUBCASE("no such property") { lasso.property = "flies"; }
  SUBCASE("no such member") { lasso.member = 0; }
  CHECK_FALSE(crossing.replay(lasso));
}

}  // namespace
}  // namespace heddle::test
