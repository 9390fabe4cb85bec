#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "frontend/base/place.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

struct Diagnostic {
  Place place;
  std::string message;
};

/// Bad input or bad usage. `what()` is the first message.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message);
  InputError(Place place, const std::string& message);
  /// There must be at least one.
  explicit InputError(std::vector<Diagnostic> diagnostics);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return *diagnostics_; }

 private:
  // Shared, so that copying the exception cannot throw.
  std::shared_ptr<const std::vector<Diagnostic>> diagnostics_;
};

/// Gathers the errors of one pass, so that a run reports several.
class Diagnostics {
 public:
  static constexpr std::size_t limit = 20;

  /// Ignores a second error at the same place. Throws as soon as there are `limit`.
  void add(Place place, std::string message);
  /// Throws `InputError` with the errors in the order of the text, if there are any.
  void throw_if_any();

 private:
  std::vector<Diagnostic> found_;
};

void sort_by_place(std::vector<Diagnostic>& diagnostics);

/// The place and the message, then the line with a caret under it. Ends with a newline.
[[nodiscard]] std::string render(const Diagnostic& diagnostic, const Source& source, bool colour);

}  // namespace heddle
