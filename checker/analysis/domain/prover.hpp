#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checker/analysis/domain/run.hpp"
#include "checker/analysis/safety/check.hpp"
#include "checker/result/repair.hpp"

namespace heddle {

/// One search of a model in one domain.
struct Attempt {
  Domain domain = Domain::Concrete;
  Result result;  ///< A violation in it is real.
  /// An abstract run that fails, for which no real one has been found. The result is then `incomplete`.
  std::optional<Run> alarm;
  /// If a search for a violation alone has found it: the variant of the program in which to replay it.
  std::shared_ptr<const ir::Program> variant;
  /// With `auto`: it is a proof that leaves something unchecked. The result is then `incomplete`.
  bool is_partial_proof = false;
};

/// Checks models in a domain. It expects them to be variants of one, and remembers which searches are futile.
class Prover {
 public:
  /// With `yields_to_alarms`, `auto` does not answer an alarm by a concrete search without a bound.
  explicit Prover(Domain domain, bool yields_to_alarms = false)
      : domain_(domain), yields_to_alarms_(yields_to_alarms) {}

  /// The last attempt has the verdict. Only `auto` makes more than one.
  /// Throws `InputError` if the domain cannot run the model.
  [[nodiscard]] std::vector<Attempt> check(const Inquiry& inquiry);

 private:
  struct Turns;

  std::vector<Attempt> check_in_turn(const Inquiry& inquiry);
  bool take_turn(const Inquiry& inquiry, Domain domain, Turns& turns);
  [[nodiscard]] static Attempt check_concretely(const Inquiry& inquiry, std::uint64_t states);
  [[nodiscard]] static Attempt check_abstractly(const Inquiry& inquiry, Domain domain, std::uint64_t states);
  static void check_existence(const Inquiry& inquiry, const Observations& seen, Attempt& attempt);

  Domain domain_;
  bool yields_to_alarms_;

  bool has_run_out_ = false;  ///< A concrete search has had all the room that it can get.
};

/// Whether the user wants no more searches, not even smaller ones.
[[nodiscard]] bool ends_all_searches(const Result& result);

}  // namespace heddle
