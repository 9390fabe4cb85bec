// Forks a step at its choices, and notices when an action comes back to where it has been.

#include <algorithm>
#include <bit>
#include <cassert>
#include <map>
#include <utility>

#include "checker/machine/step_context.hpp"

namespace heddle {
namespace {

/// Most actions fork only a few times, and comparing their configurations would cost more than it saves.
constexpr std::size_t picks_before_comparing = 16;
constexpr std::size_t paths_for_each_fork = 8;
constexpr std::uint64_t jumps_between_comparisons = 64;
/// The last word of a configuration says what the garbage is that it leaves out.
constexpr Word left_leak = 1;
constexpr Word left_values =
    2;  ///< Objects that a later step may choose, so paths that look alike may differ.

}  // namespace

void StepContext::begin(State& state, StepDetail* detail) {
  space_.open(state);
  start_ = space_.mark();

  // To clear these three structures would take a tenth of a short step.
  if (std::exchange(detail_, detail) != nullptr || told_.fault) told_ = {};
  told_.last_site = nullptr;
  step_ = blank_.step;
  now_ = blank_.progress;
  paths_.clear();
  open_forks_ = 0;
  picks_ = 0;
  is_idle_ = false;
  forced_.reset();
  if (!met_.empty()) met_ = {};
  domain_ = detail != nullptr ? detail->domain : nullptr;
  if (domain_ != nullptr) now_.knowledge = detail->knowledge;
}

std::optional<std::uint64_t> StepContext::pick(std::uint64_t count, Flow& flow) {
  assert(count > 0);
  if (forced_) return std::exchange(forced_, std::nullopt);
  if (count == 1) return 0;
  if (leaves_paths_out()) {
    flow = Flow::Dropped;
    return std::nullopt;
  }
  bool* is_open = nullptr;
  if (now_.in_group() && ++picks_ > picks_before_comparing) {
    const auto [entry, is_new] = met_.try_emplace(configuration(), true);
    const bool may_join = (entry->first.back() & left_values) == 0 &&
                          (detail_ == nullptr || detail_->joins_paths) && domain_ == nullptr;
    if (!is_new && (entry->second || may_join)) {
      flow = entry->second ? fail(Fault::Cause::Divergence) : Flow::Dropped;
      return std::nullopt;
    }
    is_open = &(entry->second = true);
  }
  if (open_forks_ == forks_.size()) forks_.emplace_back();
  Fork& fork = forks_[open_forks_++];
  fork.self = self_;
  fork.thread = thread_;
  fork.progress = now_;
  fork.mark = space_.mark();
  fork.choices = told_.choices.size();
  fork.events = told_.events.size();
  fork.drained = told_.drained.size();
  fork.sites = told_.sites.size();
  fork.next = 1;
  fork.count = count;
  fork.is_open = is_open;
  return 0;
}

/// Whether the step has reached `max_paths`, or one path has forked too often. It then leaves a path out.
bool StepContext::leaves_paths_out() {
  const std::size_t most = program_.semantics.max_paths;
  if (self_ == 0 || (paths_.size() < most && open_forks_ < most / paths_for_each_fork)) return false;
  leave_out();
  return true;
}

bool StepContext::backtrack() {
  // One fault is enough, and the paths of an action that diverges may be without number.
  if ((step_.flags & Path::fault) != 0 && picks_ > picks_before_comparing && self_ != 0) return false;
  for (; open_forks_ > 0; --open_forks_) {
    Fork& fork = forks_[open_forks_ - 1];
    if (fork.next == fork.count) {
      if (fork.is_open != nullptr) *fork.is_open = false;
      continue;
    }
    if (paths_.size() >= program_.semantics.max_paths && leaves_paths_out()) return false;
    system_.watch.poll();
    space_.rollback(fork.mark);
    self_ = fork.self;
    thread_ = fork.thread;
    find_slots();
    now_ = fork.progress;
    told_.choices.resize(fork.choices);
    told_.events.resize(fork.events);
    told_.drained.resize(fork.drained);
    told_.sites.resize(fork.sites);
    told_.fault.reset();
    told_.changes_before_fault.clear();
    told_.last_site = here();
    forced_ = fork.next++;
    return true;
  }
  return false;
}

// Brent's search for a cycle, on every so many jumps: compare with a landmark that moves ever more rarely.
Flow StepContext::jump_back() {
  system_.watch.poll();
  if (!now_.in_group() || ++now_.jumps % jumps_between_comparisons != 0) return Flow::Jumped;
  const bool moves_landmark = std::has_single_bit(now_.jumps);
  // A loop that counts differs in its slots, which are cheap to compare, and they come first.
  const Words thread = codec_.pack(thread_).rest();
  const bool may_repeat = now_.landmark.size() >= thread.size() &&
                          std::ranges::equal(thread, Words(now_.landmark).first(thread.size()));
  if (!may_repeat && !moves_landmark) return Flow::Jumped;
  std::vector<Word> current = configuration();
  if (current == now_.landmark) return fail(Fault::Cause::Divergence);
  if (moves_landmark) now_.landmark = std::move(current);
  return Flow::Jumped;
}

Flow StepContext::count_meeting() {
  system_.watch.poll();
  Meeting& meeting = now_.meeting;
  if (++meeting.count % jumps_between_comparisons != 0) return Flow::Next;
  std::vector<Word> current = configuration();
  if (current == meeting.landmark) return fail(Fault::Cause::Divergence);
  if (std::has_single_bit(meeting.count)) meeting.landmark = std::move(current);
  return Flow::Next;
}

/// All that decides how the path goes on. Objects made in this step are numbered in order of discovery,
/// so that a loop which only makes garbage comes back to where it was.
std::vector<Word> StepContext::configuration() {
  const Address first_new(space_.source_length());
  std::vector<Address> found;
  std::map<Word, Word> numbers;
  const auto number_of = [&](Word pointer) {
    if (pointer < first_new) return pointer;
    const auto [entry, is_new] = numbers.try_emplace(pointer, first_new + found.size());
    if (is_new) found.emplace_back(pointer);
    return entry->second;
  };
  const auto renamed = [&](Word word) { return system_.values.with_pointers(word, number_of); };

  const Chunk chunk = codec_.pack(thread_);
  std::vector<Word> key(chunk.rest().begin(), chunk.rest().end());
  key.insert(key.end(), {now_.flags & ~Path::reshapes, now_.groups, now_.isolations, self_,
                         static_cast<Word>(now_.meeting.stage), now_.meeting.channel, now_.meeting.receiver,
                         now_.meeting.message, static_cast<Word>(chunk.record_count())});
  if (now_.next_thread != 0) {
    key.push_back(now_.next_thread);
    key.insert(key.end(), now_.meeting.words.begin(), now_.meeting.words.end());
  }
  for (const Word pointer : chunk.pointers()) key.push_back(renamed(pointer));
  key.insert(key.end(), chunk.pointers().end(), chunk.rest().begin());

  const std::span<const Workspace::Undo> listed = space_.written_since(start_);
  std::vector<Workspace::Undo> written(listed.begin(), listed.end());
  std::ranges::sort(written, {}, &Workspace::Undo::address);
  for (const Workspace::Undo& was : written) {
    if (was.address == 0 || was.address >= first_new) continue;
    const Word content = space_.peek(was.address);
    key.insert(key.end(), {was.address, was.content == Content::Pointer ? renamed(content) : content});
  }
  key.push_back(0);
  for (std::size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    const Address object = found[next];
    const Word size = space_.size_of(object);
    const std::size_t at = key.size();
    for (Word offset = 0; offset < size; ++offset) key.push_back(space_.peek(object + offset));
    system_.layout_of(key[at]).for_each_pointer(
        size, [&](Word offset) { key[at + offset] = renamed(key[at + offset]); });
  }

  key.push_back(0);
  const bool minds_garbage = program_.semantics.report_leaks || !system_.features->lasting_shapes.empty();
  for (Address object = first_new; minds_garbage && object < space_.peek(0);
       object += space_.size_of(object)) {
    if (numbers.contains(object)) continue;
    if (program_.semantics.report_leaks && (space_.peek(object) & Header::deleted) == 0)
      key.back() |= left_leak;
    if (system_.layout_of(space_.peek(object)).outlives_references) key.back() |= left_values;
  }
  return key;
}

}  // namespace heddle
