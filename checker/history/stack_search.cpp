
#include <algorithm>

#include "checker/history/fronts.hpp"
#include "checker/history/search.hpp"
#include "checker/store/interner.hpp"

namespace heddle::history {
namespace {

class StackSearch {
 public:
  StackSearch(Operations operations, Time horizon, Allowance& allowance)
      : operations_(operations),
        horizon_(horizon),
        allowance_(allowance),
        fronts_(operations, all_indices(operations.size())) {}

  Decision run() && {
    reach({.front = fronts_.start(), .top = bottom});
    while (!todo_.empty()) {
      const Index point = todo_.back();
      todo_.pop_back();
      const Words front = fronts_.next(points_[point].front);
      allowance_.spend(front.size() + 1);
      // The last move is tried first: let that be the first to return.
      fronts_.by_return(points_[point].front, next_);
      std::ranges::reverse(next_);
      const Time deadline = next_.empty() ? never : operations_[next_.back()].ret;
      if (deadline == never || deadline > horizon_) return {.witness = order_to(point)};
      if (stuck_ == none || deadline > operations_[stuck_].ret) stuck_ = next_.back();
      for (const Index operation : next_) {
        if (!has_older_twin(front, operation)) step(point, operation);
      }
    }
    return refusal_at(operations_, stuck_);
  }

 private:
  static constexpr Index bottom = 0;

  /// A push, and the point at which it was made.
  struct Call {
    Index from = none;
    Index push = none;
  };
  /// A place that the search has reached, by `operation` from `before`. If that was a pop, `call` is its
  /// push.
  struct Point {
    Word front = 0;
    Index top = bottom;
    Index before = none;
    Index operation = none;
    Call call;
  };
  struct Exit {
    Index from;
    Index pop;
    Word front;
  };
  /// A value on the stack, with the front just after its push.
  struct Node {
    Value value = nil;
    std::vector<Call> calls;
    std::vector<Exit> exits;
  };

  /// Of two operations that do the same and could both come next, the first to return can always go first.
  [[nodiscard]] bool has_older_twin(Words front, Index index) const {
    const auto deed = [&](Index i) {
      const Operation& operation = operations_[i];
      const bool takes_any = operation.pending() && operation.action == Action::Remove;
      return std::tuple(operation.action, takes_any, takes_any ? nil : operation.value);
    };
    return std::ranges::any_of(front, [&](Index other) {
      return std::pair(operations_[other].ret, other) < std::pair(operations_[index].ret, index) &&
             deed(other) == deed(index);
    });
  }

  void reach(const Point& point) {
    allowance_.spend(1);
    if (seen_.intern(std::uint64_t{point.front} << 32U | point.top) <= points_.size()) return;
    todo_.push_back(static_cast<Index>(points_.size()));
    points_.push_back(point);
  }

  void step(Index from, Index index) {
    const Operation& operation = operations_[index];
    const Index top = points_[from].top;
    const auto next_front = [&] { return fronts_.after(points_[from].front, index); };
    if (operation.action == Action::Insert) {
      push({from, index}, next_front());
    } else if (operation.observes()) {
      if (top == bottom) reach({next_front(), bottom, from, index});
    } else if (top != bottom && (operation.pending() || operation.value == nodes_[top].value)) {
      const Exit exit{from, index, next_front()};
      nodes_[top].exits.push_back(exit);
      for (const Call& call : nodes_[top].calls) resume(call, exit);
    }
  }

  void push(Call call, Word front) {
    const Value value = operations_[call.push].value;
    const auto bits = static_cast<std::uint64_t>(value);
    const Index node =
        node_ids_.intern(std::array{front, static_cast<Word>(bits), static_cast<Word>(bits >> 32U)});
    if (node == nodes_.size()) nodes_.push_back({.value = value});
    nodes_[node].calls.push_back(call);
    reach({front, node, call.from, call.push});
    for (const Exit& exit : nodes_[node].exits) resume(call, exit);
  }

  void resume(Call call, Exit exit) {
    reach({exit.front, points_[call.from].top, exit.from, exit.pop, call});
  }

  /// Walks back. Each pop on the way says which push to take, in place of the one that first made its node.
  [[nodiscard]] Witness order_to(Index index) const {
    Witness order;
    std::vector<Call> calls;
    while (points_[index].operation != none) {
      const Point& point = points_[index];
      Call back{point.before, point.operation};
      Value taken = nil;
      if (point.call.push != none) {
        calls.push_back(point.call);
        taken = operations_[point.call.push].value;
      } else if (operations_[point.operation].action == Action::Insert && !calls.empty()) {
        back = calls.back();
        calls.pop_back();
      }
      order.push_back({back.push, taken});
      index = back.from;
    }
    std::ranges::reverse(order);
    return order;
  }

  Operations operations_;
  Time horizon_;
  Allowance& allowance_;
  Fronts fronts_;
  VectorSet node_ids_;
  PackedSet seen_;
  std::vector<Node> nodes_{1};
  std::vector<Point> points_;
  std::vector<Index> todo_;
  Index stuck_ = none;
  std::vector<Index> next_;
};

}  // namespace

Decision search_stack(Operations operations, Time horizon, Allowance& allowance) {
  return StackSearch(operations, horizon, allowance).run();
}

}  // namespace heddle::history
