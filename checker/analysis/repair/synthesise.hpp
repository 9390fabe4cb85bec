#pragma once

#include "checker/analysis/safety/check.hpp"
#include "checker/result/repair.hpp"
#include "frontend/heddle/compile/compile.hpp"

namespace heddle {

struct SynthesisOptions {
  CompileOptions compile;  ///< Those that gave the inquiry's program.
  Domain domain = Domain::Auto;
  bool lists_all = false;
  std::vector<std::string> within;  ///< The functions and threads in which sections may lie; empty for all.
};

/// Finds the minimal sets of atomic sections with which a model passes `verify`. docs/fix.md has the method.
[[nodiscard]] Synthesis synthesise(const Inquiry& inquiry, const SynthesisOptions& options,
                                   const Verifier& verify);

}  // namespace heddle
