#pragma once

#include <doctest/doctest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/diagnostic.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle::test {

inline ir::Program compiled(const std::string& text, const CompileOptions& options = {}) {
  return compile(Source("model.hed", text), options);
}

inline std::vector<Diagnostic> errors_of(const std::string& text, const CompileOptions& options = {}) {
  try {
    static_cast<void>(compiled(text, options));
  } catch (const InputError& error) {
    return error.diagnostics();
  }
  return {};
}

inline std::string messages_of(const std::vector<Diagnostic>& errors) {
  std::string all;
  for (const Diagnostic& error : errors) all += error.message + "\n";
  return all;
}

inline void check_accepted(const std::string& text) {
  INFO(text.substr(0, 300));
  CHECK(messages_of(errors_of(text)) == "");
}

/// The model has exactly one error, and its message holds `words`. A `$` in the text marks its place.
inline void check_refused(std::string text, std::string_view words, const CompileOptions& options = {}) {
  const std::size_t marker = text.find('$');
  if (marker != std::string::npos) text.erase(marker, 1);
  const std::vector<Diagnostic> errors = errors_of(text, options);
  INFO(text.substr(0, 300), "\n", messages_of(errors));
  CHECK(errors.size() == 1);
  if (errors.empty()) return;
  CHECK(errors.front().message.find(words) != std::string::npos);
  if (marker != std::string::npos) CHECK(errors.front().place.begin == marker);
}

/// A model whose one thread runs `body`, with a few globals of each kind.
inline std::string in_thread(const std::string& body, const std::string& declarations = "") {
  return "struct Node { int key; volatile Node next; }\n"
         "enum Cell { FREE, FULL }\n"
         "const N = 2;\n"
         "int x, a[3]; bool b; volatile int v; Node p; Cell cell; mutex m; semaphore s; condition c;\n" +
         declarations + "\nthread Main {\n" + body + "\n}\n";
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

}  // namespace heddle::test
