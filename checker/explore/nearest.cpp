#include "checker/explore/nearest.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "checker/explore/offences.hpp"
#include "checker/explore/turns.hpp"

namespace heddle {
namespace {

/// The queue keeps each state's garbage, so that threads keep their numbers; the set does not.
class Nearest {
 public:
  explicit Nearest(Simulator& simulator) : simulator_(simulator), start_(simulator.state()) {}

  std::optional<Schedule> run() {
    add({});
    for (std::size_t node = 0; !queue_.empty(); ++node, queue_.pop_front()) {
      simulator_.system().watch.poll();
      simulator_.system().watch.count(links_.size());
      simulator_.restore(queue_.front());
      for (const Offence& offence : offences_of(simulator_.engine(), simulator_.state())) {
        if (node == 0 && !offence.is_action()) known_.insert(offence.mark);
        if (offence.is_action() || !known_.contains(offence.mark)) return way_to(node, offence);
      }
      expand(node);
    }
    return std::nullopt;
  }

 private:
  struct Link {
    std::size_t parent = 0;
    Action action;
  };

  void add(Link link) {
    static_cast<void>(seen_.intern(simulator_.engine().collector.collect(simulator_.state())));
    if (seen_.size() == links_.size()) return;
    links_.push_back(link);
    queue_.push_back(simulator_.state());
  }

  void expand(std::size_t node) {
    for (Action action; action.thread < simulator_.threads().size(); ++action.thread) {
      for (action.path = 0; const Path* const path = simulator_.path_of(action); ++action.path) {
        simulator_.take(*path);
        add({node, action});
        simulator_.restore(queue_.front());
      }
    }
  }

  Schedule way_to(std::size_t node, const Offence& offence) {
    const Schedule last = failure_of(simulator_, {}, offence).schedule;
    Schedule way;
    for (; node != 0; node = links_[node].parent) way.push_back(links_[node].action);
    std::ranges::reverse(way);
    simulator_.restore(start_);
    way = gather_turns(simulator_, way);
    way.insert(way.end(), last.begin(), last.end());
    return way;
  }

  Simulator& simulator_;
  const State start_;
  VectorSet seen_;
  std::vector<Link> links_;
  std::deque<State> queue_;
  std::set<Mark> known_;
};

}  // namespace

std::optional<Schedule> way_to_nearest_violation(Simulator& simulator) { return Nearest(simulator).run(); }

}  // namespace heddle
