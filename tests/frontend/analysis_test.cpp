#include <fmt/format.h>

#include <algorithm>

#include "tests/frontend/support.hpp"

namespace heddle::test {
namespace {

TextAnalysis analysed(const Source& source) { return frontend_for(source).analyse(source, {}); }
TextAnalysis analysed(const std::string& text) { return analysed(Source("model.hed", text)); }

/// Such as "x: int, line 1, used on 2 3".
std::string described(const TextAnalysis& analysis, const std::string& name) {
  const auto found = std::ranges::find(analysis.definitions, name, &Definition::name);
  if (found == analysis.definitions.end()) return "unknown";
  std::string text = fmt::format("{}, line {}, used on", found->type, found->place.line);
  for (const Place use : found->uses) text += fmt::format(" {}", use.line);
  return text;
}

std::vector<std::uint32_t> lines_of(const TextAnalysis& analysis) {
  std::vector<std::uint32_t> lines(analysis.diagnostics.size());
  std::ranges::transform(analysis.diagnostics, lines.begin(),
                         [](const Diagnostic& one) { return one.place.line; });
  return lines;
}

}  // namespace

TEST_CASE("an editor learns each name's type, definition and uses") {
  const TextAnalysis analysis = analysed(
      "const N = 2;\n"
      "struct Node { int key; }\n"
      "Node nodes[N];\n"
      "int key_of(Node node) {\n"
      "  return node.key; }\n"
      "thread Main { nodes[0] = new Node();\n"
      "  int sum; { sum = key_of(nodes[0]); } || { } }");
  CHECK(analysis.diagnostics.empty());
  CHECK(described(analysis, "N") == "int, line 1, used on 3");
  CHECK(described(analysis, "Node") == ", line 2, used on 3 4 6");
  CHECK(described(analysis, "key") == "int, line 2, used on 5");
  CHECK(described(analysis, "nodes") == "Node[2], line 3, used on 6 7");
  CHECK(described(analysis, "key_of") == "int key_of(Node node), line 4, used on 7");
  CHECK(described(analysis, "node") == "Node, line 4, used on 5");
  CHECK(described(analysis, "sum") == "int, line 7, used on 7");
  CHECK(std::ranges::count(analysis.definitions, "sum", &Definition::name) == 1);
}

TEST_CASE("a syntax error costs an editor only its statement, and hides no error of type") {
  const std::string text = "int x;\nthread Main {\n  x = 1 +;\n  int y = x;\n  y = true;\n}";
  const TextAnalysis analysis = analysed(text);
  CHECK(lines_of(analysis) == std::vector<std::uint32_t>{3, 5});
  CHECK(described(analysis, "x") == "int, line 1, used on 4");
  CHECK(errors_of(text).size() == 1);
}

TEST_CASE("a block that is still being typed is kept") {
  const TextAnalysis analysis = analysed("int x;\nthread Main {\n  while (true) {\n    int y = x;\n");
  CHECK(lines_of(analysis) == std::vector<std::uint32_t>{3});
  CHECK(described(analysis, "y") == "int, line 4, used on");
}

TEST_CASE("what a syntax error has taken away causes no second error") {
  for (const std::string text : {"int x = ;\nthread Main { x = 1; }", "int a, b = (;\nthread Main { a = b; }",
                                 "struct S { int f = ; } S s;\nthread Main { s.f = 1; }",
                                 "enum E { A, B = 2 }\nE e; thread Main { e = B; }",
                                 "int f(int) { return 1; }\nthread Main { assert(f(1) == 1, \"one\"); }",
                                 "int f() { return 1 +; }\nthread Main { f(); }", "thread Main[ { }\n",
                                 "thread Main { int y = *;\n y++; }"}) {
    INFO(text, "\n", messages_of(analysed(text).diagnostics));
    CHECK(lines_of(analysed(text)) == std::vector<std::uint32_t>{1});
  }
}

TEST_CASE("a place names its file") {
  Source source("main.hed", "thread Main { count = next(); }");
  source.add({"empty.hed", ""});
  SUBCASE("in the code") {
    source.add({"lib.hed", "int count;\nint next() { return count + 1; }"});
    const ir::Program program = compile(source, {});
    const Place place = program.variables.at(0).place;
    CHECK(source.file_of(place).name() == "lib.hed");
    CHECK(source.slice(place) == "count");
    CHECK(source.line(place) == "int count;");
    const Place use = analysed(source).definitions.at(1).uses.at(0);
    CHECK(source.file_of(use).name() == "main.hed");
  }
  SUBCASE("in an error") {
    source.add({"lib.hed", "int count;\nint next() { return true; }"});
    const std::string text = render(analysed(source).diagnostics.at(0), source, false);
    CHECK(text.starts_with("lib.hed:2:21: error"));
    CHECK(text.find("| int next() { return true; }") != std::string::npos);
  }
  SUBCASE("and all files together have the limit of one") {
    CHECK_THROWS_AS(source.add({"big.hed", std::string(Source::max_bytes, ' ')}), InputError);
  }
}

}  // namespace heddle::test
