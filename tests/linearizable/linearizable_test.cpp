#include <doctest/doctest.h>
#include <fmt/format.h>

#include "checker/history/decide.hpp"
#include "tests/support/grammar.hpp"
#include "tests/support/run.hpp"

namespace heddle::test {
namespace {

/// Containers, some right and some wrong, with `put` and `take`.
constexpr std::array implementations{
    "int items[5]; int size; atomic void put(int v) { items[size++] = v; } "
    "atomic int take() { if (size == 0) return 0; return items[--size]; }",
    "volatile int slots[3]; void put(int v) { for (i : 3) { if (cas(slots[i], 0, v)) return; } "
    "assume(false); } "
    "int take() { for (i : 3) { int v = exchange(slots[i], 0); if (v != 0) return v; } return 0; }",
    "volatile int items[5]; volatile int back; void put(int v) { items[fetch_add(back, 1)] = v; } "
    "int take() { int n = back; for (int i = 0; i < n; i++) { int v = exchange(items[i], 0); if (v != 0) "
    "return v; } return 0; }",
    "struct Node { int v; Node next; } volatile Node top; "
    "void put(int v) { Node n = new Node(v); do { n.next = top; } while (!cas(top, n.next, n)); } "
    "int take() { Node n = top; if (n == null) return 0; if (cas(top, n, n.next)) return n.v; return 0; }",
    "int items[5]; int head, tail; mutex m; void put(int v) { with m { items[tail++] = v; } } "
    "int take() { with m { if (head == tail) return 0; return items[head++]; } }",
    "struct Node { int v; Node next; } Node top; void put(int v) { transaction (!WAR) { top = new Node(v, "
    "top); } } "
    "int take() { transaction (read_committed) { Node n = top; if (n == null) return 0; top = n.next; return "
    "n.v; } }",
};

struct Client {
  std::size_t copies = 1;
  std::vector<int> calls;  ///< The value to put, or 0 to take.
};

std::vector<Client> draw_clients(generator::Dice& dice) {
  std::vector<Client> clients;
  for (const auto& [copies, calls] : dice.pick<std::vector<std::pair<std::size_t, std::size_t>>>(
           {{{1, 2}, {1, 2}}, {{1, 3}, {1, 1}}, {{2, 2}}, {{2, 1}, {1, 1}}})) {
    Client& client = clients.emplace_back(Client{copies, std::vector<int>(calls)});
    for (int& call : client.calls) call = dice.pick<int>({0, 0, 0, 1, 2, 3});
  }
  return clients;
}

std::string plain_clients(const std::vector<Client>& clients) {
  std::string text;
  for (const Client& client : clients) {
    text += fmt::format("\nthread T{}[{}] {{", text.size(), client.copies);
    for (const int call : client.calls) text += call == 0 ? " take();" : fmt::format(" put({});", call);
    text += " }";
  }
  return text;
}

/// Clients that write down when each call starts and ends, and what it gives, so each outcome is a history.
std::string recording_clients(const std::vector<Client>& clients, std::vector<int>& calls) {
  std::string text = "\nvolatile int clock;";
  for (const Client& client : clients) {
    for (std::size_t copy = 0; copy < client.copies; ++copy) {
      std::string body;
      for (const int call : client.calls) {
        text += fmt::format("\nint start{0}, end{0}, got{0};", calls.size());
        body += fmt::format(
            " start{0} = fetch_add(clock, 1); {1}; end{0} = fetch_add(clock, 1);", calls.size(),
            call == 0 ? fmt::format("got{} = take()", calls.size()) : fmt::format("put({})", call));
        calls.push_back(call);
      }
      text += fmt::format("\nthread T{} {{{} }}", calls.size(), body);
    }
  }
  return text;
}

bool all_are_linearizable(const Json& outcomes, const std::vector<int>& calls, history::Type type) {
  const Watch watch;
  return std::ranges::all_of(outcomes, [&](const Json& row) {
    history::History recorded{.type = type};
    recorded.operations.push_back({.call = -2, .ret = -1, .value = 2});
    for (std::size_t i = 0; i < calls.size(); ++i) {
      const int value = calls[i] != 0 ? calls[i] : row[fmt::format("got{}", i)].get<int>();
      recorded.operations.push_back(
          {.call = row[fmt::format("start{}", i)],
           .ret = row[fmt::format("end{}", i)],
           .value = value == 0 ? history::nil : value,
           .action = calls[i] != 0 ? history::Action::Insert : history::Action::Remove});
    }
    return history::decide(recorded, watch).linearizable();
  });
}

TEST_CASE("a model is linearizable exactly if each of its recorded histories is") {
  constexpr std::array kinds{"pool", "queue", "stack", "priority_queue"};
  std::size_t rejected = 0;
  const std::uint64_t count = seeds(200);
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    generator::Dice dice(seed);
    const std::string container =
        implementations[dice.below(implementations.size())] + std::string("\ninit { put(2); }");
    const std::size_t kind = dice.below(kinds.size());
    const std::vector<Client> clients = draw_clients(dice);
    const std::string model =
        fmt::format("{}{}\nlinearizable {}(put, take, 0);", container, plain_clients(clients), kinds[kind]);
    INFO("seed ", seed, "\n", model);

    std::vector<int> calls;
    const Report recorded =
        run_on(container + recording_clients(clients, calls), {"outcomes", "--jobs", "1"});
    if (answer(recorded) == "vacuous") continue;
    REQUIRE(answer(recorded) == "verified");
    const bool is_right =
        all_are_linearizable(recorded.json["outcomes"], calls, static_cast<history::Type>(kind));
    rejected += is_right ? 0 : 1;
    for (const std::string reduce : {"all", "none", "por", "symmetry,sharing"}) {
      const Report report = run_on(model, {"check", "--jobs", "1", "--reduce", reduce});
      INFO("--reduce ", reduce, "\n", report.text);
      REQUIRE(answer(report) == (is_right ? "verified" : "not-linearizable"));
    }
  }
  CHECK(rejected > count / 5);
  CHECK(rejected < count * 4 / 5);
}

TEST_CASE("clients that loop for ever keep the state space finite") {
  const std::string model = implementations[3] + std::string(
                                                     "linearizable pool(put, get, 0); int get() { while "
                                                     "(true) { int v = take(); if (v != 0) return v; } }"
                                                     "thread T[2] { while (true) { put(1); get(); } }");
  CHECK(answer(run_on(model, {"check", "--max-states", "100000"})) == "verified");
}

TEST_CASE("the report has the few operations that cannot be ordered, and the rule") {
  const Report report = run({"check", HEDDLE_SOURCE_DIR "/models/linearizable/treiber-aba.hed"});
  REQUIRE(report.json["operations"].size() == 3);
  CHECK(report.json["operations"][0]["operation"] == "push(1)");
  CHECK(report.json["operations"][2]["operation"] == "pop() -> 1");
  CHECK(report.text.find("removed more often than it is inserted") != std::string::npos);
}

TEST_CASE("with a specification of one's own, the report gives the results that would do") {
  const Report report = run_on(
      "volatile int n; int next() { int seen = n; n = seen + 1; return seen + 1; }"
      "linearizable { int count; int next() { return ++count; } } thread T[2] { next(); }",
      {"check"});
  CHECK(report.text.find("returns 1, but in every order of the operations it gives 2") != std::string::npos);
}

TEST_CASE("the value that means empty may be inserted too") {
  const std::string model =
      implementations[0] + std::string("thread T { put(0); put(1); take(); take(); take(); }");
  CHECK(answer(run_on(model + "linearizable stack(put, take, 0);", {"check"})) == "verified");
  CHECK(answer(run_on(model + "linearizable queue(put, take, 0);", {"check"})) == "not-linearizable");
}

}  // namespace
}  // namespace heddle::test
