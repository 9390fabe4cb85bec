#pragma once

#include <set>
#include <string>

#include "frontend/heddle/compile/checked.hpp"
#include "frontend/heddle/syntax/parse.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle::compiler {

/// Applies every static rule of the language. Throws `InputError` with the breaches that it finds.
[[nodiscard]] Checked check(const syntax::Model& model, const CompileOptions& options);

/// The same for a part of a model that leaves some names open. It finds only what no declaration of them can
/// mend.
void check_part(const syntax::Model& model, const CompileOptions& options,
                const std::set<std::string>& open_names);

/// The breaches in what could be parsed, but for those that the missing text may explain, and the names.
[[nodiscard]] TextAnalysis check_leniently(const syntax::Parsed& parsed, const CompileOptions& options);

}  // namespace heddle::compiler
