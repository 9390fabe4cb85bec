#pragma once

#include <memory>
#include <optional>

#include "checker/machine/step_context.hpp"
#include "checker/semantics/transactions/predicates.hpp"
#include "checker/semantics/transactions/transaction.hpp"

namespace heddle::transactions {

/// Whether serializability is judged by cycles among transactions, for want of an abstraction.
[[nodiscard]] inline bool tracks_dependencies(const ir::Program& program) {
  return program.mode == ir::Mode::Serial && program.abstractions.empty();
}

/// What transactions do in the real and the abstract program alike: they nest, buffer their writes, read
/// them back, and release reads.
class Transactional : public Extension {
 public:
  explicit Transactional(StepContext& context)
      : step_(context), program_(context.program()), space_(context.space()), thread_(context.thread()) {}

  [[nodiscard]] std::optional<ir::Mover> mover(const Site& site) override;
  [[nodiscard]] std::optional<Flow> execute(const Site& site) override;
  void begin_step() override;
  void after_allocation(Address object) override;

 protected:
  [[nodiscard]] virtual ir::Mover mover_of_begin(ir::Form form) const = 0;
  virtual void begin(Transaction& transaction) = 0;
  /// Of a cell that the transaction has not written.
  virtual Flow read(Transaction& transaction, const Site& site, Cell cell) = 0;
  /// The transaction has just buffered a write of `size` cells, and its view of `outdated`, one of them, is
  /// no longer the committed one.
  virtual Flow write_outdated(const Entry& write, Word size, Address outdated) = 0;
  virtual Flow commit(Transaction& transaction) = 0;

  /// The two halves of a commit. The first leaves the transaction, and gives nothing after a fault.
  [[nodiscard]] std::optional<Transaction> leave(Transaction& open);
  void write_back(const Transaction& transaction);
  [[nodiscard]] Predicates& predicates();

  StepContext& step_;
  const ir::Program& program_;
  Workspace& space_;
  Thread& thread_;

 private:
  bool check_visible(const Transaction& transaction, Address object);
  Flow access(const Site& site, Transaction& transaction);
  Flow buffer(Transaction& transaction, const Entry& write);
  Flow release(const Site& site);

  // undoing.cpp
  Flow try_branch(const Site& site, Transaction& transaction);
  Flow retry(Transaction& transaction);
  Flow roll_back(Transaction& transaction);
  void drop_objects(Transaction& transaction, std::size_t kept);

  std::unique_ptr<Predicates> predicates_;
};

/// Transactions as they really run: interleaved with other threads, whose writes abort them.
[[nodiscard]] std::unique_ptr<Extension> make_optimistic(StepContext& context);
/// Each transaction is one action, in which a relaxed read gives any value that the abstraction allows.
[[nodiscard]] std::unique_ptr<Extension> make_abstract(StepContext& context);

}  // namespace heddle::transactions
