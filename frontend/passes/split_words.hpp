#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::passes {

/// Makes each non-volatile `int` global a length and a list of words (see `Variable::words`), and each
/// access to one a loop over them. Throws `InputError` for a program that cannot be split.
void split_words(ir::Program& program);

}  // namespace heddle::passes
