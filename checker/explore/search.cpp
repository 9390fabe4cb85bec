#include "checker/explore/search.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>

#include "checker/explore/offences.hpp"
#include "checker/explore/scout.hpp"
#include "checker/explore/team.hpp"
#include "checker/store/state_store.hpp"

namespace heddle {
namespace {

/// The states of one task. A level of fewer than two stays on one worker.
constexpr std::size_t task_size = 256;
/// The states of one wave, for each worker. Their successors wait in buffers until the wave is closed.
constexpr std::size_t wave_share = 8192;
/// Small searches are left to the breadth-first order, whose stories are the shortest.
constexpr std::size_t states_before_scouting = 4096;
constexpr std::size_t states_for_each_scout_step = 40;

/// A state, and a way on from it. Of several, the one with the least fingerprint is taken.
struct Pick {
  std::uint64_t fingerprint = 0;
  Root root = 0;
  Finding finding;
};

void keep_least(std::optional<Pick>& least, const std::optional<Pick>& other) {
  if (other && (!least || other->fingerprint < least->fingerprint)) least = other;
}

/// For each violation that is new in a level: the state with the least fingerprint that shows it. A root
/// would not outlast a repacking.
using Showings = std::map<Mark, std::pair<std::uint64_t, State>>;

void keep_least(Showings& showings, const Mark& mark, std::uint64_t fingerprint, const State& state) {
  const auto known = showings.find(mark);
  if (known == showings.end() || fingerprint < known->second.first) showings[mark] = {fingerprint, state};
}

struct alignas(64) Worker {
  Worker(System& system, StateStore& store, const Guess& guess)
      : expander(system, guess.footprints()), packer(store.packer()), successors(store.batch()) {}

  Expander expander;
  std::unique_ptr<Packer> packer;
  Batch successors;
  std::uint64_t transitions = 0;
  std::optional<Pick> pick;
  Showings showings;
};

class Search {
 public:
  Search(System& system, const SearchOptions& options, Guess& guess)
      : system_(system),
        options_(options),
        guess_(guess),
        team_(options.jobs),
        store_(system.layout_hints(), Engine(system).initial_state(),
               std::bit_ceil(std::max<std::size_t>(16, 4 * options.jobs))),
        workers_(options.jobs) {}

  /// Nothing if the guess has changed, and the search must start again.
  std::optional<Exploration> run() {
    Exploration result;
    result.stopped = until_stopped([&] { explore(); });
    if (must_restart_) return std::nullopt;
    result.effort.states = store_.log().size();
    store_.drop_set();
    result.coverage.resize(system_.code.sites().size());
    result.shared_shapes.resize(system_.shapes.size());
    for (const std::unique_ptr<Worker>& done : workers_) {
      if (!done) continue;
      result.effort.transitions += done->transitions;
      result.sightings.add(done->expander.sightings);
      const Machine& machine = done->expander.engine.stepper.machine();
      std::ranges::transform(result.coverage, machine.coverage(), result.coverage.begin(), std::bit_or());
      std::ranges::transform(result.shared_shapes, machine.workspace().shared_shapes(),
                             result.shared_shapes.begin(), std::bit_or());
    }
    const std::optional<Pick> violation = take_pick();
    // A worker that was stopped may have been halfway through anything.
    if (result.stopped) workers_ = std::vector<std::unique_ptr<Worker>>(workers_.size());
    if (violation) {
      result.stopped = until_stopped([&] { result.route = walk_back(*violation); });
    } else if (scouted_) {
      result.route = std::move(scouted_);
      result.stopped.reset();
    }
    if (result.stopped && result.stopped->reason != Stop::Disk) {
      result.earlier_states = sample(store_.log().size() / 2);
      result.latest_states = sample(store_.log().size());
    }
    return result;
  }

 private:
  Worker& worker(std::size_t index) {
    if (!workers_[index]) workers_[index] = std::make_unique<Worker>(system_, store_, guess_);
    return *workers_[index];
  }

  std::optional<Pick> take_pick() {
    std::optional<Pick> least;
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (each) keep_least(least, std::exchange(each->pick, std::nullopt));
    }
    return least;
  }

  [[nodiscard]] bool has_pick() const {
    return std::ranges::any_of(workers_, [](const auto& each) { return each && each->pick; });
  }

  void explore() {
    for (std::size_t next = 0; next < store_.log().size() && !has_pick() && !must_restart_;) {
      levels_.push_back(next);
      const std::size_t end = store_.log().size();
      for (; next < end; next += wave_.size()) {
        read_wave(next, end);
        expand_wave();
        // The states beyond a violation are of no use, and the roots of picks must stay as they are.
        if (has_pick()) continue;
        if (scouted_) return;
        store_wave();
      }
      if (options_.on_offence) report_offences();
      must_restart_ = !has_pick() && review_guess(next < store_.log().size());
    }
  }

  void report_offences() {
    Showings all;
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (!each) continue;
      for (const auto& [mark, showing] : std::exchange(each->showings, {}))
        keep_least(all, mark, showing.first, showing.second);
    }
    for (const auto& [mark, showing] : all) {
      reported_.insert(mark);
      options_.on_offence(mark, walk_back({.root = worker(0).packer->pack(Words(showing.second))}).hops);
    }
  }

  /// Only at the end of a level has every number of jobs seen the same steps.
  bool review_guess(bool has_more) {
    if (guess_.footprints().empty()) return has_more && guess_.begins(store_.log().size());
    bool was_wrong = false;
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (each) was_wrong |= guess_.widen(each->expander.engine.stepper.machine().footprints());
    }
    if (was_wrong) guess_.reconsider();
    return was_wrong;
  }

  void read_wave(std::size_t first, std::size_t end) {
    wave_.resize(std::min(end - first, wave_share * std::max<std::size_t>(2, team_.size())));
    store_.log().read(first, wave_);
  }

  /// Calls `visit(worker, root)` for each state of the wave, and `extra` once, all in parallel.
  template <class Visit>
  void visit_wave(Visit visit, const std::function<void()>& extra) {
    const std::size_t tasks = (wave_.size() + task_size - 1) / task_size;
    team_.run(tasks + 1, tasks > 1, [&](std::size_t index, std::size_t task) {
      if (task == 0) {
        extra();
        return;
      }
      Worker& self = worker(index);
      const std::size_t first = (task - 1) * task_size;
      for (const Root root : std::span(wave_).subspan(first, std::min(task_size, wave_.size() - first))) {
        system_.watch.poll();
        visit(self, root);
      }
    });
  }

  void expand_wave() {
    const bool stores = !has_pick();
    const auto expand = [&](Worker& self, Root root) {
      State& state = self.packer->unpack(root);
      const std::optional finding = self.expander.expand(state, [&](Hop /*hop*/, auto successor) {
        ++self.transitions;
        if (stores) self.successors.add(self.packer->pack(successor));
      });
      if (!finding) return;
      const std::uint64_t fingerprint = self.expander.engine.facts.fingerprint(state);
      if (options_.on_offence) {
        go_past(self, state, fingerprint);
      } else {
        keep_least(self.pick, Pick{fingerprint, root, *finding});
      }
    };
    visit_wave(expand, [&] { scout(); });
  }

  void go_past(Worker& self, State& state, std::uint64_t fingerprint) {
    for (const Offence& offence : offences_of(self.expander.engine, state)) {
      if (!reported_.contains(offence.mark)) keep_least(self.showings, offence.mark, fingerprint, state);
    }
    expand_past_offences(self.expander.engine, state, [&](Hop /*hop*/, Words successor) {
      ++self.transitions;
      self.successors.add(self.packer->pack(successor));
    });
  }

  void scout() {
    expanded_ += wave_.size();
    if (!options_.scouts || store_.log().size() < states_before_scouting || scouted_) return;
    if (!scout_) scout_ = std::make_unique<Scout>(system_);
    scouted_ = scout_->run(expanded_ / states_for_each_scout_step);
  }

  void store_wave() {
    const bool is_wide = wave_.size() > task_size;
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (each) each->successors.flush();
    }
    team_.run(store_.shard_count(), is_wide, [&](std::size_t /*worker*/, std::size_t shard) {
      for (const std::unique_ptr<Worker>& each : workers_) {
        if (each) store_.insert(shard, each->successors);
      }
    });
    team_.run(workers_.size(), is_wide, [&](std::size_t /*worker*/, std::size_t index) {
      if (workers_[index]) workers_[index]->successors.gather();
    });
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (each) store_.append(each->successors);
    }
    system_.chunks.reclaim();
    system_.histories.reclaim();
    system_.watch.count(store_.log().size());
    if (store_.log().size() > options_.max_states) throw Stopped(Stop::States);

    std::size_t escapes = 0;
    for (const std::unique_ptr<Worker>& each : workers_) escapes += each ? each->packer->escapes() : 0;
    if (!should_repack(escapes, store_.log().size())) return;
    store_.repack([&](std::size_t count, const std::function<void(std::size_t)>& task) {
      team_.run(count, store_.log().size() > wave_share, [&](std::size_t /*worker*/, std::size_t index) {
        system_.watch.poll();
        task(index);
      });
    });
    for (const std::unique_ptr<Worker>& each : workers_) {
      if (!each) continue;
      each->packer = store_.packer();
      each->successors = store_.batch();
    }
  }

  /// No state points to its parent. Instead each level is expanded again, to find one that leads on.
  Route walk_back(const Pick& violation) {
    Route route{.finding = violation.finding};
    Root target = violation.root;
    const auto try_parent = [&](Worker& self, Root root) {
      State& state = self.packer->unpack(root);
      std::optional<Hop> way;
      const auto compare = [&](Hop hop, auto successor) {
        if (!way && self.packer->pack(successor) == target) way = hop;
      };
      const bool offends = self.expander.expand(state, compare).has_value();
      if (offends && options_.on_offence) expand_past_offences(self.expander.engine, state, compare);
      if (way && (!offends || options_.on_offence)) {
        keep_least(self.pick, Pick{self.expander.engine.facts.fingerprint(state), root, {.hop = *way}});
      }
    };
    for (std::size_t level = levels_.size() - 1; level > 0; --level) {
      for (std::size_t next = levels_[level - 1]; next < levels_[level]; next += wave_.size()) {
        read_wave(next, levels_[level]);
        visit_wave(try_parent, [] {});
      }
      const std::optional<Pick> parent = take_pick();
      if (!parent) throw std::logic_error("a stored state has no parent");
      route.hops.push_back(parent->finding.hop);
      target = parent->root;
    }
    std::ranges::reverse(route.hops);
    return route;
  }

  /// Some of the states just before position `end`.
  std::vector<State> sample(std::size_t end) {
    constexpr std::size_t most_states = 512;
    constexpr std::size_t most_words = std::size_t{1} << 19U;
    std::vector<Root> roots(std::min(end, most_states));
    store_.log().read(end - roots.size(), roots);
    const std::unique_ptr<Packer> packer = store_.packer();
    std::vector<State> states;
    for (std::size_t words = 0; !roots.empty() && words < most_words; roots.pop_back()) {
      words += states.emplace_back(packer->unpack(roots.back())).size();
    }
    return states;
  }

  System& system_;
  const SearchOptions& options_;
  Guess& guess_;
  bool must_restart_ = false;
  Team team_;
  StateStore store_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::size_t> levels_;  ///< Where each begins in the log.
  std::vector<Root> wave_;
  std::size_t expanded_ = 0;
  std::unique_ptr<Scout> scout_;
  std::optional<Route> scouted_;
  std::set<Mark> reported_;
};

}  // namespace

Exploration search(System& system, const SearchOptions& options) {
  Guess guess(system, options.guess);
  std::optional<Exploration> result;
  while (!result) result = Search(system, options, guess).run();
  return std::move(*result);
}

}  // namespace heddle
