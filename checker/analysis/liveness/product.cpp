#include "checker/analysis/liveness/product.hpp"

#include <map>

namespace heddle::liveness {

// The alphabet has only the combinations of atoms that occur. They are sorted, since the numbers of
// valuations depend on timing.
Product::Product(const Graph& of, const ir::Formula& formula, std::span<const ir::Index> atoms,
                 std::size_t first_bit, const Watch& watch)
    : Product(of) {
  std::map<std::vector<bool>, std::vector<Word>> letters;
  std::vector<bool> letter(atoms.size());
  for (Word valuation = 1; valuation < letters_.size(); ++valuation) {
    for (std::size_t i = 0; i < atoms.size(); ++i) letter[i] = graph.is_true(valuation, first_bit + i);
    letters[letter].push_back(valuation);
  }
  if (letters.empty()) return;
  Truths alphabet;
  for (std::uint32_t number = 0; const auto& [values, valuations] : letters) {
    for (std::size_t i = 0; i < atoms.size(); ++i) alphabet[atoms[i]].push_back(values[i]);
    for (const Word valuation : valuations) letters_[valuation] = number;
    ++number;
  }
  automaton_ = Automaton(formula, alphabet, watch);
}

}  // namespace heddle::liveness
