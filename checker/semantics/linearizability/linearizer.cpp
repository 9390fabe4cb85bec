#include "checker/semantics/linearizability/linearizer.hpp"

#include <algorithm>
#include <cassert>
#include <span>

#include "checker/machine/arena.hpp"
#include "checker/semantics/linearizability/transcript.hpp"

namespace heddle::linearizability {
namespace {

constexpr Word no_history = ~Word{0};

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
Linearizer::Called Linearizer::call(Word history, por::RoleId role, Index operation, Words arguments) {
  words_.assign(1, operation);
  words_.insert(words_.end(), arguments.begin(), arguments.end());
  const Word call = histories_.calls.intern(words_);
  const History before = histories_[history];
  auto token = static_cast<Word>(fingerprint_of_call(system_, words_, role) >> 33U);
  while (std::ranges::binary_search(before.tokens(), token)) ++token;
  const std::size_t position = position_of(before, token);
  words_.assign(1, static_cast<Word>(before.pending() + 1));
  append_with(words_, before.tokens(), position, token);
  append_with(words_, before.calls(), position, call);
  for (std::size_t i = 0; i < before.explanations(); ++i)
    append_with(words_, before.explanation(i), 1 + position, 0);
  return {histories_.intern(words_), token};
}

std::optional<Word> Linearizer::answer(Word history, Word token, Word result) {
  const Word after = returns_.get({history, token, result},
                                  [&] { return after_return(histories_[history], token, result); });
  return after == no_history ? std::nullopt : std::optional(after);
}

std::set<Word> Linearizer::possible_results(Word history, Word token) {
  const std::size_t position = position_of(histories_[history], token);
  std::set<Word> results;
  for (const Words explanation : explanations_with(histories_[history], position))
    results.insert(static_cast<Word>(histories_.results[explanation[1 + position]]));
  return results;
}

Words Linearizer::effects(Word content, Word call) {
  return histories_.effects[effects_.get({content, call}, [&] {
    const Words words = histories_.calls[call];
    std::vector<Word> all;
    for (const Specification::Answer& answer :
         specification_.apply(histories_.contents[content], words[0], words.subspan(1)))
      all.insert(all.end(),
                 {histories_.results.intern(answer.result), histories_.contents.intern(answer.content)});
    return histories_.effects.intern(all);
  })];
}

/// All that follow from these if one or more pending operations take effect, each in an explanation of which
/// `continues` is true.
template <class Continues>
Linearizer::Explanations Linearizer::successors(const Explanations& from, Words calls, Continues continues) {
  Explanations found(&memory_);
  std::pmr::vector<Words> open(from.begin(), from.end(), &memory_);
  while (!open.empty()) {
    system_.watch.poll();
    const Words before = open.back();
    open.pop_back();
    if (!continues(before)) continue;
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (before[1 + i] != 0) continue;
      for (Words rest = effects(before[0], calls[i]); !rest.empty(); rest = rest.subspan(2)) {
        words_.assign(before.begin(), before.end());
        words_[1 + i] = rest[0];
        words_[0] = rest[1];
        if (found.contains(words_)) continue;
        const Words after = *found.insert(copy_into<Word>(memory_, words_)).first;
        if (!from.contains(after)) open.push_back(after);
      }
    }
  }
  return found;
}

/// Lets pending operations take effect, in any order, until the one at this position has. The result is valid
/// until the next call.
Linearizer::Explanations Linearizer::explanations_with(History history, std::size_t position) {
  memory_.release();
  Explanations all(&memory_);
  for (std::size_t i = 0; i < history.explanations(); ++i) all.insert(all.end(), history.explanation(i));
  const auto lacks_it = [&](Words explanation) { return explanation[1 + position] == 0; };
  all.merge(successors(all, history.calls(), lacks_it));
  std::erase_if(all, lacks_it);
  return all;
}

Word Linearizer::after_return(History history, Word token, Word result) {
  assert(std::ranges::binary_search(history.tokens(), token));
  const std::size_t position = position_of(history, token);
  const Word wanted = histories_.results.intern(result);
  Explanations fitting = explanations_with(history, position);
  std::erase_if(fitting, [&](Words explanation) { return explanation[1 + position] != wanted; });
  if (fitting.empty()) return no_history;

  // An explanation can follow only from one that has more operations left.
  const auto left = [](Words explanation) { return std::ranges::count(explanation, Word{0}); };
  const auto fewest = left(*std::ranges::min_element(fitting, {}, left));
  const Explanations implied =
      successors(fitting, history.calls(), [&](Words explanation) { return left(explanation) > fewest; });

  words_.assign(1, static_cast<Word>(history.pending() - 1));
  append_without(words_, history.tokens(), position);
  append_without(words_, history.calls(), position);
  for (const Words explanation : fitting) {
    if (!implied.contains(explanation)) append_without(words_, explanation, 1 + position);
  }
  return histories_.intern(words_);
}

}  // namespace heddle::linearizability
