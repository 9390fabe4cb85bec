#pragma once

#include <set>
#include <string>

#include "frontend/heddle/compile/checked.hpp"
#include "frontend/heddle/syntax/parse.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle::compiler {

/// Applies every static rule of the language. Throws `InputError` with the errors that it finds.
[[nodiscard]] Checked check(const syntax::Model& model, const CompileOptions& options);

/// The same for a part of a model that leaves some names open. It reports only errors that hold whatever
/// those names stand for.
void check_part(const syntax::Model& model, const CompileOptions& options,
                const std::set<std::string>& open_names);

/// The names and the errors in what could be parsed. It leaves out errors that the missing text may explain.
[[nodiscard]] TextAnalysis check_leniently(const syntax::Parsed& parsed, const CompileOptions& options);

}  // namespace heddle::compiler
