// A cell counts its waiters, and each waiter keeps its own place in the queue. So no cell names a thread.

#include "checker/semantics/queues/queues.hpp"

#include <algorithm>

#include "checker/machine/step_context.hpp"

namespace heddle::queues {
namespace {

using ir::Op;
using ir::Queue;
using What = Event::What;

/// The words that each thread has for this feature.
enum Own : std::uint8_t {
  Awaited,  ///< One more than the variable in whose queue it is, or 0.
  Rank,     ///< How many are ahead of it there.
  HasTimedOut,
  Count,
};

class Queueing final : public Extension {
 public:
  Queueing(StepContext& context, Index first_word) : step_(context), first_word_(first_word) {}

  [[nodiscard]] std::optional<ir::Mover> mover(const Site& site) override {
    if (step_.thread().status == Status::Served) return ir::Mover::Local;
    return variable(site.id).queue != Queue::None ? std::optional(ir::Mover::Other) : std::nullopt;
  }

  [[nodiscard]] std::optional<Flow> execute(const Site& site) override {
    if (step_.thread().status == Status::Served) {
      step_.thread().status = Status::Running;
      end_wait(site);
      return Flow::Next;
    }
    const std::optional cell = step_.locate(site);
    if (!cell) return Flow::Fault;
    switch (site.op) {
      case Op::Down: return down(site, *cell);
      case Op::Up: return up(site, *cell);
      case Op::TryDown: return try_down(site, *cell);
      case Op::Sleepers: return count_sleepers(site, *cell);
      case Op::Lock:
      case Op::Retake: return lock(site, *cell);
      case Op::Unlock:
        return holds(*cell) && content(*cell) > 1 ? std::optional(release(site.id, *cell)) : std::nullopt;
      case Op::Wait: return holds(*cell) ? wait(site, *cell) : std::nullopt;
      default: return signal(site, *cell);
    }
  }

  [[nodiscard]] std::optional<Flow> while_asleep() override {
    const Cell cell = step_.thread().waits_on;
    if (const Word awaited = own(step_.thread(), Awaited); awaited != 0) {
      if (cell.object != 0 && !step_.check_object(cell.object)) return Flow::Fault;
      if (variable(awaited - 1).type.kind == ir::TypeKind::Mutex) step_.wait_for_lock(cell);
      return step_.block(awaited - 1, cell);
    }
    return step_.here()->out != ir::no_index ? time_out(cell) : std::nullopt;
  }

 private:
  [[nodiscard]] const ir::Variable& variable(Index index) const { return step_.program().variables[index]; }
  [[nodiscard]] Word& own(Thread& thread, Own word) const { return thread.words[first_word_ + word]; }
  [[nodiscard]] std::int32_t content(Cell cell) {
    return static_cast<std::int32_t>(step_.space().read(cell.address()));
  }
  [[nodiscard]] bool holds(Cell lock) { return step_.thread().levels(lock.address()) > 0; }
  void add_to(Index index, Cell cell, std::int32_t change) {
    step_.store(index, cell, static_cast<Word>(content(cell) + change));
  }

  Flow join_queue(Index index, Cell cell, std::int32_t rank) {
    own(step_.thread(), Awaited) = index + 1;
    own(step_.thread(), Rank) = static_cast<Word>(rank);
    return step_.fall_asleep(cell);
  }

  void shift_ranks(std::span<const Address> threads, std::int32_t change) {
    for (const Address thread : threads) {
      Thread waiter = step_.other(thread);
      own(waiter, Rank) += static_cast<Word>(change);
      step_.put_back(thread, waiter);
    }
  }

  /// The waiters on a cell, with the first of their queue at the front.
  std::vector<Address> queue_of(Cell cell, std::int32_t count) {
    std::vector<Address> waiters = step_.sleepers(cell, static_cast<std::size_t>(count));
    std::ranges::partition(
        waiters, [&](Address thread) { return step_.other(thread).words[first_word_ + Rank] == 0; });
    return waiters;
  }

  /// Takes a thread out of its queue. With a `lock` it now holds that.
  void serve(Address thread, Index index, Cell cell, Address lock) {
    Thread waiter = step_.other(thread);
    waiter.status = Status::Served;
    own(waiter, Awaited) = 0;
    if (lock != 0) waiter.records.push_back({.cells = {lock}});
    step_.put_back(thread, waiter);
    step_.tell({.what = What::Wakes, .variable = index, .cell = cell, .before = lock, .after = thread});
    if (cell.object != 0) step_.now().flags |= Path::reshapes;
  }

  void serve_first(std::span<const Address> queue, Index index, Cell cell, Address lock) {
    serve(queue.front(), index, cell, lock);
    shift_ranks(queue.subspan(1), -1);
  }

  std::optional<Flow> down(const Site& site, Cell cell) {
    const Queue queue = variable(site.id).queue;
    const std::int32_t permits = content(cell);
    if (queue == Queue::None || permits > 0) return std::nullopt;
    add_to(site.id, cell, -1);
    return join_queue(site.id, cell, queue == Queue::Fifo ? -permits : 0);
  }

  std::optional<Flow> up(const Site& site, Cell cell) {
    if (content(cell) >= 0) return std::nullopt;
    const std::vector<Address> waiters = queue_of(cell, -content(cell));
    const bool is_fifo = variable(site.id).queue == Queue::Fifo;
    Flow flow = Flow::Next;
    const std::optional picked = step_.pick(is_fifo ? 1 : waiters.size(), flow);
    if (!picked) return flow;
    add_to(site.id, cell, 1);
    if (is_fifo) {
      serve_first(waiters, site.id, cell, 0);
    } else {
      step_.chose({waiters[*picked], true});
      serve(waiters[*picked], site.id, cell, 0);
    }
    return Flow::Next;
  }

  Flow try_down(const Site& site, Cell cell) {
    const bool is_free = content(cell) > 0;
    if (is_free) {
      add_to(site.id, cell, -1);
    } else {
      step_.load(site.id, cell);
    }
    step_.now().has_read = true;
    step_.slot(site.out) = is_free ? 1 : 0;
    return Flow::Next;
  }

  Flow count_sleepers(const Site& site, Cell cell) {
    const auto count = static_cast<std::int32_t>(step_.load(site.id, cell));
    const ir::TypeKind kind = variable(site.id).type.kind;
    step_.now().has_read = true;
    step_.slot(site.out) = static_cast<Word>(std::max(0, kind == ir::TypeKind::Semaphore ? -count
                                                         : kind == ir::TypeKind::Mutex   ? count - 1
                                                                                         : count));
    return Flow::Next;
  }

  std::optional<Flow> lock(const Site& site, Cell cell) {
    const std::int32_t users = variable(site.id).queue == Queue::Fifo ? content(cell) : 0;
    if (users == 0) {
      end_wait(site);
      return std::nullopt;
    }
    add_to(site.id, cell, 1);
    return join_queue(site.id, cell, users - 1);
  }

  void end_wait(const Site& site) {
    if (site.out != ir::no_index)
      step_.slot(site.out) = 1 - std::exchange(own(step_.thread(), HasTimedOut), 0);
  }

  /// Gives up a mutex that the thread holds, to the first waiter if there is one.
  Flow release(Index index, Cell cell) {
    const std::int32_t waiters = content(cell) - 1;
    std::erase(step_.thread().records, Record{.cells = {cell.address()}});
    add_to(index, cell, -1);
    if (waiters > 0) serve_first(queue_of(cell, waiters), index, cell, cell.address());
    return Flow::Next;
  }

  std::optional<Flow> wait(const Site& site, Cell lock) {
    if (!variable(site.id).has_queue()) return std::nullopt;
    const Index index = site.in[2].index();
    const std::optional condition = step_.locate(index, site.in[3], site.instruction->in[4]);
    if (!condition) return Flow::Fault;
    step_.slot(site.out) = 1;
    release(site.id, lock);
    const std::int32_t ahead = content(*condition);
    add_to(index, *condition, 1);
    ++step_.here();
    return variable(index).queue == Queue::Hoare ? join_queue(index, *condition, ahead)
                                                 : step_.fall_asleep(*condition);
  }

  // The signaller goes to the front of the mutex's own queue.
  std::optional<Flow> signal(const Site& site, Cell condition) {
    if (variable(site.id).queue != Queue::Hoare || content(condition) == 0) return std::nullopt;
    const std::vector<Address> waiters = queue_of(condition, content(condition));
    const Thread first = step_.other(waiters.front());
    const Site& retake = *first.stack.frames.back().site;
    const Cell lock =
        step_.system().cell_of(retake.id, Address(first.value(retake.in[0])), first.value(retake.in[1]));
    if (lock.object != 0 && !step_.check_object(lock.object)) return Flow::Fault;
    if (!holds(lock)) return step_.fail(Fault::Cause::NotHeld, lock.object, lock.offset);
    std::erase(step_.thread().records, Record{.cells = {lock.address()}});
    if (content(lock) > 1) shift_ranks(queue_of(lock, content(lock) - 1), 1);
    add_to(site.id, condition, -1);
    serve_first(waiters, site.id, condition, lock.address());
    add_to(retake.id, lock, 1);
    if (lock.object != 0) step_.now().flags |= Path::reshapes;
    return join_queue(retake.id, lock, 0);
  }

  std::optional<Flow> time_out(Cell condition) {
    const bool is_deleted =
        condition.object != 0 && (step_.space().read(condition.object) & Header::deleted) != 0;
    Flow flow = Flow::Stop;
    const std::optional picked =
        step_.pick(step_.program().semantics.spurious_wakeups && !is_deleted ? 2 : 1, flow);
    if (!picked) return flow;
    step_.chose({static_cast<Word>(*picked)});
    if (*picked == 1) return std::nullopt;
    const Index index = std::prev(step_.here())->in[2].index();
    step_.tell({.what = What::TimesOut, .variable = index, .cell = condition});
    if (!is_deleted) add_to(index, condition, -1);
    step_.now().flags |= Path::progress;
    own(step_.thread(), HasTimedOut) = 1;
    step_.thread().status = Status::Running;
    return Flow::Stop;
  }

  StepContext& step_;
  Index first_word_;
};

class Queues final : public Feature {
 public:
  explicit Queues(Index first_word) : first_word_(first_word) {}

  [[nodiscard]] bool claims(Op op) const override {
    constexpr std::array claimed{Op::Down,   Op::Up,     Op::TryDown, Op::Sleepers, Op::Lock,
                                 Op::Retake, Op::Unlock, Op::Wait,    Op::Signal};
    return std::ranges::count(claimed, op) != 0;
  }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override {
    return std::make_unique<Queueing>(context, first_word_);
  }

 private:
  Index first_word_;
};

}  // namespace

void add(const ir::Program& program, FeatureSet& features) {
  if (std::ranges::none_of(program.variables, &ir::Variable::has_queue) &&
      ir::find_instruction(program, [](const ir::Instruction& at) {
        return at.op == Op::TryDown || at.op == Op::Sleepers ||
               (at.op == Op::Retake && at.out != ir::no_index);
      }) == nullptr)
    return;
  features.add(std::make_unique<Queues>(std::exchange(features.thread_words, features.thread_words + Count)));
}

}  // namespace heddle::queues
