#include "frontend/base/text.hpp"
#include "frontend/ir/print.hpp"
#include "tests/frontend/support.hpp"

namespace heddle::test {
namespace {

std::string first_rendered(const std::string& text) {
  return render(errors_of(text).at(0), Source("model.hed", text), false);
}

}  // namespace

TEST_CASE("line ends, a byte order mark, tabs and accents do not change a model") {
  const std::string clean = ir::to_text(compiled("int x; // size\nthread T {\n  x = 1;\n}\n"));
  CHECK(ir::to_text(compiled("\xEF\xBB\xBFint x; // größe\r\nthread T {\r\n\tx = 1;\r\n}")) == clean);
  CHECK(ir::to_text(compiled("int x; // size\rthread T {\r\u00A0x = 1;\r}\r")) == clean);
}

TEST_CASE("bytes of another encoding change nothing in a comment") {
  const std::string clean = ir::to_text(compiled("int x;\nthread T { x = 1; }\n"));
  CHECK(ir::to_text(compiled("int x; // gr\xF6\xDF\nthread T { /* \xE9*/ x = 1; } // \xF6")) == clean);
}

TEST_CASE("another encoding is named as the cause where it matters") {
  check_refused("int gr\xF6n;\nthread T { }\n", "not in UTF-8");
  check_refused(std::string("\xFF\xFEt\0h\0", 6), "UTF-16");
  check_refused(std::string("t\0h\0", 4), "UTF-16");
}

TEST_CASE("a file that cannot be read is an input error") {
  CHECK_THROWS_WITH_AS(static_cast<void>(Source::read(HEDDLE_SOURCE_DIR "/absent.hed")),
                       doctest::Contains("cannot read"), InputError);
  CHECK_THROWS_WITH_AS(static_cast<void>(Source::read(HEDDLE_SOURCE_DIR)), doctest::Contains("cannot read"),
                       InputError);
}

TEST_CASE("lines count from 1, and one past the end is empty") {
  const Source source("model.hed", "one\r\n\r\nthree");
  CHECK(source.line(1) == "one");
  CHECK(source.line(2).empty());
  CHECK(source.line(3) == "three");
  CHECK(source.line(4).empty());
}

TEST_CASE("an error shows its place, its line and a caret") {
  CHECK(first_rendered("int counter;\nthread T {\n  if (counter > 0) conuter = 0;\n}") ==
        "model.hed:3:20: error: unknown name `conuter`; did you mean `counter`?\n"
        "    3 |   if (counter > 0) conuter = 0;\n"
        "      |                    ^~~~~~~\n");
}

TEST_CASE("the caret stays aligned after tabs and accents") {
  CHECK(first_rendered("thread T {\n\t/* é e\u0301 */ y++;\n}") ==
        "model.hed:2:13: error: unknown name `y`\n"
        "    2 |  /* é e\u0301 */ y++;\n"
        "      |            ^\n");
}

TEST_CASE("a very long line is clipped around the error") {
  const std::string padding = "/*" + repeated("-", 5000) + "*/";
  const std::string shown = first_rendered("thread T { " + padding + " oops++; " + padding + " }");
  CHECK(shown.size() < 400);
  CHECK(shown.find("oops++") != std::string::npos);
}

TEST_CASE("control characters never reach a terminal") {
  CHECK(printable("a\x1B[2Jb\tc\u200B") == "a<U+001B>[2Jb c<U+200B>");
  CHECK(printable("\xFF") == "\uFFFD");
  CHECK(first_rendered("thread T { \x1B }").find('\x1B') == std::string::npos);
}

TEST_CASE("a suggestion is near the word, or there is none") {
  const std::vector<std::string> names{"counter", "total", "x"};
  CHECK(closest("conuter", names) == "counter");
  CHECK(closest("TOTAL", names) == "total");
  CHECK_FALSE(closest("y", names));
  CHECK_FALSE(closest("buffer", names));
}

}  // namespace heddle::test
