#include "tests/campaign/trial.hpp"

#include <boost/algorithm/string/split.hpp>

#include "tests/support/grammar.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/random_promela.hpp"
#include "tests/support/talking_model.hpp"

namespace heddle::test {
namespace {

using generator::Dice;

void add_words(std::vector<std::string>& words, const std::string& text) {
  std::vector<std::string> more;
  if (!text.empty()) boost::split(more, text, [](char letter) { return letter == ' '; });
  words.insert(words.end(), more.begin(), more.end());
}

Features any_features(Dice& dice) {
  Features features;
  features.transactions = dice.percent(25);
  features.ltl = dice.percent(20);
  features.shorthands = dice.percent(25);
  features.values = dice.percent(20);
  features.symmetric = dice.percent(7);
  features.mixes = dice.percent(75);
  return features;
}

void ask_of_any_model(Dice& dice, Trial& trial) {
  add_words(trial.command, dice.pick<std::string>({"outcomes", "outcomes", "outcomes", "outcomes", "outcomes",
                                                   "outcomes", "check", "check", "check --keep-going"}));
  if (trial.command.size() == 1 && trial.command.front() == "check")
    add_words(trial.shortcut, dice.pick<std::string>({"", "", "--preemptions 1", "--preemptions 9",
                                                      "--random --max-states 1", "--stats"}));
}

void vary_meaning(Dice& dice, Trial& trial) {
  for (int round = 0; round < 2; ++round) {
    if (!dice.percent(30)) continue;
    add_words(trial.command,
              dice.pick<std::string>({"--races ignore", "--granularity statement", "--leaks report",
                                      "--wakeups exact", "--deadlock ignore", "--deadlock ignore",
                                      "--assertions ignore", "--memory tso", "--memory pso",
                                      "--granularity word --word-bits 1 --races ignore"}));
  }
}

}  // namespace

Trial trial_of(std::uint64_t seed) {
  Dice dice(~seed);
  Trial trial{"model.hed"};
  Features features = any_features(dice);
  const std::size_t kind = dice.below(100);
  if (kind < 12) {
    trial = {"model.pml", random_promela(seed)};
    ask_of_any_model(dice, trial);
    add_words(trial.command,
              dice.pick<std::string>({"", "--deadlock ignore", "--deadlock ignore", "--fairness weak"}));
    return trial;
  }
  if (kind < 22) {
    trial.model = talking_model(seed, static_cast<Talk>(seed % 3), features.ltl);
    ask_of_any_model(dice, trial);
  } else if (kind < 36) {
    features.transactions = dice.percent(85);
    features.mixes = features.mixes || !features.transactions;
    trial.model = random_model(seed, features);
    add_words(trial.command,
              dice.pick<std::string>({"serial", "serial", "serial", "serial --form snapshot", "abstract",
                                      "abstract", "isolation", "isolation --each"}));
  } else if (kind < 42) {
    // These take only the core language.
    trial.model = random_model(seed, {.shorthands = features.shorthands});
    add_words(trial.command, dice.pick<std::string>({"granularity --word-bits 1", "traces --limit 50",
                                                     "fix --domain concrete", "fix --all --domain concrete",
                                                     "check", "check"}));
    if (trial.command.front() == "check")
      trial.shortcut = {"--domain", dice.pick<std::string>({"parity", "interval", "product"})};
    return trial;
  } else {
    trial.model = random_model(seed, features);
    ask_of_any_model(dice, trial);
  }
  vary_meaning(dice, trial);
  return trial;
}

}  // namespace heddle::test
