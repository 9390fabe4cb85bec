// Where the machine asks the abstraction: in the abstract program, and at a commit of the real one.

#include <algorithm>

#include "checker/machine/machine.hpp"
#include "checker/machine/predicates.hpp"

namespace heddle {

using Tag = Record::Tag;

Predicates& Machine::predicates() {
  if (!predicates_) predicates_ = std::make_unique<Predicates>(system_);
  return *predicates_;
}

/// With no variable it is about a whole object, and the answer is on the safe side.
bool Machine::may_be_released(Index variable) const {
  return variable == ir::no_index || system_.tables.may_be_released(variable);
}

/// A read of the abstract program. One that is relaxed only if it is released later goes on both ways, and
/// a path that never makes up for a stale value is dropped in the end.
Machine::Flow Machine::guess(const Transaction& transaction, const Site& site, Cell cell) {
  const Word committed = space_.read(cell.address());
  const bool is_guarded = transaction.form == ir::Form::Plain && transaction.relaxed_blocks == 0;
  Word read = committed;
  if (predicates().is_declared(site.id) && cell.object < now_.action.length &&
      (!is_guarded || may_be_released(site.id))) {
    State& state = space_.whole();
    std::vector<Word> values = predicates_->values(state, site.id, now_.action.length);
    if (detail_ != nullptr && !detail_->ranks.empty() && program_.variables[site.id].type.is_pointer())
      std::ranges::sort(values, {}, [&](Address object) { return detail_->ranks[object]; });
    std::erase_if(values, [&](Word value) { return !predicates_->allows(state, {cell, site.id, value}); });
    trail_.fault = predicates_->take_fault();
    if (trail_.fault) return Flow::Fault;
    // The committed value comes first, so that stories stray from the real program only where they must.
    if (std::erase(values, committed) > 0 || is_guarded) values.insert(values.begin(), committed);
    if (values.empty()) return block(ir::no_index, {});
    Flow flow = Flow::Next;
    const std::optional picked = pick(values.size(), flow);
    if (!picked) return flow;
    read = values[*picked];
    chose({read, program_.variables[site.id].type.is_pointer()});
  }
  if (read != committed && transaction.form != ir::Form::ReadCommitted)
    thread_.add({is_guarded ? Tag::Owed : Tag::Stale, {cell.address()}});
  slots_[site.out] = read;
  tell({.what = Event::What::Read, .variable = site.id, .cell = cell, .before = read, .after = committed});
  return Flow::Next;
}

/// A read that is not relaxed is still the committed value, or the transaction would have aborted.
Machine::Flow Machine::justify_reads(const Transaction& transaction) {
  for (const Entry& read : transaction.seen) {
    const bool exists = read.cell.object == 0 || (space_.read(read.cell.object) & Header::deleted) == 0;
    if (exists && space_.read(read.cell.address()) == read.value) continue;
    if (predicates().is_declared(read.variable) && predicates_->allows(space_.whole(), read)) continue;
    trail_.fault = predicates_->take_fault().value_or(
        Fault{.cause = Fault::Cause::StaleRead, .site = here(), .entry = read});
    return Flow::Fault;
  }
  return Flow::Next;
}

/// How a path of the abstract program really ends. Without `por`, a step has one action that writes.
Machine::Flow Machine::judge_abstraction(Flow flow) {
  if (flow == Flow::Fault || flow == Flow::Cut)
    return thread_.count(Tag::Owed) > 0 ? block(ir::no_index, {}) : flow;
  if (flow == Flow::Block || flow == Flow::Joined) return flow;
  const bool is_init = program_.init != ir::no_index && self_ == system_.first_starter;
  if (!is_init && !predicates().concerns(now_.written) && space_.peek(0) == start_.length) return flow;
  State& after = space_.whole();
  State before = after;
  for (const Workspace::Undo& was : space_.written_since(start_)) before[was.address] = was.value;
  before.resize(start_.length);
  trail_.fault = predicates().find_unsound(is_init ? nullptr : &before, after, now_.written);
  if (!trail_.fault) return flow;
  if (trail_.fault->site == nullptr) trail_.fault->site = trail_.last_site;
  return Flow::Fault;
}

}  // namespace heddle
