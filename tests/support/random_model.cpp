#include "tests/support/random_model.hpp"

#include <fmt/core.h>

#include <optional>
#include <vector>

#include "tests/support/grammar.hpp"
#include "tests/support/plots.hpp"
#include "tests/support/topics.hpp"

namespace heddle::generator {
namespace {

/// The product of the threads' work estimates the number of states. Larger drafts are thrown away.
constexpr std::size_t max_size = 600;

/// One `thread` declaration.
struct Group {
  std::size_t number = 0;
  std::size_t copies = 1;
  bool indexed = false;
  bool has_ids = false;  ///< It is a family over the symmetric type.
};

std::vector<Group> draw_groups(Dice& dice, const Plot& plot) {
  std::vector<std::vector<std::size_t>> shapes{{1, 1}, {1, 1}, {1, 1}, {1, 2}, {1, 2}, {1, 1, 1}};
  if (plot.lead.empty()) shapes.insert(shapes.end(), {{2}, {2}, {2}, {3}, {3}});
  std::vector<Group> groups;
  for (const std::size_t copies : dice.pick(shapes)) {
    groups.push_back({.number = groups.size(), .copies = copies, .indexed = copies > 1 && dice.percent(40)});
  }
  return groups;
}

void give_ids(Dice& dice, Plan& plan, Group& group) {
  group.has_ids = group.copies > 1 && dice.percent(85);
  group.indexed = group.indexed && !group.has_ids;
  plan.ids = group.has_ids ? group.copies : 2 + dice.below(2);
}

/// Writes the text of one model around a plot.
class Writer {
 public:
  Writer(Dice& dice, const Plan& plan, const Plot& plot) : draft_{.dice = dice, .plan = plan}, plot_(&plot) {}

  /// Gives nothing if the model turned out too large.
  std::optional<std::string> write(const std::vector<Group>& groups, bool with_daemon) {
    add_topics(draft_);
    for (const Group& group : groups) write_thread(group);
    become({.number = groups.size()});
    if (with_daemon) write_daemon();
    if (size_ > max_size * (plan().features.symmetric ? 8 : 1)) return std::nullopt;

    draft_.declare(plot_->declarations);
    draft_.init += plot_->init;
    if (!draft_.init.empty()) draft_.declare("init { " + draft_.init + " }");
    declare_options();
    if (plan().features.properties && dice().percent(30)) declare_property();
    if (plan().features.ltl) declare_ltl();
    return lay_out(draft_.grammar.expand(draft_.declarations).text + threads_);
  }

 private:
  Dice& dice() const { return draft_.dice; }
  const Plan& plan() const { return draft_.plan; }

  /// Gives each thread its own value to write, so that others can tell who came last.
  void become(const Group& group) {
    draft_.grammar.set("me", {group.indexed ? "(i + 1) % 3" : Forms{"1", "2", "0"}[group.number % 3]});
    draft_.grammar.set("self", {group.has_ids ? "self" : "choose(Id)"});
    draft_.grammar.set("mine", {group.indexed ? "i % 2" : Forms{"0", "1"}[group.number % 2]});
  }

  std::string_view part_in_plot(const Group& group) const {
    if (plot_->lead.empty() || group.number == 1) return plot_->rest;
    return group.number == 0 ? plot_->lead : "";
  }

  /// Declares the group's outcome, and gives the statement that stores `r` there.
  std::string outcome(const Group& group) {
    const std::string name = fmt::format("out{}", group.number);
    draft_.declare(fmt::format("int {};", name));
    if (group.copies == 1) return name + " = r;";
    if (group.indexed && dice().percent(50)) return fmt::format("if (i == 0) {{ {} = r; }}", name);
    return fmt::format("atomic {{ {} += 1 << 2 * r; }}", name);  // counts the threads with each value
  }

  void write_thread(const Group& group) {
    become(group);
    std::vector<std::string_view> parts(dice().pick<std::size_t>({1, 1, 2, 2, 3}), "$step");
    if (plan().repeats && dice().percent(30)) parts.front() = "while (choose(bool)) { $step }#4";
    if (plan().forks && group.number == 0) parts.back() = "$fork";
    // Two waiters on one condition fit only if they do nothing else.
    if (group.copies > 1 && !part_in_plot(group).empty() && dice().percent(10)) parts.clear();
    parts.insert(parts.begin() + static_cast<std::ptrdiff_t>(dice().below(parts.size() + 1)),
                 part_in_plot(group));
    if (plan().features.symmetric && !parts.empty()) parts.emplace_back("$by_ids");
    std::string body = "int r;";
    for (const std::string_view part : parts) body.append(" ").append(part);
    body += " " + outcome(group);
    if (plan().endless && group.number == 0) {
      // Without the beat, a loop that changes nothing would be a deadlock.
      draft_.declare("volatile bool beat;");
      body += "while (true) { $flat beat = !beat; }#2";
    }
    if (plan().features.mixes && group.copies == 2 && !group.has_ids && !group.indexed &&
        dice().percent(50)) {
      write_twice(group, draft_.grammar.expand(body));
      return;
    }
    const std::string copies =
        group.has_ids ? "[self : Id]" : fmt::format("[{}{}]", group.indexed ? "i : " : "", group.copies);
    add_thread(fmt::format("thread T{}{}", group.number, group.copies > 1 ? copies : ""), body, group.copies);
  }

  /// Two declarations with one text, or with texts that differ in one digit.
  void write_twice(const Group& group, Code code) {
    const auto add = [&](std::string_view letter) {
      add_thread(fmt::format("thread T{}{}", group.number, letter),
                 fmt::format("{}#{}", code.text, code.work / 3), 1);
    };
    add("");
    const std::size_t at = code.text.find("= 1;", dice().below(code.text.size()));
    if (at != std::string::npos && dice().percent(50)) code.text[at + 2] = '2';
    add("b");
  }

  void write_daemon() {
    draft_.declare("int noted;");
    add_thread("daemon thread D",
               plan().repeats ? "int r; while (true) { $step }#1" : "int r; $step noted = r + 1;", 1);
  }

  void add_thread(std::string_view head, std::string_view body, std::size_t copies) {
    const Code code = draft_.grammar.expand(body);
    threads_ += fmt::format("{} {{ {} }} ", head, code.text);
    for (; copies > 0; --copies) size_ *= code.work;
  }

  void declare_options() {
    if (dice().percent(20)) {
      draft_.declare(dice().percent(80) ? "option granularity = statement;" : "option granularity = access;");
    }
    if (plan().deletes && plot_->kind.empty() && dice().percent(50)) draft_.declare("option leaks = report;");
  }

  void declare_property() {
    Forms forms{"invariant $holds;", "invariant in_range: $holds;", "sometimes $holds;"};
    if (!plan().endless) forms.emplace_back("final $holds;");
    draft_.declare(dice().pick(forms));
  }

  void declare_ltl() {
    Grammar& g = draft_.grammar;
    g.set("fairness", {"weak", "weak", "strong", "none"});
    g.set("fact", {"($atom)", "($atom)", "!($atom)", "(($atom) || ($atom))"});
    g.set("formula",
          {"eventually $fact", "always $fact", "always eventually $fact", "eventually always $fact",
           "$fact leadsto $fact", "$fact until $fact", "always ($fact -> eventually $fact)",
           "(always eventually $fact) -> (always eventually $fact)",
           "(eventually always $fact) || (always eventually $fact)", "!($fact until (always $fact))",
           "(eventually $fact) && (eventually $fact)"});
    draft_.declare("option fairness = $fairness;");
    if (plan().features.symmetric && dice().percent(50)) {
      g.add("fact", {"(boss == who)", "(boss != who)", "(score[who] == $digit)", "(score[who] != $digit)"});
      draft_.declare("ltl goal[who : Id]: $formula;");
      return;
    }
    draft_.declare(dice().percent(85) ? "ltl goal: $formula;"
                                      : "ltl goal[q : 2]: (out0 == q) leadsto $fact;");
  }

  Draft draft_;
  const Plot* plot_;
  std::string threads_;
  std::size_t size_ = 1;
};

Plan draw_plan(Dice& dice, const Features& features, std::string_view kind) {
  // A thread that never rests would hide a deadlock, and leaves no final state to check.
  const bool must_rest = kind == "deadlock" || kind == "final";
  Plan plan{.features = features, .may_race = kind != "race"};
  plan.repeats = dice.percent(features.ltl ? 70 : 30);
  plan.endless = plan.repeats && !must_rest && dice.percent(features.ltl ? 50 : 25);
  plan.deletes = kind == "leak" || dice.percent(35);
  plan.forks = dice.percent(30);
  return plan;
}

std::string heading(const Plot& plot, const Features& features) {
  if (!plot.kind.empty()) return fmt::format("// planted: {}\n", plot.kind);
  return features.ltl || features.mixes ? "" : "// expect: check => verified\n";
}

std::string draw_model(Dice& dice, const Features& features) {
  // With `ltl`, a planted fault would end the search before the formula is looked at.
  const bool faulty = dice.percent(features.ltl || features.mixes ? 10 : 45);
  while (true) {
    const Plot plot = faulty ? faulty_plot(dice, features) : safe_plot(dice, features);
    Plan plan = draw_plan(dice, features, plot.kind);
    std::vector<Group> groups = draw_groups(dice, plot);
    if (features.symmetric) give_ids(dice, plan, groups.back());
    const bool with_daemon = features.daemons && dice.percent(25);
    // Try one cast several times, or those with three threads would nearly always be thrown away.
    for (int attempt = 0; attempt < 40; ++attempt) {
      if (const auto text = Writer(dice, plan, plot).write(groups, with_daemon))
        return heading(plot, features) + *text;
    }
  }
}

}  // namespace
}  // namespace heddle::generator

namespace heddle {

std::string random_model(std::uint64_t seed, const Features& features) {
  generator::Dice dice(seed);
  return generator::draw_model(dice, features);
}

}  // namespace heddle
