#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "checker/cluster/dictionary.hpp"
#include "checker/cluster/partition.hpp"
#include "checker/store/batch.hpp"

namespace heddle::cluster {

/// Turns what one process sends into roots of our own.
///
/// If none of our fields has cells of two of its parts, then each value of a part always gives the same bits
/// of our root. Those are noted when they are first worked out, and most roots are put together from them.
class Inbox {
 public:
  /// What one `Outbox` has sent.
  struct Parcel {
    Words roots;  ///< Two words each.
    Words states;
  };

  Inbox(const Dictionary& dictionary, std::size_t sender, bool is_own)
      : dictionary_(dictionary), sender_(sender), is_own_(is_own) {}

  /// The sender has a new layout.
  void use_partition(Partition partition, const Packer& own);
  /// We have one.
  void use_layout(const Packer& own);

  [[nodiscard]] Parcel take(Reader& message);
  /// Workers may call it at once, each with its own packer.
  void open(const Parcel& parcel, Packer& packer, Batch& batch);

 private:
  [[nodiscard]] Root translate(Root foreign, Packer& packer, State& state);

  const Dictionary& dictionary_;
  std::size_t sender_;
  bool is_own_;
  Partition partition_;
  std::unordered_map<std::size_t, std::vector<Word>> cells_;  ///< By the place of a part's value.
  std::vector<Root> own_masks_;  ///< By part: our fields for its cells. Empty if those of two parts overlap.
  /// By the place of a part's value; `Packer::escape_bit` until they are known.
  std::vector<Root> own_bits_;
};

}  // namespace heddle::cluster
