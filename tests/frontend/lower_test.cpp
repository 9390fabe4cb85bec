#include <algorithm>

#include "frontend/ir/print.hpp"
#include "tests/frontend/support.hpp"

namespace heddle::test {
namespace {

const ir::Function& main_of(const ir::Program& program) {
  return program.functions.at(program.threads.at(0).function);
}

/// The names of a function's instructions, with the variable of those that have one.
std::string outline(const ir::Program& program, const ir::Function& function) {
  std::string text;
  for (const ir::Instruction& instruction : function.code) {
    const ir::OpTraits& info = ir::traits(instruction.op);
    text += (text.empty() ? "" : " ") + std::string(info.text);
    if (info.id == ir::IdKind::Variable) text += ":" + program.variables.at(instruction.id).name;
  }
  return text;
}

std::string outline(const std::string& body, const std::string& declarations = "") {
  const ir::Program program = compiled(in_thread(body, declarations));
  return outline(program, main_of(program));
}

/// A formula's connectives in prefix order, with `_` for an atom.
std::string outline(const ir::Formula& formula) {
  constexpr std::string_view letters = "_!&|>GFUL";
  std::string text(1, letters.at(static_cast<std::size_t>(formula.connective)));
  for (const ir::Formula& operand : formula.operands) text += outline(operand);
  return text;
}

std::string formula_outline(const std::string& formula) {
  return outline(compiled(in_thread("", "ltl f: " + formula + ";")).temporal_properties.at(0).formula);
}

}  // namespace

TEST_CASE("a constant condition makes no instruction") {
  CHECK(outline("while (true) atomic { }") == "atomic end_atomic jump");
  CHECK(outline("if (N == 1) x = 1; else if (N == 2) v = 2; else x = 3;") == "store:v return");
  CHECK(outline("while (N < 0 && b) x = 1; do { v = 1; } while (false);") == "store:v return");
}

TEST_CASE("operands are evaluated left to right, and an index is checked last") {
  CHECK(outline("a[x] = v;") == "load:x load:v bound store:a return");
  CHECK(outline("a[x] += v;") == "load:x bound load:a load:v add store:a return");
  CHECK(outline("p.key = x - v;") == "load:p load:x load:v subtract store:key return");
}

TEST_CASE("every way out of a block leaves it, innermost first") {
  CHECK(outline("with m { atomic { if (b) return; } }") ==
        "lock:m atomic load:b jump_unless end_atomic unlock:m return end_atomic unlock:m return");
  CHECK(outline("with m { while (true) transaction { !WAR { break; } } }") ==
        "lock:m begin relax end_relax commit unlock:m return");
}

TEST_CASE("a region releases the lock that it took, though its index changes") {
  const ir::Program program = compiled("mutex m[2]; thread T { int k = 0; with m[k] { k = 1; } }");
  const ir::Function& function = main_of(program);
  const auto unlock = std::ranges::find(function.code, ir::Op::Unlock, &ir::Instruction::op);
  REQUIRE(unlock != function.code.end());
  CHECK(function.slots.at(unlock->in.at(1).index()).name.empty());
}

TEST_CASE("blocking constructs have their fixed shapes") {
  CHECK(outline("await(b);") == "atomic load:b require end_atomic return");
  CHECK(outline("with m when (b) { }") == "region lock:m load:b require end_region unlock:m return");
  CHECK(outline("wait(c, m);") == "wait:m retake:m return");
  CHECK(outline("notify(p);") == "load:p holds: signal: return");
}

TEST_CASE("branches share the locals that they name, and only those") {
  CHECK(outline("int own, both; { both++; } || { { both--; } || { } } own = both;") ==
        "move new region fork fork end_region join join load:both return");
  CHECK(outline("for (i : 1) { x = i; } || { }").find("new") == std::string::npos);
}

TEST_CASE("a monitor's hidden variables come before the elements of an array") {
  const ir::Program program = compiled("thread T { int[] h = new int[1]; synchronized (h) { } }");
  const ir::Shape& shape = program.shapes.at(0);
  REQUIRE(shape.variables.size() == 3);
  CHECK(program.variables.at(shape.variables[0]).type.kind == ir::TypeKind::Monitor);
  CHECK(program.variables.at(shape.variables[2]).is_element);
  CHECK(program.variables.at(shape.variables[2]).offset == 3);
  CHECK(shape.size == 3);
}

TEST_CASE("at statement granularity each statement and each call ends an action") {
  const std::string option =
      "option granularity = statement; int f() { return 1; } atomic int g() { return 1; }";
  CHECK(outline("x++; atomic { x = 1; x = 2; }", option) ==
        "statement load:x add store:x statement atomic store:x store:x end_atomic return");
  CHECK(outline("x = f(); x = g();", option) ==
        "statement call statement store:x statement call store:x return");
  CHECK(outline("with m { if (b) { } }", option) ==
        "statement lock:m statement load:b jump_unless statement unlock:m return");
}

TEST_CASE("an operation's call and return lie outside its atomic body") {
  const ir::Program program =
      compiled(in_thread("", "atomic int get() { return x; } linearizable { int get() { return 0; } }"));
  CHECK(outline(program, program.functions.at(0)) == "invoke atomic load:x end_atomic respond return");
}

TEST_CASE("temporal operators bind as the language says") {
  CHECK(formula_outline("eventually x == 2 && x == 0") == "&F__");
  CHECK(formula_outline("!eventually x == 1") == "!F_");
  CHECK(formula_outline("always b until b && b") == "&UG___");
  CHECK(formula_outline("b -> eventually b || b leadsto b") == "L>_|F___");
  CHECK(formula_outline("b until b until b") == "U_U__");
  CHECK(formula_outline("forall (i : 3) a[i] == 0 && b until b") == "U__");
}

TEST_CASE("the printer shows tables and code in the model's names") {
  const std::string text =
      ir::to_text(compiled("int x = 5; thread T { int k = x; assert(k > 0, \"a\\\"\x1B\"); }"));
  for (const std::string_view part : {"int x = 5", "thread T", "%0:k = load x", R"(assert "a"<U+001B>")"}) {
    CHECK_MESSAGE(text.find(part) != std::string::npos, part, " in ", text);
  }
}

}  // namespace heddle::test
