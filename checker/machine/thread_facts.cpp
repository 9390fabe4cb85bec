#include "checker/machine/thread_facts.hpp"

#include <algorithm>
#include <utility>

namespace heddle {

ThreadFacts::ThreadFacts(const System& system)
    : system_(system), codec_(system), facts_(1, {.is_known = true}) {}

Chunk ThreadFacts::content_of(Chunk chunk) {
  if (system_.program.value_types.empty()) return chunk;
  codec_.unpack(chunk, thread_);
  thread_.for_each_word(system_,
                        [&](ir::Type type, Word& word) { word = system_.values.fingerprint(type, word); });
  return codec_.pack(thread_);
}

void ThreadFacts::learn(ThreadId id) {
  if (id >= facts_.size()) facts_.resize(std::size_t{id} + 1);
  const Chunk chunk = system_.chunk(id);
  Facts facts{.is_known = true, .is_cut = chunk.status() == Status::Cut};
  facts.is_awaited = is_awaited(chunk);
  facts.moves = std::ranges::any_of(chunk.pointers(), [](Word pointer) { return pointer != 0; });

  const Words rest = content_of(chunk).rest();
  std::vector<Word> fixed(rest.begin(), rest.end());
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
    const Memory* const memory = system_.features->memory;
    facts.future = memory != nullptr ? memory->future(system_, thread_) : system_.future(thread_);
    for (const auto& feature : system_.features->all) facts.future |= feature->pending(system_, chunk);
  }
  facts_[id] = facts;
}

std::uint64_t ThreadFacts::fingerprint(const State& state) {
  State content = state;
  std::uint64_t seed = 0;
  system_.for_each_thread(state, [&](Address thread) {
    seed = hash(state[thread] == ended_thread ? Words{} : content_of(system_.chunk(state, thread)).words(),
                seed);
    content[thread] = 0;
  });
  const auto replace = [&](Index variable, Cell cell) {
    content[cell.address()] =
        system_.values.fingerprint(system_.program.variables[variable].type, state[cell.address()]);
  };
  if (!system_.program.value_types.empty()) {
    system_.for_each_global(replace);
    system_.for_each_object(state, [&](Address object) {
      system_.for_each_cell(object, state[object], system_.layout_of(state[object]).size(&state[object]),
                            replace);
    });
  }
  for (Address word = system_.first_monitor; const Monitor* const monitor : system_.features->monitors)
    seed = hash(seed ^ monitor->fingerprint(system_, std::exchange(content[word++], 0)));
  return hash(content, seed);
}

}  // namespace heddle
