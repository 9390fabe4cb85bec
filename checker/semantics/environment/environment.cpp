#include "checker/semantics/environment/environment.hpp"

#include <algorithm>
#include <map>

#include "checker/machine/step_context.hpp"
#include "frontend/ir/words.hpp"

namespace heddle::environment {
namespace {

/// What a read may give. For the length or a word of a split variable, that part of each value in the range.
std::vector<std::int32_t> open_values(const ir::Program& program, ir::Range range,
                                      const ir::Variable& variable, Index position) {
  if (variable.type.kind == ir::TypeKind::Bool) range = {0, 1};
  if (variable.type.kind == ir::TypeKind::Enum)
    range = {0, static_cast<std::int32_t>(program.enums[variable.type.index].values.size()) - 1};
  const int bits = program.semantics.word_bits;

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

class Interference final : public Extension {
 public:
  Interference(StepContext& context, ir::Range range) : step_(context), range_(range) {}

  [[nodiscard]] std::optional<Flow> execute(const Site& site) override {
    const ir::Variable& variable = step_.program().variables[site.id];
    if (variable.type.is_pointer() || step_.is_init() || step_.self() == 0) return std::nullopt;
    const std::optional cell = step_.locate(site);
    if (!cell) return Flow::Fault;
    // The read runs again for each value, so the list is kept.
    const Index word = variable.words_of == ir::no_index
                           ? 0
                           : step_.value(site.in[1]) % ir::words_per_int(step_.program().semantics.word_bits);
    std::vector<std::int32_t>& values = values_[{site.id, word}];
    if (values.empty()) values = open_values(step_.program(), range_, variable, word);
    Flow flow = Flow::Next;
    const std::optional picked = step_.pick(values.size(), flow);
    if (!picked) return flow;
    step_.space().write(cell->address(), static_cast<Word>(values[*picked]), Content::Bookkeeping);
    step_.chose({static_cast<Word>(values[*picked])});
    return std::nullopt;
  }

 private:
  StepContext& step_;
  ir::Range range_;
  std::map<std::pair<Index, Index>, std::vector<std::int32_t>> values_;  ///< By variable and word.
};

class Environment final : public Feature {
 public:
  explicit Environment(ir::Range range) : range_(range) {}

  [[nodiscard]] bool claims(ir::Op op) const override {
    return op == ir::Op::Load || op == ir::Op::Cas || op == ir::Op::Exchange || op == ir::Op::FetchAdd;
  }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override {
    return std::make_unique<Interference>(context, range_);
  }

 private:
  ir::Range range_;
};

}  // namespace

void add(const ir::Program& program, FeatureSet& features) {
  if (program.semantics.open) features.add(std::make_unique<Environment>(*program.semantics.open));
}

}  // namespace heddle::environment
