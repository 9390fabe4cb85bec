#include "checker/semantics/linearizability/linearizability.hpp"

#include <algorithm>
#include <memory>

#include "checker/machine/step_context.hpp"
#include "checker/semantics/linearizability/linearizer.hpp"
#include "checker/semantics/linearizability/transcript.hpp"
#include "checker/semantics/transactions/transaction.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::linearizability {
namespace {

/// Whether a function seems to wait for something before it does anything that other threads notice.
/// A wrong answer costs states, never a verdict.
bool starts_by_waiting(const ir::Program& program, Index function, int depth = 0) {
  constexpr int deepest = 4;
  bool in_group = false;
  for (const ir::Instruction& at : program.functions[function].code) {
    const ir::OpTraits& traits = ir::traits(at.op);
    if (traits.stall == ir::Stall::Blocks) return true;
    if (at.op == ir::Op::Call && depth < deepest && starts_by_waiting(program, at.id, depth + 1)) return true;
    if (traits.control == ir::Control::Closes) return false;
    in_group = in_group || traits.control == ir::Control::Opens;
    const bool may_be_private =
        at.op == ir::Op::Invoke || (at.op == ir::Op::Load && program.variables[at.id].can_race());
    if (traits.reach == ir::Reach::Shared && !in_group && !may_be_private) return false;
  }
  return false;
}

class HistoryMonitor final : public Monitor {
 public:
  HistoryMonitor(const ir::Program& program, FeatureSet& features)
      : histories(program),
        word(static_cast<Index>(features.monitors.size())),
        depth(features.thread_words++),
        token(features.thread_words++) {}

  [[nodiscard]] bool claims(ir::Op op) const override {
    return op == ir::Op::Invoke || op == ir::Op::Respond;
  }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override;
  [[nodiscard]] std::uint64_t fingerprint(const System& system, Word history) const override {
    return Transcript(histories, history).fingerprint(system);
  }
  [[nodiscard]] Word last_word() const override { return histories.size() - 1; }
  [[nodiscard]] std::vector<Word> spell(Word history) const override {
    return Transcript(histories, history).words();
  }
  [[nodiscard]] Word word_for(const System& system, Words spelt, const WordVisitor& visit) override {
    Transcript transcript(spelt);
    transcript.for_each_word(system, visit);
    return transcript.intern(histories);
  }
  void reclaim() override { histories.reclaim(); }

  Histories histories;
  const Index word;  ///< Its place among the monitors.
  // Two of each thread's words: how deep it is in calls of operations, and what names the outermost.
  const Index depth;
  const Index token;
};

class Operations final : public Extension {
 public:
  Operations(StepContext& context, HistoryMonitor& monitor) : step_(context), monitor_(monitor) {
    // To put a call off while its thread waits changes where the thread stands, and when it is enabled.
    const por::Observers& observers = context.system().setup.observers;
    const bool may_put_off =
        !observers.enabledness && !observers.every_violation && observers.functions.empty();
    for (const ir::Operation& operation : declaration_of(context.program()).operations)
      is_prefix_.push_back(may_put_off && starts_by_waiting(context.program(), operation.function));
  }

  // A later call or an earlier return only makes a history harder to linearize.
  [[nodiscard]] std::optional<ir::Mover> mover(const Site& site) override {
    const bool calls = site.op == ir::Op::Invoke;
    if (step_.thread().words[monitor_.depth] > (calls ? 0 : 1)) return ir::Mover::Local;
    return calls && is_prefix_[site.id] ? ir::Mover::Prefix : site.mover;
  }

  [[nodiscard]] std::optional<Flow> execute(const Site& site) override {
    if (step_.self() == 0) return Flow::Next;
    Word& depth = step_.thread().words[monitor_.depth];
    if (site.op == ir::Op::Invoke) return depth++ > 0 ? Flow::Next : invoke(site);
    return --depth > 0 ? Flow::Next : respond(site);
  }

 private:
  Flow invoke(const Site& site) {
    Thread& thread = step_.thread();
    if (transactions::transaction_of(thread) != nullptr) {
      throw InputError(
          site.instruction->place,
          "this operation is called inside a transaction, whose abort could not take the call back; "
          "put the transaction inside the operation");
    }
    const Words arguments = step_.arguments(site);
    const Linearizer::Called called =
        linearizer().call(step_.space().read(address()), thread.role, site.id, arguments);
    step_.space().write(address(), called.history, Content::Bookkeeping);
    thread.words[monitor_.token] = called.token;
    step_.touch(step_.system().tables.locations().monitor(), false);
    if (step_.detail() != nullptr)
      step_.tell({.what = Event::What::Calls,
                  .variable = site.id,
                  .arguments = {arguments.begin(), arguments.end()}});
    return Flow::Next;
  }

  Flow respond(const Site& site) {
    const Word result = step_.value(site.in[0]);
    step_.tell({.what = Event::What::Returns, .variable = site.id, .after = result});
    Word& token = step_.thread().words[monitor_.token];
    const Word before = step_.space().read(address());
    const std::optional after = linearizer().answer(before, token, result);
    if (!after)
      return step_.fail(
          {.cause = Fault::Cause::Objection, .a = before, .b = token, .objection = Kind::NotLinearizable});
    step_.space().write(address(), *after, Content::Bookkeeping);
    token = 0;
    return Flow::Next;
  }

  [[nodiscard]] Address address() const { return step_.system().first_monitor + monitor_.word; }

  // It is made only when needed, since it has a machine of its own, which has this extension again.
  Linearizer& linearizer() {
    if (!linearizer_) linearizer_ = std::make_unique<Linearizer>(step_.system(), monitor_.histories);
    return *linearizer_;
  }

  StepContext& step_;
  HistoryMonitor& monitor_;
  std::vector<bool> is_prefix_;  ///< By operation.
  std::unique_ptr<Linearizer> linearizer_;
};

std::unique_ptr<Extension> HistoryMonitor::attach(StepContext& context) {
  return std::make_unique<Operations>(context, *this);
}

}  // namespace

void add(const ir::Program& program, FeatureSet& features) {
  if (program.linearizable)
    features.monitors.push_back(&features.add(std::make_unique<HistoryMonitor>(program, features)));
}

std::set<Word> possible_results(System& system, const Fault& fault) {
  for (Monitor* const monitor : system.features->monitors) {
    if (auto* const own = dynamic_cast<HistoryMonitor*>(monitor))
      return Linearizer(system, own->histories).possible_results(fault.a, fault.b);
  }
  return {};
}

}  // namespace heddle::linearizability
