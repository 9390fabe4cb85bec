#pragma once

#include "checker/history/specification.hpp"

namespace heddle::history {

[[nodiscard]] std::unique_ptr<Specification> specify_register(Value initial, Operations operations);

}  // namespace heddle::history
