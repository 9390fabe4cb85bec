#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Does the witness have every completed operation once, keep to precedence, and run on the plain
/// sequential type? It shares no code with what finds witnesses.
[[nodiscard]] bool is_legal(const History& history, const Witness& witness);

}  // namespace heddle::history
