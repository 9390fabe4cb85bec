#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "checker/history/decision.hpp"

namespace heddle::history {

/// A sequential type, made for one list of operations and one worker. Equal states have equal numbers.
class Specification {
 public:
  using State = std::uint64_t;
  struct Effect {
    State state = 0;
    Value taken = nil;
  };

  Specification() = default;
  Specification(const Specification&) = delete;
  Specification(Specification&&) = delete;
  Specification& operator=(const Specification&) = delete;
  Specification& operator=(Specification&&) = delete;
  virtual ~Specification() = default;

  /// A cell that is not `fresh` may hold anything at first.
  [[nodiscard]] virtual State start(bool fresh) const = 0;
  /// Adds each way in which the operation can take effect. Only a pool's pending removal has several.
  virtual void step(State state, Index operation, std::vector<Effect>& effects) = 0;
  /// Is `state` the only one that the operations so far can lead to, in any order? None of them is pending.
  /// `last` is the one that all the others precede, if there is one.
  [[nodiscard]] virtual bool is_certain(State state, Index last) const = 0;
};

/// For a type with cells, the operations all have the same key. A stack has a search of its own.
[[nodiscard]] std::unique_ptr<Specification> specify(const History& history, Operations operations);

}  // namespace heddle::history
