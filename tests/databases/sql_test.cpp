#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

constexpr std::string_view tables = R"x(
enum Colour { RED, GREEN }
enum Size { SMALL, LARGE }
database {
  "CREATE TABLE t (id int PRIMARY KEY, v int, open boolean DEFAULT true, colour text DEFAULT 'RED', tag text)";
  "INSERT INTO t (id, v) VALUES (1, 10), (2, 20), (3, NULL)";
}
)x";

Report check_body(const std::string& body, const std::string& more = "") {
  return run_on(std::string(tables) + more + "\nthread Main { " + body + " }", {"check"});
}

bool refuses_with(const Report& report, std::string_view words) {
  return report.verdict == Verdict::Error && !report.is_internal &&
         report.text.find(words) != std::string::npos;
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("SQL that heddle lacks, or that PostgreSQL refuses, is refused by name") {
  const auto refuses = [](const std::string& text, std::string_view words) {
    CAPTURE(text);
    CHECK(refuses_with(check_body("sql(\"" + text + "\");"), words));
  };
  refuses("SELECT v FROM t GROUP BY v", "`GROUP BY` is not supported");
  refuses("SELECT DISTINCT v FROM t", "`DISTINCT` is not supported");
  refuses("SELECT 1 FROM t LEFT JOIN t AS o ON true", "outer joins are not supported");
  refuses("SELECT abs(v) FROM t", "the function `abs` is not supported");
  refuses("SELECT v::int FROM t", "casts are not supported");
  refuses("SELECT 1.5", "only whole numbers");
  refuses("SELECT 2147483648", "does not fit in 32 bits");
  refuses("BEGIN", "`transaction { }`");
  refuses("SELECT 1; SELECT 2", "one statement");
  refuses("CREATE TABLE u (id int)", "only in the `database` block");
  refuses("SELECT color FROM t", "did you mean `colour`");
  refuses("SELECT id FROM t JOIN t AS o ON true", "ambiguous");
  refuses("SELECT id, count(*) FROM t", "beside an aggregate");
  refuses("SELECT id FROM t WHERE count(*) > 1", "can only be in the results");
  refuses("SELECT id FROM t WHERE v", "must be a boolean, not an integer");
  refuses("SELECT id FROM t WHERE colour = 'SMALL'", "a name of `Size`");
  refuses("SELECT id FROM t WHERE colour = 'red'", "no enum has `red`");
  refuses("SELECT id FROM t ORDER BY colour", "no order");
  refuses("SELECT 1 < 2 < 3", "expected the end");
  refuses("SELECT id FROM t WHERE v = (SELECT id, v FROM t)", "must give one column");
  refuses("SELECT id FROM t WHERE EXISTS (SELECT 1 FROM t o WHERE o.v = t.v FOR UPDATE)",
          "must not use the columns");
  refuses("DELETE FROM t WHERE id IN (SELECT id FROM t WHERE id IN (SELECT id FROM t LIMIT 1 FOR UPDATE))",
          "within a subquery");
  refuses("INSERT INTO t (id) VALUES (4, 5)", "number of values");
  refuses("INSERT INTO t VALUES (4) ON CONFLICT (v) DO NOTHING", "has just these columns");
  refuses("INSERT INTO t VALUES (4) ON CONFLICT (id) DO UPDATE SET v = v + 1", "`t.v` or `excluded.v`");
  refuses("UPDATE t SET v = 1, v = 2", "set twice");
  refuses("SELECT :nobody", "unknown name `nobody`");
  refuses("", "the SQL ends");
  refuses("SELECT " + repeated("(", 5000), "nested too deeply");
  refuses("SELECT 1" + repeated(" + 1", 5000), "too long");
}

TEST_CASE("an error points into the text, across joined strings and escapes") {
  const Report report = check_body("sql(\"SELECT \\\"v\\\" \"\n   \"FROM t WHERE wrong\");");
  CHECK(report.text.find(":10:18: error: there is no column `wrong`") != std::string::npos);
}

TEST_CASE("sql is refused where it could not be several actions, and a property may only read") {
  CHECK(refuses_with(check_body(R"(await(sql("SELECT open FROM t WHERE id = 1"));)"), "`sql`"));
  CHECK(refuses_with(check_body("", R"(invariant sql("DELETE FROM t") == 0;)"), "must be pure"));
  CHECK(
      refuses_with(check_body(R"(transaction { f(); })", R"(void f() { transaction { sql("SELECT 1"); } })"),
                   "uses `transaction`"));
  CHECK(refuses_with(check_body(R"(transaction { sql("SELECT 1"); retry; })"), "`retry`"));
  CHECK(refuses_with(check_body(R"(transaction (!WAR) { sql("SELECT 1"); })"), "`read_committed`"));
  CHECK(refuses_with(check_body(R"(idle transaction { sql("SELECT 1"); })"), "cannot be `idle`"));
  CHECK(refuses_with(check_body("transaction { } catch (error) { }"), "errors to `catch`"));
  CHECK(refuses_with(check_body(R"(int n = sql("SELECT id, v FROM t");)"), "gives 2 columns"));
  CHECK(refuses_with(run_on(R"(thread Main { sql("SELECT 1"); })", {"check"}), "needs a `database` block"));
}

TEST_CASE("a text column takes its enum from its uses") {
  CHECK(answer(check_body(R"x(Size s = sql("SELECT tag FROM t WHERE id = 1", LARGE); assert(s == LARGE);
                             sql("UPDATE t SET tag = :s WHERE colour IN ('RED', 'GREEN')");
                             assert(sql("SELECT tag FROM t WHERE id = 2") == LARGE);)x")) == "verified");
  CHECK(refuses_with(check_body(R"(assert(sql("SELECT tag FROM t") == LARGE);)"), "which enum"));
}

TEST_CASE("expressions have the values that SQL gives them") {
  const auto holds = [](const std::string& condition) {
    CAPTURE(condition);
    CHECK(answer(check_body("assert(sql(\"SELECT " + condition + "\"));")) == "verified");
  };
  holds("-7 / 2 = -3 AND -7 % 2 = -1 AND 2 + 3 * 4 = 14 AND -2147483648 < 0");
  holds("(NULL AND false) = false AND (NULL OR true) AND (NOT NULL) IS NULL");
  holds("(1 IN (2, NULL)) IS NULL AND (3 BETWEEN NULL AND 2) = false");
  holds("NULL NOT IN (SELECT v FROM t WHERE false) AND (5 IN (SELECT v FROM t)) IS NULL");
  holds("CASE NULL WHEN NULL THEN 1 ELSE 2 END = 2");
  holds("(SELECT id FROM t ORDER BY v DESC NULLS LAST LIMIT 1) = 2");
  holds("(SELECT count(*) FROM t a, t b WHERE a.v < b.v) = 1");
  holds("(SELECT sum((SELECT count(*) FROM t o WHERE o.id <= t.id)) FROM t) = 6");
  holds("(SeLeCt MAX(ID) + 1 FrOm T) = 4");
}

TEST_CASE("an error that no catch can get is a violation") {
  const auto fails = [](const std::string& text) {
    CAPTURE(text);
    CHECK(answer(check_body("transaction { sql(\"" + text + "\"); } catch (error) { }")) == "sql");
  };
  fails("SELECT 1 / (id - 1) FROM t");
  fails("SELECT 2147483647 + id FROM t");
  fails("SELECT (SELECT id FROM t)");
  fails("SELECT id FROM t LIMIT -1");
  fails("INSERT INTO t VALUES (4), (4) ON CONFLICT (id) DO UPDATE SET v = 1");
  CHECK(answer(check_body("", R"(invariant sql("SELECT id FROM t LIMIT 1") > 0;)")) == "sql");
}

TEST_CASE("a database past its limit of rows stops the search") {
  CHECK(answer(check_body(
            R"(for (i : 9) sql("INSERT INTO t SELECT id + (SELECT max(id) FROM t) FROM t ORDER BY id");)")) ==
        "incomplete");
}

}  // namespace heddle::test
