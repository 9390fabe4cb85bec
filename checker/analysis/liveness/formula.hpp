#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "frontend/ir/program.hpp"

namespace heddle::liveness {

/// By the function of each atom, its truth in each of some situations: the letters of an alphabet, or the
/// states of a lasso.
using Truths = std::map<ir::Index, std::vector<bool>>;

/// The functions of a formula's atoms, and of the left sides of those that are an `->`.
[[nodiscard]] std::vector<ir::Index> atoms_of(const ir::Formula& formula);

[[nodiscard]] inline ir::Formula applied(ir::Connective connective, const ir::Formula& operand) {
  return {.connective = connective, .operands = {operand}, .place = operand.place};
}

/// Whether a formula holds at each position of a lasso, whose last position is followed by `loop`.
/// It goes by the definitions alone, and so can check what the automata find.
[[nodiscard]] std::vector<bool> evaluate(const ir::Formula& formula, const Truths& truths, std::size_t loop);

}  // namespace heddle::liveness
