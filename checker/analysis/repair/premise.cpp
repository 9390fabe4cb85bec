#include "checker/analysis/repair/premise.hpp"

#include <algorithm>
#include <set>

#include "checker/analysis/repair/outline.hpp"

namespace heddle::synthesis {
namespace {

/// How far a spinning thread is followed. Past this, its loop may depend on any section.
constexpr std::size_t most_spinning_states = 1024;

bool changes_memory(const Event& event) {
  return (event.what == Event::What::Write && event.before != event.after) ||
         event.what == Event::What::Deletes;
}

class PremiseFinder {
 public:
  PremiseFinder(const Run& run, const Sections& sections)
      : run_(run), sections_(sections), stepper_(*run.system) {}

  Sections find() {
    if (run_.kind == Kind::Divergence && run_.cause.source == ViolationCause::Source::Fault)
      add(path_of(run_.turns.back()));
    if (run_.kind == Kind::Deadlock) for_each_thread(run_.last, [&](Address thread) { add_futures(thread); });
    if (run_.kind == Kind::Liveness) {
      for (const Run::Turn& turn : run_.turns) add_watched(turn);
    }
    return premise_;
  }

 private:
  template <class Visit>
  void for_each_thread(const Scene& scene, Visit visit) {
    run_.system->for_each_thread(scene.state, [&](Address thread) {
      if (scene.state[thread] != ended_thread) visit(thread);
    });
  }

  PathDetail path_of(Run::Turn turn) {
    return stepper_.step(turn.scene, turn.transition.thread).detail.paths.at(turn.transition.path);
  }

  /// The sections that a path enters.
  void add(const PathDetail& path) {
    for (const Site* const site : path.sites) {
      const Section stretch = stretch_of(site->instruction->place);
      if (site->op == ir::Op::Atomic && std::ranges::binary_search(sections_.all(), stretch))
        premise_.add(stretch);
    }
  }

  void add_futures(Address thread) {
    std::set<State> seen{run_.last.state};
    for (std::vector<Scene> open{run_.last}; !open.empty();) {
      if (seen.size() > most_spinning_states) {
        premise_ = sections_;
        return;
      }
      Scene scene = std::move(open.back());
      open.pop_back();
      const ToldStep told = stepper_.step(scene, thread);
      for (const PathDetail& path : told.detail.blocked) add(path);
      for (std::size_t path = 0; path < told.step.paths.size(); ++path) {
        add(told.detail.paths[path]);
        if ((told.step.paths[path].flags & (Path::real | Path::progress)) != Path::real) continue;
        if (Scene next = scene.after(told, path); seen.insert(next.state).second)
          open.push_back(std::move(next));
      }
    }
  }

  /// A section can cause a fair cycle in two ways. If it blocks, fairness lets the scheduler skip its thread.
  /// If it changes two things at once, it hides the state between them from the property.
  void add_watched(const Run::Turn& turn) {
    run_.system->watch.poll();
    stepper_.forget();
    if (const PathDetail path = path_of(turn); std::ranges::count_if(path.events, changes_memory) > 1)
      add(path);
    Scene scene = turn.scene;
    for_each_thread(turn.scene, [&](Address thread) {
      const ToldStep told = stepper_.step(scene, thread);
      for (const PathDetail& path : told.detail.blocked) add(path);
    });
  }

  const Run& run_;
  const Sections& sections_;
  AbstractStepper stepper_;
  Sections premise_;
};

}  // namespace

Sections premise_of(const Run& run, const Sections& sections) { return PremiseFinder(run, sections).find(); }

}  // namespace heddle::synthesis
