#include "checker/semantics/linearizability/histories.hpp"

#include <array>

#include "checker/semantics/linearizability/specification.hpp"

namespace heddle::linearizability {

Histories::Histories(const ir::Program& program) {
  static_cast<void>(intern(std::array{Word{0}, contents.intern(Specification::initial(program))}));
}

// The explanations are in the order of their ids, so their hashes are added up.
std::uint64_t Histories::fingerprint(Word id) const {
  const History history = (*this)[id];
  std::uint64_t sum = hash(history.tokens());
  for (const Word call : history.calls()) sum = hash(calls[call], sum);
  for (std::size_t i = 0; i < history.explanations(); ++i) {
    const Words explanation = history.explanation(i);
    std::uint64_t one = hash(contents[explanation[0]]);
    for (const Word result : explanation.subspan(1))
      one = hash(one + (result == 0 ? 0 : results[result] + 1));
    sum += one;
  }
  return sum;
}

void Histories::reclaim() {
  calls.reclaim();
  contents.reclaim();
  results.reclaim();
  effects.reclaim();
  histories_.reclaim();
}

}  // namespace heddle::linearizability
