#pragma once

#include <map>
#include <optional>
#include <vector>

#include "frontend/promela/analysis/launches.hpp"
#include "frontend/promela/analysis/uses.hpp"

namespace heddle::promela {

/// Processes of one proctype that get their code in common. What is the same for all of them is compiled in.
struct Family {
  /// Where a `run` puts a process whose arguments have these values.
  struct Destination {
    Arguments arguments;
    Index family = 0;
  };

  Index proctype = 0;
  Index count = 1;            ///< The most that can exist.
  std::optional<Value> pid;   ///< Of an active process, which is a family by itself.
  bool is_unbounded = false;  ///< Nothing but the limit of processes is known to bound it.
  Bindings constants;
  Bindings initial;  ///< Its other locals, as far as they are known when it is created.
  /// By the variable that declares them, the first id. Each process has its own.
  std::map<Index, Value> channels;
  std::map<const Statement*, std::vector<Destination>> runs;
};

/// The channels of one declaration, for a global or for all processes of a family.
struct ChannelRun {
  Index variable = 0;
  Index family = no_index;
  Value first = 0;
  Index count = 0;
};

[[nodiscard]] inline const ChannelForm& form_of(const Model& model, const ChannelRun& run) {
  return model.variables[run.variable].channel.value();  // NOLINT(bugprone-unchecked-optional-access)
}

/// All the processes and channels that a model may ever have.
struct Census {
  /// `flows` is by proctype. Throws `InputError`.
  Census(const Model& model, const Uses& uses, const std::vector<Flow>& flows, bool has_claim);

  Value claims;  ///< 1 if `_nr_pr` counts a claim beside the processes.

  /// What a family knows to be constant, globals included. With `no_index`, only those.
  [[nodiscard]] Lookup constants_of(Index family) const;
  [[nodiscard]] Index seats_of(Index proctype) const;

  Bindings initial;                  ///< Of every global.
  Bindings constants;                ///< The globals that nothing writes.
  std::vector<Family> families;      ///< The active ones come first, in the order of their pids.
  std::vector<ChannelRun> channels;  ///< In the order of their ids, which start at 1.
  Index active = 0;
  Index seats = 0;
};

}  // namespace heddle::promela
