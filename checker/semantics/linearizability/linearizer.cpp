#include "checker/semantics/linearizability/linearizer.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace heddle::linearizability {
namespace {

constexpr std::size_t most_cached = std::size_t{1} << 16U;

/// Valid until the next call with the same cache.
template <class Cache, class Compute>
const auto& cached(Cache& cache, const typename Cache::key_type& key, Compute compute) {
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  if (cache.size() == most_cached) cache.clear();
  return cache.emplace(key, compute()).first->second;
}

std::size_t position_of(History history, Word token) {
  return std::ranges::lower_bound(history.tokens(), token) - history.tokens().begin();
}

/// Appends `words`, with `extra` put in at a position.
void append_with(std::vector<Word>& out, Words words, std::size_t position, Word extra) {
  out.insert(out.insert(out.end(), words.begin(), words.end()) + static_cast<std::ptrdiff_t>(position),
             extra);
}

void append_without(std::vector<Word>& out, Words words, std::size_t position) {
  out.erase(out.insert(out.end(), words.begin(), words.end()) + static_cast<std::ptrdiff_t>(position));
}

}  // namespace

// A token is a hash of the role and the call, or the next free number. So the order in which threads have
// called shows in a state only if they are interchangeable and have made the same call.
Linearizer::Called Linearizer::call(Word history, Index role, Index operation, Words arguments) {
  words_.assign(1, operation);
  words_.insert(words_.end(), arguments.begin(), arguments.end());
  const Word call = histories_.calls.intern(words_);
  return cached(calls_, {history, role, call}, [&] {
    return after_call(histories_[history], static_cast<Word>(hash(words_, role) >> 33U), call);
  });
}

std::optional<Word> Linearizer::answer(Word history, Word token, Word result) {
  return cached(returns_, {history, token, result},
                [&] { return after_return(histories_[history], token, result); });
}

std::set<Word> Linearizer::possible_results(Word history, Word token) {
  const std::size_t position = position_of(histories_[history], token);
  std::set<Word> results;
  for (const Explanation& explanation : explanations_with(histories_[history], position))
    results.insert(static_cast<Word>(histories_.results[explanation[1 + position]]));
  return results;
}

const std::vector<Linearizer::Effect>& Linearizer::effects(Word content, Word call) {
  return cached(effects_, {content, call}, [&] {
    const Words words = histories_.calls[call];
    std::vector<Effect> all;
    for (const Specification::Answer& answer :
         specification_.apply(histories_.contents[content], words[0], words.subspan(1)))
      all.push_back({histories_.results.intern(answer.result), histories_.contents.intern(answer.content)});
    return all;
  });
}

/// All that follow from these if one or more pending operations take effect, each in an explanation of which
/// `continues` is true.
template <class Continues>
Linearizer::Explanations Linearizer::successors(const Explanations& from, Words calls, Continues continues) {
  Explanations found;
  std::vector<const Explanation*> open;
  open.reserve(from.size());
  for (const Explanation& explanation : from) open.push_back(&explanation);
  while (!open.empty()) {
    watch_.poll();
    const Explanation& before = *open.back();
    open.pop_back();
    if (!continues(before)) continue;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (before[1 + i] != 0) continue;
      for (const Effect effect : effects(before[0], calls[i])) {
        Explanation after = before;
        after[0] = effect.content;
        after[1 + i] = effect.result;
        const auto [entry, is_new] = found.insert(std::move(after));
        if (is_new && !from.contains(*entry)) open.push_back(&*entry);
      }
    }
  }
  return found;
}

/// Lets pending operations take effect, in any order, until the one at this position has.
Linearizer::Explanations Linearizer::explanations_with(History history, std::size_t position) {
  Explanations all;
  for (std::size_t i = 0; i < history.explanations(); ++i)
    all.emplace_hint(all.end(), history.explanation(i).begin(), history.explanation(i).end());
  const auto lacks_it = [&](const Explanation& explanation) { return explanation[1 + position] == 0; };
  all.merge(successors(all, history.calls(), lacks_it));
  std::erase_if(all, lacks_it);
  return all;
}

Linearizer::Called Linearizer::after_call(History history, Word token, Word call) {
  while (std::ranges::binary_search(history.tokens(), token)) ++token;
  const std::size_t position = position_of(history, token);
  words_.assign(1, static_cast<Word>(history.pending() + 1));
  append_with(words_, history.tokens(), position, token);
  append_with(words_, history.calls(), position, call);
  for (std::size_t i = 0; i < history.explanations(); ++i)
    append_with(words_, history.explanation(i), 1 + position, 0);
  return {histories_.intern(words_), token};
}

std::optional<Word> Linearizer::after_return(History history, Word token, Word result) {
  assert(std::ranges::binary_search(history.tokens(), token));
  const std::size_t position = position_of(history, token);
  const Word wanted = histories_.results.intern(result);
  Explanations fitting = explanations_with(history, position);
  std::erase_if(fitting, [&](const Explanation& explanation) { return explanation[1 + position] != wanted; });
  if (fitting.empty()) return std::nullopt;

  // An explanation can follow only from one that has more operations left.
  const auto left = [](const Explanation& explanation) { return std::ranges::count(explanation, Word{0}); };
  const auto fewest = left(*std::ranges::min_element(fitting, {}, left));
  const Explanations implied = successors(
      fitting, history.calls(), [&](const Explanation& explanation) { return left(explanation) > fewest; });

  words_.assign(1, static_cast<Word>(history.pending() - 1));
  append_without(words_, history.tokens(), position);
  append_without(words_, history.calls(), position);
  for (const Explanation& explanation : fitting) {
    if (!implied.contains(explanation))
      append_without(words_, {explanation.data(), explanation.size()}, 1 + position);
  }
  return histories_.intern(words_);
}

}  // namespace heddle::linearizability
