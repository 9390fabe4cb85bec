#pragma once

#include <cstdint>
#include <vector>

#include "checker/machine/engine.hpp"

namespace heddle {

/// One path of a thread's next step.
struct Hop {
  Address thread = 0;
  std::uint32_t path = 0;
};

/// A violation, as seen from the state in which the search meets it.
struct Finding {
  enum class Source : std::uint8_t {
    Fault,     ///< `hop` ends in one.
    Leak,      ///< `hop` loses an object.
    Race,      ///< Between `hop.thread` and `other`.
    Property,  ///< `property` is false, or ends in a fault.
    Deadlock,  ///< No thread can make anything happen.
    Stuck,     ///< A thread is stuck, while others may go on.
  };

  Source source = Source::Fault;
  Hop hop;
  Address other = 0;
  Index property = 0;

  /// Whether it takes one more action, `hop`, past which no execution goes.
  [[nodiscard]] bool is_action() const { return source == Source::Fault || source == Source::Leak; }
};

/// The way from the initial state to a violation, through the states of one system.
struct Route {
  std::vector<Hop> hops;
  Finding finding;
};

}  // namespace heddle
