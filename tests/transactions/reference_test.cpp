#include "tests/transactions/reference.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"

namespace heddle::test::reference {
namespace {

Program draw_program(generator::Dice& dice) {
  const auto counts =
      dice.pick<std::vector<std::size_t>>({{1, 1}, {2, 1}, {2, 1}, {2, 2}, {1, 1, 1}, {1, 1, 1}});
  const auto any_form = [&] { return static_cast<Form>(dice.below(4)); };
  const bool are_alike = dice.percent(50);
  const Form common = any_form();
  Program program;
  for (const std::size_t count : counts) {
    for (Transaction& transaction : program.emplace_back(count)) {
      transaction.form = are_alike ? common : any_form();
      transaction.body.resize(1 + dice.below(counts.size() == 3 ? 2 : 3));
      for (Statement& statement : transaction.body) {
        const bool is_special = transaction.form == Form::Plain && dice.percent(40);
        statement.verb = is_special ? dice.pick<Verb>({Verb::RelaxedRead, Verb::Release})
                                    : dice.pick<Verb>({Verb::Read, Verb::Write});
        statement.variable = dice.pick<int>({0, 0, 1, 1, 2});
      }
    }
  }
  return program;
}

std::string text_of(const Program& program) {
  constexpr std::array forms{"", "(!WAR)", "(snapshot)", "(read_committed)"};
  constexpr std::array verbs{"r = (2 * r + v{0}) % {1};", "!WAR {{ r = (2 * r + v{0}) % {1}; }}",
                             "release(v{0});", "v{0} = (r + 1) % {1};"};
  std::string text = "int v0, v1, v2;\n";
  for (std::size_t thread = 0; thread < program.size(); ++thread) {
    text += fmt::format("thread T{} {{\n  int r;\n", thread);
    for (const Transaction& transaction : program[thread]) {
      text += fmt::format("  transaction {} {{\n", forms[static_cast<std::size_t>(transaction.form)]);
      for (const Statement statement : transaction.body)
        text += "    " +
                fmt::format(fmt::runtime(verbs[static_cast<std::size_t>(statement.verb)]), statement.variable,
                            modulus) +
                "\n";
      text += "  }\n";
    }
    text += "}\n";
  }
  return text;
}

TEST_CASE("outcomes and dependency cycles are those of the definition") {
  std::size_t cycles = 0;
  const std::uint64_t count = seeds(400);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    generator::Dice dice(seed);
    const Program program = draw_program(dice);
    const std::string model = text_of(program);
    const Findings wanted = Explorer(program).run();
    cycles += wanted.has_cycle ? 1 : 0;
    for (const std::string reduce : {"all", "none"}) {
      INFO("seed ", seed, ", --reduce ", reduce, "\n", model);
      const Report report = run_on(model, {"outcomes", "--reduce", reduce, "--jobs", "1"});
      REQUIRE(answer(report) == "verified");
      std::set<Memory> outcomes;
      for (const Json& row : report.json["outcomes"])
        outcomes.insert(Memory{row["v0"].get<int>(), row["v1"].get<int>(), row["v2"].get<int>()});
      REQUIRE(outcomes == wanted.outcomes);
      REQUIRE(answer(run_on(model, {"serial", "--reduce", reduce, "--jobs", "1"})) ==
              (wanted.has_cycle ? "not-serializable" : "verified"));
    }
  }
  CHECK(cycles > count / 20);
  CHECK(cycles < count / 2);
}

}  // namespace
}  // namespace heddle::test::reference
