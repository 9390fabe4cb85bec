#include "frontend/heddle/compile/limits.hpp"

#include <fmt/core.h>

#include "frontend/heddle/syntax/parse.hpp"
#include "tests/frontend/support.hpp"

namespace heddle::test {

constexpr std::size_t huge = 20'000;

TEST_CASE("nesting past the limit is refused, whatever nests") {
  for (const std::string opening :
       {"(", "!", "- ", "++", "f(", "a[", "b ? 1 : ", "forall (i : 1) ", "new Node("}) {
    check_refused(in_thread("x = " + repeated(opening, huge)), "nested too deeply");
  }
  for (const std::string opening : {"{", "if (b) ", "do ", "atomic {", "{ } || {"}) {
    check_refused(in_thread(repeated(opening, huge)), "nested too deeply");
  }
  check_refused("int x = " + repeated("{", huge), "nested too deeply");
  check_refused("int" + repeated("[]", huge) + " x;", "nested too deeply");
  check_refused("ltl f: " + repeated("b until ", huge), "nested too deeply");
  check_refused("ltl f: " + repeated("always ", huge), "nested too deeply");
}

TEST_CASE("a chain of operators is accepted up to its limit") {
  check_accepted(in_thread("x = x" + repeated(" + x", syntax::max_operator_chain) + ";"));
  check_accepted(in_thread("assert(b" + repeated(" && b", syntax::max_operator_chain - 1) + ");"));
  check_refused(in_thread("x = x" + repeated(" + x", syntax::max_operator_chain + 1) + ";"), "too long");
  check_refused(in_thread("p = p" + repeated(".next", huge) + ";"), "too long");
}

TEST_CASE("parentheses do not restart the count of a chain") {
  check_refused(in_thread("x = " + repeated("(", 50) + "x" + repeated(repeated(" + x", 100) + ")", 50) + ";"),
                "too long");
}

TEST_CASE("chains of else-if, of constants and of calls have no limit") {
  check_accepted(in_thread(repeated("if (b) x = 1; else ", huge) + "x = 2;"));
  std::string chain;
  for (std::size_t i = 0; i < huge; ++i)
    chain += fmt::format("const C{0} = C{1}; bool f{0}() {{ return f{1}(); }}\n", i, i + 1);
  chain += fmt::format("const C{0} = 1; bool f{0}() {{ x = C0; return true; }}", huge);
  check_refused(in_thread("await($f0());", chain), "writes `x`");
}

TEST_CASE("sizes are accepted up to their limits") {
  using namespace compiler;
  check_accepted(in_thread("", fmt::format("int y[{}];", max_array_cells)));
  check_refused(in_thread("", fmt::format("int y[${}];", max_array_cells + 1)), "from 1 to");
  check_refused(in_thread("", "int $y[65536][65536];"), "too large");
  check_refused(in_thread("", "int $y" + repeated("[1]", max_dimensions + 1) + ";"), "too many dimensions");
  check_accepted(in_thread(fmt::format("int y[{}];", max_frame_cells)));
  check_refused(in_thread(fmt::format("int y[{}], $z;", max_frame_cells)), "too large");
  check_accepted(fmt::format("thread T[{}] {{ }}", max_threads));
  check_refused(fmt::format("thread T[{}] {{ }} thread $U {{ }}", max_threads), "too many threads");
  check_refused(in_thread("int $" + repeated("y", 256) + ";"), "too long");
  check_refused(repeated(" ", Source::max_bytes + 1), "too long");
  std::string arrays;
  for (std::size_t i = 0; i <= max_model_cells / max_array_cells; ++i)
    arrays += fmt::format("int y{}[{}];", i, max_array_cells);
  check_refused(in_thread("", arrays), "cells in all");
}

TEST_CASE("a flood of errors is cut short") {
  CHECK(errors_of(in_thread(repeated("y = 1;\n", huge))).size() == Diagnostics::limit);
}

}  // namespace heddle::test
