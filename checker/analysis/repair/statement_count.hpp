#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "checker/analysis/repair/section.hpp"
#include "frontend/heddle/compile/checked.hpp"
#include "frontend/heddle/syntax/children.hpp"

namespace heddle::synthesis {

/// What a section costs: its statements and, for each of its calls, those of every function that the call may
/// run. What is atomic already is one statement.
class StatementCount {
 public:
  StatementCount(const syntax::Model& model, const compiler::Checked& checked);

  /// Adds a statement that can be part of a section, without those nested in it. Add all before asking.
  void add(const syntax::Stmt& stmt) { beginnings_.insert(stmt.place.begin); }
  [[nodiscard]] std::size_t in(Section section) const;

 private:
  void add_calls(syntax::Child node, const compiler::Checked& checked);
  [[nodiscard]] std::size_t written_in(Section stretch) const;
  [[nodiscard]] std::size_t run_by(const std::string& function) const;

  std::set<std::uint32_t> beginnings_;
  std::map<std::string, Section> bodies_;            ///< Of the functions that are not atomic.
  std::multimap<std::uint32_t, std::string> calls_;  ///< Outside atomic blocks, by offset.
  mutable std::map<std::string, std::size_t> run_by_;
};

}  // namespace heddle::synthesis
