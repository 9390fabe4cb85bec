#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks a call of a function, or of an operation such as `lock`. A model's own function hides the
/// operation of the same name, unless the first argument is a synchronisation object.
Meaning check_call(Context& context, const syntax::Call& call, Place place);
Meaning check_spawn(Context& context, const syntax::Call& call, Place place);
/// Whether the language has an operation with this name.
[[nodiscard]] bool is_operation(std::string_view name);
/// The function with this name. Reports if there is none, and gives `no_index`.
Index require_function(Context& context, const syntax::Identifier& name);

}  // namespace heddle::compiler
