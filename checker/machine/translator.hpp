#pragma once

#include "checker/machine/engine.hpp"

namespace heddle {

/// Carries states of a system without reductions over to one of the same program that has some.
class Translator {
 public:
  /// `reductions` may not include `symmetry`, under which threads have other roles.
  Translator(System& plain, por::Reductions reductions);

  /// The normal form of the state, without garbage or dead variables. It is valid, and the engine's
  /// collector tells where each cell went, until that is used again.
  [[nodiscard]] const State& operator()(State state);

  [[nodiscard]] System& system() { return reduced_; }
  [[nodiscard]] Engine& engine() { return engine_; }

 private:
  System& plain_;
  System reduced_;
  Engine engine_;
};

}  // namespace heddle
