#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/result/result.hpp"
#include "checker/result/scene.hpp"
#include "checker/search/simulator.hpp"
#include "checker/story/digest.hpp"
#include "checker/story/names.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

/// Whether the lines of an action show only local work, or its thread's end. To a reader such an action
/// belongs to the step before it.
[[nodiscard]] bool is_slight(const std::vector<StoryLine>& lines);
/// A Note that comes again starts a new evaluation, or a new round of a quantifier.
void keep_note(std::vector<Event>& notes, const Event& note);
/// Whether a read gives another value than memory holds.
[[nodiscard]] bool is_stale(const Event& read);
/// Whether an access is part of a guard, or is to a hidden variable. No story tells of it.
[[nodiscard]] bool is_bookkeeping(const ir::Program& program, const Event& event);
/// A line with more than `most` effects keeps its first ones and its last, and counts the others in `hidden`.
void add_effect(StoryLine& line, std::string effect, std::size_t most, std::size_t& hidden);
/// Adds the lines of a thread's next action to those of its last, and keeps only those that say something.
void join_lines(std::vector<StoryLine>& lines, const std::vector<StoryLine>& more);

/// Plays a schedule in a simulator, from the initial state, and writes down what happens.
class Narrator {
 public:
  struct Deed {
    std::uint32_t thread = 0;
    Event event;
  };

  struct WithoutStory {};

  Narrator(Simulator& played_in, const Source& text);
  /// Goes on from where another narrator is, in the same simulator, but with an empty story and no deeds.
  Narrator(const Narrator& other, WithoutStory tag);

  /// Gives the details of the action's path. One that ends in a fault is told up to there, and not taken.
  const PathDetail& play(Action action);
  /// The same, and gives the action's lines, of which there is at least one.
  std::vector<StoryLine> play_apart(Action action);
  [[nodiscard]] Preview foresee(Action action) const;
  /// Says how many actions are to come, before the first. Unless they are very many, the story then gets a
  /// brief form too.
  void expect(std::size_t actions);
  /// Adds a remark to what so many actions have done, which have made so many lines.
  void remark(std::size_t actions, std::size_t lines, const std::string& text);
  /// What is played from now on repeats for ever.
  void start_loop() {
    story_.loop = story_.lines.size();
    if (digest_) digest_->start_loop();
    story_.execution.script.loop = story_.execution.schedule.size();
  }

  [[nodiscard]] const Story& story() const { return story_; }
  /// The story, with all that it takes to run it again.
  [[nodiscard]] Story whole_story() const { return completed(story_); }
  /// The same, without a copy. Nothing can be played afterwards.
  [[nodiscard]] Story take_story() { return completed(std::move(story_)); }
  /// Of the action that was played last.
  [[nodiscard]] const PathDetail& last_path() const { return last_path_; }
  /// The one that ran last in it.
  [[nodiscard]] std::uint32_t last_thread() const { return last_thread_; }
  [[nodiscard]] const Names& names() const { return names_; }
  /// All that has happened, in order, but for Notes. Only the explanations of features look back, so it is
  /// empty in a model that uses none.
  [[nodiscard]] const std::vector<Deed>& deeds() const { return deeds_; }
  /// Nothing if it is not worth telling.
  [[nodiscard]] std::optional<std::string> describe(std::uint32_t thread, const Event& event,
                                                    Wording wording = Wording::Full) const;
  [[nodiscard]] std::string call_text(const ir::Function& function, Words arguments) const;
  /// `enq(1)`, for a Calls.
  [[nodiscard]] std::string call_text(const Event& call) const;
  /// Empty if the function has no result.
  [[nodiscard]] std::string result_text(const ir::Function& function, Word result) const;
  /// What an operation gives. Empty if it has no result.
  [[nodiscard]] std::string result_text(Index operation, Word result) const;
  /// The Notes of the last assertions that a thread has evaluated.
  [[nodiscard]] const std::vector<Event>& notes(std::uint32_t thread) const { return notes_.at(thread); }
  /// The last value of each Note within `place`, as "x is 1".
  [[nodiscard]] std::vector<std::string> parts(const std::vector<Event>& events, Place place) const;
  /// `arguments` are as in `Event::What::Prints`. One that has no value shows as `?`.
  [[nodiscard]] std::string message_text(const ir::Message& message, Words arguments) const;
  [[nodiscard]] std::string message_text(const Event& prints) const {
    return message_text(program.messages[prints.site->id], prints.arguments);
  }
  /// Who took a lock last.
  [[nodiscard]] std::uint32_t holder(Address lock) const { return holders_.at(lock); }
  /// The text at a place, on one line and in backquotes.
  [[nodiscard]] std::string quote(Place place) const;

  Simulator& simulator;
  const Source& source;
  const ir::Program& program;

 private:
  Script::Step note_stand(Script& script, std::uint32_t thread) const;
  [[nodiscard]] Story completed(Story story) const;

  [[nodiscard]] std::optional<std::string> choice_in(const Event& event) const;
  [[nodiscard]] std::string describe_read(const Event& event) const;
  [[nodiscard]] std::string describe_abort(std::uint32_t thread, const Event& event) const;
  [[nodiscard]] const ir::Function& function_of(Index operation) const;
  [[nodiscard]] std::optional<std::string> describe_write(const Event& event, Wording wording) const;
  void note_holder(std::uint32_t thread, const Event& event);
  void summarise(std::uint32_t thread, const std::vector<Event>& events);
  void add(std::uint32_t thread, Line line, std::optional<std::string> effect);

  Names names_;
  Story story_;
  std::optional<Digest> digest_;
  bool keeps_deeds_ = !simulator.system().features->all.empty();
  std::vector<Deed> deeds_;
  PathDetail last_path_;
  std::uint32_t last_thread_ = 0;
  std::vector<Event> events_;       ///< Those of the last action that the story may tell.
  std::size_t closed_lines_ = 0;    ///< Nothing is added to the first so many.
  std::size_t hidden_effects_ = 0;  ///< Of the last line.
  std::map<std::uint32_t, std::vector<Event>> notes_;
  std::map<Address, std::uint32_t> holders_;
};

}  // namespace heddle
