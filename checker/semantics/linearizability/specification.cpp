#include "checker/semantics/linearizability/specification.hpp"

#include <algorithm>
#include <stdexcept>

#include "checker/machine/engine.hpp"
#include "checker/semantics/linearizability/containers.hpp"

namespace heddle::linearizability {

const ir::Linearizable& declaration_of(const ir::Program& program) {
  if (!program.linearizable) throw std::logic_error("an operation has no specification");
  return *program.linearizable;
}

Specification::Specification(System& system)
    : system_(system),
      declared_(declaration_of(system.program)),
      machine_(system),
      facts_(system),
      collector_(system, facts_) {
  system.for_each_global([&](Index variable, Cell cell) {
    if (system.program.variables[variable].in_specification) own_cells_.push_back(cell.address());
  });
}

std::vector<Word> Specification::initial(const ir::Program& program) {
  std::vector<Word> content;
  for (const ir::Variable& variable : program.variables) {
    if (!variable.is_global() || !variable.in_specification) continue;
    content.insert(content.end(), variable.initial.begin(), variable.initial.end());
    content.resize(content.size() + variable.size - variable.initial.size());
  }
  return content;
}

// It runs in a state of its own, which has no thread and in which the model's globals are all 0.
std::vector<Specification::Answer> Specification::apply(Words content, Index operation, Words arguments) {
  if (declared_.container != ir::Container::Own)
    return apply_to_container(declared_, content, operation, arguments);
  State state(system_.first_object);
  for (std::size_t i = 0; i < own_cells_.size(); ++i) state[own_cells_[i]] = content[i];
  state.insert(state.end(), content.begin() + std::ssize(own_cells_), content.end());
  state[0] = static_cast<Word>(state.size());

  std::pmr::monotonic_buffer_resource memory;
  std::vector<Answer> answers;
  for (const Path& path :
       machine_.evaluate(state, declared_.operations[operation].specification, arguments, memory).paths) {
    if ((path.flags & Path::fault) != 0) continue;
    State next = state;
    take(next, path);
    answers.push_back({path.result, content_of(collector_.collect(next))});
  }
  return answers;
}

std::vector<Word> Specification::content_of(const State& state) {
  std::vector<Word> content;
  content.reserve(own_cells_.size() + state.size() - system_.first_object);
  for (const Address cell : own_cells_) content.push_back(state[cell]);
  content.insert(content.end(), state.begin() + system_.first_object, state.end());
  return content;
}

}  // namespace heddle::linearizability
