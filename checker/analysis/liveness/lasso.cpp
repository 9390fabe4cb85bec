#include "checker/analysis/liveness/lasso.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "checker/analysis/liveness/blame.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/explain.hpp"
#include "checker/story/stuck.hpp"

namespace heddle::liveness {
namespace {

constexpr std::size_t most_threads_told = 6;

/// Tells a lasso that has a witness.
class LassoNarrator {
 public:
  LassoNarrator(Simulator& simulator, const Source& source, const ir::TemporalProperty& property,
                const Lasso& lasso, const Witness& witness)
      : narrator_(simulator, source), property_(property), lasso_(lasso), witness_(witness) {}

  Violation tell_fault(Index atom, std::size_t actions) {
    Schedule all = lasso_.lead_in;
    all.insert(all.end(), lasso_.loop.begin(), lasso_.loop.end());
    for (const Action action : std::span(all).first(actions)) narrator_.play(action);
    const PathDetail path =
        narrator_.simulator.tell_evaluation(atom, arguments_of(lasso_)).detail.paths.at(0);
    Violation violation = explain_fault(narrator_, path.fault.value_or(Fault{}),
                                        "the " + title_of(lasso_, property_), path.events);
    violation.story = narrator_.whole_story();
    return violation;
  }

  Violation tell() {
    narrator_.expect(lasso_.lead_in.size() + lasso_.loop.size());
    for (const Action action : lasso_.lead_in) play(action);
    if (!lasso_.loop.empty()) narrator_.start_loop();
    for (std::size_t index = 0; index < lasso_.loop.size(); ++index) {
      for (const Idler& idler : witness_.idlers) {
        if (idler.blocked_at.value_or(0) == index) plights_[idler.thread] = plight_of(idler);
      }
      note_deeds(lasso_.loop[index].thread, play(lasso_.loop[index]));
    }

    const Blame blamed = property_.complaint.empty() ? blame(narrator_, property_.formula, witness_)
                                                     : Blame{.reason = property_.complaint};
    if (const std::size_t actions = witness_.init_actions + blamed.position; blamed.position > 0)
      narrator_.remark(actions, lines_after_[actions - 1], blamed.remark);
    Violation violation{Kind::Liveness, property_.place,
                        title_of(lasso_, property_) + property_.message.as_suffix(),
                        blamed.reason + for_member(), narrator_.take_story()};
    if (violation.story.loop == violation.story.lines.size()) violation.story.loop.reset();
    violation.explanation = lasso_.loop.empty() ? explain_end() : explain_loop();
    return violation;
  }

 private:
  [[nodiscard]] std::string for_member() const {
    if (!lasso_.member) return "";
    const ir::Function& atom = narrator_.program.functions[atoms_of(property_.formula).front()];
    return fmt::format(", for {} = {}", atom.slots.front().name, property_.axis.name_at(*lasso_.member));
  }

  const PathDetail& play(Action action) {
    const PathDetail& path = narrator_.play(action);
    lines_after_.push_back(static_cast<std::uint32_t>(narrator_.story().lines.size()));
    return path;
  }

  void note_deeds(std::uint32_t thread, const PathDetail& path) {
    Deeds& deeds = deeds_[thread];
    if (deeds.line == 0 && path.last_site != nullptr) deeds.line = path.last_site->instruction->place.line;
    for (const Event& event : path.events) {
      using enum Event::What;
      const bool is_idle =
          event.what == Read || event.what == Value || (event.what == Write && event.before == event.after);
      deeds.changes_something = deeds.changes_something || !is_idle;
      const ir::Op op = event.site->op;
      if (event.what == Write &&
          (op == ir::Op::Lock || op == ir::Op::TryLock || op == ir::Op::Retake || op == ir::Op::Down))
        takers_[event.cell.address()].insert(thread);
    }
  }

  std::string plight_of(const Idler& idler) {
    const std::string& who = narrator_.names().thread(idler.thread);
    if (!idler.blocked_at) return who + " could move at any time, but is never chosen";
    const std::shared_ptr told = narrator_.simulator.tell_step(idler.thread);
    const PathDetail& blocked = told->blocked_path();
    const Line line = blocked.events.back().site->instruction->place.line;
    const std::string wait = wait_of(narrator_, idler.thread, *told);
    if (blocked.events.back().variable != ir::no_index)
      awaited_[idler.thread] = blocked.events.back().cell.address();
    return idler.is_ever_enabled
               ? fmt::format("{} starves on line {}: it could go on now and then, but at other times it {}",
                             who, line, wait)
               : fmt::format("{} is blocked for ever on line {}: it {}", who, line, wait);
  }

  std::vector<std::string> explain_end() {
    std::vector<LiveThread> live_threads;
    const bool has_ended =
        narrator_.simulator.engine().list_live_threads(narrator_.simulator.state(), live_threads).is_final;
    std::vector<std::string> parts;
    for (const Index atom : atoms_of(property_.formula)) {
      const PathDetail path =
          narrator_.simulator.tell_evaluation(atom, arguments_of(lasso_)).detail.paths.at(0);
      for (const std::string& part : narrator_.parts(path.events, property_.place)) {
        if (std::ranges::find(parts, part) == parts.end()) parts.push_back(part);
      }
    }
    return {std::string(has_ended ? "the program has ended, and its final state"
                                  : "no thread can move, and this state") +
            " repeats for ever" + (parts.empty() ? "" : ": " + listed(parts))};
  }

  /// Whether a thread has the index of the family's member, and so is likely the one that matters.
  bool is_namesake(std::uint32_t thread) {
    return lasso_.member && narrator_.names().thread(thread).ends_with(
                                fmt::format("[{}]", property_.axis.name_at(*lasso_.member)));
  }

  std::vector<std::string> explain_loop() {
    std::map<std::uint32_t, std::string> stuck = plights_;
    for (const auto& [thread, cell] : awaited_) {
      std::vector<std::string> others;
      for (const std::uint32_t other : takers_[cell]) others.push_back(narrator_.names().thread(other));
      if (!others.empty())
        stuck[thread] += fmt::format("; {} {} it each time", listed(others),
                                     others.size() == 1 ? "overtakes" : "overtake");
    }
    std::vector<std::string> busy;
    for (const auto& [thread, deeds] : deeds_) {
      const std::string& who = narrator_.names().thread(thread);
      if (deeds.changes_something) {
        busy.push_back(who);
      } else {
        stuck[thread] = fmt::format("{} spins at line {} for ever, and changes nothing", who, deeds.line);
      }
    }
    std::vector<std::string> lines;
    for (const auto& [thread, line] : stuck)
      lines.insert(is_namesake(thread) ? lines.begin() : lines.end(), line);
    if (lines.size() > most_threads_told) {
      const std::size_t hidden = lines.size() - most_threads_told + 1;
      lines.resize(most_threads_told);
      lines.back() = fmt::format("{} more threads get no further", hidden);
    }
    if (!busy.empty()) {
      lines.push_back(
          fmt::format("{}{} {} running", lines.empty() ? "" : "meanwhile ",
                      busy.size() > most_threads_told ? counted(busy.size(), "thread") : listed(busy),
                      busy.size() == 1 ? "keeps" : "keep"));
    }
    lines.push_back(why_fair());
    return lines;
  }

  [[nodiscard]] std::string why_fair() const {
    const std::vector<Idler>& idlers = witness_.idlers;
    if (idlers.empty()) return "the loop is fair: every thread moves in it";
    if (std::ranges::none_of(idlers, &Idler::is_ever_enabled))
      return "the loop is fair: every thread that is ever enabled in it moves";
    if (std::ranges::all_of(idlers, [](const Idler& idler) { return idler.blocked_at.has_value(); }))
      return "the loop is weakly fair: a thread need not move unless it stays enabled all the time";
    return "the loop is not fair, but with `fairness = none` every execution counts";
  }

  /// What a thread does in the loop.
  struct Deeds {
    Line line;
    bool changes_something = false;
  };

  Narrator narrator_;
  const ir::TemporalProperty& property_;
  const Lasso& lasso_;
  const Witness& witness_;
  std::vector<std::uint32_t> lines_after_;        ///< By action: the length of the story.
  std::map<std::uint32_t, std::string> plights_;  ///< By thread.
  std::map<std::uint32_t, Deeds> deeds_;
  std::map<std::uint32_t, Address> awaited_;  ///< By thread: the lock or semaphore that it starves at.
  std::map<Address, std::set<std::uint32_t>> takers_;  ///< Who takes each in the loop.
};

}  // namespace
}  // namespace heddle::liveness

namespace heddle {

std::string name_of(const ir::TemporalProperty& property, const Source& source) {
  return property.name.empty() ? on_one_line(source.slice(property.place)) : property.name;
}

std::string title_of(const Lasso& lasso, const ir::TemporalProperty& property) {
  if (!property.title.empty()) return property.title;
  return fmt::format("ltl `{}{}`", lasso.property,
                     lasso.member ? fmt::format("[{}]", property.axis.name_at(*lasso.member)) : "");
}

std::string title_of(ir::Fairness fairness) {
  if (fairness == ir::Fairness::None) return "no fairness";
  return fairness == ir::Fairness::Weak ? "weak fairness" : "strong fairness";
}

std::optional<Violation> replay_lasso(Simulator& simulator, const Source& source, const Lasso& lasso) {
  const std::vector<ir::TemporalProperty>& properties = simulator.system().program.temporal_properties;
  const auto property = std::ranges::find_if(properties, [&](const ir::TemporalProperty& each) {
    return name_of(each, source) == lasso.property &&
           each.family_size.has_value() == lasso.member.has_value() &&
           lasso.member.value_or(0) < each.family_size.value_or(1);
  });
  if (property == properties.end() || (property->spares_endings && lasso.loop.empty())) return std::nullopt;
  const std::optional witness = liveness::witness_of(simulator, property->formula, lasso);
  if (!witness) return std::nullopt;
  liveness::LassoNarrator teller(simulator, source, *property, lasso, *witness);
  Violation violation =
      witness->fault ? teller.tell_fault(witness->fault->first, witness->fault->second) : teller.tell();
  violation.lasso = lasso;
  return violation;
}

}  // namespace heddle
