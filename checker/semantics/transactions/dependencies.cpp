#include "checker/semantics/transactions/dependencies.hpp"

#include <algorithm>
#include <utility>

namespace heddle::transactions::dependencies {
namespace {

bool is_precedence(const Record& fact) { return fact.tag >= PrecedesRead; }

/// Drops repeats, and facts with a condition that hold without it too. Only locks may repeat.
void simplify(Facts& facts) {
  std::ranges::sort(facts);
  const auto same = [](const Record& a, const Record& b) { return a == b && a.tag != Record::holds; };
  facts.erase(std::ranges::unique(facts, same).begin(), facts.end());
  const Facts all = facts;
  std::erase_if(facts, [&](const Record& fact) {
    const auto [via, target, when] = fact.cells;
    return is_precedence(fact) &&
           ((via != 0 && std::ranges::binary_search(all, Record{fact.tag, {0, target, when}})) ||
            (when != 0 && std::ranges::binary_search(all, Record{fact.tag, {via, target}})));
  });
}

}  // namespace

void read(Facts& facts, Address cell, bool in_snapshot) {
  facts.push_back({Read, {cell}});
  for (Record& fact : facts) {
    if (in_snapshot && is_precedence(fact) && fact.cells[0] == cell) fact.cells[0] = 0;
  }
}

void see_snapshot(Facts& facts, Address thread) {
  for (const Record& fact : Facts(facts)) {
    if (fact.tag == PrecedesWrite) facts.push_back({PrecedesAttempt, {fact.cells[0], thread, fact.cells[1]}});
  }
  simplify(facts);
}

void see_read(Facts& facts, Address thread, Address cell, bool in_snapshot) {
  for (const Record& fact : Facts(facts)) {
    const auto [via, target, when] = fact.cells;
    const bool follows = in_snapshot ? fact.tag == PrecedesAttempt && target == thread && when == cell
                                     : fact.tag == PrecedesWrite && target == cell;
    if (follows) facts.push_back({PrecedesAttempt, {via, thread}});
  }
  simplify(facts);
}

void forget_attempt(Facts& facts, Address thread) {
  std::erase_if(facts,
                [&](const Record& fact) { return fact.tag == PrecedesAttempt && fact.cells[1] == thread; });
}

Commit::Commit(Address thread, const Facts& own, std::vector<Address> written)
    : thread_(thread), written_(std::move(written)), inherited_{{PrecedesThread, {0, thread}}} {
  std::ranges::sort(written_);
  for (const Address cell : written_) inherited_.push_back({PrecedesWrite, {0, cell}});
  for (const Record& fact : own) {
    if (fact.tag == Read && !writes(fact.cells[0])) inherited_.push_back({PrecedesRead, {0, fact.cells[0]}});
    if (!is_precedence(fact) || fact.cells[0] != 0) continue;
    closes_cycle_ = closes_cycle_ || is_reached_by(fact);
    inherited_.push_back(fact);
  }
}

bool Commit::writes(Address cell) const { return std::ranges::binary_search(written_, cell); }

bool Commit::is_reached_by(const Record& fact) const {
  const bool names_thread = fact.tag == PrecedesThread || fact.tag == PrecedesAttempt;
  return names_thread ? fact.cells[1] == thread_ && fact.cells[2] == 0 : writes(fact.cells[1]);
}

void Commit::tell(Facts& facts, bool is_snapshot) const {
  std::vector<Address> vias = is_snapshot ? written_ : std::vector<Address>{};
  for (const Record& fact : facts) {
    if (fact.tag == Read && writes(fact.cells[0])) vias.emplace_back(0);
    if (is_precedence(fact) && is_reached_by(fact)) vias.push_back(fact.cells[0]);
  }
  std::ranges::sort(vias);
  vias.erase(std::ranges::unique(vias).begin(), vias.end());
  for (const Address via : vias) {
    for (Record fact : inherited_) {
      fact.cells[0] = via;
      facts.push_back(fact);
    }
  }
  forget_attempt(facts, thread_);
  simplify(facts);
}

}  // namespace heddle::transactions::dependencies
