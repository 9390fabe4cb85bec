#include "checker/analysis/traces/action_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "checker/analysis/traces/regions.hpp"
#include "checker/semantics/semantics.hpp"

namespace heddle::traces {
namespace {

bool is_local_event(const Event& event) {
  using enum Event::What;
  constexpr std::array local{Value, Makes, Joins, Ends, Calls, Returns};
  return std::ranges::find(local, event.what) != local.end();
}

bool is_local_path(const PathDetail& path) { return std::ranges::all_of(path.events, is_local_event); }

}  // namespace

ActionGraph::ActionGraph(const ir::Program& program, Alphabet& alphabet, Options options, Watch& watch,
                         Effort& effort)
    : system_(system_of(program, {}, watch)),
      expander_(system_),
      notation_(system_, alphabet, options.shows_tries),
      merges_(system_, options.shows_tries),
      codec_(system_),
      options_(options),
      effort_(effort) {
  vertices_[intern(std::array<Word, 1>{})].phase = Phase::Done;
  key_ = expander_.engine.initial_state();
  system_.for_each_global([&](Index index, Cell cell) {
    const ir::Variable& variable = program.variables[index];
    if (program.semantics.open && !variable.type.is_pointer() && !variable.type.is_synchroniser() &&
        !variable.in_specification)
      open_cells_.push_back({cell.address(), key_[cell.address()]});
  });
  key_.push_back(0);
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

/// Makes the node the current one.
void ActionGraph::load(Node node) {
  const Words key = keys_[node + 1];
  state_.assign(key.begin(), key.begin() + key[0]);
  const Words pairs = key.subspan(key[0] + 1, key[key[0]]);
  commitments_.clear();
  for (std::size_t at = 0; at < pairs.size(); at += 2) commitments_[Address(pairs[at])] = pairs[at + 1];
  numbers_ = key.subspan(key[0] + 1 + pairs.size());
}

Commitments ActionGraph::commitments_after(Address thread) const {
  Commitments rest = commitments_;
  rest.erase(thread);
  return rest;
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
  static_cast<void>(expander_.inspect(state_));  // Which races abort is for the merges to say.
  if (expander_.is_final() && !system_.is_initialising(state_)) {
    vertex.edges.push_back({Alphabet::silent, end});
    return;
  }
  if (std::ranges::any_of(expander_.live_threads(),
                          [&](const LiveThread& live) { return is_at_dead_end(live.thread); }))
    return;
  for (const LiveThread& live : expander_.live_threads()) {
    vertex.is_passing = take_local_step(node, live.thread);
    if (vertex.is_passing) return;
  }
  if (options_.may_race && !system_.is_initialising(state_)) {
    follow_merges(node);
    return;
  }
  for (const LiveThread& live : expander_.live_threads()) take_step(node, live.thread);
}

bool ActionGraph::is_at_dead_end(Address thread) {
  Thread unpacked;
  codec_.unpack(system_.chunk(state_, thread), unpacked);
  return is_dead_end(*unpacked.stack.frames.back().site->instruction);
}

void ActionGraph::follow_merges(Node node) {
  using What = MergeTree::Next::What;
  const MergeTree::Next next = merges_.next(state_, expander_.live_threads(), commitments_);
  if (next.what == What::Abort) vertices_[node].edges.push_back({Alphabet::abort, end});
  if (next.what == What::Act) take_step(node, next.thread);
  for (const MergeTree::Choice choice : next.choices) {
    Commitments more = commitments_;
    more[choice.thread] = choice.merges;
    draft_ = state_;
    link(node, {}, ObjectNumbers(system_, numbers_), more);
  }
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
  has_cut_ = has_cut_ || (step.flags & Path::cut) != 0;
  if (options_.shows_tries && !system_.is_initialising(state_)) add_tries(node, thread, detail);
}

void ActionGraph::add_tries(Node node, Address thread, const StepDetail& detail) {
  const auto add_loop = [&](const PathDetail& path, auto spell) {
    ObjectNumbers objects(system_, numbers_);
    const Trace actions = (notation_.*spell)(path, objects);
    // A try for a local resource has no name, but the merges inside its block have still chosen it.
    if (actions.empty() && !commitments_.contains(thread)) return;
    draft_ = state_;
    link(node, actions, objects, commitments_after(thread));
  };
  for (const PathDetail& path : detail.blocked) add_loop(path, &Notation::failed_entry);
  // The environment of an open program may hold any lock.
  const std::vector<PathDetail>& any = detail.paths.empty() ? detail.blocked : detail.paths;
  if (system_.program.semantics.open && !any.empty()) add_loop(any.front(), &Notation::failed_try);
}

ActionGraph::Node ActionGraph::follow(Node node, Address thread, const Path& path, const PathDetail& told) {
  take(draft_ = state_, path);
  ObjectNumbers objects(system_, numbers_);
  const bool is_shown = !system_.is_initialising(state_) && (path.flags & Path::cut) == 0;
  return link(node, is_shown ? notation_.actions(told, draft_, objects) : Trace{}, objects,
              commitments_after(thread));
}

/// Adds a way by some actions to the node of `draft_`, and gives that node.
ActionGraph::Node ActionGraph::link(Node node, const Trace& actions, const ObjectNumbers& objects,
                                    const Commitments& commitments) {
  system_.watch.poll();
  ++effort_.transitions;
  if (!system_.is_initialising(draft_)) {
    for (const Change cell : open_cells_) draft_[cell.address] = cell.value;
  }
  key_ = expander_.engine.collector.collect(draft_);
  const Collector& collector = expander_.engine.collector;
  key_.push_back(static_cast<Word>(2 * commitments.size()));
  for (const auto& [thread, merges] : commitments) key_.insert(key_.end(), {collector.moved(thread), merges});
  objects.pack(key_, collector, draft_.size());
  const Node target = intern(key_);
  Node next = target;
  for (std::size_t i = actions.size(); i > 1; --i) {
    const Edge edge{actions[i - 1], next};
    next = intern(std::array{Word{0}, edge.label, edge.to});
    vertices_[next] = {{edge}, Phase::Done};
  }
  vertices_[node].edges.push_back({actions.empty() ? Alphabet::silent : actions.front(), next});
  return target;
}

}  // namespace heddle::traces
