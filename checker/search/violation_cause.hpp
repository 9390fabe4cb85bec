#pragma once

#include <cstdint>
#include <vector>

#include "checker/machine/engine.hpp"

namespace heddle {

/// One path of a thread's next step.
struct Transition {
  Address thread = 0;
  std::uint32_t path = 0;
};

/// A violation, as seen from the state in which the search meets it.
struct ViolationCause {
  enum class Source : std::uint8_t {
    Fault,     ///< `transition` ends in one.
    Leak,      ///< `transition` loses an object.
    Race,      ///< Between `transition.thread` and `other`.
    Property,  ///< `property` is false, or ends in a fault.
    Deadlock,  ///< No thread can make anything happen.
    Stuck,     ///< A thread is stuck, while others may go on.
  };

  Source source = Source::Fault;
  Transition transition;
  Address other = 0;
  Index property = 0;

  /// Whether it takes one more action, `transition`, past which no execution goes.
  [[nodiscard]] bool is_action() const { return source == Source::Fault || source == Source::Leak; }
};

/// The way from the initial state to a violation, through the states of one system.
struct Route {
  std::vector<Transition> transitions;
  ViolationCause cause;
};

}  // namespace heddle
