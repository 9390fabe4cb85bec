#include <algorithm>

#include "checker/history/configurations.hpp"
#include "checker/history/sorting.hpp"
#include "checker/history/strategy.hpp"

namespace heddle::history {
namespace {

/// Which bits of a configuration belong to which operation.
struct Layout {
  Indices returns;  ///< The completed operations, in the order of their returns.
  Indices bit;      ///< For a completed operation, its bit among the owed; for a pending one, among the used.
  Index to_spent = 0;  ///< From an operation's bit among the owed to its bit among the spent.
  std::vector<std::uint8_t> weights;

  explicit Layout(const Problem& problem)
      : returns(sorted_by(problem.operations.size(), [&](Index i) { return problem.operations[i].ret; })),
        bit(problem.operations.size()) {
    std::erase_if(returns, [&](Index i) { return problem.operations[i].pending(); });
    const Index words = (assign_slots(problem.operations) + 63) / 64;
    to_spent = 64 * words;
    weights.resize(words, 2);
    weights.resize(2 * words, 1);
    // A pending write fits in any state, so it is the last thing to use up.
    for (const bool writes : {false, true}) {
      auto next = static_cast<Index>(64 * weights.size());
      for (const Indices& pool : problem.pools) {
        if ((problem.operations[pool.front()].action == Action::Write) != writes) continue;
        for (const Index operation : pool) bit[operation] = next++;
      }
      weights.resize((next + 63) / 64, writes ? 24 : 12);
    }
  }

 private:
  Index assign_slots(Operations operations) {
    Index slots = 0;
    std::vector<Index> free;
    auto returned = returns.begin();
    for (Index i = 0; i < operations.size(); ++i) {
      if (operations[i].pending()) continue;
      for (; operations[*returned].ret < operations[i].call; ++returned) free.push_back(bit[*returned]);
      if (free.empty()) free.push_back(slots++);
      bit[i] = free.back();
      free.pop_back();
    }
    return slots;
  }
};

/// One pass through the returns, with one width. At each return, it extends the configurations until they
/// have placed the operation that returns, and no further: Lowe's just-in-time linearization.
class Pass {
 public:
  enum class Status : std::uint8_t { Running, Survived, Died };

  Pass(const Problem& problem, const Layout& layout, Overflow overflow, std::size_t width)
      : problem_(problem),
        operations_(problem.operations),
        layout_(layout),
        overflow_(overflow),
        width_(width),
        current_(overflow, width, layout.weights, problem.allowance),
        next_(overflow, width, layout.weights, problem.allowance) {
    next_.add({problem.specification.start(problem.scope.fresh), Configuration::Bits(layout.weights.size())});
  }

  Status step() {
    if (extended_ < current_.all().size()) {
      // A copy, since the set grows meanwhile.
      if (const Configuration from = current_.all()[extended_++]; from.alive) extend(from);
      return Status::Running;
    }
    if (next_.all().empty()) return Status::Died;
    if (overflow_ == Overflow::Drop) next_.keep_best(16 * width_);
    if (returned_ == layout_.returns.size()) return Status::Survived;
    if (operations_[layout_.returns[returned_]].ret > problem_.scope.horizon) return Status::Survived;
    begin_return();
    return Status::Running;
  }

  [[nodiscard]] bool is_exact() const { return !current_.has_overflowed() && !next_.has_overflowed(); }
  [[nodiscard]] Index urgent() const { return urgent_; }

  /// The order of a survivor. A write that it has not placed goes just before the first that can hide it.
  [[nodiscard]] Witness witness() {
    std::vector<Trail> steps;
    std::vector<bool> placed(operations_.size());
    for (Index at = std::ranges::find(next_.all(), true, &Configuration::alive)->trail; at != none;
         at = trails_[at].before) {
      steps.push_back(trails_[at]);
      placed[trails_[at].step.operation] = true;
    }
    std::ranges::reverse(steps);
    Witness order;
    Index hidden = 0;
    for (const Trail& trail : steps) {
      for (; is_write(trail.step.operation) && hidden < trail.called; ++hidden) {
        if (is_write(hidden) && !placed[hidden] && !operations_[hidden].pending()) order.push_back({hidden});
      }
      order.push_back(trail.step);
    }
    return order;
  }

 private:
  struct Trail {
    Step step;
    Index before;
    Index called;  ///< How many operations had been called.
  };

  [[nodiscard]] bool is_write(Index i) const { return operations_[i].action == Action::Write; }
  [[nodiscard]] bool is_owed(const Configuration& at, Index i) const {
    return !operations_[i].pending() && at.has(layout_.bit[i]);
  }
  /// For a completed operation that is under way.
  [[nodiscard]] bool is_available(const Configuration& at, Index i) const {
    return operations_[i].observes() ? at.has(layout_.bit[i]) : !at.has(layout_.bit[i] + layout_.to_spent);
  }

  void begin_return() {
    if (urgent_ != none) active_.erase(active_.begin());
    urgent_ = layout_.returns[returned_++];
    const Index first_new = called_;
    for (; called_ < operations_.size() && operations_[called_].call <= operations_[urgent_].ret; ++called_) {
      if (operations_[called_].pending()) continue;
      const auto ret = [&](Index i) { return operations_[i].ret; };
      active_.insert(std::ranges::upper_bound(active_, ret(called_), {}, ret), called_);
    }
    current_.clear();
    extended_ = 0;
    for (Configuration& survivor : next_.all()) {
      if (!survivor.alive) continue;
      for (Index i = first_new; i < called_; ++i) {
        if (!operations_[i].pending()) survivor.set(layout_.bit[i]);
      }
      steps_.clear();
      arrive(survivor);
    }
    next_.clear();
  }

  /// Places every operation that fits and changes nothing, after those in `steps_`, and keeps the result.
  void arrive(Configuration& at) {
    problem_.allowance.spend(1 + active_.size() / 8);
    for (const Index operation : active_) {
      if (!operations_[operation].observes() || !is_owed(at, operation)) continue;
      observed_.clear();
      problem_.specification.step(at.state, operation, observed_);
      if (observed_.empty() || observed_.front().state != at.state) continue;
      at.clear(layout_.bit[operation]);
      steps_.push_back({operation});
    }
    if (!current_.add(at) || (overflow_ == Overflow::Merge && !is_exact())) return;
    Index& trail = current_.all().back().trail;
    for (const Step& step : steps_) {
      trails_.push_back({step, trail, called_});
      trail = static_cast<Index>(trails_.size() - 1);
    }
  }

  void extend(const Configuration& from) {
    if (!is_available(from, urgent_)) {
      pass_return(from);
      return;
    }
    find_candidates(from);
    Specification& specification = problem_.specification;
    const Specification::Situation now{from.state, urgent_, waiting_, true};
    const bool looks_ahead = overflow_ == Overflow::Drop;
    if (!is_owed(from, urgent_) && !(looks_ahead && specification.is_fatal_to_skip(now))) pass_return(from);
    specification.narrow(now, candidates_);
    for (const Index operation : candidates_) {
      effects_.clear();
      specification.step(from.state, operation, effects_);
      if (effects_.empty() || (looks_ahead && specification.is_fatal_to_place(now, operation))) continue;
      for (const Specification::Effect& effect : effects_) place(from, operation, effect);
    }
  }

  void pass_return(Configuration done) {
    done.clear(layout_.bit[urgent_] + layout_.to_spent);
    next_.add(done);
  }

  void find_candidates(const Configuration& from) {
    waiting_.clear();
    candidates_.clear();
    // Of two twins, the first to return can go first, unless only the other is still owed.
    const auto consider = [&](Index later, std::size_t rivals) {
      waiting_.push_back(later);
      const auto goes_first = [&](Index earlier) {
        return operations_[earlier].is_twin_of(operations_[later]) &&
               (is_write(later) || is_owed(from, earlier) || !is_owed(from, later));
      };
      if (std::ranges::none_of(std::span(candidates_).first(rivals), goes_first))
        candidates_.push_back(later);
    };
    for (const Index operation : active_) {
      if (is_available(from, operation)) consider(operation, candidates_.size());
    }
    const std::size_t completed = candidates_.size();
    for (const Indices& pool : problem_.pools) {
      if (pool.front() >= called_) break;
      const auto unused =
          std::ranges::partition_point(pool, [&](Index i) { return from.has(layout_.bit[i]); });
      if (unused != pool.end() && *unused < called_) consider(*unused, completed);
    }
    problem_.allowance.spend(1 + (active_.size() + problem_.pools.size()) / 4);
  }

  void place(const Configuration& from, Index operation, const Specification::Effect& effect) {
    Configuration to = from;
    to.state = effect.state;
    const Index bit = layout_.bit[operation];
    if (operations_[operation].pending()) {
      to.set(bit);
    } else {
      to.clear(bit);
      if (!operations_[operation].observes()) to.set(bit + layout_.to_spent);
    }
    // Any write that is under way may have happened just before this one, unseen.
    for (const Index other : is_write(operation) ? std::span(active_) : std::span<Index>()) {
      if (is_write(other)) to.clear(layout_.bit[other]);
    }
    steps_.assign(1, {operation, effect.taken});
    arrive(to);
  }

  const Problem& problem_;
  Operations operations_;
  const Layout& layout_;
  Overflow overflow_;
  std::size_t width_;

  Index called_ = 0;
  std::size_t returned_ = 0;
  Index urgent_ = none;
  std::vector<Index>
      active_;              ///< The completed operations that are under way, by return. The first is urgent.
  Configurations current_;  ///< Before the urgent operation's return.
  Configurations next_;     ///< After it.
  std::size_t extended_ = 0;
  std::vector<Trail> trails_;

  std::vector<Index> waiting_;
  std::vector<Index> candidates_;
  std::vector<Step> steps_;
  std::vector<Specification::Effect> effects_;
  std::vector<Specification::Effect> observed_;
};

class Sweep final : public Strategy {
 public:
  Sweep(const Problem& problem, Overflow overflow, std::size_t width)
      : problem_(problem), layout_(problem), overflow_(overflow), width_(width) {
    pass_.emplace(problem_, layout_, overflow_, width_);
  }

  std::optional<Decision> advance(std::uint64_t steps) override {
    for (const std::uint64_t left = problem_.allowance.left();
         pass_ && left - problem_.allowance.left() <= steps;) {
      const Pass::Status status = pass_->step();
      if (status == Pass::Status::Running) continue;
      if (status == Pass::Status::Died && overflow_ == Overflow::Merge) {
        return refusal_at(problem_.operations, pass_->urgent());
      }
      if (status == Pass::Status::Survived && (overflow_ == Overflow::Drop || pass_->is_exact())) {
        return Decision{.witness = pass_->witness()};
      }
      if (pass_->is_exact()) {
        pass_.reset();
      } else {
        pass_.emplace(problem_, layout_, overflow_, width_ *= 2);
      }
    }
    return std::nullopt;
  }

 private:
  const Problem& problem_;
  Layout layout_;
  Overflow overflow_;
  std::size_t width_;
  std::optional<Pass> pass_;  ///< None once more width would not help.
};

}  // namespace

std::unique_ptr<Strategy> sweep(const Problem& problem, Overflow overflow, std::size_t width) {
  return std::make_unique<Sweep>(problem, overflow, width);
}

}  // namespace heddle::history
