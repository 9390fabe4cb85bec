#include "checker/analysis/repair/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

#include "frontend/base/text.hpp"

namespace heddle::synthesis {
namespace {

constexpr std::size_t context_lines = 3;

/// The lines of a text, each with its `\n` if it has one.
std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// By offset in `Source::text()`, and for its end: the offset in the original. Decoding keeps every ASCII
/// character, but may change the length of what lies between two.
std::vector<std::size_t> original_offsets(const Source& source) {
  const std::string& original = source.original();
  std::vector<std::size_t> offsets;
  std::size_t at = original.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (const char c : source.text()) {
    while (is_ascii(c) && !is_ascii(original[at])) ++at;
    offsets.push_back(at);
    if (is_ascii(c) || !is_ascii(original[at])) at += original.compare(at, 2, "\r\n") == 0 ? 2 : 1;
  }
  offsets.push_back(original.size());
  return offsets;
}

std::string edited_original(const Source& source, const std::vector<Edit>& edits) {
  const std::vector<std::size_t> offsets = original_offsets(source);
  const std::string_view original = source.original();
  std::string text;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    std::size_t newline = source.text().find('\n', std::max(edit.begin, 1U) - 1);
    if (newline == std::string::npos) newline = source.text().rfind('\n');
    const std::string_view line_end =
        newline == std::string::npos
            ? "\n"
            : original.substr(offsets[newline], offsets[newline + 1] - offsets[newline]);
    text += original.substr(done, offsets[edit.begin] - done);
    for (const char& c : edit.text) text += c == '\n' ? line_end : std::string_view(&c, 1);
    done = offsets[edit.end];
  }
  return text += original.substr(done);
}

/// Whole lines, and what they become.
struct Replacement {
  std::size_t first = 0;  ///< From 0.
  std::size_t count = 0;
  std::vector<std::string> lines;
};

/// The lines from `begin` to `end` after the edits, without those at either end that stay as they are.
Replacement replacement_of(std::string_view text, std::size_t begin, std::size_t end,
                           std::span<const Edit> edits) {
  std::string after;
  std::size_t done = begin;
  for (const Edit& edit : edits) {
    after.append(text.substr(done, edit.begin - done)).append(edit.text);
    done = edit.end;
  }
  after += text.substr(done, end - done);
  const std::vector old_lines = lines_in(text.substr(begin, end - begin));
  const std::vector new_lines = lines_in(after);
  const auto [old_first, new_first] = std::ranges::mismatch(old_lines, new_lines);
  const auto [old_last, new_last] = std::mismatch(old_lines.rbegin(), std::reverse_iterator(old_first),
                                                  new_lines.rbegin(), std::reverse_iterator(new_first));
  return {static_cast<std::size_t>(std::ranges::count(text.substr(0, begin), '\n') +
                                   (old_first - old_lines.begin())),
          static_cast<std::size_t>(old_last.base() - old_first),
          {new_first, new_last.base()}};
}

/// Edits on the same or on neighbouring lines form one hunk.
std::vector<Replacement> replacements_of(std::string_view text, std::span<const Edit> edits) {
  const auto line_start = [&](std::size_t at) { return text.substr(0, at).rfind('\n') + 1; };
  const auto line_end = [&](std::size_t at) { return std::min(text.find('\n', at), text.size() - 1) + 1; };
  std::vector<Replacement> all;
  while (!edits.empty()) {
    std::size_t count = 1;
    while (count < edits.size() && line_start(edits[count].begin) <= line_end(edits[count - 1].end)) ++count;
    all.push_back(replacement_of(text, line_start(edits.front().begin), line_end(edits[count - 1].end),
                                 edits.first(count)));
    edits = edits.subspan(count);
  }
  return all;
}

std::string unified_diff(const Source& source, const std::vector<Edit>& edits) {
  const std::vector old_lines = lines_in(source.text());
  const std::vector<Replacement> all = replacements_of(source.text(), edits);
  std::string diff = all.empty() ? "" : fmt::format("--- {0}\n+++ {0}\n", source.name());
  std::size_t added = 0;
  std::size_t removed = 0;
  for (auto next = all.begin(); next != all.end();) {
    const std::size_t first = next->first - std::min(next->first, context_lines);
    const std::size_t new_first = first + added - removed;
    std::string hunk;
    const auto show = [&](char sign, std::string_view line) {
      hunk +=
          fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    };
    std::size_t at = first;
    for (; next != all.end() && next->first <= at + 2 * context_lines; ++next) {
      for (; at < next->first; ++at) show(' ', old_lines[at]);
      for (; at < next->first + next->count; ++at, ++removed) show('-', old_lines[at]);
      for (const std::string& line : next->lines) show('+', line);
      added += next->lines.size();
    }
    for (const std::size_t end = std::min(at + context_lines, old_lines.size()); at < end; ++at)
      show(' ', old_lines[at]);
    diff += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, at - first, new_first + 1,
                        at + added - removed - new_first, hunk);
  }
  return diff;
}

}  // namespace

Rewriting apply(const Source& source, std::vector<Edit> edits) {
  std::multimap<std::uint32_t, Edit> in_order;
  for (Edit& edit : edits) in_order.emplace(edit.begin, std::move(edit));
  std::vector<Edit> disjoint;
  for (auto& [begin, edit] : in_order) {
    if (disjoint.empty() || disjoint.back().end <= begin) disjoint.push_back(std::move(edit));
  }
  return {edited_original(source, disjoint), unified_diff(source, disjoint)};
}

}  // namespace heddle::synthesis
