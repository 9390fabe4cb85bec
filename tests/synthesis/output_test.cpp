#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "tests/support/random_model.hpp"
#include "tests/synthesis/support.hpp"

namespace heddle::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view racy = "int x;\nthread T[2] {\n  x++;\n}\n";

std::string repaired_text(std::string_view model) {
  const Scratch scratch;
  const Report report = run_on(model, {"fix", "-o", scratch.path("fixed.hed")});
  INFO(report.text);
  CHECK(report.verdict == Verdict::Verified);
  CHECK(answer(run({"check", scratch.path("fixed.hed")})) == "verified");
  return content_of(scratch.path("fixed.hed"));
}

/// The body of a thread that needs a section from its read of `x` to its write.
std::string repaired_body(const std::string& body) {
  const std::string head = "volatile int x; final x == 2;\nthread T[2] {\n";
  const std::string text = repaired_text(head + body + "}\n");
  return text.substr(head.size(), text.size() - head.size() - 2);
}

TEST_CASE("the output keeps comments, tabs, line ends and the byte order mark") {
  CHECK(repaired_text("int x; // gr\xF6\xDF\r\nthread T[2] { x++; } // \xE9") ==
        "int x; // gr\xF6\xDF\r\nthread T[2] { atomic { x++; } } // \xE9");
  CHECK(repaired_text("\xEF\xBB\xBFint x; // é\r\nthread T[2] {\r\n\tint r = x; // née\r\n\r\n\tx = r + 1; "
                      "/* b */\r\n}\nfinal x == 2;") ==
        "\xEF\xBB\xBFint x; // é\r\nthread T[2] {\r\n\tatomic {\r\n\t\tint r = x; // née\r\n\r\n\t\tx = r + "
        "1; /* b */\r\n\t}\r\n}\nfinal x == 2;");
  CHECK(repaired_text("int x; thread T { x++; }\r") == "int x; thread T { x++; }\r");
}

TEST_CASE("a section that shares its lines stays on them") {
  CHECK(repaired_body("  if (true) x++; else x--;\n") == "  if (true) atomic { x++; } else x--;\n");
  CHECK(repaired_body("  x++; /* a\n b */\n") == "  atomic { x++; } /* a\n b */\n");
  CHECK(repaired_body("  if (true)\n    x++;\n") == "  if (true)\n    atomic {\n      x++;\n    }\n");
}

TEST_CASE("a declaration that is used later is lifted out") {
  CHECK(repaired_body("  int r = x, /* c */ s, t = 1;\n  bool b;\n  x = r + t;\n  assert(s == 0 && !b);\n") ==
        "  int r;\n  int s;\n  int t;\n  bool b;\n  atomic {\n    r = x; /* c */ t = 1;\n    x = r + t;\n  "
        "}\n  assert(s == 0 && !b);\n");
  SUBCASE("an array with values") {
    repaired_body("  int a[2][1] = {{x}, {7}};\n  x = a[0][0] + 1;\n  assert(a[1][0] == 7);\n");
  }
  SUBCASE("a name that hides another") {
    repaired_body(
        "  int one = 1;\n  { int r = x + one; int one = 5; x = r; assert(one == 5); }\n  assert(one == "
        "1);\n");
  }
  SUBCASE("a local that branches share") {
    repaired_body("  int r = x;\n  x = r + 1;\n  { r = 1; } || { }\n");
  }
}

TEST_CASE("every repair of a random model verifies as it is written") {
  const Scratch scratch;
  std::size_t repaired = 0;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + seeds(60); ++seed) {
    const std::string model = random_model(seed, {.transactions = seed % 5 == 0});
    const Report report =
        run_on(model, {"fix", "--jobs", "1", "--max-time", "2", "--force", "-o", scratch.path("fixed.hed")});
    INFO("seed ", seed, "\n", model, report.text);
    CHECK(report.verdict != Verdict::Error);
    if (report.verdict != Verdict::Verified || report.json.at("solutions").front().empty()) continue;
    ++repaired;
    const std::string domain = report.json.at("repairs").front().at("domain");
    CHECK(answer(run({"check", scratch.path("fixed.hed"), "--jobs", "1", "--domain", domain})) == "verified");
  }
  CHECK(repaired >= 3);
}

TEST_CASE("the diff has a hunk for each place") {
  const Report report = run_on("int x, y;\nthread T[2] {\n  x++;\n\n\n\n\n\n\n\n  y++; }", {"fix"});
  const std::string diff = report.json.at("repairs").front().at("diff");
  CHECK(diff.substr(diff.find("@@")) ==
        "@@ -1,6 +1,8 @@\n int x, y;\n thread T[2] {\n-  x++;\n+  atomic {\n+    x++;\n+  }\n \n \n \n"
        "@@ -8,4 +10,4 @@\n \n \n \n-  y++; }\n\\ No newline at end of file\n+  atomic { y++; } }\n\\ No "
        "newline at end of file\n");
}

TEST_CASE("--explain shows each run, its clause and the choice") {
  const Report report = run({"fix", HEDDLE_SOURCE_DIR "/models/fix/three-threads.hed", "--explain"});
  CHECK(report.text.find("avoid   a repair needs a section over lines 22-23, 27-28 or 32-33") !=
        std::string::npos);
  CHECK(report.json.at("rounds").back().at("choice") == "accept");
  const Report refined = run({"fix", HEDDLE_SOURCE_DIR "/models/fix/even-counter.hed", "--explain"});
  CHECK(refined.text.find("refine") != std::string::npos);
  CHECK(refined.json.at("repairs").front().at("domain") == "product");
}

TEST_CASE("a file is written whole or not at all") {
  const Scratch scratch;
  const std::string path = scratch.write("fixed.hed", "old");
  SUBCASE("there is no repair") {
    const Report report = run_on("thread T { assert(false); }", {"fix", "-o", path, "--force"});
    CHECK(answer(report) == "assertion");
    CHECK(report.text.find("ordering or logic") != std::string::npos);
  }
  SUBCASE("the model is bad") {
    CHECK(answer(run_on("thread {", {"fix", "-o", path, "--force"})) == "error");
  }
  SUBCASE("a limit is reached") {
    CHECK(answer(run_on(racy, {"fix", "--max-states", "1", "-o", path, "--force"})) == "incomplete");
  }
  SUBCASE("the path cannot be written") {
    for (const std::string& bad :
         {scratch.path(""), scratch.path("no/such.hed"), path + "/below", std::string()})
      CHECK(answer(run_on(racy, {"fix", "-o", bad})) == "error");
  }
  SUBCASE("the room runs out halfway") {
    const Scratch other;
    const std::string model = other.write("model.hed", racy);
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{8, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Report report = run({"fix", model, "-o", path, "--force"});
    setrlimit(RLIMIT_FSIZE, &usual);
    static_cast<void>(std::signal(SIGXFSZ, handler));
    CHECK(report.text.find("cannot write") != std::string::npos);
  }
  CHECK(content_of(path) == "old");
  CHECK(std::distance(fs::directory_iterator(scratch.path("")), {}) == 1);
}

TEST_CASE("a model can be repaired in place, through a link") {
  const Scratch scratch;
  const std::string path = scratch.write("model.hed", racy);
  const fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(path, permissions);
  fs::create_symlink("model.hed", scratch.path("link.hed"));
  CHECK(answer(run({"fix", path, "-o", scratch.path("link.hed")})) == "verified");
  CHECK(answer(run({"check", path})) == "verified");
  CHECK(fs::is_symlink(scratch.path("link.hed")));
  CHECK(fs::status(path).permissions() == permissions);
}

TEST_CASE("an expect line writes no file") {
  const Scratch scratch;
  const std::string model =
      fmt::format("// expect: fix -o {} => verified\n{}", scratch.path("out.hed"), racy);
  CHECK(run_on(model, {"test"}).verdict != Verdict::Verified);
  CHECK(!fs::exists(scratch.path("out.hed")));
}

}  // namespace
}  // namespace heddle::test
