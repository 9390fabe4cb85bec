#include "checker/semantics/transactions/predicates.hpp"

#include "por/reach.hpp"

namespace heddle::transactions {
namespace {

constexpr std::size_t most_bytes_of_answers = std::size_t{4} << 20U;

/// What a predicate takes, to say whether it allows this read.
std::vector<Word> predicate_arguments(const System& system, const Entry& read) {
  const ir::Variable& variable = system.program.variables[read.variable];
  std::vector<Word> all =
      ir::indices_of(variable.dimensions, read.cell.offset - system.cell_of(read.variable, 0, 0).offset);
  if (!variable.is_global()) all.insert(all.begin(), read.cell.object);
  all.push_back(read.value);
  return all;
}

}  // namespace

Predicates::Predicates(System& system, Workspace& space)
    : system_(system),
      space_(space),
      machine_(system),
      declared_(system.program.variables.size()),
      read_by_predicate_(declared_.size()) {
  const por::Locations& locations = system.tables.locations();
  for (const ir::Abstraction& abstraction : system.program.abstractions) {
    declared_[abstraction.variable] = &abstraction;
    for (const ir::Instruction* at : por::code_of(system.program, {abstraction.predicate})) {
      for (const por::Effect& effect : locations.effects(*at))
        read_by_predicate_[abstraction.variable] |= effect.mask;
    }
  }
  for (Index variable = 0; variable < declared_.size(); ++variable) {
    if (!system_.program.variables[variable].is_relaxed) continue;
    concerned_ |= locations.effect(variable, std::nullopt, false).mask;
    concerned_ |= read_by_predicate_[variable];
  }
}

bool Predicates::allows(State& state, const Entry& read) {
  const ir::Abstraction& abstraction = *declared_[read.variable];
  const auto number = static_cast<std::int32_t>(read.value);
  const bool is_pointer = system_.program.variables[read.variable].type.is_pointer();
  if (!is_pointer && (number < abstraction.low || number > abstraction.high)) return false;
  system_.watch.poll();
  const std::size_t tree =
      trees_.try_emplace({read.variable, read.cell.object, read.cell.offset}, trees_.size()).first->second;
  const auto note = [&](Address cell) { static_cast<void>(space_.read(cell)); };
  if (const Step* const known = answers_.find(tree, read.value, state, note)) return known->result != 0;

  memory_.release();
  const Step step =
      machine_.evaluate(state, abstraction.predicate, predicate_arguments(system_, read), memory_);
  const std::span<const Change> inputs = machine_.workspace().inputs();
  for (const Change input : inputs) note(Address(input.address));
  if (!machine_.workspace().is_repeatable()) space_.forbid_caching();
  const std::optional<Fault>& fault = machine_.fault();
  if (fault && fault->cause != Fault::Cause::Deleted && !fault_) fault_ = fault;
  if (answers_.bytes() > most_bytes_of_answers) answers_.clear();
  const bool is_allowed = !fault && step.result != 0;
  if (machine_.workspace().is_repeatable() && (!fault || fault->cause == Fault::Cause::Deleted))
    answers_.add(tree, read.value, inputs, {.result = is_allowed ? 1U : 0U});
  return is_allowed;
}

std::vector<Word> Predicates::values(Index variable, Word end) {
  const ir::Type type = system_.program.variables[variable].type;
  std::vector<Word> all;
  if (!type.is_pointer()) {
    for (std::int64_t number = declared_[variable]->low; number <= declared_[variable]->high; ++number)
      all.push_back(static_cast<Word>(number));
    return all;
  }
  all.push_back(0);
  static_cast<void>(space_.read(0));  // `end` comes from the length of the state.
  for (Address object = system_.first_object; object < end; object += space_.size_of(object)) {
    if (Header::shape(space_.read(object)) == type.index) all.push_back(object);
  }
  return all;
}

std::optional<Fault> Predicates::find_unsound(State* before, State& after, por::Mask written) {
  const auto visit = [&](Index variable, Cell cell) {
    if (system_.program.variables[variable].is_relaxed && !fault_)
      judge(before, after, written, variable, cell);
  };
  system_.for_each_global(visit);
  for (Address object = system_.first_object; object < space_.read(0); object += space_.size_of(object)) {
    const Word header = space_.read(object);
    if ((header & Header::deleted) == 0) system_.for_each_cell(object, header, space_.size_of(object), visit);
  }
  return take_fault();
}

// A predicate that reads nothing that was written says what it said before. A cell whose value has changed
// is noted already.
void Predicates::judge(State* before, State& after, por::Mask written, Index variable, Cell cell) {
  const auto refute = [&](Objection objection, Word value) {
    if (!fault_) fault_ = fault_of(objection, {cell, variable, value});
  };
  const Word current = after[cell.address()];
  const bool is_new = before == nullptr || cell.object >= before->size();
  const Word old = is_new ? current : (*before)[cell.address()];
  if (!is_declared(variable)) {
    if (old != current) refute(Objection::Disallowed, old);
    return;
  }
  const bool may_differ = written.meets(read_by_predicate_[variable]);
  if ((is_new || may_differ || old != current) &&
      !allows(after, {cell, variable, space_.read(cell.address())}))
    refute(Objection::NotAllowed, current);
  if (is_new || !may_differ) return;
  for (const Word value : values(variable, static_cast<Word>(before->size()))) {
    if (!allows(after, {cell, variable, value}) && allows(*before, {cell, variable, value}))
      refute(Objection::Disallowed, value);
  }
}

}  // namespace heddle::transactions
