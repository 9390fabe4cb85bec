#pragma once

#include <cstdint>
#include <memory>

#include "checker/history/decision.hpp"
#include "frontend/base/interface.hpp"

namespace heddle::history {

/// A sequential type, made for one list of operations and one worker. Equal states have equal numbers.
class Specification : public Interface {
 public:
  using State = std::uint64_t;
  struct Effect {
    State state = 0;
    Value taken = nil;
  };
  /// A place in a search.
  struct Situation {
    State state = 0;
    Index urgent = none;  ///< The first operation to return of those that are not placed.
    std::span<const Index>
        waiting;                ///< The operations that could come next. One pending twin stands for all.
    bool hides_writes = false;  ///< The search counts a write as placed if another can overwrite it.
  };
  /// The state of an object that may hold anything. As a value, it is a symbol that no history has room for.
  static constexpr auto unknown = static_cast<State>(nil + Value{UINT32_MAX});

  /// A cell that is not `fresh` may hold anything at first.
  [[nodiscard]] virtual State start(bool fresh) const = 0;
  /// Adds each way in which the operation can take effect. Only a pool's pending removal has several.
  virtual void step(State state, Index operation, std::vector<Effect>& effects) = 0;
  /// Is `state` the only one that the operations so far can lead to, in any order? None of them is pending.
  /// `last` is the one that all the others precede, if there is one.
  [[nodiscard]] virtual bool is_certain(State state, Index last) const = 0;

  /// Erases operations that need not be tried next: if a legal order goes on from here, then one that is no
  /// longer begins with a candidate that stays. Twins stay or go together, except that the urgent one may
  /// stay alone.
  virtual void narrow(const Situation& /*now*/, std::vector<Index>& /*candidates*/) {}
  /// Would another operation be left with no way to the state it needs, if this one were placed now? A search
  /// may use these two to give up early, but then cannot tell how far an order gets.
  [[nodiscard]] virtual bool is_fatal_to_place(const Situation& /*now*/, Index /*operation*/) {
    return false;
  }
  /// The same, if the urgent operation were left out.
  [[nodiscard]] virtual bool is_fatal_to_skip(const Situation& /*now*/) { return false; }
};

/// The operations have the same key and are sorted by call. A stack and a queue have searches of their own.
[[nodiscard]] std::unique_ptr<Specification> specify(const History& history, Operations operations);

[[nodiscard]] std::unique_ptr<Specification> specify_register(Value initial, Operations operations);

/// For a mutex or a set. No read is pending.
[[nodiscard]] std::unique_ptr<Specification> specify_set(const History& history, Operations operations);

}  // namespace heddle::history
