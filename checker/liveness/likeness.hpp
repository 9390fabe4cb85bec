#pragma once

#include "checker/explore/simulator.hpp"

namespace heddle::liveness {

/// Tells when a simulator has come back to where it was. It never has exactly, since it keeps its garbage.
class Likeness {
 public:
  explicit Likeness(Simulator& simulator);

  /// The simulator's state without its garbage, its addresses and its dead variables.
  [[nodiscard]] State now();

 private:
  Simulator& simulator_;
  System lean_;
  Engine engine_;
};

}  // namespace heddle::liveness
