#pragma once

#include "checker/machine/feature.hpp"
#include "checker/machine/step.hpp"

/// Software transactional memory: the four forms, the check of serializability, and the abstract program.
namespace heddle::transactions {

/// The `a` of a fault that is an objection of this feature.
enum class Objection : Word {
  Cycle,       ///< The commit closes a cycle of dependencies.
  StaleRead,   ///< The commit rests on `entry`, which is neither committed nor allowed by its predicate.
  NotAllowed,  ///< The predicate of `entry` is false for it, though it is the current value.
  Disallowed,  ///< The action has made the predicate of `entry` false for it.
};

[[nodiscard]] inline Fault fault_of(Objection objection, const Entry& entry = {}) {
  const Kind kind = objection <= Objection::StaleRead ? Kind::NotSerializable : Kind::UnsoundAbstraction;
  return {
      .cause = Fault::Cause::Objection, .a = static_cast<Word>(objection), .entry = entry, .objection = kind};
}

/// Adds nothing to a program that runs as it is and has no transaction.
void add(const ir::Program& program, FeatureSet& features);

}  // namespace heddle::transactions
