// Finds the context switches that a failing run depends on. Local code commutes with other threads, so only
// an *anchor* matters: an instruction that other threads may notice. A section rules the run out only if it
// holds two successive anchors of a thread between which another thread acts. Such a section lies in the call
// frame that both anchors share, or around one of the calls that lead to that frame.

#include "checker/analysis/repair/switches.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "checker/analysis/repair/outline.hpp"
#include "checker/search/races.hpp"

namespace heddle::synthesis {
namespace {

using ir::Op;

/// A thread that does this many local steps is taken to have come to an anchor.
constexpr std::size_t steps_to_anchor = 256;

/// Where a thread has been since its last anchor.
class Trail {
 public:
  /// Continues the trail at the start of a step.
  void resume(const Stack& stack) {
    calls_.clear();
    for (const Frame& frame : std::span(stack.frames).first(stack.frames.size() - 1))
      calls_.push_back(stretch_of(frame.site->instruction->place));
  }

  /// Extends the trail to an instruction. Jumps and the like are left out, since their places mislead.
  void reach(const Site& site, bool is_anchor) {
    const bool jumps_back = (site.op == Op::Jump || site.op == Op::Repeat) && site.id <= site.pc;
    if (leaves_frame(site)) {
      spans_.resize(std::min(spans_.size(), calls_.size()));
    } else if ((is_anchor || jumps_back || site.op == Op::Call) && calls_.size() < spans_.size()) {
      spans_[calls_.size()] = spans_[calls_.size()].spanning(stretch_of(site.instruction->place));
    }
  }

  /// Runs the instruction that it has reached.
  void pass(const Site& site, bool is_anchor) {
    if (is_anchor) {
      spans_ = calls_;
      if (!leaves_frame(site)) spans_.push_back(stretch_of(site.instruction->place));
    }
    if (site.op == Op::Call) calls_.push_back(stretch_of(site.instruction->place));
    if (site.op == Op::Return && !calls_.empty()) calls_.pop_back();
  }

  /// For each frame that has lasted since the anchor, the text that it has covered.
  [[nodiscard]] const std::vector<Section>& spans() const { return spans_; }

 private:
  /// The call and the return of an operation are outside all statements of its function.
  static bool leaves_frame(const Site& site) {
    return site.op == Op::Return || site.op == Op::Respond || site.op == Op::Invoke;
  }

  std::vector<Section> calls_;
  std::vector<Section> spans_;
};

class SwitchFinder {
 public:
  explicit SwitchFinder(const Run& run)
      : run_(run), system_(*run.system), stepper_(system_), codec_(system_), trails_(run.threads.size()) {}

  std::vector<Section> find() {
    for (std::size_t turn = 0; turn < run_.turns.size(); ++turn) play(turn);
    const bool ends_in_fault = run_.cause.source == ViolationCause::Source::Fault;
    for (std::uint32_t thread = 0; thread < run_.threads.size(); ++thread) {
      const Address address = run_.threads[thread];
      if (address == 0 || (ends_in_fault && thread == run_.turns.back().thread)) continue;
      go_to_anchor(trails_[thread], cut_at_.contains(thread) ? cut_at_.at(thread)->scene : run_.last,
                   cut_at_.contains(thread) ? cut_at_.at(thread)->transition.thread : address);
    }
    if (run_.cause.source == ViolationCause::Source::Race) add_race();
    return {found_.begin(), found_.end()};
  }

 private:
  [[nodiscard]] bool is_anchor(const Site& site) const {
    const ir::Reach reach = ir::traits(site.op).reach;
    if (reach == ir::Reach::Shared || site.op == Op::Require || site.op == Op::Begin) return true;
    // A section that blocks undoes its local work. That matters for a choice, and for the loss of an object.
    if (run_.kind == Kind::Deadlock || run_.kind == Kind::Liveness) return site.op == Op::Choose;
    return run_.kind == Kind::Leak && reach == ir::Reach::Local &&
           ir::traits(site.op).id != ir::IdKind::Target && site.op != Op::Return && site.op != Op::Call;
  }

  void add(const Trail& trail) { found_.insert(trail.spans().begin(), trail.spans().end()); }

  void resume(Trail& trail, const Scene& scene, Address thread) {
    codec_.unpack(system_.chunk(scene.state, thread), thread_);
    trail.resume(thread_.stack);
  }

  void play(std::size_t index) {
    system_.watch.poll();
    stepper_.forget();
    Run::Turn turn = run_.turns[index];
    const ToldStep told = stepper_.step(turn.scene, turn.transition.thread);
    if ((told.step.paths[turn.transition.path].flags & Path::cut) != 0) {
      cut_at_[turn.thread] = &run_.turns[index];
      return;
    }
    Trail& trail = trails_[turn.thread];
    resume(trail, turn.scene, turn.transition.thread);
    const std::vector<const Site*>& sites = told.detail.paths[turn.transition.path].sites;
    for (const Site* const site : sites) {
      const bool anchors = is_anchor(*site);
      trail.reach(*site, anchors);
      if (anchors && std::exchange(last_, turn.thread) != turn.thread) add(trail);
      trail.pass(*site, anchors);
    }
    // A spurious wakeup runs no instruction. An `ltl` property and fairness watch like one more thread.
    const Scene& next = index + 1 < run_.turns.size() ? run_.turns[index + 1].scene : run_.last;
    if (sites.empty() || (run_.kind == Kind::Liveness && view_of(turn.scene, turn.transition.thread) !=
                                                             view_of(next, turn.transition.thread)))
      last_.reset();
  }

  void add_atoms(Scene& scene, const ir::Formula& formula, Word member, std::vector<Word>& view) {
    if (formula.connective != ir::Connective::Atom) {
      for (const ir::Formula& operand : formula.operands) add_atoms(scene, operand, member, view);
      return;
    }
    const Words arguments(&member, system_.program.functions[formula.function].parameters);
    const Step value = stepper_.evaluate(scene, formula.function, arguments).step;
    view.push_back((value.flags & Path::fault) != 0 ? 2 : value.result);
  }

  /// The values of all atoms, and which of the other threads are enabled.
  std::vector<Word> view_of(Scene scene, Address mover) {
    std::vector<Word> view;
    for (const ir::TemporalProperty& property : system_.program.temporal_properties) {
      for (Word member = 0; member < property.family_size.value_or(1); ++member)
        add_atoms(scene, property.formula, member, view);
    }
    system_.for_each_thread(scene.state, [&](Address thread) {
      if (thread != mover && scene.state[thread] != ended_thread)
        view.push_back(stepper_.step(scene, thread).step.flags & Path::real);
    });
    return view;
  }

  /// Whether the path has an anchor. If so, the trail stops there.
  bool walk_to_anchor(Trail& trail, const PathDetail& path, bool is_cut) const {
    for (const Site* const& site : path.sites) {
      const bool anchors = is_anchor(*site) || (is_cut && &site == &path.sites.back());
      trail.reach(*site, anchors);
      if (anchors) return true;
      trail.pass(*site, false);
    }
    return false;
  }

  /// The run ends with this thread between two anchors. It is followed along any one path to the next, since
  /// a section must hold both.
  void go_to_anchor(Trail trail, Scene scene, Address thread) {
    for (std::size_t steps = 0; steps < steps_to_anchor && !trail.spans().empty(); ++steps) {
      if (scene.state[thread] == ended_thread) return;
      const ToldStep told = stepper_.step(scene, thread);
      if (told.detail.paths.empty() && told.detail.blocked.empty()) break;
      resume(trail, scene, thread);
      const bool blocks = told.detail.paths.empty();
      const PathDetail& path = blocks ? told.detail.blocked.front() : told.detail.paths.front();
      if (walk_to_anchor(trail, path, !blocks && (told.step.paths.front().flags & Path::cut) != 0) || blocks)
        break;
      if (path.fault) return;
      scene = scene.after(told, 0);
    }
    add(trail);
  }

  void add_race() {
    Scene scene = run_.last;
    const std::array threads{run_.cause.transition.thread, run_.cause.other};
    const std::array steps{stepper_.step(scene, threads[0]), stepper_.step(scene, threads[1])};
    if (const std::optional race = find_race(steps[0].step.accesses, steps[1].step.accesses)) {
      add_racer(threads[0], steps[0], race->first);
      add_racer(threads[1], steps[1], race->second);
    }
  }

  /// A section can isolate an access. It can also hold a write back, if it goes on to something that blocks.
  void add_racer(Address thread, const ToldStep& told, const Access& access) {
    const auto walk = [&](const PathDetail& path) {
      Trail trail;
      resume(trail, run_.last, thread);
      int isolations = 0;
      for (const Site* const site : path.sites) {
        isolations += (site->op == Op::Atomic ? 1 : 0) - (site->op == Op::EndAtomic ? 1 : 0);
        trail.reach(*site, is_anchor(*site));
        trail.pass(*site, is_anchor(*site));
        if (is_anchor(*site) && isolations == 0 && !access.isolated) add(trail);
      }
      return trail;
    };
    for (const PathDetail& path : told.detail.blocked) walk(path);
    for (std::size_t path = 0; path < told.detail.paths.size(); ++path) {
      const Trail trail = walk(told.detail.paths[path]);
      if (access.writes && (told.step.paths[path].flags & (Path::fault | Path::cut)) == 0)
        go_to_anchor(trail, run_.last.after(told, path), thread);
    }
  }

  const Run& run_;
  System& system_;
  AbstractStepper stepper_;
  ThreadCodec codec_;
  Thread thread_;
  std::vector<Trail> trails_;                         ///< By thread.
  std::map<std::uint32_t, const Run::Turn*> cut_at_;  ///< By thread. It is as if the turn were never taken.
  std::optional<std::uint32_t> last_;                 ///< The thread of the last anchor.
  std::set<Section> found_;
};

}  // namespace

std::vector<Section> switches_of(const Run& run) { return SwitchFinder(run).find(); }

}  // namespace heddle::synthesis
