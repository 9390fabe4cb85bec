#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "frontend/ir/frontend.hpp"
#include "frontend/promela/model.hpp"
#include "frontend/promela/text/lexer.hpp"

namespace heddle::promela {

/// A variable, or a field of a `typedef`.
struct Member {
  std::string name;
  Index length = 0;         ///< 0 unless it is an array.
  Index record = no_index;  ///< Its `typedef`, if it has one.
  /// The first of the variables that it consists of: among those of the model, or those of its record.
  Index first = 0;
};

/// A `typedef`.
struct Record {
  std::string name;
  std::vector<Member> fields;
  /// What a variable of this type consists of. Each name starts with a dot.
  std::vector<Variable> variables;
};

struct Symbol {
  enum class Kind : std::uint8_t { Variable, MtypeName, Record, Inline, Proctype };

  Kind kind = Kind::Variable;
  Member member;  ///< Of a variable.
  Index id = 0;   ///< The value of an mtype name, or else a position in a table.
  std::size_t definition = 0;
};

/// The names that are visible. It also keeps each one's uses, for an editor.
class Scopes {
 public:
  explicit Scopes(Diagnostics& errors) : errors_(errors) {}

  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }

  /// `type` is for an editor.
  void declare(const Token& name, Symbol symbol, std::string type = "");
  [[nodiscard]] const Symbol* find(const std::string& name) const;
  [[nodiscard]] bool is(const Token& name, Symbol::Kind kind) const;
  /// As `find`, but it notes the use, and reports a name that is not declared.
  const Symbol* use(const Token& name);

  [[nodiscard]] std::vector<Definition> definitions() const;

 private:
  Diagnostics& errors_;
  std::vector<std::map<std::string, Symbol>> scopes_{1};
  std::vector<Definition> definitions_;
  /// An inline declares a name many times.
  std::map<std::pair<Place, std::string>, std::size_t> defined_at_;
};

}  // namespace heddle::promela
