// The abstract program: each transaction is one action, and the abstraction is checked after every action.

#include <algorithm>

#include "checker/semantics/transactions/transactional.hpp"

namespace heddle::transactions {
namespace {

class Abstract final : public Transactional {
 public:
  using Transactional::Transactional;

  // There is no `por`, so a step has at most one action that writes.
  [[nodiscard]] Flow end_path(Flow flow) override {
    if (flow == Flow::Fault || flow == Flow::Cut) return thread_.count(Owed) > 0 ? step_.block() : flow;
    if (flow == Flow::Block || flow == Flow::Dropped) return flow;
    const por::Mask written = step_.now().written;
    const Word old_length = step_.start().length;
    if (!step_.is_init() && !predicates().concerns(written) && space_.peek(0) == old_length) return flow;
    State& after = space_.unnoted();
    State before = after;
    for (const Workspace::Undo& was : space_.written_since(step_.start())) before[was.address] = was.value;
    before.resize(old_length);
    const std::optional fault =
        predicates().find_unsound(step_.is_init() ? nullptr : &before, after, written);
    return fault ? step_.fail(*fault) : flow;
  }

 protected:
  [[nodiscard]] ir::Mover mover_of_begin(ir::Form /*form*/) const override { return ir::Mover::First; }

  void begin(Transaction& /*transaction*/) override {
    step_.open_group();
    ++step_.now().groups;
  }

  // A plain read is relaxed only if it is released later. So it may give a stale value too, and then owes
  // that release.
  Flow read(Transaction& transaction, const Site& site, Cell cell) override {
    const Word committed = space_.read(cell.address());
    const bool is_guarded = transaction.guards_reads();
    Word read = committed;
    if (predicates().is_declared(site.id) && cell.object < step_.now().action.length &&
        (!is_guarded || program_.variables[site.id].is_released)) {
      std::vector<Word> values = allowed_values(site.id, cell);
      if (const std::optional fault = predicates().take_fault()) return step_.fail(*fault);
      // The committed value comes first, so that stories stray from the real program only where they must.
      if (std::erase(values, committed) > 0 || is_guarded) values.insert(values.begin(), committed);
      if (values.empty()) return step_.block();
      Flow flow = Flow::Next;
      const std::optional picked = step_.pick(values.size(), flow);
      if (!picked) return flow;
      read = values[*picked];
      step_.chose({read, program_.variables[site.id].type.is_pointer()});
    }
    if (read != committed && transaction.form != ir::Form::ReadCommitted)
      thread_.add({is_guarded ? Owed : Stale, {cell.address()}});
    step_.slot(site.out) = read;
    step_.tell(
        {.what = Event::What::Read, .variable = site.id, .cell = cell, .before = read, .after = committed});
    return Flow::Next;
  }

  // The real transaction would abort here, unless it releases the stale read.
  Flow write_outdated(const Entry& write, Word size, Address /*outdated*/) override {
    for (Record& record : thread_.records) {
      if (record.tag == Stale && record.cells[0] - write.cell.address() < size) record.tag = Owed;
    }
    return write.variable == ir::no_index || program_.variables[write.variable].is_released ? Flow::Next
                                                                                            : step_.block();
  }

  Flow commit(Transaction& open) override {
    if (thread_.count(Owed) > 0) return step_.block();
    const std::optional transaction = leave(open);
    if (!transaction) return Flow::Fault;
    write_back(*transaction);
    --step_.now().groups;
    step_.close_group();
    return Flow::Next;
  }

 private:
  std::vector<Word> allowed_values(Index variable, Cell cell) {
    State& state = space_.unnoted();
    std::vector<Word> values = predicates().values(variable, step_.now().action.length);
    const StepDetail* const detail = step_.detail();
    if (detail != nullptr && !detail->ranks.empty() && program_.variables[variable].type.is_pointer())
      std::ranges::sort(values, {}, [&](Word object) { return detail->ranks[object]; });
    std::erase_if(values, [&](Word value) { return !predicates().allows(state, {cell, variable, value}); });
    return values;
  }
};

}  // namespace

std::unique_ptr<Extension> make_abstract(StepContext& context) { return std::make_unique<Abstract>(context); }

}  // namespace heddle::transactions
