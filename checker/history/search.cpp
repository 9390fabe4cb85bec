#include "checker/history/search.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_set>

#include "checker/history/sorting.hpp"
#include "checker/history/specification.hpp"
#include "checker/history/stack_search.hpp"
#include "checker/store/interner.hpp"

namespace heddle::history {
namespace {

using State = Specification::State;

/// Pending operations that do the same. They are used in the order of their calls.
struct Twins {
  Indices operations;
  Index used = 0;
};

/// A list of the pending operations that a path has used. Lists share their tails.
struct Use {
  Index twins;
  Index count;
  Index rest;
};

/// The places where the search has been: the completed operations that could come next, which tell all that
/// were placed, and the state. A visit also covers any later one that has used more pending operations.
class Memo {
 public:
  /// Says whether the visit is new.
  bool visit(Words place, Index uses, std::span<const Use> lists, std::span<const Twins> twins) {
    const Word id = places_.intern(place);
    if (id >= latest_.size()) latest_.resize(id + 1, none);
    for (Index earlier = latest_[id]; earlier != none; earlier = visits_[earlier].earlier) {
      Index use = visits_[earlier].uses;
      while (use != none && lists[use].count <= twins[lists[use].twins].used) use = lists[use].rest;
      if (use == none) return false;
    }
    visits_.push_back({uses, latest_[id]});
    latest_[id] = static_cast<Index>(visits_.size() - 1);
    return true;
  }
  [[nodiscard]] std::size_t size() const { return visits_.size(); }

 private:
  struct Visit {
    Index uses;
    Index earlier;
  };
  VectorSet places_;
  std::vector<Index> latest_;
  std::vector<Visit> visits_;
};

/// Depth first, after Wing and Gong, with Lowe's memo. The operations must be sorted by call.
class Search {
 public:
  Search(const History& history, Operations operations, Scope scope, Effort& effort)
      : operations_(operations),
        specification_(specify(history, operations)),
        scope_(scope),
        effort_(effort),
        head_(static_cast<Index>(operations.size())),
        links_(head_ + 1, {head_, head_}),
        returned_by_(head_ + 1, std::numeric_limits<Time>::min()) {
    std::map<std::tuple<Action, Value, Value>, std::size_t> kinds;
    for (Index i = 0; i < head_; ++i) {
      const Operation& operation = operations[i];
      returned_by_[i + 1] = std::max(returned_by_[i], operation.ret);
      if (operation.pending()) {
        const Value value = operation.action == Action::Remove ? nil : operation.value;
        const auto [kind, added] =
            kinds.try_emplace({operation.action, value, operation.expected}, twins_.size());
        if (added) twins_.emplace_back();
        twins_[kind->second].operations.push_back(i);
      } else {
        links_[i] = {links_[head_].previous, head_};
        relink(i);
      }
    }
  }

  Decision run() && {
    if (enter({.effect = {specification_->start(scope_.fresh)}}, none)) return accept();
    while (path_.size() > floor_) {
      Frame& frame = path_.back();
      if (moves_.size() > frame.moves) {
        const Move move = moves_.back();
        moves_.pop_back();
        if (enter(move, frame.uses)) return accept();
      } else if (!frame.exhausted) {
        frame.exhausted = true;
        offer_pending(frame);
      } else {
        undo(frame.move);
        path_.pop_back();
      }
    }
    return refuse();
  }

 private:
  struct Link {
    Index previous;
    Index next;
  };
  struct Move {
    Index operation = none;
    Index twins = none;
    Specification::Effect effect;
  };
  struct Frame {
    Move move;  ///< What led here.
    Index uses;
    std::size_t moves;  ///< Those of `moves_` from here on are still to try.
    Time deadline;      ///< The first return of an operation that is not placed.
    bool exhausted;     ///< There is no more to try than `moves_` has.
  };

  void relink(Index i) { links_[links_[i].previous].next = links_[links_[i].next].previous = i; }

  /// Gives the new list of uses.
  Index apply(const Move& move, Index uses) {
    if (move.twins != none) {
      uses_.push_back({move.twins, ++twins_[move.twins].used, uses});
      return static_cast<Index>(uses_.size() - 1);
    }
    if (move.operation != none) {
      const Link link = links_[move.operation];
      links_[link.previous].next = link.next;
      links_[link.next].previous = link.previous;
    }
    return uses;
  }

  void undo(const Move& move) {
    if (move.twins != none) {
      --twins_[move.twins].used;
    } else if (move.operation != none) {
      relink(move.operation);
    }
  }

  /// Fills `next_` with the completed operations that could come next. Gives the first of them to return.
  Index find_next() {
    next_.clear();
    Index urgent = none;
    for (Index i = links_[head_].next; i != head_; i = links_[i].next) {
      if (urgent != none && operations_[i].call > operations_[urgent].ret) break;
      if (urgent == none || operations_[i].ret < operations_[urgent].ret) urgent = i;
      next_.push_back(i);
    }
    return urgent;
  }

  /// Makes a move, unless it leads where the search has been. Says whether the order is now complete.
  bool enter(const Move& move, Index uses) {
    uses = apply(move, uses);
    const Index urgent = find_next();
    effort_.spend(1 + next_.size() / 4);
    const Time deadline = urgent == none ? never : operations_[urgent].ret;
    const Frame frame{move, uses, moves_.size(), deadline, false};
    if (urgent == none || deadline > scope_.horizon) {
      path_.push_back(frame);
      return true;
    }
    if (stuck_ == none || deadline > operations_[stuck_].ret) stuck_ = urgent;
    split_if_quiescent(move);
    place_.assign(next_.begin(), next_.end());
    place_.push_back(static_cast<Word>(move.effect.state));
    place_.push_back(static_cast<Word>(move.effect.state >> 32U));
    if (memo_->visit(place_, uses, uses_, twins_)) {
      path_.push_back(frame);
      offer_completed(path_.back());
    } else {
      undo(move);
    }
    return false;
  }

  /// Where nothing is under way and only one state is possible, the search never needs to go back.
  void split_if_quiescent(const Move& move) {
    const Index first = next_.front();
    if (first <= piece_ || first != path_.size() || returned_by_[first] >= operations_[first].call) return;
    const bool alone = returned_by_[first - 1] < operations_[first - 1].call;
    if (!specification_->is_certain(move.effect.state, alone ? first - 1 : none)) return;
    piece_ = first;
    floor_ = path_.size();
    if (memo_->size() > 4096) memo_ = std::make_unique<Memo>();
  }

  /// A write would wipe out the pending operation before it, which might then as well be left out.
  [[nodiscard]] bool is_wasteful(const Frame& frame, Index operation) const {
    return frame.move.twins != none && operations_[operation].action == Action::Write;
  }

  void offer(const Frame& frame, Index operation, Index twins) {
    if (is_wasteful(frame, operation)) return;
    effects_.clear();
    specification_->step(frame.move.effect.state, operation, effects_);
    for (const Specification::Effect& effect : effects_) moves_.push_back({operation, twins, effect});
  }

  void offer_completed(Frame& frame) {
    // An operation that fits and changes nothing loses nothing by going first.
    for (const Index operation : next_) {
      if (!operations_[operation].observes()) continue;
      offer(frame, operation, none);
      if (moves_.size() == frame.moves || moves_.back().effect.state != frame.move.effect.state) continue;
      moves_.erase(moves_.begin() + frame.moves, moves_.end() - 1);
      frame.exhausted = true;
      return;
    }
    // The last move is tried first: let that be the first to return.
    std::ranges::sort(next_, std::greater(), [&](Index i) { return std::pair(operations_[i].ret, i); });
    for (const Index operation : next_) {
      if (!operations_[operation].observes()) offer(frame, operation, none);
    }
  }

  void offer_pending(const Frame& frame) {
    for (Index i = 0; i < twins_.size(); ++i) {
      const Twins& twins = twins_[i];
      if (operations_[twins.operations.front()].call > frame.deadline) break;
      effort_.spend(1);
      if (twins.used == twins.operations.size()) continue;
      if (const Index next = twins.operations[twins.used]; operations_[next].call <= frame.deadline) {
        offer(frame, next, i);
      }
    }
  }

  [[nodiscard]] Decision accept() const {
    Decision decision;
    for (const Frame& frame : std::span(path_).subspan(1)) {
      decision.witness.push_back({frame.move.operation, frame.move.effect.taken});
    }
    return decision;
  }

  [[nodiscard]] Decision refuse() const {
    Decision decision{.pattern = Pattern::ImpossibleResult, .stuck = stuck_};
    for (Index i = piece_; i < head_ && operations_[i].call <= operations_[stuck_].ret; ++i) {
      decision.core.push_back(i);
    }
    return decision;
  }

  Operations operations_;
  std::unique_ptr<Specification> specification_;
  Scope scope_;
  Effort& effort_;
  Index head_;
  std::vector<Link> links_;        ///< A ring of the completed operations that are not placed.
  std::vector<Time> returned_by_;  ///< The last return of the operations before each.
  std::vector<Twins> twins_;

  std::vector<Frame> path_;
  std::vector<Move> moves_;
  std::vector<Use> uses_;
  std::unique_ptr<Memo> memo_ = std::make_unique<Memo>();
  Index piece_ = 0;        ///< The first operation after the last split.
  std::size_t floor_ = 0;  ///< The length of the path there.
  Index stuck_ = none;

  std::vector<Index> next_;
  std::vector<Word> place_;
  std::vector<Specification::Effect> effects_;
};

/// Tells whether any operation could notice that a pending one took effect.
class Audience {
 public:
  Audience(const History& history, Operations operations) : history_(history) {
    for (const Operation& operation : operations) {
      if (operation.action == Action::Cas) {
        wanted_.insert(operation.expected);
        wants_change_ = wants_change_ || operation.observes();
      } else if (operation.action == Action::Read || operation.action == Action::Remove) {
        if (!operation.pending()) wanted_.insert(operation.value);
      }
    }
    if (history.type != Type::Kv) return;
    for (const Value value : wanted_) texts_.push_back(history.symbols.content(value));
  }

  [[nodiscard]] bool may_notice(const Operation& operation) const {
    if (operation.observes()) return false;
    if (history_.type == Type::Set || operation.action == Action::Remove || wants_change_) return true;
    if (history_.type != Type::Kv) return wanted_.contains(operation.value);
    const std::string part = history_.symbols.content(operation.value);
    return std::ranges::any_of(texts_,
                               [&](const std::string& text) { return text.find(part) != std::string::npos; });
  }

 private:
  const History& history_;
  std::unordered_set<Value> wanted_;
  std::vector<std::string> texts_;
  bool wants_change_ = false;  ///< A failed comparison is content with any other value.
};

}  // namespace

Indices relevant(const History& history, Operations operations) {
  std::optional<Audience> audience;
  Indices kept;
  for (const Index index : sorted_by(operations.size(), [&](Index i) { return operations[i].call; })) {
    if (operations[index].pending()) {
      if (!audience) audience.emplace(history, operations);
      if (!audience->may_notice(operations[index])) continue;
    }
    kept.push_back(index);
  }
  return kept;
}

Decision search(const History& history, Operations operations, Scope scope, Effort& effort) {
  effort.spend(operations.size());
  const Indices kept = relevant(history, operations);
  const Big<Operation> sorted = select(operations, kept);
  Decision decision = history.type == Type::Stack ? search_stack(sorted, scope.horizon, effort)
                                                  : Search(history, sorted, scope, effort).run();
  lift(decision, kept);
  return decision;
}

}  // namespace heddle::history
