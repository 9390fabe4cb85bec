// A feature that the machine has never heard of.

#include <doctest/doctest.h>

#include <memory>

#include "checker/machine/engine.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle::test {
namespace {

class CountWrites final : public Extension {
 public:
  CountWrites(StepContext& context, Index index) : step_(context), index_(index) {}

  std::optional<Flow> execute(const Site& /*site*/) override {
    const Address word = step_.system().first_monitor + index_;
    const Word writes = step_.space().read(word) + 1;
    if (writes > 2) return step_.fail({.cause = Fault::Cause::Objection, .objection = Kind::Assertion});
    step_.space().write(word, writes, Content::Bookkeeping);
    return std::nullopt;
  }

 private:
  StepContext& step_;
  Index index_;
};

class TwoWrites final : public Monitor {
 public:
  explicit TwoWrites(const FeatureSet& features) : index_(static_cast<Index>(features.monitors.size())) {}

  [[nodiscard]] bool claims(ir::Op op) const override { return op == ir::Op::Store; }
  [[nodiscard]] std::unique_ptr<Extension> attach(StepContext& context) override {
    return std::make_unique<CountWrites>(context, index_);
  }
  [[nodiscard]] std::uint64_t fingerprint(const System& /*system*/, Word word) const override { return word; }
  [[nodiscard]] Word last_word() const override { return 2; }
  [[nodiscard]] std::vector<Word> spell(Word word) const override { return {word}; }
  [[nodiscard]] Word word_for(const System& /*system*/, Words spelt, const WordVisitor& /*visit*/) override {
    return spelt.front();
  }
  void reclaim() override {}

 private:
  Index index_;
};

TEST_CASE("a monitor owns a word of the state, which the step cache heeds, and may object") {
  const ir::Program program = compile(Source("model.hed", "int x; thread T { while (true) x = 7; }"), {});
  const auto features = std::make_shared<FeatureSet>();
  features->monitors.push_back(&features->add(std::make_unique<TwoWrites>(*features)));
  Watch watch;
  System system(program, {{.local = true}}, watch, features);
  Engine engine(system);
  State state = engine.initial_state();
  for (const Word writes : {1U, 2U}) {
    take(state, engine.stepper.step(state, system.first_starter).paths.front());
    CHECK(state[system.first_monitor] == writes);
    CHECK(state[System::first_global] == 7);
  }
  CHECK((engine.stepper.step(state, system.first_starter).flags & Path::fault) != 0);
}

}  // namespace
}  // namespace heddle::test
