#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "checker/result/result.hpp"
#include "checker/search/simulator.hpp"
#include "checker/semantics/approximation/approximation.hpp"

namespace heddle {

/// A state and, in an abstract domain, what its symbols stand for.
struct Scene {
  State state;
  std::optional<Symbols> symbols;

  /// After one path of a step. The garbage stays where it is.
  [[nodiscard]] Scene after(const ToldStep& told, std::size_t path) const;
};

/// Gives steps in full, with the sites that they run, in any domain.
class AbstractStepper {
 public:
  explicit AbstractStepper(System& system) : machine_(system) {}

  /// These are valid until `forget`, and leave the scene as it was.
  [[nodiscard]] ToldStep step(Scene& scene, Address thread);
  [[nodiscard]] ToldStep evaluate(Scene& scene, Index function, Words arguments = {});
  void forget() { memory_.release(); }

 private:
  Machine machine_;
  std::pmr::monotonic_buffer_resource memory_;
};

/// An execution that fails, real or abstract. Threads are numbered in the order in which they start.
struct Run {
  struct Turn {
    Scene scene;  ///< Before it.
    Transition transition;
    std::uint32_t thread = 0;
  };

  std::shared_ptr<System> system;  ///< It refers to the program.
  std::vector<Turn> turns;         ///< The last may end in a fault.
  Scene last;
  std::vector<Address> threads;  ///< By number, where each is in `last`; 0 if it is gone.
  Kind kind = Kind::Assertion;
  ViolationCause cause;
};

/// The execution of a real violation. Of a lasso, it has the lead-in and one round of the loop.
[[nodiscard]] Run run_of(const Violation& violation, const ir::Program& program, Watch& watch);

}  // namespace heddle
