#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "checker/machine/system.hpp"
#include "checker/semantics/linearizability/histories.hpp"

namespace heddle::linearizability {

/// A history written out, with no id of `Histories` in it.
class Transcript {
 public:
  Transcript(const Histories& histories, Word id);
  explicit Transcript(Words words);
  [[nodiscard]] std::vector<Word> words() const;

  /// Shows `visit` each word of the model's that may be a record or a collection.
  void for_each_word(const System& system, const WordVisitor& visit);
  [[nodiscard]] Word intern(Histories& histories) const;
  /// The same in every run. It leaves the transcript meaningless.
  [[nodiscard]] std::uint64_t fingerprint(const System& system) &&;

 private:
  /// The tokens; each call; and for each explanation its content, and for each call its result or an empty
  /// row.
  std::vector<std::vector<Word>> rows_;
};

/// A hash of a call, which is its operation and its arguments, that is the same in every run.
[[nodiscard]] std::uint64_t fingerprint_of_call(const System& system, std::vector<Word> call,
                                                std::uint64_t seed);

}  // namespace heddle::linearizability
