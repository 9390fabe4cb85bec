#include "checker/history/decision.hpp"

#include <stdexcept>

namespace heddle::history {
namespace {

struct Wording {
  std::string_view name;
  std::string_view rule;
};

Wording wording(Pattern pattern) {
  switch (pattern) {
    case Pattern::NeverInserted: return {"never-inserted", "a value is removed that was never inserted"};
    case Pattern::RemovedEarly: return {"removed-early", "a value is removed before it is inserted"};
    case Pattern::RemovedTwice: return {"removed-twice", "a value is removed more often than it is inserted"};
    case Pattern::NotEmpty:
      return {"not-empty", "a removal finds nothing, though some value is present all the while"};
    case Pattern::QueueOrder: return {"queue-order", "a value leaves the queue ahead of an older one"};
    case Pattern::StackOrder:
      return {"stack-order", "a value leaves the stack from under a newer one, in every order"};
    case Pattern::SmallerPresent:
      return {"smaller-present", "a value is removed, though a smaller one is present all the while"};
    case Pattern::Membership:
      return {"membership", "no order of a value's additions and removals gives these results"};
    case Pattern::LockOrder:
      return {"lock-order",
              "the mutex is acquired while it is held, or released while it is free, in every order"};
    case Pattern::OutOfBounds:
      return {"out-of-bounds",
              "a read gives more than can have been added by then, or less than must have been"};
    case Pattern::ImpossibleResult: return {"impossible-result", "no order gives these results"};
  }
  throw std::logic_error("not a pattern");
}

}  // namespace

std::string_view name(Pattern pattern) { return wording(pattern).name; }
std::string_view rule(Pattern pattern) { return wording(pattern).rule; }

void lift(Decision& decision, std::span<const Index> chosen) {
  for (Index& index : decision.core) index = chosen[index];
  for (Step& step : decision.witness) step.operation = chosen[step.operation];
  if (decision.stuck != none) decision.stuck = chosen[decision.stuck];
}

}  // namespace heddle::history
