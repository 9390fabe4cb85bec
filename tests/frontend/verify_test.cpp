#include "frontend/ir/verify.hpp"

#include <algorithm>

#include "tests/frontend/support.hpp"

namespace heddle::test {

TEST_CASE("the verifier names the rule that a program breaks") {
  using ir::Op;
  const ir::Program good = compiled(in_thread(
      "atomic { if (b) x = f(x); } p = p.next; with m { wait(c, m); }", "int f(int n) { return n; }"));
  REQUIRE(ir::flaw_in(good) == "");
  const auto check = [&](Op op, std::string_view rule, const auto& damage) {
    ir::Program program = good;
    std::vector<ir::Instruction>& code = program.functions[program.threads[0].function].code;
    const auto found = std::ranges::find(code, op, &ir::Instruction::op);
    REQUIRE(found != code.end());
    damage(*found);
    INFO(ir::flaw_in(program));
    CHECK(ir::flaw_in(program).find(rule) != std::string::npos);
  };
  const auto pointer = static_cast<ir::Index>(std::ranges::find(good.variables, "p", &ir::Variable::name) -
                                              good.variables.begin());
  check(Op::Store, "number of operands", [](ir::Instruction& at) { at.in.pop_back(); });
  check(Op::Load, "number of results", [](ir::Instruction& at) { at.out = ir::no_index; });
  check(Op::Load, "no such slot", [](ir::Instruction& at) { at.out = 1000; });
  check(Op::Load, "names nothing", [](ir::Instruction& at) { at.id = 1000; });
  check(Op::Load, "pointer", [&](ir::Instruction& at) { at.id = pointer; });
  check(Op::Call, "number of arguments", [](ir::Instruction& at) { at.in.clear(); });
  check(Op::JumpUnless, "backwards", [](ir::Instruction& at) { at.id = 0; });
  check(Op::EndAtomic, "innermost block", [](ir::Instruction& at) { at.op = Op::EndRegion; });
  check(Op::EndAtomic, "still open", [](ir::Instruction& at) { at.op = Op::Statement; });
  check(Op::Retake, "parted", [](ir::Instruction& at) { at = {.op = Op::Statement}; });
  check(Op::Return, "off the end", [](ir::Instruction& at) { at.op = Op::Statement; });
  check(Op::Atomic, "cannot be reached", [](ir::Instruction& at) { at.op = Op::Return; });
}

}  // namespace heddle::test
