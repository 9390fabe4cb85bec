#include "checker/semantics/linearizability/transcript.hpp"

#include <algorithm>

#include "checker/semantics/linearizability/specification.hpp"

namespace heddle::linearizability {
namespace {

/// Null for a container, which has only integers.
const ir::Function* specification_of(const System& system, Words call) {
  const Index function = declaration_of(system.program).operations[call.front()].specification;
  return function == ir::no_index ? nullptr : &system.program.functions[function];
}

void visit_call(const System& system, std::vector<Word>& call, const WordVisitor& visit) {
  const ir::Function* const function = specification_of(system, call);
  for (std::size_t at = 1; function != nullptr && at < call.size(); ++at)
    visit(function->slots[at - 1].type, call[at]);
}

void visit_content(const System& system, std::vector<Word>& content, const WordVisitor& visit) {
  if (declaration_of(system.program).container != ir::Container::Own) return;
  const std::vector<ir::Variable>& variables = system.program.variables;
  Address at(0);
  system.for_each_global([&](Index variable, Cell /*cell*/) {
    if (variables[variable].in_specification) visit(variables[variable].type, content[at++]);
  });
  while (at < content.size()) {
    const Word size = system.layout_of(content[at]).size(&content[at]);
    system.for_each_cell(at, content[at], size, [&](Index variable, Cell cell) {
      visit(variables[variable].type, content[cell.address()]);
    });
    at += size;
  }
}

WordVisitor to_fingerprints(const System& system) {
  return [&](ir::Type type, Word& word) { word = system.values.fingerprint(type, word); };
}

}  // namespace

Transcript::Transcript(const Histories& histories, Word id) {
  const auto add = [&](Words row) { rows_.emplace_back(row.begin(), row.end()); };
  const History history = histories[id];
  add(history.tokens());
  for (const Word call : history.calls()) add(histories.calls[call]);
  for (std::size_t i = 0; i < history.explanations(); ++i) {
    add(histories.contents[history.explanation(i).front()]);
    for (const Word result : history.explanation(i).subspan(1)) {
      rows_.emplace_back();
      if (result != 0) rows_.back().push_back(static_cast<Word>(histories.results[result]));
    }
  }
}

Transcript::Transcript(Words words) {
  for (; !words.empty(); words = words.subspan(1 + words.front()))
    rows_.emplace_back(words.begin() + 1, words.begin() + 1 + words.front());
}

std::vector<Word> Transcript::words() const {
  std::vector<Word> all;
  for (const std::vector<Word>& row : rows_) {
    all.push_back(static_cast<Word>(row.size()));
    all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

void Transcript::for_each_word(const System& system, const WordVisitor& visit) {
  const std::size_t pending = rows_.front().size();
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    const std::size_t call = row % (1 + pending);
    if (row <= pending) {
      visit_call(system, rows_[row], visit);
    } else if (call == 0) {
      visit_content(system, rows_[row], visit);
    } else if (const ir::Function* const function = specification_of(system, rows_[call]);
               function != nullptr && function->result && !rows_[row].empty()) {
      visit(*function->result, rows_[row].front());
    }
  }
}

Word Transcript::intern(Histories& histories) const {
  const std::size_t pending = rows_.front().size();
  std::vector<Word> history = rows_.front();
  history.insert(history.begin(), static_cast<Word>(pending));
  std::vector<std::vector<Word>> explanations;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (row <= pending) {
      history.push_back(histories.calls.intern(rows_[row]));
    } else if (row % (1 + pending) == 0) {
      explanations.push_back({histories.contents.intern(rows_[row])});
    } else {
      explanations.back().push_back(rows_[row].empty() ? 0 : histories.results.intern(rows_[row].front()));
    }
  }
  std::ranges::sort(explanations);
  for (const std::vector<Word>& each : explanations) history.insert(history.end(), each.begin(), each.end());
  return histories.intern(history);
}

// The explanations are in the order of their ids, so their hashes are added up.
std::uint64_t Transcript::fingerprint(const System& system) && {
  for_each_word(system, to_fingerprints(system));
  const std::size_t group = 1 + rows_.front().size();
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < rows_.size(); first += group) {
    std::uint64_t one = first == 0 ? 1 : 0;
    for (const std::vector<Word>& row : std::span(rows_).subspan(first, group)) one = hash(row, one);
    sum += one;
  }
  return sum;
}

std::uint64_t fingerprint_of_call(const System& system, std::vector<Word> call, std::uint64_t seed) {
  visit_call(system, call, to_fingerprints(system));
  return hash(call, seed);
}

}  // namespace heddle::linearizability
