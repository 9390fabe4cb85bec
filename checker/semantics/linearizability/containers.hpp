#pragma once

#include <vector>

#include "checker/semantics/linearizability/specification.hpp"

namespace heddle::linearizability {

/// Every way in which an operation on a built-in container can go. Each container starts with no content.
[[nodiscard]] std::vector<Specification::Answer> apply_to_container(const ir::Linearizable& declared,
                                                                    Words content, Index operation,
                                                                    Words arguments);

}  // namespace heddle::linearizability
