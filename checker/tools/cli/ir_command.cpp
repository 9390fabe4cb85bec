#include "checker/tools/cli/model.hpp"
#include "frontend/ir/print.hpp"

namespace heddle::cli {
namespace {

Report run_ir(Call& call) {
  const std::string text = ir::to_text(load_model(call, call.operands.front()).program);
  return {Verdict::Verified, text, {{"verdict", unchecked_verdict}, {"ir", text}}};
}

}  // namespace

Command ir_command() {
  return {.name = "ir",
          .summary = "Print the register code that a model compiles to",
          .example = "heddle ir models/peterson.hed",
          .operand = "MODEL",
          .flags = model_flags(),
          .run = run_ir};
}

}  // namespace heddle::cli
