#include "frontend/compile/checked.hpp"

#include <span>

namespace heddle::compiler {
namespace {

void flatten_into(std::vector<InitialCell>& cells, const syntax::Initialiser& initialiser,
                  std::span<const Index> dimensions, Index position) {
  if (initialiser.value) {
    cells.push_back({.cell = position, .value = initialiser.value.get()});
    return;
  }
  Index next = position * dimensions.front();
  for (const syntax::Initialiser& element : initialiser.elements) {
    flatten_into(cells, element, dimensions.subspan(1), next++);
  }
}

}  // namespace

std::optional<ir::Op> instruction_for(syntax::BinaryOp op) {
  using enum syntax::BinaryOp;
  switch (op) {
    case add: return ir::Op::Add;
    case subtract: return ir::Op::Subtract;
    case multiply: return ir::Op::Multiply;
    case divide: return ir::Op::Divide;
    case remainder: return ir::Op::Remainder;
    case shift_left: return ir::Op::ShiftLeft;
    case shift_right: return ir::Op::ShiftRight;
    case bit_and: return ir::Op::And;
    case bit_or: return ir::Op::Or;
    case bit_xor: return ir::Op::Xor;
    case equal: return ir::Op::Equal;
    case not_equal: return ir::Op::NotEqual;
    case less: return ir::Op::Less;
    case less_equal: return ir::Op::LessEqual;
    case greater: return ir::Op::Greater;
    case greater_equal: return ir::Op::GreaterEqual;
    case logical_and:
    case logical_or:
    case implies:
    case until:
    case leads_to: break;
  }
  return std::nullopt;
}

std::optional<ir::Op> instruction_for(syntax::UnaryOp op) {
  using enum syntax::UnaryOp;
  switch (op) {
    case negate: return ir::Op::Negate;
    case logical_not: return ir::Op::Not;
    case complement: return ir::Op::Complement;
    case always:
    case eventually: break;
  }
  return std::nullopt;
}

std::vector<InitialCell> flatten(const syntax::Initialiser& initialiser,
                                 const std::vector<Index>& dimensions) {
  std::vector<InitialCell> cells;
  flatten_into(cells, initialiser, dimensions, 0);
  return cells;
}

}  // namespace heddle::compiler
