#include "checker/machine/linearizer.hpp"

#include <algorithm>
#include <utility>

namespace heddle {
namespace {

/// Tokens go by role, so that only interchangeable threads get theirs in order of arrival.
constexpr Word tokens_of_role = 1024;
constexpr std::size_t most_events_remembered = std::size_t{1} << 17U;
constexpr Word no_history = ~Word{0};

}  // namespace

Linearizer::Linearizer(System& system)
    : system_(system),
      specification_(system),
      empty_(encode({.explanations = {{specification_.initial()}}})) {}

template <class Compute>
Linearizer::Called Linearizer::remembered(Compute compute) {
  if (const auto found = known_.find(event_); found != known_.end()) return found->second;
  if (known_.size() == most_events_remembered) known_.clear();
  const Called called = compute();
  known_.emplace(event_, called);
  return called;
}

Linearizer::Called Linearizer::call(Word history, Index role, Index operation, Words arguments) {
  event_.assign({history, 0, role, operation});
  event_.insert(event_.end(), arguments.begin(), arguments.end());
  return remembered([&] {
    Summary summary = decode(history);
    Word token = role * tokens_of_role + 1;
    auto place = std::ranges::lower_bound(summary.pending, token, {}, &Pending::token);
    for (; place != summary.pending.end() && place->token == token; ++place) ++token;
    summary.pending.insert(place, {token, operation, {arguments.begin(), arguments.end()}});
    return Called{intern(summary), token};
  });
}

std::optional<Word> Linearizer::answer(Word history, Word token, Word result) {
  event_.assign({history, token, result});
  const Called after = remembered([&] {
    Summary summary = decode(history);
    std::set<Explanation> fitting;
    for (Explanation explanation : explanations_with(summary, token)) {
      if (explanation.results.extract(token).mapped() == result) fitting.insert(std::move(explanation));
    }
    summary.explanations = std::move(fitting);
    std::erase_if(summary.pending, [&](const Pending& pending) { return pending.token == token; });
    return Called{summary.explanations.empty() ? no_history : intern(summary)};
  });
  return after.history == no_history ? std::nullopt : std::optional(after.history);
}

std::set<Word> Linearizer::possible_results(Word history, Word token) {
  std::set<Word> results;
  for (const Explanation& explanation : explanations_with(decode(history), token))
    results.insert(explanation.results.at(token));
  return results;
}

/// Lets pending operations take effect, in any order, until the one with this token has.
std::set<Linearizer::Explanation> Linearizer::explanations_with(const Summary& summary, Word token) {
  std::set<Explanation> seen = summary.explanations;
  std::vector<const Explanation*> open;
  open.reserve(seen.size());
  for (const Explanation& explanation : seen) open.push_back(&explanation);
  while (!open.empty()) {
    system_.watch.poll();
    const Explanation& from = *open.back();
    open.pop_back();
    if (from.results.contains(token)) continue;
    for (const Pending& pending : summary.pending) {
      if (from.results.contains(pending.token)) continue;
      for (Specification::Answer& answer :
           specification_.apply(from.content, pending.operation, pending.arguments)) {
        Explanation next{std::move(answer.content), from.results};
        next.results[pending.token] = answer.result;
        if (const auto [entry, is_new] = seen.insert(std::move(next)); is_new) open.push_back(&*entry);
      }
    }
  }
  std::erase_if(seen, [&](const Explanation& explanation) { return !explanation.results.contains(token); });
  return seen;
}

//     | P | P times: token, operation, A, A arguments | then each: C, C words, R, R times: token, result |
std::vector<Word> Linearizer::encode(const Summary& summary) {
  std::vector<Word> words{static_cast<Word>(summary.pending.size())};
  const auto append = [&](const std::vector<Word>& list) {
    words.push_back(static_cast<Word>(list.size()));
    words.insert(words.end(), list.begin(), list.end());
  };
  for (const Pending& pending : summary.pending) {
    words.insert(words.end(), {pending.token, pending.operation});
    append(pending.arguments);
  }
  for (const Explanation& explanation : summary.explanations) {
    append(explanation.content);
    words.push_back(static_cast<Word>(explanation.results.size()));
    for (const auto& [token, result] : explanation.results) words.insert(words.end(), {token, result});
  }
  return words;
}

Word Linearizer::intern(const Summary& summary) {
  const std::vector<Word> words = encode(summary);
  return words == empty_ ? 0 : system_.histories.intern(words);
}

Linearizer::Summary Linearizer::decode(Word history) const {
  const Words words = history == 0 ? Words(empty_) : system_.histories[history];
  auto at = words.begin();
  const auto list = [&] {
    const Word size = *at++;
    const auto first = std::exchange(at, at + size);
    return std::vector<Word>(first, at);
  };
  Summary summary;
  summary.pending.resize(*at++);
  for (Pending& pending : summary.pending) pending = {*at++, *at++, list()};
  while (at != words.end()) {
    Explanation explanation{list()};
    for (Word count = *at++; count > 0; --count, at += 2) explanation.results[at[0]] = at[1];
    summary.explanations.insert(summary.explanations.end(), std::move(explanation));
  }
  return summary;
}

}  // namespace heddle
