#include "frontend/heddle/compile/compile.hpp"

#include "frontend/heddle/compile/check/check.hpp"
#include "frontend/heddle/compile/lower/lower.hpp"
#include "frontend/heddle/syntax/parse.hpp"

namespace heddle {

ir::Program compile(const Source& source, const CompileOptions& options) {
  const syntax::Model model = syntax::parse(source);
  return compiler::lower(compiler::check(model, options));
}

}  // namespace heddle
