#include "frontend/heddle/compile/heddle_frontend.hpp"

#include "frontend/heddle/compile/check/check.hpp"
#include "frontend/heddle/compile/lower/lower.hpp"
#include "frontend/heddle/compile/one_container.hpp"
#include "frontend/heddle/syntax/parse.hpp"

namespace heddle::compiler {

void HeddleFrontend::gather(Source& source, const CompileOptions& /*options*/,
                            const Source::Reader& read) const {
  syntax::gather_imports(source, read);
}

ir::Program HeddleFrontend::compile(const Source& source, const CompileOptions& options) const {
  ir::Program program = lower(check(syntax::parse(source), options));
  require_one_container(program);
  return program;
}

TextAnalysis HeddleFrontend::analyse(const Source& source, const CompileOptions& options) const {
  const syntax::Parsed parsed = syntax::parse_leniently(source);
  TextAnalysis analysis = check_leniently(parsed, options);
  analysis.diagnostics.insert(analysis.diagnostics.end(), parsed.errors.begin(), parsed.errors.end());
  sort_by_place(analysis.diagnostics);
  return analysis;
}

}  // namespace heddle::compiler
