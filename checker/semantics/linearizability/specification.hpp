#pragma once

#include <memory_resource>
#include <vector>

#include "checker/machine/collector.hpp"
#include "checker/machine/machine.hpp"

namespace heddle::linearizability {

/// The program must have one.
[[nodiscard]] const ir::Linearizable& declaration_of(const ir::Program& program);

/// The sequential type of a model's `linearizable`. Its content is the values in a container, or the
/// variables and objects of a specification of the model's own.
class Specification {
 public:
  struct Answer {
    Word result = 0;
    std::vector<Word> content;
  };

  explicit Specification(System& system);

  [[nodiscard]] static std::vector<Word> initial(const ir::Program& program);
  /// Every way in which an operation can go. A path that blocks, is cut or fails is none.
  [[nodiscard]] std::vector<Answer> apply(Words content, Index operation, Words arguments);

 private:
  [[nodiscard]] std::vector<Word> content_of(const State& state);

  System& system_;
  const ir::Linearizable& declared_;
  Machine machine_;
  ThreadFacts facts_;
  Collector collector_;
  std::vector<Address> own_cells_;
};

}  // namespace heddle::linearizability
