#include "checker/machine/thread_facts.hpp"

#include <algorithm>
#include <utility>

namespace heddle {

ThreadFacts::ThreadFacts(const System& system)
    : system_(system), codec_(system.program, system.code), facts_(1, {.is_known = true}) {}

void ThreadFacts::learn(ThreadId id) {
  if (id >= facts_.size()) facts_.resize(std::size_t{id} + 1);
  const Chunk chunk = system_.chunk(id);
  Facts facts{.is_known = true, .is_cut = chunk.status() == Status::Cut};
  facts.is_awaited = facts.is_cut || !chunk.is_daemon();
  facts.moves = std::ranges::any_of(chunk.pointers(), [](Address pointer) { return pointer != 0; });

  std::vector<Word> fixed(chunk.rest().begin(), chunk.rest().end());
  fixed.insert(fixed.end(), chunk.words().begin(), chunk.words().begin() + Chunk::prefix);
  for (std::size_t i = 0; i < chunk.record_count(); ++i) {
    const Record record = chunk.record(i);
    const bool moves = std::ranges::max(record.cells) >= system_.first_starter;
    facts.moves = facts.moves || moves;
    if (!moves) fixed.insert(fixed.end(), record.cells.begin(), record.cells.end());
  }
  facts.rank = hash(fixed);

  if (system_.setup.reductions.por && !facts.is_cut) {
    codec_.unpack(chunk, thread_);
    // An open transaction may start again, and its buffered writes are still to come.
    const Stack& stack = thread_.transaction ? thread_.transaction->start : thread_.stack;
    std::vector<por::FrameView> frames;
    frames.reserve(stack.frames.size());
    for (const Frame& frame : stack.frames) {
      frames.push_back({frame.site->function, frame.site->pc, Words(stack.slots).subspan(frame.base)});
    }
    facts.future = system_.tables.future(chunk.role(), frames);
    if (thread_.transaction || facts.future.touched.meets(system_.tables.transactional()))
      facts.future.add(system_.tables.transactional(), false);
  }
  facts_[id] = facts;
}

std::uint64_t ThreadFacts::fingerprint(const State& state) const {
  State content = state;
  std::uint64_t seed = 0;
  system_.for_each_thread(state, [&](Address thread) {
    seed = hash(state[thread] == ended_thread ? Words{} : system_.chunk(state[thread]).words(), seed);
    content[thread] = 0;
  });
  if (system_.history != 0 && state[system_.history] != 0)
    seed = hash(system_.histories[std::exchange(content[system_.history], 0)], seed);
  return hash(content, seed);
}

}  // namespace heddle
