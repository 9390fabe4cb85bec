#include "checker/tools/cli/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "checker/replay/follow.hpp"
#include "checker/replay/peek.hpp"
#include "checker/report/replay_report.hpp"
#include "checker/result/wording.hpp"
#include "checker/search/distinct.hpp"
#include "checker/story/scenery.hpp"
#include "checker/tools/cli/html_flag.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/tools/cli/saved_model.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

constexpr std::size_t most_ways_listed = 10;

std::pair<std::string, std::string> split_word(const std::string& line) {
  const std::size_t space = line.find(' ');
  return {line.substr(0, space), space == std::string::npos ? "" : line.substr(space + 1)};
}

std::optional<std::size_t> as_number(const std::string& word) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

std::size_t count_of_steps(const std::string& word) {
  if (const std::optional number = word.empty() ? 1 : as_number(word)) return *number;
  throw InputError(fmt::format("`{}` is not a number of steps", word));
}

/// As `did_you_mean`, but the name of a family suggests its first thread.
std::string hint_among_threads(const std::string& word, const std::vector<std::string>& known) {
  const std::string first = word + "[0]";
  return did_you_mean(std::ranges::find(known, first) == known.end() ? word : first, known);
}

Schedule actions_of(std::span<const Schedule> steps) {
  Schedule actions;
  for (const Schedule& step : steps) actions.insert(actions.end(), step.begin(), step.end());
  return actions;
}

std::vector<std::string> effects_of(const std::vector<StoryLine>& lines) {
  std::vector<std::string> effects;
  for (const StoryLine& line : lines) effects.insert(effects.end(), line.effects.begin(), line.effects.end());
  return effects;
}

/// The values that an action chooses and the threads that it wakes, as a command names them.
std::string choices_in(const std::vector<StoryLine>& lines) {
  std::vector<std::string> choices;
  for (const std::string& effect : effects_of(lines)) {
    if (const auto [verb, rest] = split_word(effect); verb == "chooses" || verb == "wakes")
      choices.push_back(rest);
  }
  return fmt::to_string(fmt::join(choices, " "));
}

/// Throws `Stopped` at any limit.
template <class Work>
void within_memory(const Budget& budget, Work work) {
  const std::optional stopped = until_stopped([&] {
    const MemoryLimit limit = budget.limit_memory();
    work();
  });
  if (stopped) throw Stopped(*stopped);
}

}  // namespace

struct Session::Verb {
  std::string_view name;
  std::string_view arguments;
  std::string_view help;
  std::string (Session::*act)(const std::string&);
};

std::span<const Session::Verb> Session::verbs() {
  static constexpr auto all = std::to_array<Verb>({
      {"step", "NUMBER | THREAD [VALUE...]",
       "take a listed step, or a thread's next; the word `step` may be left out", &Session::step},
      {"undo", "[N]", "go back", &Session::undo},
      {"redo", "[N]", "go forward again", &Session::redo},
      {"goto", "N", "go back or forward to just after step N", &Session::go_to},
      {"run", "", "go on to the nearest violation", &Session::run},
      {"restart", "", "go back to the start", &Session::restart},
      {"print", "[THREAD:] EXPRESSION",
       "evaluate it, with the locals of that thread, or of the one that moved last", &Session::print},
      {"state", "", "show the globals, the heap and the threads", &Session::state},
      {"moves", "", "list the possible steps again", &Session::moves},
      {"trace", "", "tell the story so far", &Session::story},
      {"load", "FILE", "go to the end of a counterexample that was saved with `--json`", &Session::load},
      {"save", "FILE", "save the steps so far, for `load` or `heddle replay`", &Session::save},
      {"help", "", "show this", &Session::help},
      {"quit", "", "leave", &Session::quit},
  });
  return all;
}

Session::Session(Call& call) : call_(call) {
  if (const std::optional saved = call.flag("--load")) {
    call.source = read_source(call.operands.front(), call.budget->watch);
    within_memory(*call.budget, [&] { loaded_ = load(*saved); });
    return;
  }
  Model model = load_model(call, call.operands.front());
  call.budget->set(limits_of(Settings(call, model.program.search_options)));
  setting_ = std::make_unique<Setting>(Setting{call, std::move(model)});
  within_memory(*call.budget, [&] { rewind(0); });
}

std::string Session::greeting() {
  std::string text = loaded_;
  if (text.empty()) within_memory(*call_.budget, [&] { text = situation(); });
  return fmt::format("{}: give the number of a step to take it, or `help`\n{}",
                     printable(call_.operands.front()), text);
}

std::string Session::obey(const std::string& line) {
  length_before_ = walk_->steps().size();
  std::string answer;
  within_memory(*call_.budget, [&] { answer = dispatch(on_one_line(line)); });
  return answer;
}

// The walk may have been halfway through anything.
void Session::recover() {
  rewind(std::min(length_before_, plan_.size()));
  menu_.clear();
}

std::string Session::dispatch(const std::string& line) {
  if (line.empty()) {
    if (walk_->steps().size() < plan_.size()) return redo("");
    return plan_.empty() ? situation() : step(thread_names()[plan_.back().back().thread]);
  }
  const auto [word, rest] = split_word(line);
  if (as_number(word) || thread_named(word)) return step(line);
  std::vector<std::string> known = thread_names();
  for (const Verb& verb : verbs()) {
    known.emplace_back(verb.name);
    const bool is_short = word.size() == 1 && std::string_view("uphq").find(word) != std::string_view::npos;
    if (word != verb.name && !(is_short && verb.name.starts_with(word))) continue;
    if (verb.arguments.empty() && !rest.empty())
      throw InputError(fmt::format("`{}` takes nothing after it", verb.name));
    if (rest.empty() && !verb.arguments.empty() && !verb.arguments.ends_with("[N]"))
      throw InputError(fmt::format("usage: {} {}", verb.name, verb.arguments));
    return (this->*verb.act)(rest);
  }
  const std::string hint = hint_among_threads(word, known);
  throw InputError(
      fmt::format("`{}` is neither a command nor a thread{}", word, hint.empty() ? "; try `help`" : hint));
}

std::vector<std::string> Session::thread_names() const {
  const Narrator& narrator = walk_->narrator();
  std::vector<std::string> names;
  while (names.size() < narrator.simulator.threads().size())
    names.push_back(narrator.names().thread(static_cast<std::uint32_t>(names.size())));
  return names;
}

std::optional<std::uint32_t> Session::thread_named(const std::string& name) const {
  const std::vector<std::string> names = thread_names();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<std::uint32_t>(found - names.begin()));
}

Action Session::action_of(std::uint32_t thread, const std::string& choice) {
  const std::size_t ways = walk_->ways(thread);
  const std::string name = thread_names()[thread];
  if (ways == 0) {
    const SceneView::Thread view = scene_of(walk_->narrator()).threads[thread];
    throw InputError(fmt::format(
        "{} cannot move: it {}", name,
        view.status == "blocked" ? view.wait : (view.status == "cut" ? "is " : "has ") + view.status));
  }
  for (Action action{thread, 0}; action.path < ways; ++action.path) {
    const std::string choices = choices_in(walk_->narrator().foresee(action));
    if (choice.empty() ? ways == 1 && choices != "spuriously" : choices == choice) return action;
    if (choice.empty() && ways == 1)
      throw InputError(fmt::format("{0} waits to be woken; `{0} spuriously` wakes it", name));
  }
  throw InputError(
      choice.empty()
          ? fmt::format("{0} can go on in {1} ways: give the number of one, or `{0} VALUE`", name, ways)
          : fmt::format("{} cannot choose `{}` in its next step", name, choice));
}

std::string Session::step(const std::string& words) {
  if (walk_->has_failed()) throw InputError("the last step has failed; `undo` goes back");
  const auto [word, choice] = split_word(words);
  Action action;
  if (const std::optional thread = thread_named(word)) {
    action = action_of(*thread, choice);
  } else if (const std::size_t number = as_number(words).value_or(0); number >= 1 && number <= menu_.size()) {
    action = menu_[number - 1];
  } else {
    throw InputError(fmt::format("`{}` is neither a listed step nor a thread{}", words,
                                 hint_among_threads(word, thread_names())));
  }
  return advance({action}, true);
}

std::string Session::advance(const Schedule& actions, bool settles) {
  Story told;
  for (const Action action : actions) walk_->take(action, told);
  if (settles) walk_->settle(told);
  if (std::ranges::mismatch(walk_->steps(), plan_).in1 != walk_->steps().end()) {
    plan_ = walk_->steps();
    lasso_.reset();
    shortfall_.clear();
  }
  return story_text(told, call_.style) + situation();
}

void Session::rewind(std::size_t length) {
  walk_ = std::make_unique<Walk>(setting_->model.program, *setting_->model.source, call_.budget->watch,
                                 actions_of(std::span(plan_).first(length)));
}

std::string Session::undo(const std::string& words) {
  const std::size_t count = count_of_steps(words);
  if (count > walk_->steps().size())
    throw InputError(fmt::format("{} can be undone", counted(walk_->steps().size(), "step")));
  rewind(walk_->steps().size() - count);
  return situation();
}

std::string Session::redo(const std::string& words) {
  const std::span<const Schedule> undone = std::span(plan_).subspan(walk_->steps().size());
  const std::size_t count = count_of_steps(words);
  if (count > undone.size())
    throw InputError(fmt::format("{} can be redone", counted(undone.size(), "step")));
  return advance(actions_of(undone.first(count)), false);
}

std::string Session::go_to(const std::string& words) {
  const std::size_t length = count_of_steps(words);
  if (length > plan_.size()) throw InputError(fmt::format("the last step is {}", plan_.size()));
  rewind(length);
  return situation();
}

std::string Session::restart(const std::string& /*words*/) { return go_to("0"); }

std::string Session::run(const std::string& /*words*/) {
  if (walk_->has_failed()) throw InputError("the last step has failed; `undo` goes back");
  const Model& model = setting_->model;
  Job job(call_, Settings(call_, model.program.search_options));
  std::optional<Schedule> way;
  const std::optional stopped = until_stopped([&] {
    Simulator simulator(model.program, job.watch);
    for (const Action action : walk_->schedule()) simulator.take(*simulator.path_of(action));
    way = way_to_nearest_violation(simulator);
  });
  const Limits limits = job.finish({}).limits;
  shortfall_ = stopped ? stop_text(*stopped, limits) + " before a violation was found" : "";
  if (stopped) return printable(shortfall_) + "; no step was taken\n";
  if (way) return advance(*way, false);
  return fmt::format(
      "no {}violation can be reached from here{}\n", walk_->violations().empty() ? "" : "other ",
      model.program.temporal_properties.empty() ? "" : "; `ltl` properties are left to `heddle check`");
}

std::string Session::print(const std::string& words) {
  const std::size_t colon = words.find(':');
  std::optional thread =
      colon == std::string::npos ? std::nullopt : thread_named(on_one_line(words.substr(0, colon)));
  const std::string expression = thread ? on_one_line(words.substr(colon + 1)) : words;
  if (!thread && !walk_->schedule().empty()) thread = walk_->schedule().back().thread;
  return fmt::format("  {}\n",
                     printable(peek(walk_->narrator(), compile_options(setting_->call), expression, thread)));
}

std::string Session::state(const std::string& /*words*/) { return scene_text(scene_of(walk_->narrator())); }

std::string Session::moves(const std::string& /*words*/) { return situation(); }

std::string Session::story(const std::string& /*words*/) {
  return walk_->schedule().empty() ? "no step has been taken\n"
                                   : story_text(walk_->narrator().story(), call_.style);
}

std::string Session::load(const std::string& words) {
  auto setting = std::make_unique<Setting>(Setting{call_});
  const SavedResult saved = adopt_saved_result(setting->call, words);
  // A pipe can be read only once.
  if (std::error_code error; !std::filesystem::is_regular_file(call_.operands.front(), error))
    setting->call.supply = [source = call_.source](const CompileOptions& /*options*/) { return source; };
  setting->model = load_model(setting->call, call_.operands.front());
  if (setting->model.source->text() != call_.source->text())
    throw InputError("the model has been edited; start `heddle step` again");
  setting->model.program = variant_for(std::move(setting->model.program), saved);
  setting->form = saved.form;
  call_.budget->set(limits_of(Settings(call_, setting->model.program.search_options)));
  Watch& watch = call_.budget->watch;
  const Replayed replayed = follow(setting->model.program, *setting->model.source, saved, watch);
  const Story& story = replayed.violation ? replayed.violation->story : replayed.story;
  walk_.reset();  // It refers to the old program.
  setting_ = std::move(setting);
  plan_.clear();
  lasso_.reset();
  walk_ = std::make_unique<Walk>(setting_->model.program, *setting_->model.source, watch,
                                 story.execution.schedule);
  plan_ = walk_->steps();
  lasso_ = replayed.violation && replayed.violation->lasso ? replayed.violation : std::nullopt;

  shortfall_ = replayed.obstacle.empty() ? ""
                                         : fmt::format("the saved step {} no longer applies: {}",
                                                       replayed.applied + 1, replayed.obstacle);
  return story_text(story, call_.style) + (shortfall_.empty() ? "" : printable(shortfall_) + "\n") +
         situation();
}

std::string Session::save(const std::string& words) {
  refuse_to_overwrite_input(call_, words);
  std::error_code error;
  if (!words.ends_with(".json") && std::filesystem::exists(words, error))
    throw InputError(fmt::format("{} exists, and only a `.json` file is overwritten", words));
  write_whole(words, report().json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n",
              call_.budget->watch);
  return fmt::format("saved {}\n", counted(walk_->steps().size(), "step"));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): every verb has one type
std::string Session::help(const std::string& /*words*/) {
  std::vector<std::vector<std::string>> rows;
  for (const Verb& verb : verbs())
    rows.push_back({fmt::format("{} {}", verb.name, verb.arguments), std::string(verb.help)});
  rows.push_back(
      {"(an empty line)", "redo if there is something to redo, or else move the same thread again"});
  return table(rows);
}

std::string Session::quit(const std::string& /*words*/) {
  is_over_ = true;
  return "";
}

std::vector<Violation> Session::violations() {
  if (lasso_ && walk_->steps().size() == plan_.size()) return {*lasso_};
  return walk_->violations();
}

std::string Session::situation() {
  menu_.clear();
  std::string text = "\n";
  for (Violation violation : violations()) {
    violation.story = {};
    text += findings_text({.violation = std::move(violation)}, circumstances()) + "\n";
  }
  const std::size_t length = walk_->steps().size();
  text += length == 0 ? "at the start" : fmt::format("after step {}", length);
  if (length < plan_.size()) text += fmt::format(" ({} to redo)", plan_.size() - length);
  if (walk_->has_failed()) return text + ": the execution has failed; `undo` goes back\n";

  const Narrator& narrator = walk_->narrator();
  const SceneView scene = scene_of(narrator);
  std::vector<std::vector<std::string>> rows;
  for (std::uint32_t number = 0; number < scene.threads.size(); ++number) {
    const SceneView::Thread& thread = scene.threads[number];
    const std::size_t ways = walk_->ways(number);
    const auto add = [&](const std::string& label, const std::string& what) {
      const std::string code = on_one_line(narrator.source.line(thread.line()));
      rows.push_back({label, thread.name, fmt::format("line {}", thread.line()),
                      code.substr(0, code.find(" //")), what});
    };
    if (thread.status == "blocked" || thread.status == "cut")
      add("", thread.status == "cut" ? "is cut" : thread.wait);
    for (Action action{number, 0}; action.path < std::min(ways, most_ways_listed); ++action.path) {
      menu_.push_back(action);
      const std::vector<std::string> effects = effects_of(narrator.foresee(action));
      add(std::to_string(menu_.size()),
          effects.empty() ? "(local work)" : fmt::to_string(fmt::join(effects, ", ")));
    }
    if (ways > most_ways_listed)
      add("", fmt::format("and {} more: `{} VALUE`", ways - most_ways_listed, thread.name));
  }
  return text + (rows.empty() ? ": the program has ended\n" : ":\n" + table(rows));
}

Circumstances Session::circumstances() const {
  const CompileOptions given = compile_options(setting_->call);
  return {
      .file = call_.operands.front(), .style = call_.style, .flags = given.options, .defines = given.defines};
}

Report Session::report() {
  std::vector<Violation> found = violations();
  Report report;
  if (!found.empty()) {
    report = report_of(Result{.violation = std::move(found.front())}, circumstances());
  } else if (!shortfall_.empty()) {
    report = unfinished_report_of(walk_->narrator().whole_story(), shortfall_, circumstances());
  } else {
    report = report_of(walk_->narrator().whole_story(),
                       counted(walk_->steps().size(), "step") + " chosen by hand", circumstances());
  }
  if (!setting_->form.empty()) report.json["schedule"]["form"] = setting_->form;
  return report;
}

}  // namespace heddle::cli
