#include "checker/semantics/linearizability/containers.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace heddle::linearizability {
namespace {

using Answer = Specification::Answer;

/// Only an insertion has an argument. A pool and a priority queue keep their values sorted.
std::vector<Answer> apply_to_sequence(const ir::Linearizable& declared, Words content, Words arguments) {
  const ir::Container kind = declared.container;
  if (!arguments.empty()) {
    std::vector<Word> grown(content.begin(), content.end());
    grown.push_back(arguments.front());
    if (kind == ir::Container::Pool || kind == ir::Container::PriorityQueue)
      std::ranges::sort(grown, {}, [](Word word) { return static_cast<std::int32_t>(word); });
    return {{0, std::move(grown)}};
  }
  if (content.empty()) return {{static_cast<Word>(declared.empty), {}}};
  std::vector<Answer> answers;
  const std::size_t first = kind == ir::Container::Stack ? content.size() - 1 : 0;
  for (std::size_t i = first; i < (kind == ir::Container::Pool ? content.size() : first + 1); ++i) {
    Answer& answer = answers.emplace_back(Answer{content[i], {content.begin(), content.end()}});
    answer.content.erase(answer.content.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return answers;
}

/// The content is sorted.
Answer apply_to_set(Words content, Index operation, Word key) {
  enum : Index { Add, Remove };
  std::vector<Word> keys(content.begin(), content.end());
  const auto at = std::ranges::lower_bound(keys, key);
  const bool is_present = at != keys.end() && *at == key;
  if (operation == Add && !is_present)
    keys.insert(at, key);
  else if (operation == Remove && is_present)
    keys.erase(at);
  return {is_present != (operation == Add) ? 1U : 0U, std::move(keys)};
}

/// The content is each key followed by its value, in the order of the keys.
Answer apply_to_map(Words content, Index operation, Words arguments, Word absent) {
  enum : Index { Get, Put };
  std::size_t at = 0;
  while (at < content.size() && content[at] < arguments[0]) at += 2;
  const bool is_present = at < content.size() && content[at] == arguments[0];
  if (operation == Get) return {is_present ? content[at + 1] : absent, {content.begin(), content.end()}};
  const Words before = content.first(at);
  const Words after = content.subspan(is_present ? at + 2 : at);
  std::vector<Word> pairs(before.begin(), before.end());
  if (operation == Put) pairs.insert(pairs.end(), arguments.begin(), arguments.end());
  pairs.insert(pairs.end(), after.begin(), after.end());
  return {0, std::move(pairs)};
}

/// The content is the value, or nothing for 0. Only a write has an argument.
Answer apply_to_register(Words content, Words arguments) {
  if (arguments.empty()) return {content.empty() ? 0 : content[0], {content.begin(), content.end()}};
  return {0, std::vector<Word>(arguments[0] == 0 ? 0 : 1, arguments[0])};
}

}  // namespace

std::vector<Answer> apply_to_container(const ir::Linearizable& declared, Words content, Index operation,
                                       Words arguments) {
  if (declared.container == ir::Container::Set) return {apply_to_set(content, operation, arguments[0])};
  if (declared.container == ir::Container::Map)
    return {apply_to_map(content, operation, arguments, static_cast<Word>(declared.empty))};
  if (declared.container == ir::Container::Register) return {apply_to_register(content, arguments)};
  return apply_to_sequence(declared, content, arguments);
}

}  // namespace heddle::linearizability
