#include "checker/search/lift.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <tuple>

#include "checker/machine/renamer.hpp"
#include "checker/search/races.hpp"

namespace heddle {
namespace {

void require(bool holds) {
  if (!holds) throw std::logic_error("a counterexample cannot be replayed without reduction");
}

}  // namespace

Lift::Lift(System& reduced, Simulator& simulator)
    : engine_(reduced), simulator_(simulator), names_(reduced.renames_ids ? reduced.ids.count() : 0) {
  restart();
}

void Lift::restart() {
  simulator_.restart();
  schedule_.clear();
  state_ = engine_.initial_state();
  plain_.resize(state_.size());
  std::iota(names_.begin(), names_.end(), 0);
  std::iota(plain_.begin(), plain_.end(), 0);
  rename(state_.size());
}

Lift::Lift(Simulator& simulator)
    : engine_(simulator.system()),
      simulator_(simulator),
      state_(engine_.collector.collect(simulator.state())),
      plain_(simulator.state().size()) {
  std::iota(plain_.begin(), plain_.end(), 0);
  rename(plain_.size());
}

void Lift::rename(std::size_t old_length) {
  std::vector<Address> renamed(state_.size());
  for (Address address = 1; address < old_length; ++address) {
    if (const Address moved = engine_.collector.moved(address); moved != 0) renamed[moved] = plain_[address];
  }
  plain_ = std::move(renamed);
  const std::vector<Word> old = names_;
  for (Word id = 0; const Word fresh : engine_.collector.renaming()) names_[fresh] = old[id++];
}

void Lift::adopt_names(std::initializer_list<Address*> threads) {
  if (names_.empty()) return;
  Renamer& renamer = engine_.collector.renamer();
  state_ = renamer.rename(state_, names_);
  const std::vector<Address> old = plain_;
  for (Address cell = 0; cell < old.size(); ++cell) plain_[renamer.moved(cell)] = old[cell];
  for (Address* const thread : threads) *thread = renamer.moved(*thread);
  std::iota(names_.begin(), names_.end(), 0);
}

void Lift::take_path(Address thread, const ToldStep& told, std::size_t index) {
  // Both make the same objects in the same order.
  const std::span<const Change> changes = told.step.paths[index].changes;
  const auto grown = std::ranges::find(changes, Address{0}, &Change::address);
  plain_.resize(grown == changes.end() ? state_.size() : grown->value);
  std::iota(plain_.begin() + std::ssize(state_), plain_.end(), Address(simulator_.state().size()));

  const Schedule actions = run(thread, told.detail.paths[index]);
  schedule_.insert(schedule_.end(), actions.begin(), actions.end());
}

// The order of a step's paths depends on the names of the ids. So the step runs again under the simulator's
// names, and the path of the search is found by where it leads.
void Lift::follow_renamed(Transition transition) {
  Collector& collector = engine_.collector;
  const std::shared_ptr searched = tell(transition.thread);
  const std::optional<Fault>& fault = searched->detail.paths[transition.path].fault;
  State target = state_;
  take(target, searched->step.paths[transition.path]);
  const std::vector<Word> names = names_;
  adopt_names({&transition.thread});
  const std::shared_ptr told = tell(transition.thread);
  if (fault) {
    const auto likeness = [&](const PathDetail& path) {
      return std::tuple(path.fault.has_value(), path.fault && path.fault->kind() == fault->kind(),
                        path.fault && path.fault->site == fault->site);
    };
    const auto found = std::ranges::max_element(told->detail.paths, {}, likeness);
    require(found != told->detail.paths.end() && found->fault);
    take_path(transition.thread, *told, static_cast<std::size_t>(found - told->detail.paths.begin()));
    return;
  }
  const State wanted = collector.collect(target, names);
  const bool leaks = collector.leaked() != 0;
  std::vector<Address> in_wanted(target.size());
  for (Address cell = 1; cell < target.size(); ++cell) in_wanted[cell] = collector.moved(cell);
  const auto found = std::ranges::find_if(told->step.paths, [&](const Path& path) {
    State next = state_;
    take(next, path);
    return (path.flags & Path::fault) == 0 && collector.collect(next, {}) == wanted &&
           leaks == (collector.leaked() != 0);
  });
  require(found != told->step.paths.end());
  take_path(transition.thread, *told, static_cast<std::size_t>(found - told->step.paths.begin()));
  state_ = wanted;
  rename(plain_.size());

  for (Address& cell : in_wanted) cell = plain_[cell];
  plain_ = std::move(in_wanted);
  names_ = names;
  state_ = collector.collect(target);
  rename(plain_.size());
}

// Of the paths that meet within an action only the first goes on. So `tell` tries objects in the
// simulator's order, and the path of the search must be found again by where it leads.
std::size_t Lift::same_path(const ToldStep& told, Transition transition) {
  if (!engine_.system.features->choose_objects) return transition.path;
  const auto target = [&](const Path& path) {
    return (path.flags & Path::fault) != 0 ? State{} : engine_.successor(state_, path);
  };
  const State wanted =
      target(engine_.stepper.machine().step(state_, transition.thread, memory_).paths[transition.path]);
  const auto found = std::ranges::find(told.step.paths, wanted, target);
  require(found != told.step.paths.end());
  return static_cast<std::size_t>(found - told.step.paths.begin());
}

void Lift::follow(Transition transition) {
  engine_.system.watch.poll();
  memory_.release();
  if (!names_.empty()) {
    follow_renamed(transition);
    return;
  }
  const std::shared_ptr told = tell(transition.thread);
  const std::size_t index = same_path(*told, transition);
  const Path& path = told->step.paths[index];
  take_path(transition.thread, *told, index);
  if ((path.flags & Path::fault) != 0) return;
  state_ = engine_.successor(state_, path);
  rename(plain_.size());
}

// A merged step ends where a plain one does, and the two run the same instructions.
Schedule Lift::run(Address thread, const PathDetail& path, Approaches* approaches) {
  std::uint32_t number = simulator_.number_of(plain_[thread]);
  std::vector<Choice> choices = path.choices;
  for (Choice& choice : choices | std::views::filter(&Choice::is_address)) {
    if (choice.value < plain_.size()) choice.value = plain_[choice.value];
  }
  Schedule actions;
  std::span<const Choice> left = choices;
  std::span<const Drained> drains = path.drained;
  std::uint64_t instructions = 0;
  std::uint64_t goal = path.instructions;
  // After a meeting, each thread has the local code left that it has run beyond its plain turn.
  std::vector<Turn> turns;
  const auto is_faulty = [](const PathDetail& plain) { return plain.fault.has_value(); };
  const auto note_accesses = [&](const Step& step) {
    for (const Access& access : step.accesses)
      approaches->all.push_back({access, approaches->paths.size(), actions.size()});
  };
  do {
    require(simulator_.is_running(number));
    const ToldStep& told = simulator_.tell_step_in_passing(number, Telling::NoEvents);
    if (approaches != nullptr) note_accesses(told.step);

    if (!drains.empty() && drains.front().instructions == instructions) {
      const std::optional drain = told.drain_of(plain_[drains.front().cell]);
      require(drain.has_value());
      actions.push_back({number, drain.value_or(0)});
      if (told.detail.paths[actions.back().path].fault) break;
      drains = drains.subspan(1);
      simulator_.take(told.step.paths[actions.back().path]);
      continue;
    }
    const auto same = std::ranges::find_if(told.detail.paths, [&](const PathDetail& plain) {
      return plain.drained.empty() && plain.choices.size() <= left.size() &&
             std::ranges::equal(plain.choices, left.first(plain.choices.size()));
    });
    if (same == told.detail.paths.end() && approaches != nullptr) break;
    require(same != told.detail.paths.end() || path.fault);
    // The two may notice a loop at different rounds, and so after different choices.
    const auto taken =
        same != told.detail.paths.end() ? same : std::ranges::find_if(told.detail.paths, is_faulty);

    require(taken != told.detail.paths.end());
    actions.push_back({number, static_cast<std::uint32_t>(taken - told.detail.paths.begin())});
    if (taken->fault) break;
    left = left.subspan(taken->choices.size());
    instructions += taken->instructions;
    for (std::size_t i = taken->turns.size(); i-- > 0;) {
      turns.push_back({taken->turns[i].thread, path.turns.at(i).instructions - taken->turns[i].instructions});
      instructions = goal;
    }
    simulator_.take(told.step.paths[actions.back().path]);
    for (; instructions >= goal && !turns.empty(); turns.pop_back()) {
      number = simulator_.number_of(turns.back().thread);
      goal += turns.back().instructions;
    }
  } while (instructions < goal || !drains.empty());
  return actions;
}

/// The shortest approach to each access, in the order of the accesses.
Lift::Approaches Lift::approaches_of(Address thread) {
  const State start = simulator_.state();
  const std::shared_ptr told = tell(thread);
  Approaches approaches;
  for (const std::vector<PathDetail>* paths : {&told->detail.paths, &told->detail.blocked}) {
    for (const PathDetail& path : *paths) {
      Schedule actions = run(thread, path, &approaches);
      approaches.paths.push_back(std::move(actions));
      simulator_.restore(start);
    }
  }
  std::erase_if(approaches.all,
                [&](const Approach& approach) { return approach.access.address >= start.size(); });
  std::ranges::sort(approaches.all, {}, [](const Approach& approach) {
    return std::tie(approach.access, approach.length, approach.path);
  });
  const auto repeats = std::ranges::unique(approaches.all, {}, &Approach::access);
  approaches.all.erase(repeats.begin(), repeats.end());
  return approaches;
}

// On the way to the nearest conflict there is none, so one thread can go all its way before the other.
void Lift::meet(Address first, Address second) {
  adopt_names({&first, &second});
  const Approaches ours = approaches_of(first);
  const Approaches theirs = approaches_of(second);
  const auto address_of = [](const Approach& approach) { return approach.access.address; };
  std::pair<const Approach*, const Approach*> nearest;
  for (const Approach& a : ours.all) {
    for (const Approach& b : std::ranges::equal_range(theirs.all, a.access.address, {}, address_of)) {
      const bool is_nearer =
          nearest.first == nullptr || a.length + b.length < nearest.first->length + nearest.second->length;
      if (is_nearer && find_race({&a.access, 1}, {&b.access, 1})) nearest = {&a, &b};
    }
  }
  require(nearest.first != nullptr);
  std::copy_n(ours.paths[nearest.first->path].begin(), nearest.first->length, std::back_inserter(schedule_));
  std::copy_n(theirs.paths[nearest.second->path].begin(), nearest.second->length,
              std::back_inserter(schedule_));
}

void Lift::take_prefixes() {
  adopt_names({});
  std::vector<LiveThread> live_threads;
  static_cast<void>(engine_.list_live_threads(state_, live_threads));
  for (const LiveThread& live : live_threads) {
    const std::shared_ptr told = tell(live.thread);
    if (!told->step.paths.empty() || told->detail.blocked.empty() || told->detail.blocked.front().prefix == 0)
      continue;
    const Schedule actions = run(live.thread, {.instructions = told->detail.blocked.front().prefix});
    schedule_.insert(schedule_.end(), actions.begin(), actions.end());
  }
}

Schedule lift(System& reduced, const Route& route, Simulator& simulator) {
  const Reprieve reprieve(reduced.watch);
  Lift lift(reduced, simulator);
  for (const Transition transition : route.transitions) lift.follow(transition);
  const ViolationCause& cause = route.cause;
  if (cause.is_action()) lift.follow(cause.transition);
  if (cause.source == ViolationCause::Source::Race) lift.meet(cause.transition.thread, cause.other);
  if (cause.source == ViolationCause::Source::Deadlock || cause.source == ViolationCause::Source::Stuck)
    lift.take_prefixes();
  return lift.take_schedule();
}

}  // namespace heddle
