// Builds a LocalGraph: constant propagation that keeps paths apart for as long as they are few.

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <deque>
#include <iterator>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "frontend/ir/arithmetic.hpp"
#include "por/local_graph.hpp"
#include "por/reach.hpp"

namespace heddle::por {

using ir::Instruction;
using ir::Op;

bool LocalGraph::may_skip(const Instruction& at, Index pc, std::size_t depth) {
  const ir::IdKind id = ir::traits(at.op).id;
  return ir::is_arithmetic(at.op) || at.op == Op::Note || at.op == Op::Bound || at.op == Op::EndAtomic ||
         at.op == Op::EndRegion || at.op == Op::InAction || at.op == Op::Print || at.op == Op::Case ||
         at.op == Op::Idle || at.op == Op::EndIdle || id == ir::IdKind::Value || id == ir::IdKind::Own ||
         id == ir::IdKind::Slot || (at.op == Op::Jump && at.id > pc) ||
         ir::traits(at.op).control == ir::Control::Branches || at.op == Op::Call ||
         (at.op == Op::Return && depth > 1);
}

class LocalGraph::Walker {
 public:
  Walker(LocalGraph& graph, const Context& context, const Role& role)
      : graph_(graph), context_(context), program_(context.program), role_(role) {}

  void run() {
    frames_ = {{role_.function, 0}};
    frames_[0].set(0, role_.argument);
    node_here();
    while (!pending_.empty()) {
      current_ = pending_.front();
      pending_.pop_front();
      restore();
      visit(instruction());
    }
  }

 private:
  /// Past this many nodes at one position, slots in which they differ become unknown.
  static constexpr std::size_t max_variants = 48;
  /// Past this much work there is one node to a position, and calls are no longer followed.
  static constexpr std::size_t max_work = 400'000;
  static constexpr std::size_t work_of_a_node = 8;
  static constexpr std::size_t max_depth = 12;

  using Value = std::optional<std::int32_t>;
  struct Frame {
    Index function;
    Index pc;
    boost::container::flat_map<Index, std::int32_t> known;  ///< By slot.

    [[nodiscard]] Value get(Index slot) const {
      const auto found = known.find(slot);
      return found == known.end() ? std::nullopt : Value(found->second);
    }
    void set(Index slot, Value value) {
      if (value) {
        known[slot] = *value;
      } else {
        known.erase(slot);
      }
    }
  };

  const Instruction& instruction() const {
    return program_.functions[frames_.back().function].code[frames_.back().pc];
  }
  Value value(ir::Operand operand) const {
    return operand.is_constant ? operand.value : frames_.back().get(operand.index());
  }
  Node& current() { return graph_.nodes_[current_]; }

  void give(const Instruction& from, Value result) {
    if (from.out != ir::no_index) frames_.back().set(from.out, result);
    ++frames_.back().pc;
  }

  void restore() {
    frames_.clear();
    const Position& position = *current().position;
    for (std::size_t i = 0; i < position.size(); i += 2) frames_.push_back({position[i], position[i + 1]});
    for (const Known& known : current().known) frames_[known.depth].set(known.slot, known.value);
    work_ += work_of_a_node + current().known.size();
    written_ = current().written;
  }

  std::vector<Known> known_and_live() const {
    std::vector<Known> known;
    for (Index depth = 0; depth < frames_.size(); ++depth) {
      const Frame& frame = frames_[depth];
      const std::vector<Instruction>& code = program_.functions[frame.function].code;
      const bool is_caller = depth + 1 < frames_.size();
      for (const ir::SlotRun run : code[is_caller ? frame.pc + 1 : frame.pc].live) {
        for (auto at = frame.known.lower_bound(run.first);
             at != frame.known.end() && at->first < run.first + run.count; ++at) {
          if (!is_caller || at->first != code[frame.pc].out) known.push_back({depth, at->first, at->second});
        }
      }
    }
    return known;
  }

  Index node_here() {
    Position position;
    for (const Frame& frame : frames_) position.insert(position.end(), {frame.function, frame.pc});
    auto& [key, variants] = *graph_.at_.try_emplace(std::move(position)).first;
    std::vector<Known> known = known_and_live();
    const auto same = [&](Index node) { return graph_.nodes_[node].known == known; };
    auto found = std::ranges::find_if(variants, same);
    if (found == variants.end() && variants.size() >= (work_ < max_work ? max_variants : 1)) {
      std::vector<Known> common;
      std::ranges::set_intersection(known, graph_.nodes_[variants.back()].known, std::back_inserter(common));
      known = std::move(common);
      found = std::ranges::find_if(variants, same);
    }
    if (found == variants.end()) {
      variants.push_back(static_cast<Index>(graph_.nodes_.size()));
      graph_.nodes_.push_back({&key, std::move(known), written_});
      pending_.push_back(variants.back());
      return variants.back();
    }
    Mask& written = graph_.nodes_[*found].written;
    const Mask before = written;
    written |= written_;
    if (written != before) pending_.push_back(*found);
    return *found;
  }

  /// Runs what needs no node, then links the current node to the one that it comes to.
  void go_on() {
    while (skip(instruction())) ++work_;
    const Index next = node_here();
    if (std::ranges::find(current().next, next) == current().next.end()) current().next.push_back(next);
  }

  bool follows(const Instruction& call) const {
    return work_ < max_work && frames_.size() < max_depth &&
           std::ranges::none_of(frames_, [&](const Frame& frame) { return frame.function == call.id; });
  }

  /// Runs an instruction that needs no node, if it has one known successor.
  bool skip(const Instruction& at) {
    Frame& frame = frames_.back();
    if (!may_skip(at, frame.pc, frames_.size())) return false;
    if (ir::is_arithmetic(at.op)) {
      const Value a = value(at.in.front());
      const Value b = value(at.in.back());
      give(at, a && b ? ir::compute(at.op, *a, *b) : std::nullopt);
    } else if (ir::traits(at.op).id == ir::IdKind::Slot) {
      use_local_array(at);
    } else if (at.op == Op::Jump) {
      frame.pc = at.id;
    } else if (ir::traits(at.op).control == ir::Control::Branches) {
      if (!value(at.in[0])) return false;
      frame.pc = (value(at.in[0]) != 0) == (at.op == Op::JumpIf) ? at.id : frame.pc + 1;
    } else if (at.op == Op::Call) {
      if (!follows(at)) return false;
      Frame callee{at.id, 0};
      for (Index slot = 0; slot < at.in.size(); ++slot) callee.set(slot, value(at.in[slot]));
      frames_.push_back(std::move(callee));
    } else if (at.op == Op::Return) {
      const Value result = at.in.empty() ? std::nullopt : value(at.in[0]);
      frames_.pop_back();
      give(instruction(), result);
    } else {
      give(at, std::nullopt);
    }
    return true;
  }

  void use_local_array(const Instruction& at) {
    Frame& frame = frames_.back();
    const auto [first, size] = array_of(at);
    const auto element = static_cast<Index>(value(at.in[0]).value_or(-1));
    if (at.op == Op::ClearSlots) {
      for (Index slot = first; slot < first + size; ++slot) frame.set(slot, 0);
      work_ += size;
    } else if (at.op == Op::StoreSlot && element < size) {
      frame.set(first + element, value(at.in[2]));
    } else if (at.op == Op::StoreSlot) {
      frame.known.erase(frame.known.lower_bound(first), frame.known.lower_bound(first + size));
    }
    give(at, at.op == Op::LoadSlot && element < size ? frame.get(first + element) : std::nullopt);
  }

  void visit(const Instruction& at) {
    const Index pc = frames_.back().pc;
    if (at.op == Op::Return && frames_.size() == 1) {
      if (role_.is_spawned)
        current().footprint.add(context_.locations.mask(context_.locations.thread_end()), true);
    } else if (ir::traits(at.op).id == ir::IdKind::Target) {
      if (at.op == Op::Jump && at.id <= pc) current().jump_back = &at;
      ir::for_each_successor(at, pc, [&](Index next) {
        restore();
        frames_.back().pc = next;
        go_on();
      });
    } else if (skip(at)) {
      go_on();
    } else if (!stops_here(at)) {
      give(at, perform(at));
      go_on();
    }
  }

  static bool makes_thread(const Instruction& at) {
    return ir::traits(at.op).effect == ir::Effect::Spawns || ir::traits(at.op).effect == ir::Effect::Starts;
  }

  bool stops_here(const Instruction& at) const {
    return (at.op == Op::Require || at.op == Op::Assume || at.op == Op::Assert) && value(at.in[0]) == 0;
  }

  Value perform(const Instruction& at) {
    if (at.op == Op::Call) {
      cover_call(at.id);
      return std::nullopt;
    }
    if (at.op == Op::Sql) {
      std::vector<Value> operands;
      operands.reserve(at.in.size());
      for (const ir::Operand operand : at.in) operands.push_back(value(operand));
      for (const Effect& effect : context_.locations.query_effects(at, operands)) record(effect);
      return std::nullopt;
    }
    if (makes_thread(at)) cover_thread(at.id);
    // While it waits, the thread stands at Retake and may wake spuriously.
    if (at.op == Op::Retake) record(context_.locations.effects(*std::prev(&at)).back());
    const Value element = ir::traits(at.op).id == ir::IdKind::Variable ? value(at.in[1]) : std::nullopt;
    const Value old = at.op == Op::Load || at.op == Op::Cas ? initial_value(at, element) : std::nullopt;
    for (const Effect& effect : context_.locations.effects(at, element)) record(effect);
    if (at.op == Op::Take && !program_.channel_types[program_.variables[at.id].channel_type].may_duplicate)
      current().uses_up = context_.locations.effect(at.id, element, true).mask;
    if (at.op != Op::Cas) return old;
    return old && value(at.in[2]) ? Value(static_cast<std::int32_t>(old == value(at.in[2]))) : std::nullopt;
  }

  Value initial_value(const Instruction& at, Value index) {
    const ir::Variable& variable = program_.variables[at.id];
    const auto element = static_cast<Index>(index.value_or(-1));
    if (!context_.trusts_initial_values || !variable.is_global() || element >= variable.size)
      return std::nullopt;
    const Location location = context_.locations.of(at.id, element);
    const Usage& usage = context_.usage[location];
    if (usage.set_by_init || !usage.writers.at_most(graph_.role_) ||
        written_.meets(context_.locations.mask(location))) {
      return std::nullopt;
    }
    graph_.trusted_.push_back(location);
    return element < variable.initial.size() ? variable.initial[element] : 0;
  }

  void record(const Effect& effect) {
    current().footprint.add(effect.mask, effect.writes);
    if (effect.writes) written_ |= effect.mask;
    if (!recorded_.emplace(effect.first, effect.count, effect.writes).second) return;
    for (Usage& usage : std::span(context_.usage).subspan(effect.first, effect.count)) {
      if (role_.function == program_.init) {
        usage.set_by_init = usage.set_by_init || effect.writes;
        continue;
      }
      usage.users.add(graph_.role_, role_.is_many);
      if (effect.writes) usage.writers.add(graph_.role_, role_.is_many);
    }
  }

  void cover_call(Index function) {
    current().covers_call = true;
    const auto [cover, is_new] = covered_.try_emplace(function);
    if (is_new) {
      const Footprint before = std::exchange(current().footprint, {});
      for (const Instruction* at : code_of(program_, {function})) {
        for (const Effect& effect : context_.locations.effects(*at)) record(effect);
        if (makes_thread(*at)) cover_thread(at->id);
        if (at->op == Op::Jump) graph_.unfollowed_jumps_.push_back(at);
      }
      cover->second = std::exchange(current().footprint, before);
    }
    current().footprint |= cover->second;
    written_ |= cover->second.written;
  }

  void cover_thread(Index function) {
    Footprint& footprint = current().footprint;
    footprint.add(context_.locations.mask(context_.locations.thread_end()), true);
    for (const Instruction* at : code_of(program_, {function}, Follow::CallsAndSpawns)) {
      for (const Effect& effect : context_.locations.effects(*at)) footprint.add(effect.mask, effect.writes);
    }
  }

  LocalGraph& graph_;
  const Context& context_;
  const ir::Program& program_;
  const Role& role_;

  std::deque<Index> pending_;
  std::set<std::tuple<Index, Index, bool>> recorded_;
  std::map<Index, Footprint> covered_;
  std::size_t work_ = 0;

  Index current_ = 0;
  std::vector<Frame> frames_;
  Mask written_;
};

LocalGraph::LocalGraph(const Context& context, RoleId role_index, const Role& role)
    : program_(&context.program), role_(role_index) {
  Walker(*this, context, role).run();
}

}  // namespace heddle::por
