#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/analysis/traces/alphabet.hpp"
#include "checker/machine/collector.hpp"
#include "checker/machine/step.hpp"

namespace heddle::traces {

/// The objects that a trace has named so far. Each type's are numbered in the order in which the trace
/// first names them, so a name depends neither on addresses nor on when the object was made.
class ObjectNumbers {
 public:
  explicit ObjectNumbers(const System& system) : counts_(system.shapes.size()) {}
  ObjectNumbers(const System& system, Words packed);

  [[nodiscard]] Word number(Address object, Index shape);
  /// Appends the numbers to the state that `collector` has just made out of one of `length` words.
  void pack(State& collected, const Collector& collector, std::size_t length) const;

 private:
  std::vector<Word> counts_;  ///< By shape.
  std::map<Address, Word> numbers_;
};

/// Writes what happens on a path as Brookes's actions.
class Notation {
 public:
  Notation(const System& system, Alphabet& alphabet, bool shows_tries)
      : system_(system), program_(system.program), alphabet_(alphabet), shows_tries_(shows_tries) {}

  /// `after` is the state after the path, with its garbage.
  [[nodiscard]] Trace actions(const PathDetail& path, const State& after, ObjectNumbers& objects);
  /// What a thread shows each time that it tries a path which blocks: `try(r)`, or a visit to a region
  /// whose condition is false.
  [[nodiscard]] Trace failed_entry(const PathDetail& blocked, ObjectNumbers& objects);
  /// `try(r)`, if the path starts by taking a lock that others can see.
  [[nodiscard]] Trace failed_try(const PathDetail& path, ObjectNumbers& objects);

 private:
  void add_access(const Event& event, ObjectNumbers& objects, Trace& trace);
  void add_call(const char* verb, const Event& event, ObjectNumbers& objects, Trace& trace);
  [[nodiscard]] bool is_lock(const Event& event) const;
  [[nodiscard]] std::string object_name(Address object, Index shape, ObjectNumbers& objects) const;
  [[nodiscard]] std::string cell_name(const Event& event, ObjectNumbers& objects) const;
  [[nodiscard]] std::string value_name(ir::Type type, Word word, ObjectNumbers& objects) const;

  const System& system_;
  const ir::Program& program_;
  Alphabet& alphabet_;
  bool shows_tries_;
};

}  // namespace heddle::traces
