#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/engine.hpp"
#include "checker/search/violation_cause.hpp"

namespace heddle::traces {

/// By thread, how many of the merges above it have chosen its next action as theirs. None is 0.
using Commitments = std::map<Address, Word>;

/// What the nested fairmerge does next in a state in which no thread has local work left.
///
/// The threads are the leaves of a tree of binary merges: the branches of a `||` hang below the thread that
/// waits for them, and threads side by side nest to the left. A merge looks at one next action of each side.
/// If the two interfere, its own next action is `abort`; otherwise it chooses one, and keeps to that choice
/// until the action is done. So inner merges come first, and an outer one never sees the action that an inner
/// one has put off. An action on a local resource is done as soon as it gets to its `resource` block, unseen
/// by merges outside.
class MergeTree {
 public:
  struct Choice {
    Address thread = 0;
    Word merges = 0;  ///< Its new commitment.
  };
  struct Next {
    enum class What : std::uint8_t { Choose, Act, Abort };

    What what = What::Act;
    Address thread = 0;           ///< That acts.
    std::vector<Choice> choices;  ///< Of the innermost merge that has not chosen.
  };

  /// With `has_tries`, a thread that waits for a lock still has a next action: a failed try.
  MergeTree(System& system, bool has_tries);

  /// `moves` has every thread that has not ended.
  [[nodiscard]] Next next(const State& state, std::span<const LiveThread> live_threads,
                          const Commitments& commitments);

 private:
  struct Leaf {
    LiveThread live;
    Thread thread;
    std::vector<Address> branches;  ///< Those of the `||` that it waits for, if they have not ended.
  };
  /// The next action of a subtree.
  struct Offer {
    const Leaf* leaf = nullptr;
    Word merges = 0;  ///< That it has come through.
    bool aborts = false;
    std::vector<const Leaf*> members;  ///< All threads of the subtree.
  };

  // These give nothing once they have settled `next_`.
  std::optional<Offer> offer_of(const Leaf& leaf);
  std::optional<Offer> offer_of(std::span<const Address> threads);
  std::optional<Offer> merge(Offer left, Offer right);

  [[nodiscard]] std::vector<Address> branches_of(const Thread& thread, const State& state) const;
  [[nodiscard]] bool is_hidden_by(const Offer& offer, const Leaf& owner) const;
  [[nodiscard]] bool is_kept_out(const Offer& offer, const Offer& other) const;

  System& system_;
  ThreadCodec codec_;
  bool has_tries_;
  std::map<Index, Index> resource_owners_;  ///< By shape, the function that has the `resource` block.

  std::map<Address, Leaf> leaves_;
  const Commitments* commitments_ = nullptr;
  Next next_;
};

}  // namespace heddle::traces
