#include "frontend/heddle/syntax/parse.hpp"
#include "tests/frontend/support.hpp"

namespace heddle::test {

TEST_CASE("a missing semicolon is reported where it belongs") {
  check_refused(in_thread("x = 1$\nx = 2;"), "missing `;`");
  check_refused(in_thread("if (b) { x = 1$ }"), "missing `;`");
  check_refused("int x$\nthread T { }", "missing `;`");
}

TEST_CASE("habits from other languages get advice") {
  check_refused(in_thread("if (b $= true) x = 1;"), "write `==`");
  check_refused(in_thread("x = p$->key;"), "write `.`");
  check_refused(in_thread("x $:= 1;"), "written `=`");
  check_refused(in_thread("if (b $and b) { }"), "`&&`");
  check_refused(in_thread("Node $*q = p;"), "no pointers");
  check_refused(in_thread("lock($&m);"), "no pointers");
  check_refused(in_thread("m.$lock();"), "write `lock(m)`");
  check_refused(in_thread("x = $(int) b;"), "no casts");
  check_refused(in_thread("$assert x == 0;"), "parentheses");
  check_refused(in_thread("x = $1.5;"), "whole number");
  check_refused(in_thread("x = $010;"), "octal");
  check_refused(in_thread("int $new;"), "reserved word");
  check_refused(in_thread("", "$#define M 3"), "const N = 3");
  check_refused(in_thread("", "$static int y;"), "leave it out");
  check_refused(in_thread("", "int y$[] = {1};"), "needs a size");
  check_refused(in_thread("", "void $f();"), "any order");
  check_refused(in_thread("", "$process P { }"), "thread Name");
  check_refused(in_thread("", "$x = 1;"), "statements belong");
  check_refused(in_thread("", "ltl p: $[] b;"), "`always`");
}

TEST_CASE("pasted characters are shown whole, with what was meant") {
  check_refused(in_thread("while (x $≠ 1) { }"), "`≠` is not part of the language; write `!=`");
  check_refused(in_thread("assert(b, $“why not”);"), "`“`");
  check_refused(in_thread("int gr$öße;"), "`ö`");
}

TEST_CASE("what is left open is reported where it opens") {
  check_refused("thread T { } $/* note", "no closing `*/`");
  check_refused("thread T ${ if (true) { }", "no closing `}`");
  check_refused("thread T { assert(true, $\"why);\n }", "no closing `\"`");
  check_refused("thread T { } $}", "no opening");
  check_refused("thread T { \n$thread U { }", "is a `}` missing");
}

TEST_CASE("each syntax error gives one message, and parsing goes on") {
  const std::vector<Diagnostic> errors = errors_of(
      "int x = ;\n"
      "thread T {\n"
      "  for (x = 0; x <; x++) { x = 1; }\n"
      "  if (x +) { x = 1; } else { x = 2; }\n"
      "  x = 3;\n"
      "  f(x;\n"
      "}\n");
  std::vector<std::uint32_t> lines;
  lines.reserve(errors.size());
  for (const Diagnostic& error : errors) lines.push_back(error.place.line);
  CHECK(lines == std::vector<std::uint32_t>{1, 3, 4, 6});
}

TEST_CASE("words with a meaning in only some places are free as names") {
  for (const std::string word :
       {"always", "eventually", "until", "release", "in", "as", "snapshot", "queue", "wait", "signal", "up",
        "join", "exchange", "when", "resource", "mutex", "exists", "choose", "WAR"}) {
    std::string model = "bool @; thread T { @ = !@; if (!@) { bool @ = true; } } ltl f: always (@ until @);";
    while (model.find('@') != std::string::npos) model.replace(model.find('@'), 1, word);
    check_accepted(model);
  }
  check_accepted("semaphore mutex = 1; thread T { down(mutex); }");
}

TEST_CASE("`thread` starts a thread only if a body follows") {
  const ir::Program program =
      compiled("thread t, u[2]; void f() { } thread g() { return spawn f(); } thread T[2] { t = g(); }");
  CHECK(program.variables.size() == 2);
  CHECK(program.threads.size() == 1);
}

TEST_CASE("a semicolon may follow any closing brace") {
  check_accepted(
      "struct S { }; enum E { A, }; thread T { if (true) { }; else { }; do { }; while (false); };");
}

TEST_CASE("the place of a statement spans its text") {
  const Source source("model.hed", "thread T {\n  if (true) {\n    f();\n  }\n  x = (1 + 2) * 3;\n}");
  const syntax::Model model = syntax::parse(source);
  const auto& statements = std::get<syntax::Block>(model.threads.at(0).body->node).statements;
  CHECK(source.slice(statements.at(0)->place) == "if (true) {\n    f();\n  }");
  CHECK(statements.at(0)->last.line == 4);
  CHECK(source.slice(std::get<syntax::Assign>(statements.at(1)->node).value->place) == "(1 + 2) * 3");
}

}  // namespace heddle::test
