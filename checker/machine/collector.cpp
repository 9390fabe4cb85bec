#include "checker/machine/collector.hpp"

#include <algorithm>
#include <numeric>

#include "checker/machine/id_order.hpp"
#include "checker/machine/renamer.hpp"

namespace heddle {
namespace {

/// How many objects of a thread's own may tell it from its twins.
constexpr int signature_objects = 12;

}  // namespace

Collector::Collector(System& system, ThreadFacts& facts) : system_(system), facts_(facts) {
  if (!system.renames_ids) return;
  order_ = std::make_unique<IdOrder>(system);
  renamer_ = std::make_unique<Renamer>(system);
}

Collector::~Collector() = default;

const State& Collector::collect(const State& from) {
  return collect(from, order_ ? order_->renaming_for(from) : Words{});
}

const State& Collector::collect(const State& from, Words renaming) {
  renaming_ = renaming;
  return lay_out(renaming.empty() ? from : renamer_->rename(from, renaming));
}

Address Collector::renamed(Address from) const { return renamer_->moved(from); }

const State& Collector::lay_out(const State& from) {
  from_ = &from;
  to_.assign(from.begin(), from.begin() + system_.first_object);
  forward_.assign(from.size(), 0);
  scanned_ = owned_from_ = system_.first_object;
  mark_ = system_.setup.reductions.sharing ? Header::shared : 0;
  for (const Address global : system_.global_pointers) {
    const Word moved_to = copy_all(from[global]);
    to_[global] = moved_to;
  }
  scan();
  if (system_.lays_out_in_reverse) reverse_objects();
  if (system_.end_of_global_objects != 0) to_[system_.end_of_global_objects] = static_cast<Word>(to_.size());
  mark_ = 0;

  starters_.resize(system_.first_object - system_.first_starter);
  std::iota(starters_.begin(), starters_.end(), system_.first_starter);
  for (const std::vector<Address>& cells : system_.symmetric) {
    // A Start names its thread by its cell, so a dormant one stays there.
    const auto may_move = [&](Address cell) {
      return from[cell] != ended_thread || !system_.is_dormant(from, cell);
    };
    group_.clear();
    std::ranges::copy_if(cells, std::back_inserter(group_), may_move);
    sort(group_);
    for (auto next = group_.begin(); const Address cell : cells) {
      if (may_move(cell)) starters_[cell - system_.first_starter] = *next++;
    }
  }
  spawned_.clear();
  for (Address object(from[system_.first_spawned]); object != 0;
       object = Address(from[object + ThreadObject::next])) {
    if (from[object + ThreadObject::thread] != ended_thread)
      spawned_.push_back(object + ThreadObject::thread);
  }
  if (system_.setup.reductions.symmetry && spawned_.size() > 1) sort(spawned_);

  movers_.clear();
  const auto take_in = [&](Address thread) {
    if (!facts_[ThreadId(from[thread])].moves) return;
    movers_.push_back(thread);
    copy_objects_of(thread);
  };
  for (Address cell = system_.first_starter; const Address thread : starters_) {
    forward_[thread] = cell;
    to_[cell++] = from[thread];
    take_in(thread);
  }
  Address link = system_.first_spawned;
  to_[link] = 0;
  for (const Address thread : spawned_) {
    const Address object = copy(ThreadObject::of(thread));
    to_[std::exchange(link, object + ThreadObject::next)] = object;
    take_in(thread);
  }
  leaked_ = 0;
  if (system_.program.semantics.report_leaks) find_leak();
  if (!system_.features->lasting_shapes.empty()) copy_unreferenced();
  for (const Address thread : movers_) rewrite_thread(thread);
  to_[0] = static_cast<Word>(to_.size());
  if (!watched_.empty()) share_watched();

  return to_;
}

void Collector::reverse_objects() {
  const Address first = system_.first_object;
  const Address end(to_.size());
  unreversed_ = to_;
  mirror_.resize(end);
  std::iota(mirror_.begin(), mirror_.begin() + first, 0);
  for (Address object = first, place = end; object < end;) {
    const Word size = system_.layout_of(to_[object]).size(&to_[object]);
    place = Address(place - size);
    for (Word offset = 0; offset < size; ++offset) mirror_[object++] = place + offset;
  }
  for (Address cell = first; cell < end; ++cell) to_[mirror_[cell]] = unreversed_[cell];
  for (Address& moved_to : forward_) moved_to = mirror_[moved_to];
  const auto mirror = [&](Word& word) {
    word = system_.values.with_pointers(word, [&](Word pointer) { return mirror_[pointer]; });
  };
  for (const Address global : system_.global_pointers) mirror(to_[global]);
  system_.for_each_object(to_, [&](Address object) {
    const ShapeLayout& layout = system_.layout_of(to_[object]);
    layout.for_each_pointer(layout.size(&to_[object]), [&](Word offset) { mirror(to_[object + offset]); });
  });
}

void Collector::find_leak() {
  system_.for_each_object(*from_, [&](Address object) {
    const Word header = (*from_)[object];
    if (forward_[object] == 0 && (header & Header::deleted) == 0 && system_.layout_of(header).can_leak)
      leaked_ = object;
  });
}

void Collector::copy_unreferenced() {
  scan();
  keyed_.clear();
  system_.for_each_object(*from_, [&](Address object) {
    int budget = signature_objects;
    if (forward_[object] == 0 && system_.layout_of((*from_)[object]).outlives_references)
      keyed_.emplace_back(signature(object, budget), object);
  });
  std::ranges::sort(keyed_);
  for (const auto& [key, object] : keyed_) {
    copy(object);
    scan();
  }
}

inline Address Collector::copy(Address object) {
  if (object == 0) return 0;
  if (const Address known = forward_[object]; known != 0) {
    if (known < owned_from_ && (to_[known] & Header::shared) == 0 && system_.setup.reductions.sharing)
      share(known);
    return known;
  }
  return move(object);
}

inline Word Collector::copy_all(Word word) {
  return system_.values.with_pointers(word, [&](Word pointer) { return copy(Address(pointer)); });
}

Address Collector::move(Address object) {
  const Word* const cells = &(*from_)[object];
  const Word size = system_.layout_of(*cells).size(cells);
  const Address fresh(to_.size());
  Address* const forward = &forward_[object];
  for (Word offset = 0; offset < size; ++offset) {
    to_.push_back(cells[offset]);
    forward[offset] = fresh + offset;
  }
  to_[fresh] = (*cells & ~Header::shared) | mark_;
  if (Header::shape(*cells) == system_.thread_shape()) to_[fresh + ThreadObject::next] = 0;
  return fresh;
}

void Collector::scan() {
  while (scanned_ < to_.size()) {
    const Address object = scanned_;
    const ShapeLayout& layout = system_.layout_of(to_[object]);
    const Word size = layout.size(&to_[object]);
    layout.for_each_pointer(size, [&](Word offset) {
      const Word moved_to = copy_all(to_[object + offset]);
      to_[object + offset] = moved_to;
    });
    scanned_ += size;
  }
}

/// `object` and all that it reaches are already scanned, so their pointers are the new ones.
void Collector::share(Address object) {
  for (pending_.assign(1, object); !pending_.empty();) {
    const Address next = pending_.back();
    pending_.pop_back();
    if (next == 0 || (to_[next] & Header::shared) != 0) continue;
    to_[next] |= Header::shared;
    const ShapeLayout& layout = system_.layout_of(to_[next]);
    layout.for_each_pointer(layout.size(&to_[next]), [&](Word offset) {
      system_.values.for_each_pointer(to_[next + offset],
                                      [&](Word pointer) { pending_.emplace_back(pointer); });
    });
  }
}

// A transaction may have read an object to which it no longer holds a reference. A write must still abort it.
void Collector::share_watched() {
  std::ranges::sort(watched_);
  system_.for_each_object(to_, [&](Address object) {
    const auto cell = std::ranges::lower_bound(watched_, object);
    if (cell != watched_.end() && *cell < object + system_.layout_of(to_[object]).size(&to_[object]))
      share(object);
  });
  watched_.clear();
}

// Any order is right, since whatever names a thread is renamed with it. A tie between threads
// that differ costs states, never a verdict.
void Collector::sort(std::vector<Address>& threads) {
  keyed_.clear();
  for (const Address thread : threads) {
    const ThreadId id((*from_)[thread]);
    std::uint64_t key = facts_[id].rank;
    if (facts_[id].moves) {
      int budget = signature_objects;
      for (const Word pointer : system_.chunk(id).pointers())
        key = mix(key, signature(Address(pointer), budget));
    }
    // Nearly always they are sorted but for the one that has just moved.
    keyed_.emplace_back(key, thread);
    for (std::size_t i = keyed_.size() - 1; i > 0 && keyed_[i - 1].first > key; --i)
      std::swap(keyed_[i - 1], keyed_[i]);
  }
  std::ranges::transform(keyed_, threads.begin(), [](const auto& keyed) { return keyed.second; });
}

/// A hash that does not depend on addresses, other than the settled ones of what the globals reach.
std::uint64_t Collector::signature(Address object, int& budget) const {
  if (ValueTable::is_holder(object)) return signature_of_holder(object, budget);
  if (object == 0 || forward_[object] != 0) return object == 0 ? object : forward_[object];
  const Word* const cells = &(*from_)[object];
  std::uint64_t key = mix(1, *cells & ~Header::shared);
  if (--budget < 0 || Header::shape(*cells) == system_.thread_shape()) return key;
  const ShapeLayout& layout = system_.layout_of(*cells);
  const Word size = layout.size(cells);
  auto next_pointer = layout.pointers.begin();
  for (Word offset = 1; offset < size; ++offset) {
    const bool is_field = next_pointer != layout.pointers.end() && *next_pointer == offset;
    if (is_field) ++next_pointer;
    const bool is_pointer = is_field || (layout.has_pointer_elements && offset >= layout.fixed_size);
    key = mix(key, is_pointer ? signature(Address(cells[offset]), budget)
                              : system_.values.fingerprint(layout.type_at(offset), cells[offset]));
  }
  return key;
}

std::uint64_t Collector::signature_of_holder(Word holder, int& budget) const {
  const ValueTable& values = system_.values;
  const Index type = values.type_of_holder(holder);
  std::uint64_t key = type;
  for (std::size_t i = 0; const Word part : values.parts(type, holder)) {
    const ir::Type declared = values.type_at(type).part(i++);
    key = mix(key, declared.holds_pointers() ? signature(Address(part), budget)
                                             : values.fingerprint(declared, part));
  }
  return key;
}

void Collector::copy_objects_of(Address thread) {
  const ThreadId id((*from_)[thread]);
  scan();
  owned_from_ = scanned_;
  for (const Word word : system_.chunk(id).pointers())
    system_.values.for_each_pointer(word, [&](Word pointer) { copy(Address(pointer)); });
  scan();
}

void Collector::rewrite_thread(Address thread) {
  const ThreadId id((*from_)[thread]);
  const Chunk chunk = system_.chunk(id);
  const auto moved_all = [&](Word word) {
    return system_.values.with_pointers(word, [&](Word pointer) { return forwarded(Address(pointer)); });
  };
  const auto stays = [&](Word word) { return moved_all(word) == word; };
  if (chunk.record_count() == 0 && std::ranges::all_of(chunk.pointers(), stays)) return;
  bool changed = false;
  pointers_.clear();
  for (const Word pointer : chunk.pointers()) {
    pointers_.push_back(moved_all(pointer));
    changed = changed || pointers_.back() != pointer;
  }
  records_.clear();
  for (std::size_t i = 0; i < chunk.record_count(); ++i) {
    Record record = chunk.record(i);
    bool is_dropped = false;
    for (Address& cell : record.cells) {
      changed = changed || forwarded(cell) != cell;
      is_dropped = is_dropped || (cell != 0 && forwarded(cell) == 0);
      cell = forwarded(cell);
    }
    if (is_dropped) continue;
    records_.push_back(record);
    if (record.tag == Record::holds || !system_.setup.reductions.sharing) continue;
    std::ranges::copy_if(record.cells, std::back_inserter(watched_),
                         [&](Address cell) { return cell >= system_.first_object; });
  }
  if (!changed) return;
  Chunk::assemble(chunk.words().front(), pointers_, records_, chunk.rest(), chunk_);
  to_[forward_[thread]] = system_.chunks.intern(chunk_);
}

}  // namespace heddle
