#pragma once

#include <vector>

#include "checker/semantics/transactions/transaction.hpp"

/// Finds cycles among committed transactions in a finite amount of state.
///
/// A committed transaction is forgotten. Each open one remembers what it *precedes*, by way of committed
/// ones alone, in so far as that can still give an edge. A cycle shows when its last member commits.
///
///     Read             {x}             it has read x
///     PrecedesRead     {via, x}        it precedes one that read x, and so any later writer of x
///     PrecedesWrite    {via, x}        ... that wrote x, and so any later reader or writer
///     PrecedesThread   {via, t}        ... of the thread t, and so all its later ones
///     PrecedesAttempt  {via, t, when}  it precedes the attempt that t has open
///
/// A snapshot reads at its start, but says only later what. So a fact with `via` holds if its owner comes to
/// read that cell, and one with `when` if t does. Where they are 0 it holds anyway.
namespace heddle::transactions::dependencies {

using Facts = std::vector<Record>;

/// The owner of the facts reads a cell.
void read(Facts& facts, Address cell, bool in_snapshot);

// These tell any open transaction, the thread's own too, what a thread does.
void see_snapshot(Facts& facts, Address thread);
void see_read(Facts& facts, Address thread, Address cell, bool in_snapshot);
void forget_attempt(Facts& facts, Address thread);

class Commit {
 public:
  Commit(Address thread, const Facts& own, std::vector<Address> written);

  [[nodiscard]] bool closes_cycle() const { return closes_cycle_; }
  /// Tells another open transaction.
  void tell(Facts& facts, bool is_snapshot) const;

 private:
  /// Whether a Precedes fact reaches the transaction that commits.
  [[nodiscard]] bool is_reached_by(const Record& fact) const;
  [[nodiscard]] bool writes(Address cell) const;

  Address thread_;
  std::vector<Address> written_;
  Facts inherited_;  ///< The facts that each transaction which precedes this one gains by the commit.
  bool closes_cycle_ = false;
};

}  // namespace heddle::transactions::dependencies
