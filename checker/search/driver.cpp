#include "checker/search/driver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "checker/search/driver_worker.hpp"
#include "checker/search/sampling.hpp"

namespace heddle {

Driver::Driver(System& system, const SearchOptions& options, const Plan& plan)
    : system_(system),
      options_(options),
      plan_(plan),
      team_(options.jobs),
      store_(system.layout_hints(), plan.start != nullptr ? *plan.start : Engine(system).initial_state(),
             std::bit_ceil(std::max<std::size_t>(8, 4 * options.jobs)),
             plan.graph != nullptr ? StateStore::Numbering::On : StateStore::Numbering::Off),
      workers_(options.jobs) {}

Driver::~Driver() = default;

Driver::Worker& Driver::worker(std::size_t index) {
  if (!workers_[index]) workers_[index] = std::make_unique<Worker>(*this);
  return *workers_[index];
}

void Driver::run(Visitor& visitor) {
  while (expanded_ < stored()) {
    const Position level_start = expanded_;
    const Position level_end = stored();
    while (expanded_ < level_end) {
      const Position first = expanded_;
      expand(first, std::min(level_end, first + slice_size()), visitor);

      if (visitor.wants_successors()) store_slice(first);
      if (!visitor.after_slice(expanded_ == level_end)) return;
    }
    frontier_ = {frontier_.depth + 1, stored() - level_end, level_end - level_start};
    system_.watch.reach(frontier_);
  }
}

// Slices grow with the search, so that many workers have enough to share.
std::size_t Driver::slice_size() const { return std::max(options_.thresholds.slice_size, stored() / 512); }

// Each worker takes its tasks in rising order. So a root that it drops as recent stands in an earlier batch.
void Driver::expand(Position first, Position end, Visitor& visitor) {
  expanded_ = end;
  slice_.resize(end - first);
  const std::size_t least = options_.thresholds.task_size;
  task_size_ = std::clamp(slice_.size() / 32, least, 16 * least);
  task_count_ = (slice_.size() + task_size_ - 1) / task_size_;
  batches_.resize(std::max({batches_.size(), task_count_, team_.size()}));
  labels_.resize(batches_.size());
  const bool caches_roots = stored() >= options_.thresholds.states_before_caching_roots;
  const std::size_t turns = std::min(team_.size(), task_count_);
  std::atomic<std::size_t> next_task = 0;
  const auto work = [&](std::size_t index, std::size_t turn) {
    if (turn == 0) visitor.beside_slice();
    if (turn + 1 == turns) store_.spill_log();
    for (std::size_t task = 0; (task = next_task++) < task_count_;) {
      Worker& self = worker(index);
      if (caches_roots) self.state->start_caching();
      Batch& batch = batches_[plan_.divert ? index : task];
      batch.clear();
      labels_[task].clear();
      const std::size_t start = task * task_size_;
      const std::span<Root> roots =
          std::span(slice_).subspan(start, std::min(task_size_, slice_.size() - start));
      store_.log().read(first + start, roots);
      for (std::size_t i = 0; i < roots.size(); ++i) {
        system_.watch.poll();
        self.state->expect(roots[std::min(i + 2, roots.size() - 1)]);
        self.visit(first + start + i, roots[i], batch, labels_[task], visitor);
      }
      plan_.divert ? plan_.divert(index, batch.added()) : batch.sort_by_shard(store_.shard_count());
    }
  };
  team_.run(turns, task_count_ > 1 && is_worth_a_team(), std::ref(work));
  review_stuck_tests();
}

void Driver::share_out(std::size_t count, bool is_worth_it, const std::function<void(std::size_t)>& task) {
  team_.run(count, is_worth_it, [&](std::size_t /*worker*/, std::size_t index) { task(index); });
}

void Driver::store(std::span<Batch> batches) {
  std::size_t roots = 0;
  for (const Batch& batch : batches) roots += batch.added().size();
  const bool is_large = roots > 4 * options_.thresholds.task_size && is_worth_a_team();
  try {
    store_.add(batches, [&](std::size_t count, const auto& task) { share_out(count, is_large, task); });
  } catch (const std::length_error&) {
    throw Stopped(Stop::Size, "a search that keeps its edges has reached the limit of 4 billion states");
  }
  system_.reclaim();
}

void Driver::store_slice(Position first) {
  const std::span<Batch> batches = std::span(batches_).first(task_count_);
  Position child = stored();
  store(batches);
  for (std::size_t task = 0; task < task_count_; ++task) {
    tasks_.push_back({first + task * task_size_, std::exchange(child, child + batches[task].fresh().size())});
    if (plan_.graph != nullptr) plan_.graph->append(labels_[task], batches[task].nodes());
  }
  tasks_end_ = expanded_;
  system_.watch.count(stored());
  if (stored() > options_.max_states) throw Stopped(Stop::States);
  review_layout();
}

bool Driver::review_layout() {
  const bool is_poor = expanded_ < stored() && wants_new_layout();
  if (is_poor) repack();
  return is_poor;
}

bool Driver::wants_new_layout() {
  const Thresholds& thresholds = options_.thresholds;
  std::size_t escapes = 0;
  for (const std::unique_ptr<Worker>& each : workers_) escapes += each ? each->state->escapes() : 0;
  bool is_poor = escapes > stored() / 4 + thresholds.escapes_before_repacking;
  if (stored() < thresholds.states_before_sampling || std::exchange(has_sampled_, true)) return is_poor;
  if (const std::optional samples = sample_runs(system_, thresholds.steps_of_guess))
    is_poor |= !store_.foresee(layout_hints_from(system_, *samples), samples->states);
  return is_poor;
}

void Driver::repack() {
  const bool is_large = stored() > options_.thresholds.slice_size;
  store_.repack([&](std::size_t count, const auto& task) {
    share_out(count, is_large, [&](std::size_t index) {
      system_.watch.poll();
      task(index);
    });
  });
  for (const std::unique_ptr<Worker>& each : workers_) {
    if (each) each->use_layout(store_);
  }
}

void Driver::review_stuck_tests() {
  // With a graph at hand, the full test costs less than a step of a walk for each state.
  const std::size_t affordable = plan_.graph != nullptr ? 20'000 + expanded_ / 2 : 200'000 + 4 * expanded_;
  std::size_t steps = 0;
  for (const std::unique_ptr<Worker>& each : workers_) {
    may_have_stuck_thread_ |= each && each->stuck_walk.has_failed();
    steps += each ? each->stuck_walk.steps() : 0;
  }
  may_have_stuck_thread_ |= steps > affordable && !plan_.walks_at_any_cost;
}

bool Driver::has_left_paths_out() const {
  return std::ranges::any_of(workers_, [](const std::unique_ptr<Worker>& each) {
    return each && (each->expander.observations.path_flags & Path::partial) != 0;
  });
}

std::vector<por::Footprint> Driver::footprints() const {
  std::vector<por::Footprint> all(system_.tables.roles().all().size());
  for (const std::unique_ptr<Worker>& each : workers_) {
    if (!each) continue;
    for (std::size_t role = 0;
         const por::Footprint& seen : each->expander.engine.stepper.machine().footprints())
      all[role++] |= seen;
  }
  return all;
}

State Driver::state_at(Position position) {
  Root root = 0;
  store_.log().read(position, {&root, 1});
  StoredState& state = *worker(0).state;
  state.load(root);
  return state.unpacked();
}

Driver::Parent Driver::find_parent(Position first, Position end, Root target) {
  system_.watch.poll();
  Worker& self = worker(0);
  std::vector<Root> parents(end - first);
  store_.log().read(first, parents);
  std::optional<std::uint64_t> least;
  Parent best;
  for (std::size_t index = 0; index < parents.size(); ++index) {
    const std::optional transition = self.find_transition(parents[index], target);
    if (!transition) continue;
    const std::uint64_t fingerprint =
        parents.size() == 1 ? 0 : self.expander.engine.facts.fingerprint(self.state->unpacked());
    if (least && *least <= fingerprint) continue;
    least = fingerprint;
    best = {first + index, *transition};
  }
  if (!least) throw std::logic_error("a stored state has no parent");
  return best;
}

// The task that first found a state is expanded again.
std::vector<Transition> Driver::route_to(Position position) {
  std::vector<Transition> transitions;
  while (position != 0) {
    Root target = 0;
    store_.log().read(position, {&target, 1});
    const auto task = std::prev(std::ranges::upper_bound(tasks_, position, {}, &Task::first_child));
    const Parent parent =
        find_parent(task->first_parent,
                    std::next(task) == tasks_.end() ? tasks_end_ : std::next(task)->first_parent, target);
    transitions.push_back(parent.transition);
    position = parent.position;
  }
  std::ranges::reverse(transitions);
  return transitions;
}

SearchSummary Driver::finish() {
  store_.drop_set();
  batches_ = {};
  SearchSummary summary{.effort = {.states = stored()}, .frontier = frontier_};
  summary.coverage.resize(system_.code.sites().size());
  summary.shared_shapes.resize(system_.shapes.size());
  for (std::unique_ptr<Worker>& done : workers_) {
    if (!done) continue;
    summary.effort.transitions += done->transitions;
    summary.observations.add(std::move(done->expander.observations));
    const Machine& machine = done->expander.engine.stepper.machine();
    std::ranges::transform(summary.coverage, machine.coverage(), summary.coverage.begin(), std::bit_or());
    std::ranges::transform(summary.shared_shapes, machine.workspace().shared_shapes(),
                           summary.shared_shapes.begin(), std::bit_or());
    // A worker that a limit has stopped may have been halfway through anything.
    done.reset();
  }
  return summary;
}

}  // namespace heddle
