#include "checker/semantics/linearizability/histories.hpp"

#include <array>

#include "checker/semantics/linearizability/specification.hpp"

namespace heddle::linearizability {

Histories::Histories(const ir::Program& program) {
  static_cast<void>(intern(std::array{Word{0}, contents.intern(Specification::initial(program))}));
}

void Histories::reclaim() {
  calls.reclaim();
  contents.reclaim();
  results.reclaim();
  effects.reclaim();
  histories_.reclaim();
}

}  // namespace heddle::linearizability
