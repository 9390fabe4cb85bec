#include "por/locations.hpp"

#include <algorithm>
#include <numeric>

namespace heddle::por {

using ir::Op;

// Small variables get their bits first, so that a huge array mostly shares bits with itself.
Locations::Locations(const ir::Program& program)
    : program_(program), bits_(count()), whole_(program.variables.size()) {
  constexpr unsigned shared_bits = 32;
  unsigned given = 0;
  const auto next_bit = [&] {
    const unsigned bit = given < Mask::bits ? given : Mask::bits - 1 - given % shared_bits;
    ++given;
    return static_cast<std::uint8_t>(bit);
  };
  for (Index location = existence(0); location < count(); ++location) bits_[location] = next_bit();
  std::vector<Index> order(program.variables.size());
  std::iota(order.begin(), order.end(), 0);
  const auto classes = [&](Index variable) { return effect(variable, std::nullopt, false).count; };
  std::ranges::sort(order, {}, [&](Index variable) { return std::pair(classes(variable), variable); });
  for (const Index variable : order) {
    for (Index element = 0; element < classes(variable); ++element) {
      bits_[of(variable, element)] = next_bit();
      whole_[variable] |= mask(of(variable, element));
    }
  }
}

Effect Locations::effect(Index variable, std::optional<std::int32_t> element, bool writes) const {
  const ir::Variable& declared = program_.variables[variable];
  if (declared.is_global() && element && static_cast<Index>(*element) < declared.size) {
    const Index location = of(variable, static_cast<Index>(*element));
    return {location, 1, writes, mask(location)};
  }
  return {of(variable, 0), declared.is_global() ? declared.size : 1, writes, whole_[variable]};
}

std::vector<Effect> Locations::effects(const ir::Instruction& instruction,
                                       std::optional<std::int32_t> element) const {
  const auto single = [&](Index location, bool writes) {
    return Effect{location, 1, writes, mask(location)};
  };
  if (instruction.op == Op::Join) return {single(thread_end(), false)};
  // A call that is made early loses the returns that could have preceded it. Nothing is lost the other way.
  if (instruction.op == Op::Respond) return {single(history(), true)};
  if (instruction.op == Op::Length) return {single(existence(instruction.id), false)};
  if (instruction.op == Op::Delete) {
    std::vector<Effect> all{single(existence(instruction.id), true)};
    for (const Index field : program_.shapes[instruction.id].variables)
      all.push_back(effect(field, std::nullopt, true));
    return all;
  }
  if (ir::info(instruction.op).id != ir::IdKind::Variable || instruction.op == Op::Holds) return {};
  if (instruction.in[1].is_constant) element = instruction.in[1].value;
  std::vector<Effect> all{
      effect(instruction.id, element, instruction.op != Op::Load && instruction.op != Op::Release)};
  if (instruction.op == Op::Wait) all.push_back(effect(instruction.in[2].index(), std::nullopt, true));
  return all;
}

}  // namespace heddle::por
