#include "checker/traces/action_graph.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace heddle::traces {
namespace {

bool is_local_event(const Event& event) {
  using enum Event::What;
  constexpr std::array local{Value, Makes, Joins, Ends, Calls, Returns};
  return std::ranges::find(local, event.what) != local.end();
}

bool is_local_path(const PathDetail& path) { return std::ranges::all_of(path.events, is_local_event); }

}  // namespace

ActionGraph::ActionGraph(const ir::Program& program, Alphabet& alphabet, bool shows_tries, Watch& watch,
                         Effort& effort)
    : system_(program, {}, watch),
      expander_(system_),
      notation_(system_, alphabet, shows_tries),
      shows_tries_(shows_tries),
      effort_(effort) {
  vertices_[intern(std::array<Word, 1>{})].phase = Phase::Done;
  key_ = expander_.engine.initial_state();
  ObjectNumbers(system_).pack(key_, expander_.engine.collector, 0);
  intern(key_);
}

const std::vector<ActionGraph::Edge>& ActionGraph::edges(Node node) {
  if (vertices_[node].phase == Phase::New) settle(node);
  return vertices_[node].edges;
}

ActionGraph::Node ActionGraph::intern(Words key) {
  const Node node = keys_.intern(key) - 1;
  if (node == vertices_.size()) {
    vertices_.emplace_back();
    if (key[0] != 0) system_.watch.count(++effort_.states);
  }
  return node;
}

/// Gives the node's state, and makes it the current one.
Words ActionGraph::load(Node node) {
  const Words key = keys_[node + 1];
  state_.assign(key.begin(), key.begin() + key[0]);
  numbers_ = key.subspan(key[0]);
  return key.first(key[0]);
}

// Local steps are followed depth first. One that leads back to an open node closes a loop, and a thread in
// such a loop must not keep the others from moving.
void ActionGraph::settle(Node root) {
  std::vector<std::pair<Node, std::size_t>> stack{{root, 0}};
  expand(root);
  while (!stack.empty()) {
    Vertex& vertex = vertices_[stack.back().first];
    const std::size_t next = stack.back().second++;
    if (!vertex.is_passing || next == vertex.edges.size()) {
      vertex.phase = Phase::Done;
      stack.pop_back();
    } else if (const Node to = vertex.edges[next].to; vertices_[to].phase == Phase::New) {
      expand(to);
      stack.emplace_back(to, 0);
    }
  }
}

void ActionGraph::expand(Node node) {
  system_.watch.poll();
  memory_.release();
  load(node);
  Vertex& vertex = vertices_[node];
  vertex.phase = Phase::Open;
  const std::optional race = expander_.inspect(state_);
  if (expander_.is_final() && !system_.is_initialising(state_)) {
    vertex.edges.push_back({Alphabet::silent, end});
    return;
  }
  for (const Move& move : expander_.moves()) {
    vertex.is_passing = take_local_step(node, move.thread);
    if (vertex.is_passing) return;
  }
  if (race) {
    vertex.edges.push_back({Alphabet::abort, end});
    if (!race_) race_ = {node, *race};
    return;
  }
  for (const Move& move : expander_.moves()) take_step(node, move.thread);
  if (!failure_) note_failure(node);
}

/// Says whether the thread's step is local and closes no loop, so that no other need be taken.
bool ActionGraph::take_local_step(Node node, Address thread) {
  // The end of a thread is visible if it may end the execution, and with it the daemons.
  const Step& known = expander_.engine.stepper.step(state_, thread);
  if (known.paths.empty() || !known.accesses.empty() || (known.flags & (Path::visible | Path::fault)) != 0)
    return false;
  StepDetail detail;
  const Step step = expander_.engine.stepper.machine().step(state_, thread, memory_, &detail);
  if (!detail.blocked.empty() || !std::ranges::all_of(detail.paths, is_local_path)) return false;
  bool loops = false;
  for (std::size_t i = 0; i < step.paths.size(); ++i) {
    const Node to = follow(node, thread, step.paths[i], detail.paths[i]);
    loops = loops || vertices_[to].phase == Phase::Open;
  }
  return !loops;
}

void ActionGraph::take_step(Node node, Address thread) {
  StepDetail detail{.joins_paths = system_.is_initialising(state_)};
  const Step step = expander_.engine.stepper.machine().step(state_, thread, memory_, &detail);
  for (std::size_t i = 0; i < step.paths.size(); ++i) {
    if ((step.paths[i].flags & Path::fault) == 0) follow(node, thread, step.paths[i], detail.paths[i]);
  }
  if (shows_tries_ && !system_.is_initialising(state_)) add_tries(node, thread, detail);
}

void ActionGraph::add_tries(Node node, Address thread, const StepDetail& detail) {
  const auto add_loop = [&](const PathDetail& path, auto spell) {
    ObjectNumbers objects(system_, numbers_);
    const Trace actions = (notation_.*spell)(path, objects);
    if (actions.empty()) return;
    draft_ = state_;
    link(node, thread, actions, objects);
  };
  for (const PathDetail& path : detail.blocked) add_loop(path, &Notation::failed_entry);
  // The environment of an open program may hold any lock.
  const std::vector<PathDetail>& any = detail.paths.empty() ? detail.blocked : detail.paths;
  if (system_.program.semantics.open && !any.empty()) add_loop(any.front(), &Notation::failed_try);
}

void ActionGraph::note_failure(Node node) {
  const bool progresses = std::ranges::any_of(
      expander_.moves(), [](const Move& move) { return (move.step->flags & Path::progress) != 0; });
  if (const std::optional fault = expander_.find_fault()) {
    failure_ = {node, *fault};
  } else if (!progresses && !expander_.is_cut() && is_deadlock(expander_.engine, state_)) {
    failure_ = {node, {Finding::Source::Deadlock}};
  }
}

ActionGraph::Node ActionGraph::follow(Node node, Address thread, const Path& path, const PathDetail& told) {
  take(draft_ = state_, path);
  ObjectNumbers objects(system_, numbers_);
  const bool is_shown = !system_.is_initialising(state_) && (path.flags & Path::cut) == 0;
  return link(node, thread, is_shown ? notation_.actions(told, draft_, objects) : Trace{}, objects);
}

/// Adds a way by some actions to the node of `draft_`, and gives that node.
ActionGraph::Node ActionGraph::link(Node node, Address thread, const Trace& actions,
                                    const ObjectNumbers& objects) {
  system_.watch.poll();
  ++effort_.transitions;
  key_ = expander_.engine.collector.collect(draft_);
  objects.pack(key_, expander_.engine.collector, draft_.size());
  const Node target = intern(key_);
  if (Vertex& vertex = vertices_[target]; target != start && vertex.parent == end) {
    vertex.parent = node;
    vertex.mover = thread;
  }
  Node next = target;
  for (std::size_t i = actions.size(); i > 1; --i) {
    const Edge edge{actions[i - 1], next};
    next = intern(std::array{Word{0}, edge.label, edge.to});
    vertices_[next] = {{edge}, Phase::Done};
  }
  vertices_[node].edges.push_back({actions.empty() ? Alphabet::silent : actions.front(), next});
  return target;
}

std::optional<Route> ActionGraph::route_to_violation() {
  const std::optional<Sighting>& sighting = race_ ? race_ : failure_;
  if (!sighting) return std::nullopt;
  Engine& engine = expander_.engine;
  Route route{.finding = sighting->finding};
  for (Node node = sighting->node; node != start; node = vertices_[node].parent) {
    const Vertex& vertex = vertices_[node];
    const Words wanted = load(node);
    // A failed try only names objects.
    if (std::ranges::equal(wanted, load(vertex.parent))) continue;
    engine.stepper.forget_recent();
    const std::span<const Path> paths = engine.stepper.step(state_, vertex.mover).paths;
    const auto taken = std::ranges::find_if(paths, [&](const Path& path) {
      return (path.flags & Path::fault) == 0 && std::ranges::equal(engine.successor(state_, path), wanted);
    });
    if (taken == paths.end()) throw std::logic_error("an edge of the action graph is no step");
    route.hops.push_back({vertex.mover, static_cast<std::uint32_t>(taken - paths.begin())});
  }
  std::ranges::reverse(route.hops);
  return route;
}

}  // namespace heddle::traces
