#include "checker/analysis/traces/merge_tree.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "checker/search/races.hpp"

namespace heddle::traces {
namespace {

const Site& site_of(const Thread& thread) { return *thread.stack.frames.back().site; }

Word value_in(const Thread& thread, ir::Operand operand) {
  return operand.is_constant ? static_cast<Word>(operand.value)
                             : thread.stack.slots[thread.stack.frames.back().base + operand.index()];
}

bool is_part_of_joins(const ir::Instruction& at) {
  return at.op == ir::Op::Join || at.op == ir::Op::Statement;
}

}  // namespace

MergeTree::MergeTree(System& system, bool has_tries)
    : system_(system), codec_(system), has_tries_(has_tries) {
  const ir::Program& program = system.program;
  for (Index function = 0; function < program.functions.size(); ++function) {
    for (const ir::Instruction& at : program.functions[function].code) {
      if (at.op == ir::Op::New && program.shapes[at.id].kind == ir::ShapeKind::Resource)
        resource_owners_[at.id] = function;
    }
  }
}

MergeTree::Next MergeTree::next(const State& state, std::span<const LiveThread> live_threads,
                                const Commitments& commitments) {
  commitments_ = &commitments;
  leaves_.clear();
  std::set<Address> branches;
  for (const LiveThread& live : live_threads) {
    Leaf& leaf = leaves_[live.thread] = {live};
    codec_.unpack(system_.chunk(state, live.thread), leaf.thread);
    leaf.branches = branches_of(leaf.thread, state);
    branches.insert(leaf.branches.begin(), leaf.branches.end());
  }
  std::vector<Address> roots;
  for (const LiveThread& live : live_threads) {
    if (!branches.contains(live.thread)) roots.push_back(live.thread);
  }
  const std::optional offer = offer_of(roots);
  if (!offer) return std::move(next_);
  return {offer->aborts ? Next::What::Abort : Next::What::Act, offer->leaf->live.thread};
}

// A `||` is Region, a Fork for each branch, EndRegion, and a Join for each.
std::vector<Address> MergeTree::branches_of(const Thread& thread, const State& state) const {
  const Site& site = site_of(thread);
  const std::vector<ir::Instruction>& code = system_.program.functions[site.function].code;
  Index forks_end = site.pc;
  while (forks_end > 0 && is_part_of_joins(code[forks_end])) --forks_end;
  std::vector<Address> branches;
  if (forks_end == 0 || forks_end == site.pc || code[forks_end].op != ir::Op::EndRegion) return branches;
  Index join = forks_end;
  for (Index fork = forks_end - 1; code[fork].op == ir::Op::Fork; --fork) {
    join += code[join + 1].op == ir::Op::Statement ? 2 : 1;
    if (join < site.pc) continue;
    const Address branch(value_in(thread, code[join].in.front()) + ThreadObject::thread);
    if (state[branch] != ended_thread) branches.push_back(branch);
  }
  return branches;
}

std::optional<MergeTree::Offer> MergeTree::offer_of(const Leaf& leaf) {
  std::optional offer = leaf.branches.empty() ? std::optional(Offer{&leaf}) : offer_of(leaf.branches);
  if (!offer) return std::nullopt;
  offer->members.push_back(&leaf);
  if (!is_hidden_by(*offer, leaf)) return offer;
  next_ = {Next::What::Act, offer->leaf->live.thread};
  return std::nullopt;
}

std::optional<MergeTree::Offer> MergeTree::offer_of(std::span<const Address> threads) {
  std::optional left = offer_of(leaves_.at(threads.front()));
  for (const Address thread : threads.subspan(1)) {
    if (!left) break;
    std::optional right = offer_of(leaves_.at(thread));
    left = right ? merge(std::move(*left), std::move(*right)) : std::nullopt;
  }
  return left;
}

std::optional<MergeTree::Offer> MergeTree::merge(Offer left, Offer right) {
  const auto is_chosen = [&](const Offer& offer) {
    const auto found = commitments_->find(offer.leaf->live.thread);
    return found != commitments_->end() && found->second > offer.merges;
  };
  const auto passed = [&](const Offer& offer, bool aborts) {
    Offer merged{offer.leaf, offer.merges + 1, aborts, left.members};
    merged.members.insert(merged.members.end(), right.members.begin(), right.members.end());
    return merged;
  };
  const std::array live_threads{left.leaf->live, right.leaf->live};
  if (!left.aborts && !right.aborts && find_race(live_threads)) return passed(left, true);
  if (is_chosen(left) || is_kept_out(right, left)) return passed(left, left.aborts);
  if (is_chosen(right) || is_kept_out(left, right)) return passed(right, right.aborts);
  next_ = {
      .what = Next::What::Choose,
      .choices = {{live_threads[0].thread, left.merges + 1}, {live_threads[1].thread, right.merges + 1}}};
  return std::nullopt;
}

/// An action that blocks is not hidden: the thread has nothing else to offer.
bool MergeTree::is_hidden_by(const Offer& offer, const Leaf& owner) const {
  const Site& site = site_of(offer.leaf->thread);
  const bool can_act = !offer.leaf->live.step->paths.empty() || (has_tries_ && offer.merges > 0);
  if (offer.aborts || !can_act || ir::traits(site.op).id != ir::IdKind::Variable) return false;
  const auto found = resource_owners_.find(system_.program.variables[site.id].shape);
  return found != resource_owners_.end() && found->second == site_of(owner.thread).function;
}

/// Whether the action takes a lock that the other side holds.
bool MergeTree::is_kept_out(const Offer& offer, const Offer& other) const {
  const Thread& thread = offer.leaf->thread;
  const Site& site = site_of(thread);
  if (has_tries_ || offer.aborts || site.op != ir::Op::Lock) return false;
  const Address lock =
      system_.cell_of(site.id, Address(value_in(thread, site.in[0])), value_in(thread, site.in[1])).address();
  return std::ranges::any_of(other.members,
                             [&](const Leaf* member) { return member->thread.levels(lock) > 0; });
}

}  // namespace heddle::traces
