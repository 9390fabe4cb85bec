// A model with one execution is a word, on which a formula can be evaluated by its definition.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <random>

#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// Each letter has a bit for each of three variables. The last is followed by the one at `loop`.
struct Endless {
  std::vector<std::uint64_t> letters;
  std::size_t loop = 0;
  bool ends = false;  ///< The last letter is that of a final state.

  [[nodiscard]] std::size_t after(std::size_t at) const { return at + 1 == letters.size() ? loop : at + 1; }
};

/// A formula, and its truth at each position.
struct Sentence {
  std::string text;
  std::vector<bool> truth;
};

Endless draw_word(std::mt19937_64& random) {
  Endless word{.letters = std::vector<std::uint64_t>(1 + random() % 7), .ends = random() % 5 == 0};
  for (std::uint64_t& letter : word.letters) letter = random() % 8;
  word.loop = word.ends ? word.letters.size() - 1 : random() % word.letters.size();
  return word;
}

std::string model_of(const Endless& word) {
  const auto steps = [&](std::size_t from, std::size_t to) {
    std::string text;
    for (std::size_t at = from; at < to; ++at) text += fmt::format("x = {}; ", word.letters[at]);
    return text;
  };
  const std::size_t size = word.letters.size();
  const std::string loop = fmt::format("while (true) {{ tick = !tick; {}}}", steps(word.loop, size));
  return fmt::format("int x = {};\nbool tick;\nthread T {{ {}{} }}\n", word.letters.front(),
                     steps(1, word.ends ? size : word.loop), word.ends ? "" : loop);
}

/// Whether `goal` has the value `wanted` at some position from `at` on, and `way` holds until then.
bool comes(const Endless& word, std::size_t at, const Sentence& goal, bool wanted,
           const Sentence* way = nullptr) {
  for (std::size_t steps = 0; steps < word.letters.size(); ++steps, at = word.after(at)) {
    if (goal.truth[at] == wanted) return true;
    if (way != nullptr && !way->truth[at]) break;
  }
  return false;
}

Sentence draw_sentence(std::mt19937_64& random, const Endless& word, int depth) {
  const auto sentence = [&](std::string text, auto holds_at) {
    Sentence made{std::move(text), {}};
    for (std::size_t at = 0; at < word.letters.size(); ++at) made.truth.push_back(holds_at(at));
    return made;
  };
  if (depth == 0 || random() % 8 == 0) {
    const std::uint64_t mask = std::array<std::uint64_t, 8>{1, 1, 2, 2, 4, 4, 3, 0}[random() % 8];
    return sentence(fmt::format("((x & {}) != 0)", mask),
                    [&](std::size_t at) { return (word.letters[at] & mask) != 0; });
  }
  const Sentence a = draw_sentence(random, word, depth - 1);
  const Sentence b = draw_sentence(random, word, depth - 1);
  const auto prefix = [&](const char* op) { return fmt::format("({} {})", op, a.text); };
  const auto infix = [&](const char* op) { return fmt::format("({} {} {})", a.text, op, b.text); };
  const Sentence answered =
      sentence("", [&](std::size_t at) { return !a.truth[at] || comes(word, at, b, true); });
  switch (random() % 8) {
    case 0: return sentence(prefix("!"), [&](std::size_t at) { return !a.truth[at]; });
    case 1: return sentence(prefix("always"), [&](std::size_t at) { return !comes(word, at, a, false); });
    case 2: return sentence(prefix("eventually"), [&](std::size_t at) { return comes(word, at, a, true); });
    case 3: return sentence(infix("&&"), [&](std::size_t at) { return a.truth[at] && b.truth[at]; });
    case 4: return sentence(infix("||"), [&](std::size_t at) { return a.truth[at] || b.truth[at]; });
    case 5: return sentence(infix("->"), [&](std::size_t at) { return !a.truth[at] || b.truth[at]; });
    case 6: return sentence(infix("until"), [&](std::size_t at) { return comes(word, at, b, true, &a); });
    default:
      return sentence(infix("leadsto"), [&](std::size_t at) { return !comes(word, at, answered, false); });
  }
}

TEST_CASE("of a formula and its negation, just the one that is true of the only execution is verified") {
  for (std::uint64_t seed = 0; seed < seeds(400); ++seed) {
    std::mt19937_64 random(seed);
    const Endless word = draw_word(random);
    const Sentence sentence = draw_sentence(random, word, 2 + static_cast<int>(seed % 3));
    for (const bool sign : {true, false}) {
      const std::string model =
          fmt::format("{}ltl f: {}{};\n", model_of(word), sign ? "" : "!", sentence.text);
      INFO("seed ", seed, "\n", model);
      CHECK(answer(run_on(model, {"check", "--jobs", "1"})) ==
            (sentence.truth.front() == sign ? "verified" : "liveness"));
    }
  }
}

}  // namespace
}  // namespace heddle::test
