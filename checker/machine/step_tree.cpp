#include "checker/machine/step_tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "checker/machine/arena.hpp"

namespace heddle {

template <class T>
std::span<T> StepTree::keep(std::span<const T> items) {
  bytes_ += items.size_bytes();
  return copy_into(memory_, items);
}

// A table doubles when the search for a place is long. Values that crowd into a few places however large
// it is must not make it grow without bound, so the search may take a sixteenth of it.
StepTree::Node& StepTree::vacancy(Node& parent, Word value) {
  const std::span<Node> table(parent.table(), parent.below != nullptr ? parent.mask() + 1 : 0);
  for (Word probe = 0; probe < std::min(table.size(), 1 + table.size() / 16); ++probe) {
    Node& node = table[(home(value) + probe) & (table.size() - 1)];
    if (node.below == nullptr) return node;
  }
  const std::vector<Node> blank(std::max<std::size_t>(1, 2 * table.size()));
  const std::span<Node> larger = keep<Node>(blank);
  for (const Node& node : table) {
    if (node.below == nullptr) continue;
    Word place = home(node.value);
    while (larger[place & (larger.size() - 1)].below != nullptr) ++place;
    larger[place & (larger.size() - 1)] = node;
  }
  parent.below = larger.data();
  parent.table_bits = static_cast<Word>(std::countr_zero(larger.size()));
  return vacancy(parent, value);
}

const Step& StepTree::add(std::size_t root, Word first, std::span<const Change> inputs, const Step& step) {
  if (root >= roots_.size()) roots_.resize(root + 1);
  Node* node = &roots_[root];
  const auto descend = [&](Word value, Word next) {
    Node* const known = child(*node, value);
    node = known != nullptr ? known : &(vacancy(*node, value) = {.value = value, .address = next});
  };
  for (const Change input : inputs) descend(std::exchange(first, input.value), input.address);
  descend(first, leaf);

  // What a search reads of it lies together, and straight after the last nodes.
  Step& copy = keep<Step>({&step, 1}).front();
  const std::span<Path> paths = keep(step.paths);
  copy.paths = paths;
  for (Path& path : paths) path.changes = keep(path.changes);
  copy.accesses = keep(step.accesses);
  node->below = &copy;
  return copy;
}

void StepTree::clear() {
  roots_.clear();
  memory_.release();
  bytes_ = 0;
}

}  // namespace heddle
