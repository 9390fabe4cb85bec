// What an unknown environment does to an open program: it may write a location just before each read.

#include <algorithm>

#include "checker/machine/machine.hpp"
#include "frontend/ir/words.hpp"

namespace heddle {
namespace {

/// For a length or a word: those that the values of the range have.
std::vector<std::int32_t> open_values(const ir::Program& program, ir::Range range,
                                      const ir::Variable& variable, Index element) {
  if (variable.type.kind == ir::TypeKind::Bool) range = {0, 1};
  if (variable.type.kind == ir::TypeKind::Enum)
    range = {0, static_cast<std::int32_t>(program.enums[variable.type.index].values.size()) - 1};
  const int bits = program.semantics.word_bits;
  const Index position = element % ir::words_per_int(bits);
  std::vector<std::int32_t> values;
  for (std::int64_t wide = range.low; wide <= range.high; ++wide) {
    const auto value = static_cast<std::int32_t>(wide);
    if (variable.is_split()) {
      values.push_back(ir::words_of(value, bits).length);
    } else if (variable.words_of == ir::no_index) {
      values.push_back(value);
    } else if (const ir::WordList list = ir::words_of(value, bits); position < list.words.size()) {
      values.push_back(list.words[position]);
    }
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

Machine::Flow Machine::interfere(const Site& site, Cell cell, ir::Range range) {
  const ir::Variable& variable = program_.variables[site.id];
  const bool is_init = program_.init != ir::no_index && self_ == system_.first_starter;
  if (site.op == ir::Op::Store || variable.type.is_pointer() || is_init || self_ == 0) return Flow::Next;
  const std::vector<std::int32_t> values = open_values(program_, range, variable, value(site.in[1]));
  Flow flow = Flow::Next;
  if (const std::optional picked = pick(values.size(), flow)) {
    space_.write(cell.address(), static_cast<Word>(values[*picked]), Content::Bookkeeping);
    chose({static_cast<Word>(values[*picked])});
  }
  return flow;
}

}  // namespace heddle
