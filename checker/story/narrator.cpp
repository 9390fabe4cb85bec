#include "checker/story/narrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "checker/result/wording.hpp"
#include "checker/search/shorten.hpp"

namespace heddle {
namespace {

using ir::Op;
using What = Event::What;

constexpr std::size_t most_effects_of_line = 8;
/// An action with more events than this is told by what it changes in the end.
constexpr std::size_t most_events_of_action = 24;

}  // namespace

void keep_note(std::vector<Event>& notes, const Event& note) {
  notes.erase(std::ranges::find(notes, note.site, &Event::site), notes.end());
  notes.push_back(note);
}

bool is_stale(const Event& read) { return read.site->op == Op::Load && read.before != read.after; }

bool is_bookkeeping(const ir::Program& program, const Event& event) {
  return (event.what == What::Read || event.what == What::Write) &&
         (event.site->instruction->is_guard || program.variables[event.variable].is_hidden());
}

void add_effect(StoryLine& line, std::string effect, std::size_t most, std::size_t& hidden) {
  if (line.effects.size() >= most) {
    line.effects.pop_back();
    line.effects.back() = fmt::format("({} more)", with_commas(static_cast<std::int64_t>(++hidden + 1)));
  }
  line.effects.push_back(std::move(effect));
}

bool is_slight(const std::vector<StoryLine>& lines) {
  return lines.size() == 1 &&
         (lines.front().effects.empty() || lines.front().effects == std::vector<std::string>{"ends"});
}

void join_lines(std::vector<StoryLine>& lines, const std::vector<StoryLine>& more) {
  if (!lines.empty() && is_slight(more)) {
    std::ranges::copy(more.front().effects, std::back_inserter(lines.back().effects));
    return;
  }
  if (!lines.empty() && lines.back().effects.empty()) lines.pop_back();
  lines.insert(lines.end(), more.begin(), more.end());
}

Narrator::Narrator(Simulator& played_in, const Source& text)
    : simulator(played_in), source(text), program(simulator.system().program), names_(simulator) {
  simulator.restart();
}

Narrator::Narrator(const Narrator& other, WithoutStory /*tag*/)
    : simulator(other.simulator),
      source(other.source),
      program(other.program),
      names_(other.names_),
      notes_(other.notes_),
      holders_(other.holders_) {}

void Narrator::expect(std::size_t actions) {
  story_.execution.schedule.reserve(actions);
  story_.execution.script.steps.reserve(actions);
  if (actions <= longest_story_to_polish) digest_.emplace();
}

void Narrator::remark(std::size_t actions, std::size_t lines, const std::string& text) {
  if (lines > 0) story_.lines[lines - 1].effects.push_back(text);
  if (digest_) digest_->remark(actions, text);
}

/// Where a thread stands, whose text it adds to the script.
Script::Step Narrator::note_stand(Script& script, std::uint32_t thread) const {
  const Line line = simulator.line_of(thread);
  const std::uint32_t row = source.row_of(line);
  if (row != 0 && !script.lines.contains(row)) script.lines[row] = on_one_line(source.line(line));
  return {thread, row};
}

Story Narrator::completed(Story story) const {
  if (digest_) story.brief = digest_->rows(*this);
  story.is_session_log = program.database != nullptr;
  story.execution.program = simulator.program_copy();
  Script& script = story.execution.script;
  for (std::uint32_t thread = 0; thread < simulator.threads().size(); ++thread) {
    script.threads.push_back(names_.thread(thread));
    script.stops.push_back(note_stand(script, thread));
  }
  return story;
}

std::vector<StoryLine> Narrator::play_apart(Action action) {
  const Line line = simulator.line_of(action.thread);
  closed_lines_ = story_.lines.size();
  play(action);
  if (story_.lines.size() == closed_lines_) add(action.thread, line, std::nullopt);
  return {story_.lines.begin() + static_cast<std::ptrdiff_t>(closed_lines_), story_.lines.end()};
}

Preview Narrator::foresee(Action action) const {
  const State now = simulator.state();
  Narrator ahead(*this, WithoutStory());
  Preview preview{ahead.play_apart(action)};
  for (const Event& event : ahead.last_path_.events) {
    if (std::optional choice = ahead.choice_in(event)) preview.choices.push_back(std::move(*choice));
  }
  simulator.restore(now);
  return preview;
}

void Narrator::note_holder(std::uint32_t thread, const Event& event) {
  if (event.what == What::Write && program.variables[event.variable].type.is_synchroniser() &&
      event.before == 0)
    holders_[event.cell.address()] = thread;
  if (event.what == What::Wakes && event.before != 0)
    holders_[Address(event.before)] = simulator.number_of(Address(event.after));
}

const PathDetail& Narrator::play(Action action) {
  simulator.system().watch.poll();
  story_.execution.schedule.push_back(action);
  story_.execution.script.steps.emplace_back(note_stand(story_.execution.script, action.thread)).path =
      action.path;
  const bool is_init = simulator.system().is_initialising(simulator.state());
  const ToldStep& told =
      simulator.tell_step_in_passing(action.thread, digest_ ? Telling::AllEvents : Telling::SharedEvents);
  const PathDetail& path = last_path_ = told.detail.paths.at(action.path);
  std::erase_if(last_path_.events, std::mem_fn(&Event::is_local));
  last_thread_ = path.turns.empty() ? action.thread : simulator.number_of(path.turns.back().thread);
  notes_.try_emplace(last_thread_);
  std::vector<Event>& events = events_;
  events.clear();
  for (const Event& event : path.events) {
    const std::uint32_t thread = simulator.number_of(event.thread);
    names_.notice(thread, event);
    note_holder(thread, event);

    if (event.site->op == Op::Note) {
      keep_note(notes_[thread], event);
    } else if ((!is_init || event.what != What::Ends) && !is_bookkeeping(program, event)) {
      events.push_back(event);
      if (keeps_deeds_) deeds_.push_back({thread, event});
    }
  }
  if ((events.size() > most_events_of_action && path.turns.empty()) ||
      (is_init && !path.fault && !events.empty())) {
    summarise(action.thread, events);
  } else {
    for (const Event& event : events) {
      const std::uint32_t thread = simulator.number_of(event.thread);
      const bool goes_on = event.what == What::Ends && story_.lines.size() > closed_lines_ &&
                           story_.lines.back().thread == names_.thread(thread);
      const Line line = goes_on ? story_.lines.back().line : event.site->instruction->place.line;
      if (std::optional effect = describe(thread, event)) add(thread, line, std::move(effect));
    }
  }
  if (path.fault) {
    add(last_thread_, path.fault->site->instruction->place.line, "fails");
  } else {
    simulator.take(told.step.paths[action.path]);
  }
  if (digest_) digest_->add(simulator, action.thread, told.detail.paths[action.path], is_init);
  return path;
}

void Narrator::summarise(std::uint32_t thread, const std::vector<Event>& events) {
  std::vector<Event> lasting;
  std::map<Address, std::size_t> written;
  for (const Event& event : events) {
    const bool is_fresh_read = event.what == What::Read && !is_stale(event);
    if (is_fresh_read || event.what == What::ReadsBack || event.what == What::Buffers ||
        event.what == What::Releases)
      continue;
    if (event.what == What::Write) {
      const auto [first, is_new] = written.try_emplace(event.cell.address(), lasting.size());
      if (!is_new) {
        lasting[first->second] = {
            event.what, event.site, event.variable, event.cell, lasting[first->second].before, event.after};
        continue;
      }
    }
    lasting.push_back(event);
  }
  std::erase_if(lasting,
                [](const Event& event) { return event.what == What::Write && event.before == event.after; });
  const bool is_init = simulator.system().is_initialising(simulator.state());
  const Line line =
      is_init ? program.functions[program.init].place.line : events.front().site->instruction->place.line;
  add(thread, line, std::nullopt);
  std::optional<std::string> previous;
  for (const Event& event : lasting) {
    const std::optional effect = describe(thread, event);
    if (std::exchange(previous, effect) != effect) add(thread, line, effect);
  }
}

void Narrator::add(std::uint32_t thread, Line line, std::optional<std::string> effect) {
  std::vector<StoryLine>& lines = story_.lines;
  if (lines.size() == closed_lines_ || lines.back().line != line ||
      lines.back().thread != names_.thread(thread) || story_.loop == lines.size()) {
    lines.push_back({names_.thread(thread), line, on_one_line(source.line(line)), {}});
    hidden_effects_ = 0;
  }
  if (!effect) return;
  add_effect(lines.back(), std::move(*effect), most_effects_of_line, hidden_effects_);
}

}  // namespace heddle
