#pragma once

#include "checker/platform/network.hpp"
#include "checker/search/search.hpp"

namespace heddle::cluster {

/// The processes of a network, at work on one program. Process 0 runs the command, and the others take part
/// in its searches. The network is closed at the end, unless a search was left halfway.
class Cluster final : public Searcher {
 public:
  /// All make theirs together. Throws `InputError` if they cannot check this program, or have different ones.
  Cluster(const ir::Program& program, Network& network);
  Cluster(const Cluster&) = delete;
  Cluster(Cluster&&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  Cluster& operator=(Cluster&&) = delete;
  ~Cluster() override;

  [[nodiscard]] bool leads() const { return network_.rank() == 0; }
  /// For process 0. It runs alone what needs a graph, or is about a variant of the program.
  [[nodiscard]] Exploration search(System& system, const SearchOptions& options,
                                   const GraphQuestion* question) override;
  /// For the others. It ends when process 0 has no more to search.
  void follow(Watch& watch, std::size_t jobs);

 private:
  const ir::Program& program_;
  Network& network_;
  bool is_searching_ = false;
};

}  // namespace heddle::cluster
