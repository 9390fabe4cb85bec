#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checker/replay/walk.hpp"
#include "checker/tools/cli/model.hpp"

namespace heddle::cli {

/// The commands of `heddle step`, apart from where they are typed.
class Session {
 public:
  explicit Session(Call& call);

  [[nodiscard]] std::string greeting();
  /// Gives the answer to one line. A bad one throws `InputError`, and changes nothing. One that meets
  /// a limit throws `Stopped`: call `recover` before the next.
  [[nodiscard]] std::string obey(const std::string& line);
  /// Goes back to where the session was before the last line.
  void recover();
  [[nodiscard]] bool is_over() const { return is_over_; }
  /// On the execution so far.
  [[nodiscard]] Report report();

 private:
  struct Verb;
  /// The model, under the flags of the call and of the result that was loaded last.
  struct Setting {
    Call call;
    Model model;
    std::string form;
  };

  [[nodiscard]] static std::span<const Verb> verbs();
  std::string dispatch(const std::string& line);
  std::string step(const std::string& words);
  std::string undo(const std::string& words);
  std::string redo(const std::string& words);
  std::string go_to(const std::string& words);
  std::string restart(const std::string& words);
  std::string run(const std::string& words);
  std::string print(const std::string& words);
  std::string state(const std::string& words);
  std::string moves(const std::string& words);
  std::string story(const std::string& words);
  std::string load(const std::string& words);
  std::string save(const std::string& words);
  std::string help(const std::string& words);
  std::string quit(const std::string& words);

  std::string advance(const Schedule& actions, bool settles);
  void rewind(std::size_t length);
  [[nodiscard]] std::string situation();
  [[nodiscard]] std::vector<Violation> violations();
  [[nodiscard]] std::vector<std::string> thread_names() const;
  [[nodiscard]] std::optional<std::uint32_t> thread_named(const std::string& name) const;
  [[nodiscard]] Action action_of(std::uint32_t thread, const std::string& choice);
  [[nodiscard]] Circumstances circumstances() const;

  const Call& call_;
  std::unique_ptr<Setting> setting_;
  std::unique_ptr<Walk> walk_;
  std::vector<Schedule> plan_;      ///< The walk's steps, and then what has been undone.
  std::optional<Violation> lasso_;  ///< A loaded one, which holds at the end of the plan.
  std::vector<Action> menu_;
  std::string loaded_;  ///< What `--load` had to say.
  /// Why the last `load` or `run` fell short, if it did and no step has been taken since.
  std::string shortfall_;
  std::size_t length_before_ = 0;  ///< Of the walk, before the last line.
  bool is_over_ = false;
};

}  // namespace heddle::cli
