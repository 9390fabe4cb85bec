// Any text is a model or an `InputError`, and a short search of a model ends without a crash.
// HEDDLE_READ is the function that makes a model's files of the text.

#include <boost/algorithm/string/split.hpp>
#include <cstdint>

#include "checker/analysis/safety/check.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/driver/compile.hpp"
#include "tests/fuzz/fuse.hpp"

namespace {

using namespace heddle;

[[maybe_unused]] Source as_model(const std::string& text) { return {"fuzz.hed", text}; }

/// A form feed starts the next file. They are called a, b, c and so on, in whatever folder.
Source as_files(const std::string& text, const std::string& ending) {
  std::vector<std::string> texts;
  boost::split(texts, text, [](char letter) { return letter == '\f'; });
  Source source("a" + ending, texts.front());
  frontend_for(source).gather(source, {}, [&](const std::filesystem::path& path) {
    const auto number = static_cast<std::size_t>(path.stem().string()[0] - 'a');
    if (number >= texts.size()) throw InputError("there is no such file");
    return Source(path.string(), texts[number]);
  });
  return source;
}

[[maybe_unused]] Source as_imports(const std::string& text) { return as_files(text, ".hed"); }
[[maybe_unused]] Source as_promela(const std::string& text) { return as_files(text, ".pml"); }

/// The first line makes a table, and each further one is a statement of two clients.
[[maybe_unused]] Source as_sql(const std::string& text) {
  std::vector<std::string> lines;
  boost::split(lines, text, [](char letter) { return letter == '\n'; });
  std::string model =
      "enum Name { ada, bob }\nconst N = 1;\nName who;\ndatabase {\n\"" + lines.front() + R"model(";
    "CREATE TABLE t (id int PRIMARY KEY, v int, ok boolean NOT NULL DEFAULT true)";
    "INSERT INTO t (id, v) VALUES (0, 1), (1, NULL)";
  }
  thread Client[me : 2] { transaction (serializable) {
  )model";
  for (std::size_t at = 1; at < lines.size(); ++at)
    if (!lines[at].empty()) model += "sql(\"" + lines[at] + "\");\n";
  return as_model(model + "} catch (error) { } }\n");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const Source source = HEDDLE_READ(std::string(data, data + size));
    static_cast<void>(frontend_for(source).analyse(source, {}));
    try {
      ir::Program program = compile(source, {});
      test::Fuse fuse;
      fuse.watch.max_states = 50;
      static_cast<void>(check_safety({source, program, fuse.watch}));
    } catch (const InputError& error) {
      for (const Diagnostic& diagnostic : error.diagnostics()) {
        if (diagnostic.place.line != 0) static_cast<void>(render(diagnostic, source, false));
      }
    }
  } catch (const InputError&) {
    return -1;  // It is not UTF-8, and of no use to the corpus.
  }
  return 0;
}
