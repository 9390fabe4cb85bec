#pragma once

#include "checker/lab/joined.hpp"
#include "checker/lab/lab.hpp"
#include "frontend/ir/frontend.hpp"

/// What a submission may not do. The checks throw `InputError`; those of a submission, with places in the
/// joined text.
namespace heddle::lab {

/// Finds the errors in the lab's own code under these options, which no submission could mend.
void audit_lab(const Lab& lab, const CompileOptions& options);

/// Parses a submission alone, so that nothing in it can reach into the lab's text, and checks what it
/// declares.
void audit_declarations(const Lab& lab, const Source& submission);

/// Checks the submission's code, as the compiler understands it under these options.
void audit_code(const Lab& lab, const Joined& joined, const CompileOptions& options);

}  // namespace heddle::lab
