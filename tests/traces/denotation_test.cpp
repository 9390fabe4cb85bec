// `traces --open` against the compositional semantics, on random programs.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"
#include "tests/traces/fairmerge.hpp"

namespace heddle::test::brookes {
namespace {

using What = Action::What;

/// A command, and its denotation where a read gives 0 or 1.
struct Phrase {
  std::string text;
  Traces traces{{}};

  [[nodiscard]] std::string model() const {
    return "int x, y, z;\nmutex r, s;\nthread Main { " + text + " }\n";
  }
};

Traces only(const Action& action) { return {Trace{action}}; }

Phrase then(const Phrase& a, const Phrase& b) {
  return {a.text + " " + b.text, sequence(a.traces, b.traces)};
}

Phrase beside(const Phrase& a, const Phrase& b) {
  return {fmt::format("{{ {} }} || {{ {} }};", a.text, b.text), fairmerge(a.traces, b.traces)};
}

Phrase region(char lock, const Phrase& body) {
  return {fmt::format("with {} {{ {} }}", lock, body.text),
          sequence(sequence(only({What::Acquire, lock}), body.traces), only({What::Release, lock}))};
}

/// `with lock when (tested == 1)`, without the visits that find the condition false.
Phrase conditional_region(char lock, char tested, const Phrase& body) {
  const Phrase entered = region(lock, {"", sequence(only({What::Read, tested, 1}), body.traces)});
  return {fmt::format("with {} when ({} == 1) {{ {} }}", lock, tested, body.text), entered.traces};
}

Phrase resource(char lock, const Phrase& body) {
  return {fmt::format("resource {} in {{ {} }}", lock, body.text), hide(lock, body.traces)};
}

class Author {
 public:
  explicit Author(std::uint64_t seed) : dice_(seed) {}

  /// A command with no `||` and traces of at most `size` actions. It may take the given locks.
  Phrase sequential(std::size_t size, std::string locks) {
    const std::size_t form = dice_.below(10);
    if (size >= 3 && form < 5 && !locks.empty()) {
      const char lock = locks[dice_.below(locks.size())];
      std::erase(locks, lock);
      return region(lock, sequential(size - 2, locks));
    }
    if (size < 2 || form == 9) return simple(size);
    const std::size_t part = 1 + dice_.below(size - 1);
    const Phrase a = sequential(part, locks);
    const Phrase b = sequential(size - part, locks);
    if (form == 8) return either(a, b);
    return form % 3 == 0 ? conditional(a, b) : then(a, b);
  }

  Phrase parallel(std::size_t size, const std::string& locks) {
    const Phrase left = sequential(size, locks);
    return beside(left, sequential(size, locks));
  }

  /// At most two threads run at a time.
  Phrase two_sided() {
    switch (dice_.below(5)) {
      case 0: return resource('q', parallel(5, "qr"));
      case 1: return region('s', parallel(4, "r"));
      case 2: {
        const Phrase first = parallel(2, "");
        return then(first, parallel(3, "r"));
      }
      default: return parallel(5, "rs");
    }
  }

  /// Any nesting of `||`, regions and local resources, with so many threads. A thread takes at most one lock
  /// at a time, so no execution deadlocks.
  Phrase nested(std::size_t threads, const std::string& locks) {
    if (locks.size() < 3 && dice_.percent(25)) {
      const char local = static_cast<char>('a' + locks.size());
      return resource(local, nested(threads, locks + local));
    }
    if (threads == 1) return short_thread(locks);
    const std::size_t on_left = 1 + dice_.below(threads - 1);
    const Phrase left = nested(on_left, locks);
    const Phrase both = beside(left, nested(threads - on_left, locks));
    return dice_.percent(20) ? then(both, simple(1)) : both;
  }

  Phrase short_thread(const std::string& locks) {
    Phrase body = simple(1);
    const char lock = dice_.percent(70) ? locks.back() : locks.front();
    switch (dice_.below(8)) {
      case 0:
      case 1: return region(lock, body);
      case 2: return conditional_region(lock, variable(), {});
      case 3: return conditional(body, {});
      case 4: return at_most_once(body);
      default: return body;
    }
  }

 private:
  /// A `while` whose second test ends it without a read.
  Phrase at_most_once(const Phrase& body) {
    const char tested = variable();
    Traces traces = sequence(only({What::Read, tested, 1}), body.traces);
    traces.merge(only({What::Read, tested, 0}));
    return {fmt::format("{{ int n = 0; while (n < 1 && {} == 1) {{ {} n++; }} }}", tested, body.text),
            traces};
  }

  char variable() { return dice_.pick<char>({'x', 'y', 'z'}); }

  Phrase simple(std::size_t size) {
    const char to = variable();
    const char from = variable();
    const int number = static_cast<int>(dice_.below(2));
    if (dice_.percent(10)) return {"{ int own = 1; own++; }"};
    if (dice_.percent(25))
      return {fmt::format("{{ int own = {}; }}", from), {{{What::Read, from, 0}}, {{What::Read, from, 1}}}};
    if (size < 2) return {fmt::format("{} = {};", to, number), only({What::Write, to, number})};
    Phrase copy{fmt::format("{} = {} + {};", to, from, number), {}};
    for (const int value : {0, 1})
      copy.traces.insert({{What::Read, from, value}, {What::Write, to, value + number}});
    return copy;
  }

  Phrase conditional(const Phrase& yes, const Phrase& no) {
    const char tested = variable();
    Traces traces = sequence(only({What::Read, tested, 1}), yes.traces);
    traces.merge(sequence(only({What::Read, tested, 0}), no.traces));
    return {fmt::format("if ({} == 1) {{ {} }} else {{ {} }}", tested, yes.text, no.text), traces};
  }

  static Phrase either(const Phrase& a, Phrase b) {
    b.traces.insert(a.traces.begin(), a.traces.end());
    return {fmt::format("if (choose(bool)) {{ {} }} else {{ {} }}", a.text, b.text), b.traces};
  }

  generator::Dice dice_;
};

using Texts = std::set<std::string>;

Texts denotation(const std::string& model) {
  const Json json = run_on(model, {"traces", "--open", "0..1", "--limit", "1000000"}).json;
  REQUIRE_MESSAGE(json.value("complete", false), json.dump());
  const Texts traces = json["traces"];
  CHECK(json["count"] == std::to_string(traces.size()));
  CHECK(json["traces"].size() == traces.size());
  return traces;
}

bool aborts(const Texts& traces) {
  return std::ranges::any_of(traces, [](const std::string& trace) { return trace.ends_with("abort"); });
}

TEST_CASE("the denotation of two threads is their fairmerge") {
  std::set<bool> kinds;
  for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
    const Phrase phrase = Author(seed).two_sided();
    INFO("seed ", seed, "\n", phrase.model());
    const Texts wanted = texts(phrase.traces);
    REQUIRE(denotation(phrase.model()) == wanted);
    kinds.insert(aborts(wanted));
  }
  CHECK(kinds.size() == 2);
}

TEST_CASE("any nesting of threads, regions and resources has the nested fairmerge") {
  std::set<bool> kinds;
  for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
    const Phrase phrase = Author(seed).nested(seed % 5 == 0 ? 4 : 3, "r");
    INFO("seed ", seed, "\n", phrase.model());
    const Texts wanted = texts(phrase.traces);
    REQUIRE(denotation(phrase.model()) == wanted);
    kinds.insert(aborts(wanted));
  }
  CHECK(kinds.size() == 2);
}

TEST_CASE("declared threads, and the branches of one `||`, nest to the left") {
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    Author author(seed);
    const Phrase a = author.short_thread("r");
    const Phrase b = author.short_thread("r");
    const Phrase c = author.short_thread("r");
    INFO("seed ", seed, "\n", a.text, "\n", b.text, "\n", c.text);
    const Texts wanted = texts(beside(beside(a, b), c).traces);
    REQUIRE(
        denotation(fmt::format("int x, y, z; mutex r; thread A {{ {} }} thread B {{ {} }} thread C {{ {} }}",
                               a.text, b.text, c.text)) == wanted);
    REQUIRE(denotation(
                Phrase{fmt::format("{{ {} }} || {{ {} }} || {{ {} }};", a.text, b.text, c.text)}.model()) ==
            wanted);
  }
}

TEST_CASE("--equals finds a shortest trace that only one program has") {
  const Scratch scratch;
  const auto compare = [&](const Phrase& a, const Phrase& b) {
    return run({"traces", scratch.write("a.hed", a.model()), "--equals", scratch.write("b.hed", b.model()),
                "--open", "0..1"});
  };
  for (std::uint64_t seed = 0; seed < seeds(100); ++seed) {
    Author author(seed);
    const Phrase left = author.sequential(4, "r");
    const Phrase right = author.sequential(3, "r");
    const Phrase a = beside(left, right);
    const Phrase b = seed % 2 == 0 ? then(left, right) : beside(left, author.sequential(3, "r"));
    INFO("seed ", seed, "\n", a.model(), b.model());
    REQUIRE(answer(compare(a, beside(right, left))) == "verified");

    std::vector<Trace> apart;
    std::ranges::set_symmetric_difference(a.traces, b.traces, std::back_inserter(apart));
    const Report report = compare(a, b);
    REQUIRE(answer(report) == (apart.empty() ? "verified" : "different-traces"));
    if (apart.empty()) continue;
    const std::size_t least = std::ranges::min(apart, {}, &Trace::size).size();
    std::erase_if(apart, [&](const Trace& trace) { return trace.size() > least; });
    const std::string shown = report.json["difference"]["trace"];
    CHECK(texts({apart.begin(), apart.end()}).contains(shown));
    CHECK(report.json["difference"]["only_in"] ==
          scratch.path(texts(a.traces).contains(shown) ? "a.hed" : "b.hed"));
  }
}

}  // namespace
}  // namespace heddle::test::brookes
