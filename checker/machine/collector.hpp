#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "checker/machine/system.hpp"
#include "checker/machine/thread_facts.hpp"

namespace heddle {

class IdOrder;
class Renamer;

/// Brings a state to its normal form. It drops garbage, and lays the objects out in order of discovery:
/// from the globals, then from each thread. With `symmetry` it first puts the symmetric ids in order and
/// sorts the threads, and with `sharing` it marks what a global or a second thread reaches. Each worker has
/// its own.
class Collector {
 public:
  Collector(System& system, ThreadFacts& facts);
  Collector(const Collector&) = delete;
  Collector(Collector&&) = delete;
  Collector& operator=(const Collector&) = delete;
  Collector& operator=(Collector&&) = delete;
  ~Collector();

  /// Valid until the next call.
  const State& collect(const State& from);
  /// With this renaming of the ids in place of the one that puts them in order. An empty one renames nothing.
  const State& collect(const State& from, Words renaming);

  /// Only if the system `renames_ids`. To use it spoils what is known of the last collection.
  [[nodiscard]] Renamer& renamer() { return *renamer_; }

  // These concern the last collection.
  /// Where a cell went, or 0 if it was dropped.
  [[nodiscard]] Address moved(Address from) const {
    return forwarded(renaming_.empty() ? from : renamed(from));
  }
  [[nodiscard]] Words renaming() const { return renaming_; }
  /// With `leaks = report`: an object that was dropped but not deleted, or 0.
  [[nodiscard]] Address leaked() const { return leaked_; }

  /// The cells that the spawned threads had before, in their new order. Those that have ended are not there.
  [[nodiscard]] std::span<const Address> spawned_threads() const { return spawned_; }

 private:
  const State& lay_out(const State& from);
  [[nodiscard]] Address renamed(Address from) const;
  [[nodiscard]] Address forwarded(Address from) const {
    return from < system_.first_starter ? from : forward_[from];
  }
  /// Of a pointer or a holder.
  Word copy_all(Word word);
  Address copy(Address object);
  Address move(Address object);
  void scan();
  void reverse_objects();
  void share(Address object);
  void share_watched();
  void sort(std::vector<Address>& threads);
  [[nodiscard]] std::uint64_t signature(Address object, int& budget) const;
  [[nodiscard]] std::uint64_t signature_of_holder(Word holder, int& budget) const;
  void copy_objects_of(Address thread);
  void rewrite_thread(Address thread);
  void find_leak();
  void copy_unreferenced();

  System& system_;
  ThreadFacts& facts_;
  std::unique_ptr<IdOrder> order_;  ///< Both are null unless the system `renames_ids`.
  std::unique_ptr<Renamer> renamer_;
  Words renaming_;
  const State* from_ = nullptr;
  State to_;
  std::vector<Address> forward_;
  Address scanned_ = 0;
  Address owned_from_ = 0;  ///< Objects before this were found from another root than the current one.
  Word mark_ = 0;
  Address leaked_ = 0;

  State unreversed_;
  std::vector<Address> mirror_;
  std::vector<Address> starters_;
  std::vector<Address> spawned_;
  std::vector<Address> movers_;  ///< The threads that hold addresses.
  std::vector<Address> group_;
  std::vector<std::pair<std::uint64_t, Address>> keyed_;
  std::vector<Address> pending_;
  std::vector<Address> watched_;  ///< The cells in objects that the records of transactions name.
  std::vector<Word> pointers_;
  std::vector<Record> records_;
  std::vector<Word> chunk_;
};

}  // namespace heddle
