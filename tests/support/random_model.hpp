#pragma once

#include <cstdint>
#include <string>

namespace heddle {

/// The parts of the language that a random model may use, beyond the core.
struct Features {
  bool daemons = true;
  bool properties = true;  ///< `invariant`, `final` and `sometimes`.
  bool transactions = false;
  bool ltl = false;  ///< If on, every model has an `ltl` property, which may well be false.
  bool shorthands =
      false;            ///< Methods, `switch`, initialisers, domains, `thread_local`, `retry` and `rollback`.
  bool values = false;  ///< Records and collections.
  bool symmetric = false;  ///< A symmetric type, and a family of threads over it.
  /// Channels, queues, SQL, containers, abstractions and hazards among all the rest. The verdict is then
  /// unknown.
  bool mixes = false;
};

/// A small, well-typed model with finitely many states, for comparing one search with another. A seed
/// gives the same text on every platform. Threads leave what they saw in scalar globals, so the
/// default outcomes tell schedules apart.
///
/// About half of the models are free of violations by construction; unless they have an `ltl`
/// property, they begin with `// expect: check => verified`. The others begin with `// planted: KIND`
/// and hold a fault that few schedules reach, or now and then none.
std::string random_model(std::uint64_t seed, const Features& features = {});

}  // namespace heddle
