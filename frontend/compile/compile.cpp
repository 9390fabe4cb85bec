#include "frontend/compile/compile.hpp"

#include "frontend/compile/check/check.hpp"
#include "frontend/compile/lower/lower.hpp"
#include "frontend/syntax/parse.hpp"

namespace heddle {

ir::Program compile(const Source& source, const CompileOptions& options) {
  const syntax::Model model = syntax::parse(source);
  return compiler::lower(compiler::check(model, options));
}

}  // namespace heddle
