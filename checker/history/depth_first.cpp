#include <algorithm>

#include "checker/history/strategy.hpp"
#include "checker/store/interner.hpp"

namespace heddle::history {
namespace {

using State = Specification::State;

/// A list of the pending operations that a path has used. Lists share their tails.
struct Use {
  Index twins;
  Index count;
  Index rest;
};

/// The visited set. A place in the search is the state, and the completed operations that could come next,
/// which determine those that have been placed. A visit also covers any later one that has used more pending
/// operations.
class Memo {
 public:
  /// Says whether the visit is new.
  bool visit(Words place, Index uses, std::span<const Use> lists, std::span<const Index> used) {
    const Word id = places_.intern(place);
    if (id >= latest_.size()) latest_.resize(id + 1, none);
    for (Index earlier = latest_[id]; earlier != none; earlier = visits_[earlier].earlier) {
      Index use = visits_[earlier].uses;
      while (use != none && lists[use].count <= used[lists[use].twins]) use = lists[use].rest;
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

/// Depth first, after Wing and Gong, with Lowe's memo.
class Search final : public Strategy {
 public:
  explicit Search(const Problem& problem)
      : operations_(problem.operations),
        specification_(&problem.specification),
        scope_(problem.scope),
        allowance_(problem.allowance),
        head_(static_cast<Index>(operations_.size())),
        links_(head_ + 1, {head_, head_}),
        returned_by_(head_ + 1, std::numeric_limits<Time>::min()),
        twins_(problem.pools),
        used_(twins_.size()) {
    for (Index i = 0; i < head_; ++i) {
      returned_by_[i + 1] = std::max(returned_by_[i], operations_[i].ret);
      if (operations_[i].pending() || continues_drain(operations_, i)) continue;
      links_[i] = {links_[head_].previous, head_};
      relink(i);
    }
  }

  std::optional<Decision> advance(std::uint64_t steps) override {
    const std::uint64_t left = allowance_.left();
    if (path_.empty() && enter({.effect = {specification_->start(scope_.fresh)}}, none)) return accept();
    while (path_.size() > floor_) {
      if (left - allowance_.left() > steps) return std::nullopt;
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
      uses_.push_back({move.twins, ++used_[move.twins], uses});
      return static_cast<Index>(uses_.size() - 1);
    }
    if (move.operation == none) return uses;
    const Link link = links_[move.operation];
    if (continues_drain(operations_, move.operation + 1)) {
      links_[move.operation + 1] = link;
      relink(move.operation + 1);
    } else {
      links_[link.previous].next = link.next;
      links_[link.next].previous = link.previous;
    }
    return uses;
  }

  void undo(const Move& move) {
    if (move.twins != none) {
      --used_[move.twins];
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
    allowance_.spend(1 + next_.size() / 4);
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
    if (memo_->visit(place_, uses, uses_, used_)) {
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
    candidates_.clear();
    for (const Index operation : next_) {
      if (operations_[operation].observes()) continue;
      // Of two twins, the first to return can always go first.
      std::erase_if(candidates_,
                    [&](Index later) { return operations_[later].is_twin_of(operations_[operation]); });
      candidates_.push_back(operation);
    }
    specification_->narrow({frame.move.effect.state, next_.back(), next_}, candidates_);
    for (const Index operation : candidates_) offer(frame, operation, none);
  }

  void offer_pending(const Frame& frame) {
    if (twins_.empty()) return;
    const Index urgent = find_next();
    const std::size_t completed = next_.size();
    candidates_.clear();
    pools_.clear();
    for (Index i = 0; i < twins_.size() && operations_[twins_[i].front()].call <= frame.deadline; ++i) {
      allowance_.spend(1);
      if (used_[i] == twins_[i].size() || operations_[twins_[i][used_[i]]].call > frame.deadline) continue;
      const Index pending = twins_[i][used_[i]];
      const auto is_twin = [&](Index other) { return operations_[other].is_twin_of(operations_[pending]); };
      if (std::ranges::any_of(std::span(next_).first(completed), is_twin)) continue;
      next_.push_back(pending);
      candidates_.push_back(pending);
      pools_.push_back(i);
    }
    specification_->narrow({frame.move.effect.state, urgent, next_}, candidates_);
    std::size_t at = 0;
    for (const Index operation : candidates_) {
      while (next_[completed + at] != operation) ++at;
      offer(frame, operation, pools_[at]);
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
  Specification* specification_;
  Scope scope_;
  Allowance& allowance_;
  Index head_;
  std::vector<Link>
      links_;  ///< A ring of the completed operations that are not placed; of a drain, only the next.
  std::vector<Time> returned_by_;  ///< The last return of the operations before each.
  std::span<const Indices> twins_;
  std::vector<Index> used_;  ///< How many of each pool of twins the path has.

  std::vector<Frame> path_;
  std::vector<Move> moves_;
  std::vector<Use> uses_;
  std::unique_ptr<Memo> memo_ = std::make_unique<Memo>();
  Index piece_ = 0;        ///< The first operation after the last split.
  std::size_t floor_ = 0;  ///< The length of the path there.
  Index stuck_ = none;

  std::vector<Index> next_;
  std::vector<Index> candidates_;
  std::vector<Index> pools_;
  std::vector<Word> place_;
  std::vector<Specification::Effect> effects_;
};

}  // namespace

std::unique_ptr<Strategy> depth_first(const Problem& problem) { return std::make_unique<Search>(problem); }

}  // namespace heddle::history
