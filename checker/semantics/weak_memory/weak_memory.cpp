#include "checker/semantics/weak_memory/weak_memory.hpp"

#include <fmt/format.h>

#include <cassert>
#include <memory>

#include "checker/semantics/weak_memory/store_buffer.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::weak_memory {
namespace {

class StoreOrder final : public Feature {
 public:
  explicit StoreOrder(const ir::Program& program) {
    const por::Tables tables(program, {.por = true}, {});
    for (por::Location cell = 0; cell < program.global_cells; ++cell)
      common.drops_repeats.push_back(!tables.usage(cell).writers.many() && !tables.usage(cell).transactional);
  }

  [[nodiscard]] bool claims(ir::Op op) const override {
    return op == ir::Op::Load || op == ir::Op::Store || op == ir::Op::Return ||
           ir::traits(op).fences == ir::Fences::Yes;
  }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override {
    return std::make_unique<StoreBuffer>(context, common);
  }

  [[nodiscard]] std::vector<Word> findings() const override { return {common.overflowing_site}; }
  void add_findings(Words findings) override { common.note_overflow(findings.front()); }

  Common common;
};

}  // namespace

void add(const ir::Program& program, FeatureSet& features) {
  if (!program.semantics.has_weak_memory()) return;
  if (program.semantics.open) refuse(program, "`--open`");
  assert(features.all.empty());
  features.add(std::make_unique<StoreOrder>(program));
  features.buffers_writes = true;
}

void refuse(const ir::Program& program, std::string_view subject) {
  if (program.semantics.has_weak_memory())
    throw InputError(fmt::format("{} is not defined for a weak memory; use `--memory sc`", subject));
}

std::optional<Place> overflowing_write(const System& system) {
  if (!system.features->buffers_writes) return std::nullopt;
  const Index site = system.features->all.front()->findings().front();
  return site == ir::no_index ? std::nullopt : std::optional(system.code.sites()[site].instruction->place);
}

std::optional<Stopped> overflow_of(const System& system) {
  const std::optional write = overflowing_write(system);
  if (!write) return std::nullopt;
  return Stopped(Stop::Size,
                 fmt::format("the write on line {} goes past the limit of {} writes in a store buffer",
                             write->line, system.setup.buffer_bound));
}

}  // namespace heddle::weak_memory
