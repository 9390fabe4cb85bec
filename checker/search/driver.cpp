#include "checker/search/driver.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <optional>
#include <random>
#include <stdexcept>
#include <utility>

#include "checker/search/sampling.hpp"
#include "checker/search/shortcut.hpp"
#include "checker/search/stuck_walk.hpp"

namespace heddle {

class alignas(64) Driver::Worker {
 public:
  explicit Worker(Driver& driver)
      : expander(driver.system_, driver.plan_.guess),
        stuck_walk(expander.engine, driver.options_.thresholds.steps_of_stuck_test),
        plan_(driver.plan_),
        thresholds_(driver.options_.thresholds),
        is_in_doubt_(driver.may_have_stuck_thread_),
        first_object_(driver.system_.first_object),
        skips_twins_(!driver.system_.symmetric.empty() && !driver.system_.features->name_threads &&
                     !plan_.follows_each_thread) {
    expander.goes_past_violations = plan_.goes_past_violations;
    expander.engine.stepper.most_kept_bytes = thresholds_.bytes_of_cached_steps;

    use_layout(driver.store_);
  }

  void use_layout(StateStore& store) {
    state = std::make_unique<StoredState>(expander.engine, store.packer(), thresholds_);
    shortcut_ = std::make_unique<Shortcut>(expander, *state);
    if (plan_.graph != nullptr) recorder_.emplace(*plan_.graph, plan_.atoms, expander, *state);
    recent_ = {};
  }

  /// Gives the successors of a state to a batch, and any violation to the visitor.
  void visit(Position position, Root root, Batch& batch, std::vector<Word>& labels, Visitor& visitor) {
    state->load(root);
    Word* roster = nullptr;
    if (shortcut_->is_quiet() && take_shortcut(batch, labels, roster)) return;
    const std::optional cause = recorder_ ? expand_into_graph(*recorder_, batch, labels) : expand_into(batch);
    if (roster != nullptr) *roster = labels.back();
    if (cause) visitor.on_violation(expander.engine, state->unpacked(), position, *cause);
    if (!cause && !is_in_doubt_ && expander.may_hide_stuck_thread() &&
        stuck_walk.fails_first(state->unpacked()))
      visitor.on_doubt(position);
  }

  /// The first transition from a state to another, if the search would take one.
  std::optional<Transition> find_transition(Root from, Root to) {
    std::optional<Transition> way;
    state->load(from);
    const std::optional cause = follow_ample_set(
        expander.inspect_view(*state), [](std::size_t /*paths*/) {},
        [&](const LiveThread& live, std::uint32_t path, Root next) {
          if (!way && next == to) way = {live.thread, path};
        });
    return cause && cause->is_action() && !plan_.goes_past_violations ? std::nullopt : way;
  }

  Expander expander;
  std::unique_ptr<StoredState> state;
  StuckWalk stuck_walk;
  std::uint64_t transitions = 0;

 private:
  /// Calls `reserve` with the number of paths of each step that it follows, and `emit` with each successor.
  template <class Reserve, class Emit>
  [[gnu::always_inline]] std::optional<ViolationCause> follow_ample_set(std::optional<ViolationCause> cause,
                                                                        Reserve reserve, Emit emit) {
    const bool stops = !plan_.goes_past_violations;
    if (cause && stops) return cause;
    expander.choose_ample_set();
    if (!cause && (expander.flags() & Path::fault) != 0) cause = expander.find_fault();
    if (cause && stops) return cause;
    const std::span<const LiveThread> live_threads = expander.live_threads();
    const Root root = state->root();
    ThreadId previous = ended_thread;
    for (std::size_t index = 0; index < live_threads.size(); ++index) {
      const LiveThread& live = live_threads[index];
      const std::span<const Path> paths = live.step->paths;
      if (paths.empty() || !expander.is_in_ample_set(index)) continue;
      // Twins lead to the same states, unless a third thread tells them apart.
      if (skips_twins_ && std::exchange(previous, live.id) == live.id && live.thread < first_object_)
        continue;
      reserve(paths.size());
      const Root* const flips = state->flips(live);
      for (std::uint32_t path = 0; path < paths.size(); ++path) {
        if (flips != nullptr && (flips[path] & Packer::escape_bit) == 0) [[likely]] {
          emit(live, path, root ^ flips[path]);
        } else if ((paths[path].flags & Path::fault) != 0) {
          continue;
        } else if (const std::optional next = state->successor(paths[path])) {
          emit(live, path, *next);
        } else if (!cause) {
          cause = {ViolationCause::Source::Leak, {live.thread, path}};
          if (stops) return cause;
        }
      }
    }
    return cause;
  }

  /// It declines if a graph needs a roster that is not known yet. `roster` then says where to note that.
  bool take_shortcut(Batch& batch, std::vector<Word>& labels, Word*& roster) {
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    std::uint64_t count = 0;
    if (recorder_) {
      const std::optional shape = shortcut_->shape();
      roster = shape ? recorder_->roster_of_quiet(*shape) : nullptr;
      if (roster == nullptr || *roster == 0) return false;
      labels.push_back(*roster);
    }
    shortcut_->for_each_successor(reserve, [&](Root next) {
      ++count;
      batch.add(next, recorder_ || recent_.may_be_new(next));
    });
    transitions += count;
    return true;
  }

  std::optional<ViolationCause> expand_into(Batch& batch) {
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    std::uint64_t count = 0;
    std::optional cause =
        follow_ample_set(expander.inspect_view(*state), reserve,
                         [&](const LiveThread& /*live*/, std::uint32_t /*path*/, Root next) {
                           ++count;
                           batch.add(next, recent_.may_be_new(next));
                         });
    transitions += count;
    if (!cause) cause = expander.find_deadlock(*state);
    return cause;
  }

  std::optional<ViolationCause> expand_into_graph(GraphRecorder& recorder, Batch& batch,
                                                  std::vector<Word>& labels) {
    std::optional cause = expander.inspect_view(*state);
    recorder.begin_node(!cause || plan_.goes_past_violations);
    const auto reserve = [&](std::size_t paths) { batch.reserve_more(paths); };
    cause = follow_ample_set(cause, reserve, [&](const LiveThread& live, std::uint32_t path, Root next) {
      ++transitions;
      batch.add(next);
      recorder.add_edge(live, path);
    });
    if (expander.kind().stands_still && plan_.follows_each_thread) {
      reserve(1);
      batch.add(state->root());
      recorder.add_repeating_edge();
    }
    if (!cause) cause = expander.find_deadlock(*state);
    recorder.end_node(cause.has_value(), labels);
    return cause;
  }

  const Plan& plan_;
  const Thresholds& thresholds_;
  const bool& is_in_doubt_;
  Address first_object_;
  bool skips_twins_;
  std::unique_ptr<Shortcut> shortcut_;
  RecentRoots recent_;
  std::optional<GraphRecorder> recorder_;
};

Driver::Driver(System& system, const SearchOptions& options, const Plan& plan)
    : system_(system),
      options_(options),
      plan_(plan),
      team_(options.jobs),
      store_(system.layout_hints(), plan.start != nullptr ? *plan.start : Engine(system).initial_state(),
             std::bit_ceil(std::max<std::size_t>(8, 4 * options.jobs)),
             plan.graph != nullptr ? StateStore::Numbering::On : StateStore::Numbering::Off),
      workers_(options.jobs) {
  if (plan.graph != nullptr) plan.graph->has_store_buffers = system.features->buffers_writes;
}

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
      for (Position position = first + start; const Root root : roots) {
        system_.watch.poll();
        self.visit(position++, root, batch, labels_[task], visitor);
      }
      plan_.divert ? plan_.divert(index, batch.added()) : batch.sort_by_shard(store_.shard_count());
    }
  };
  team_.run(turns, task_count_ > 1, std::ref(work));
  review_stuck_tests();
}

void Driver::share_out(std::size_t count, bool is_worth_it, const std::function<void(std::size_t)>& task) {
  team_.run(count, is_worth_it, [&](std::size_t /*worker*/, std::size_t index) { task(index); });
}

void Driver::store(std::span<Batch> batches) {
  std::size_t roots = 0;
  for (const Batch& batch : batches) roots += batch.added().size();
  const bool is_large = roots > 4 * options_.thresholds.task_size;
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

std::vector<State> Driver::sample(Position end) {
  constexpr std::size_t most_states = 512;
  constexpr std::size_t most_words = std::size_t{1} << 19U;
  std::vector<State> states;
  for (std::size_t words = 0; end > 0 && states.size() < most_states && words < most_words;)
    words += states.emplace_back(state_at(--end)).size();
  return states;
}

// It takes one state at random from each of many stretches of equal length.
std::vector<State> Driver::sample_evenly() {
  constexpr std::size_t least_states = 4096;
  constexpr std::size_t most_states = 65536;
  constexpr std::size_t most_words = std::size_t{1} << 22U;
  const std::size_t affordable = std::max<std::size_t>(1, most_words / state_at(stored() - 1).size());
  const std::size_t count =
      std::min({stored(), affordable, std::clamp(stored() / 64, least_states, most_states)});
  std::minstd_rand random;
  std::vector<State> states;
  const auto start_of = [&](std::uint64_t stretch) {
    return static_cast<Position>(stretch * stored() / count);
  };
  for (std::size_t index = 0; index < count; ++index) {
    system_.watch.poll();
    states.push_back(state_at(start_of(index) + random() % (start_of(index + 1) - start_of(index))));
  }
  return states;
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
