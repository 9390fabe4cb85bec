// Stands in for all of frontend/promela, whose preprocessor needs a compiled part of Boost.

#include "frontend/promela/promela_frontend.hpp"

namespace heddle::promela {

void PromelaFrontend::gather(Source& /*source*/, const CompileOptions& /*options*/,
                             const Source::Reader& /*read*/) const {}

ir::Program PromelaFrontend::compile(const Source& source, const CompileOptions& options) const {
  throw InputError(analyse(source, options).diagnostics);
}

TextAnalysis PromelaFrontend::analyse(const Source& /*source*/, const CompileOptions& /*options*/) const {
  return {.diagnostics = {Diagnostic{.message = "the WebAssembly build does not read Promela"}}};
}

}  // namespace heddle::promela
