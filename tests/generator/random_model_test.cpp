#include "tests/support/random_model.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/source.hpp"
#include "frontend/heddle/syntax/parse.hpp"

namespace heddle {
namespace {

constexpr std::size_t sample_size = 2000;

std::vector<std::string> sample(const Features& features) {
  std::vector<std::string> models(sample_size);
  for (std::size_t seed = 0; seed < sample_size; ++seed) models[seed] = random_model(seed, features);
  return models;
}

std::size_t count_with(const std::vector<std::string>& models, std::string_view text) {
  return std::ranges::count_if(models,
                               [&](const std::string& m) { return m.find(text) != std::string::npos; });
}

TEST_CASE("a seed fixes the model, and other seeds give other models") {
  const auto models = sample({});
  CHECK(models == sample({}));
  CHECK(std::set(models.begin(), models.end()).size() > sample_size * 9 / 10);
}

TEST_CASE("every model parses") {
  for (const Features features : {Features{}, Features{.transactions = true, .ltl = true}}) {
    for (const std::string& model : sample(features)) {
      CAPTURE(model);
      REQUIRE_NOTHROW(static_cast<void>(syntax::parse(Source("random.hed", model))));
    }
  }
}

TEST_CASE("about half of the models have a planted fault, and the others expect to be verified") {
  const auto models = sample({});
  const std::size_t faulty = count_with(models, "// planted: ");
  CHECK(faulty > sample_size * 4 / 10);
  CHECK(faulty < sample_size * 6 / 10);
  CHECK(faulty + count_with(models, "// expect: check => verified") == sample_size);
}

TEST_CASE("the models cover the core language") {
  const auto models = sample({});
  for (const std::string construct : {"enum ",          "struct ",       "volatile ",
                                      "new int[",       "delete ",       "unlock(",
                                      "trylock(",       " when (",       "resource ",
                                      "down(",          "signal(",       "broadcast(",
                                      "synchronized (", "notify(",       "notify_all(",
                                      "} || {",         "spawn ",        "join(",
                                      "atomic {",       "atomic int",    "await(",
                                      "cas(",           "exchange(",     "fetch_add(",
                                      "choose(",        "assume(",       "assert(",
                                      "daemon ",        "T0[3]",         "[i : 2]",
                                      "for (",          "do {",          "while (true)",
                                      "forall ",        "invariant ",    "final ",
                                      "sometimes ",     "option races",  "option granularity",
                                      "option leaks",   "option wakeups"}) {
    CAPTURE(construct);
    CHECK(count_with(models, construct) >= 5);
  }
}

TEST_CASE("a feature appears if and only if it is switched on") {
  const auto none = sample({.daemons = false, .properties = false});
  const auto all = sample({.transactions = true, .ltl = true});
  for (const std::string construct :
       {"daemon ", "invariant", "final", "sometimes ", "transaction {", "(!WAR)", "!WAR {", "(snapshot)",
        "(read_committed)", "release(", "ltl ", "option fairness"}) {
    CAPTURE(construct);
    CHECK(count_with(none, construct) == 0);
    CHECK(count_with(all, construct) > 0);
  }
}

}  // namespace
}  // namespace heddle
