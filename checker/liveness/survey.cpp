#include "checker/liveness/survey.hpp"

#include <algorithm>
#include <deque>
#include <memory>

#include "checker/liveness/brancher.hpp"
#include "checker/store/tree.hpp"

namespace heddle::liveness {
namespace {

constexpr std::size_t batch_size = 128;
constexpr std::size_t batches_for_each_worker = 32;
/// How many lookups ahead a bucket is fetched.
constexpr std::size_t lookahead = 12;

/// The records of some consecutive nodes, while the numbers of their targets are being found.
struct alignas(64) Batch {
  struct Gap {
    Root root;
    std::size_t position;  ///< In `records`.
  };

  std::vector<Word> records;
  std::vector<Word> offsets;
  std::vector<Gap> gaps;
  std::size_t seats = 0;
  std::optional<Node> faulty;

  /// Calls `number(root)` for each gap. Those for which it gives `no_node` stay.
  template <class Number>
  void fill(const Numbering& numbering, Number number) {
    for (std::size_t i = 0; i < std::min(lookahead, gaps.size()); ++i) numbering.prefetch(gaps[i].root);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      if (i + lookahead < gaps.size()) numbering.prefetch(gaps[i + lookahead].root);
      const Node node = records[gaps[i].position] = number(gaps[i].root);
      gaps[kept] = gaps[i];
      kept += static_cast<std::size_t>(node == no_node);
    }
    gaps.resize(kept);
  }
};

struct alignas(64) Surveyor {
  Surveyor(System& system, Tree& tree) : brancher(system), packer(std::make_unique<Packer>(tree)) {}

  Brancher brancher;
  std::unique_ptr<Packer> packer;
  std::vector<Word> bits;
};

/// Works in waves. Workers expand batches of states and look up the targets that are known; then one of
/// them numbers the new ones, in the order of the edges.
class Survey {
 public:
  Survey(System& system, std::span<const Atom> atoms, Team& team, Graph& graph)
      : system_(system),
        atoms_(atoms),
        team_(team),
        graph_(graph),
        census_(system.layout_hints()),
        workers_(team.size()),
        batches_(team.size() * batches_for_each_worker) {
    const State first = Engine(system).initial_state();
    census_.add(first);
    tree_ = std::make_unique<Tree>(Layout(census_));
    number(Packer(*tree_).pack(first));
  }

  void run(Effort& effort) {
    while (!queue_.empty() && !graph_.faulty) {
      const std::size_t states = std::min(queue_.size(), batches_.size() * batch_size);
      const std::size_t count = (states + batch_size - 1) / batch_size;
      team_.run(count, count > 2, [&](std::size_t worker, std::size_t batch) {
        expand(worker, batches_[batch], batch * batch_size, std::min(states, (batch + 1) * batch_size));
      });
      queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(states));
      for (Batch& batch : std::span(batches_).first(count)) {
        batch.fill(numbering_, [&](Root root) { return number(root); });
        graph_.append(batch.records, batch.offsets);
        graph_.seats = std::max(graph_.seats, batch.seats);
        if (!graph_.faulty) graph_.faulty = batch.faulty;
        effort.transitions += batch.records.size() - Graph::record_prefix * batch.offsets.size();
      }
      effort.states = numbering_.size();
      system_.watch.count(effort.states);
      tidy();
    }
  }

 private:
  Node number(Root root) {
    const std::size_t known = numbering_.size();
    const Node node = numbering_.add(root);
    if (node == known) queue_.push_back(root);
    return node;
  }

  void expand(std::size_t worker, Batch& batch, std::size_t first, std::size_t end) {
    if (!workers_[worker]) workers_[worker] = std::make_unique<Surveyor>(system_, *tree_);
    Surveyor& self = *workers_[worker];
    Engine& engine = self.brancher.engine();
    batch.records.clear();
    batch.offsets.clear();
    for (std::size_t index = first; index < end; ++index) {
      system_.watch.poll();
      const auto node = static_cast<Node>(graph_.size() + index);
      State& state = self.packer->unpack(queue_[index]);
      const std::span<const Brancher::Branch> branches = self.brancher.branch(state);
      const std::optional<Word> valuation = valuate(self, state);
      if (!valuation && !batch.faulty) batch.faulty = node;
      batch.seats = std::max(batch.seats, self.brancher.seats());
      batch.offsets.push_back(static_cast<Word>(batch.records.size()));
      batch.records.push_back(valuation.value_or(Graph::no_valuation));
      batch.records.push_back(graph_.rosters.intern(self.brancher.roster()));
      if (self.brancher.is_final()) batch.records.push_back(node);
      for (const auto& [hop, path] : branches) {
        const Root target = engine.must_collect(*path) ? self.packer->pack(engine.successor(state, *path))
                                                       : self.packer->pack(path->changes);
        batch.gaps.push_back({target, batch.records.size()});
        batch.records.push_back(no_node);
      }
    }
    if (team_.size() > 1) batch.fill(numbering_, [&](Root root) { return numbering_.find(root); });
  }

  /// Nothing if an atom ends in a fault.
  std::optional<Word> valuate(Surveyor& self, State& state) {
    if (system_.is_initialising(state)) return Graph::no_valuation;
    self.bits.assign(atoms_.size() / 32 + 1, 0);
    for (std::size_t i = 0; i < atoms_.size(); ++i) {
      const Step& value =
          self.brancher.engine().stepper.evaluate(state, atoms_[i].function, atoms_[i].member);
      if ((value.flags & Path::fault) != 0) return std::nullopt;
      self.bits[i / 32] |= Word{value.result != 0} << (i % 32);
    }
    return graph_.valuations.intern(self.bits);
  }

  void tidy() {
    tree_->reclaim();
    for (VectorSet* set : {&system_.chunks, &system_.histories, &graph_.valuations, &graph_.rosters})
      set->reclaim();
    std::size_t escapes = 0;
    for (const std::unique_ptr<Surveyor>& each : workers_) escapes += each ? each->packer->escapes() : 0;
    if (!queue_.empty() && should_repack(escapes, numbering_.size())) repack();
  }

  /// Fits the layout to the newest states, as `StateStore` does. Each state keeps its number.
  void repack() {
    constexpr std::size_t sample = 16384;
    const std::vector<Root> roots = numbering_.roots();
    Packer reader(*tree_);
    for (const Root root : std::span(roots).last(std::min(roots.size(), sample)))
      census_.add(reader.unpack(root));
    auto tree = std::make_unique<Tree>(Layout(census_));
    Repacker repacked(*tree_, *tree);
    numbering_ = {};
    queue_.clear();
    for (const Root old : roots) {
      system_.watch.poll();
      const Root root = repacked(old);
      if (numbering_.add(root) >= graph_.size()) queue_.push_back(root);
    }
    for (const std::unique_ptr<Surveyor>& each : workers_) {
      if (each) each->packer = std::make_unique<Packer>(*tree);
    }
    tree_ = std::move(tree);
  }

  System& system_;
  std::span<const Atom> atoms_;
  Team& team_;
  Graph& graph_;
  Census census_;
  std::unique_ptr<Tree> tree_;
  Numbering numbering_;
  std::deque<Root> queue_;  ///< The states that have a number but no record yet.
  std::vector<std::unique_ptr<Surveyor>> workers_;
  std::vector<Batch> batches_;
};

}  // namespace

void survey(System& system, std::span<const Atom> atoms, Team& team, Graph& graph, Effort& effort) {
  Survey(system, atoms, team, graph).run(effort);
}

}  // namespace heddle::liveness
