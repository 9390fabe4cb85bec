#include "tests/support/plots.hpp"

#include <vector>

namespace heddle::generator {
namespace {

using Plots = std::vector<Plot>;

/// One thread hands plain data to others, or they all meet.
Plots handovers() {
  return {
      {"", "volatile bool ready; int gift;", "gift = r; ready = true;", "await(ready); $see{gift}"},
      {"", "volatile bool ready; int gift;", "gift = r; ready = true;", "while (!ready) { } $see{gift}#1"},
      {"", "volatile bool ready; int gift;", "gift = 1; ready = true;", "if (ready) { $see{gift} }#1"},
      {"", "int gift; bool given() { return gift > 0; }", "atomic { gift = 1 + r % 2; }",
       "await(given()); $see{gift}"},
      {"", "semaphore go = 0; int gift;", "gift = r; up(go);", "down(go); $see{gift} up(go);"},
      {"", "semaphore go[2] = 0; int gift;", "gift = r; up(go[0]); up(go[1]);",
       "{ int k = $mine; down(go[k]); $see{gift} up(go[k]); }"},
      {"", "mutex door; int gift;", "with door { gift = 1; }#2",
       "with door when (gift > 0) { $see{gift} gift = 2; }#2"},
      {"", "mutex door; condition bell; int gift;", "with door { gift = 1; broadcast(bell); }#2",
       "with door { while (gift == 0) { r = 2; wait(bell, door); } }#3"},
      {"", "mutex door; condition bell; int gift;", "with door { gift = 1; } signal(bell);#2",
       "lock(door); while (gift == 0) { wait(bell, door); } $see{gift} gift = 2; signal(bell); "
       "unlock(door);"},
      {"", "option wakeups = exact; mutex door; condition bell; bool ready;",
       "with door { ready = true; broadcast(bell); }#2",
       "with door { if (!ready) { r = 1; wait(bell, door); } assert(ready); }#3"},
      {"", "struct Mail { int gift; } Mail mail;",
       "synchronized (mail) { mail.gift = 1; notify_all(mail); }#4",
       "synchronized (mail) { while (mail.gift == 0) { r = 2; wait(mail); } }#5", "mail = new Mail();"},
      {"", "option wakeups = exact; struct Mail { int gift; } Mail mail;",
       "synchronized (mail) { mail.gift = 1; notify(mail); }#4",
       "{ Mail p = mail; synchronized (p) { if (p.gift == 0) { wait(p); } $see{p.gift} p.gift = 2; "
       "notify(p); } }#3",
       "mail = new Mail();"},
      {"", "volatile int arrived;", "", "r = fetch_add(arrived, 1); await(arrived >= 2);"},
      {"", "semaphore seats = 2; volatile int seated;", "",
       "down(seats); r = fetch_add(seated, 1); assert(r < 2); fetch_add(seated, -1); up(seats);"},
      {"", "mutex prize;", "", "if (trylock(prize)) { r = 2; }#1"},
  };
}

/// Properties that hold, but only just: a search that skips the wrong state gets them wrong.
Plots close_properties() {
  return {
      {"", "bool lit; volatile bool also; sometimes both: lit && also;", "lit = true; lit = false;",
       "also = true; also = false;"},
      {"", "mutex door; int level; sometimes level == 2;", "",
       "with door { level++; level++; level = 0; }#3"},
      {"", "mutex door; int inside; invariant alone: inside <= 1;", "",
       "with door { inside++; inside--; }#4"},
      {"", "volatile int inside; sometimes crowded: inside == 2;", "",
       "fetch_add(inside, 1); fetch_add(inside, -1);"},
  };
}

/// Well-known mistakes.
Plots mistakes() {
  return {
      {"race", "volatile bool ready; int gift;", "ready = true; gift = 1;", "if (ready) { $see{gift} }#1"},
      {"race", "mutex door; int gift; bool ready;", "with door { ready = true; } gift = 1;#2",
       "with door { if (ready) { gift = 2; } }#3"},
      {"race", "mutex doors[2]; int gift;", "with doors[0] { gift = 1; }#2",
       "with doors[$index] { $see{gift} }#2"},
      {"race", "int gifts[3]; volatile int at;", "at = 1; at = 0; gifts[1] = 1;", "$see{gifts[at]}#1"},
      {"race", "int gift;", "atomic { gift = 1; }", "if ($test) { $see{gift} } else { await(gift <= 1); }"},
      {"race", "mutex door; int gift;", "gift = 1;", "with door when (gift >= 0) { }#2"},
      {"race", "struct Mail { int gift; } volatile Mail mail;",
       "{ Mail p = new Mail(); mail = p; mail = null; p.gift = 1; }",
       "{ Mail p = mail; if (p != null) { $see{p.gift} } }"},
      {"race", "volatile bool shut; int gift;", "",
       "while (shut) { } shut = true; gift = $me; shut = false;#1"},
      {"assertion", "volatile bool shut; volatile int inside;", "",
       "await(!shut); shut = true; assert(fetch_add(inside, 1) == 0); fetch_add(inside, -1); shut = false;"},
      {"assertion", "mutex door; condition bell; bool ready;",
       "with door { ready = true; broadcast(bell); }#2",
       "with door { if (!ready) { wait(bell, door); } assert(ready); }#3"},
      {"deadlock", "mutex one, two;", "with one { with two { } }#4", "with two { with one { } }#4"},
      {"deadlock", "mutex forks[2];", "",
       "{ int k = choose(0..1); with forks[k] { with forks[1 - k] { } } }#4"},
      {"deadlock", "semaphore seats = 2;", "", "down(seats); down(seats); up(seats); up(seats);"},
      {"deadlock", "volatile int eager;", "",
       "fetch_add(eager, 1); while (eager > 1) { } fetch_add(eager, -1);#1"},
      {"deadlock", "mutex door; condition bell; volatile bool ready;", "ready = true; broadcast(bell);",
       "with door { while (!ready) { wait(bell, door); } }#3"},
      {"deadlock", "struct Mail { volatile bool ready; } Mail mail;",
       "synchronized (mail) { mail.ready = true; notify(mail); }#4",
       "if (!mail.ready) { synchronized (mail) { wait(mail); } }#5", "mail = new Mail();"},
      {"memory", "struct Mail { volatile int gift; } volatile Mail mail;",
       "{ Mail p = exchange(mail, null); delete p; }", "{ Mail p = mail; if (p != null) { $see{p.gift} } }",
       "mail = new Mail();"},
      {"memory", "struct Mail { int gift; } volatile Mail mail;", "{ Mail p = mail; mail = null; mail = p; }",
       "if (mail != null) { $see{mail.gift} }#2", "mail = new Mail();"},
      {"arithmetic", "volatile int stock = 1;", "stock = 0; stock = 1;",
       "if (stock != 0) { r = r / stock; }#1"},
      {"leak", "option leaks = report; struct Mail { int gift; } volatile Mail mail;", "",
       "if (mail == null) { mail = new Mail(); }#2"},
  };
}

Plots false_properties() {
  return {
      {"invariant", "bool lit; volatile bool also; invariant !(lit && also);", "lit = true; lit = false;",
       "also = true; also = false;"},
      {"invariant", "mutex door; int level; volatile bool also; invariant level == 0 || !also;",
       "with door { level = 1; level = 0; }#2", "also = true; also = false;"},
      {"invariant",
       "struct Mail { int gift; } Mail mail; volatile bool also; int peek(Mail p) { return p.gift; } "
       "invariant peek(mail) == 0 || !also;",
       "{ Mail p = mail; p.gift = 1; p.gift = 0; }", "also = true; also = false;", "mail = new Mail();"},
      {"final", "volatile int tally, truth; final tally == truth;", "",
       "r = tally; tally = r + 1; fetch_add(truth, 1);"},
      {"final", "volatile int order; final order != 5;",
       "atomic { order = 2 * order + 1; } atomic { order = 2 * order + 1; }",
       "atomic { order = 2 * order; }"},
      {"vacuous", "mutex door; bool lit, also; sometimes lit && also;",
       "with door { lit = true; lit = false; }#2", "with door { also = true; also = false; }#2"},
  };
}

/// Ways for one thread to catch another in a passing state. The `@` is run only then.
Plots windows() {
  return {
      {"", "volatile bool ajar;", "ajar = true; ajar = false;", "if (ajar) { @ }"},
      {"", "volatile int stage;", "stage = 1; stage = 2; stage = 0;",
       "if (stage == 1) { if (stage == 2) { @ } }#1"},
      {"", "mutex door; bool ajar;", "with door { ajar = true; } with door { ajar = false; }#4",
       "{ bool saw; with door { saw = ajar; } if (saw) { @ } }#2"},
      {"", "mutex door;", "with door { }#2", "if (trylock(door)) { unlock(door); } else { @ }"},
      {"", "volatile int marks[2];", "{ int k = r % 2; marks[k] = 1; marks[k] = 0; }",
       "if (marks[$index] == 1) { @ }"},
      {"", "volatile int inside;", "", "if (fetch_add(inside, 1) == 1) { @ } fetch_add(inside, -1);"},
      {"", "struct Mail { volatile int gift; } volatile Mail mail; Mail keep;",
       "{ Mail p = new Mail(); mail = p; mail = null; p.gift = 1; p.gift = 0; keep = p; }",
       "{ Mail p = mail; if (p != null && p.gift == 1) { @ } }#1"},
  };
}

struct Crash {
  std::string_view kind;
  std::string_view declarations;
  std::string_view statement;
};

Plot crash_in_a_window(Dice& dice, const Features& features) {
  std::vector<Crash> crashes{
      {"assertion", "", "assert(r > 2, \"caught in the window\");"},
      {"assertion", "", "assert(choose(bool));"},
      {"arithmetic", "", "r = 1 / (r - r);"},
      {"arithmetic", "", "{ int unused = r + 1 + 2147483647; }"},
      {"memory", "", "{ int few[2]; few[r + 2] = 1; }"},
      {"memory", "", "{ int[] p = new int[1]; delete p; delete p; }"},
      {"lock-misuse", "mutex spare;", "unlock(spare);"},
      {"lock-misuse", "mutex spare; condition idle;", "wait(idle, spare);"},
      {"deadlock", "volatile bool never;", "while (!never) { r = (r + 1) % 3; }"},
      {"deadlock", "semaphore spent = 0;", "down(spent);"},
      {"divergence", "", "atomic { while (r <= 2) { r = (r + 1) % 3; } }"},
      {"leak", "option leaks = report;", "{ int[] p = new int[1]; }"},
  };
  if (features.properties) {
    crashes.push_back(
        {"invariant", "volatile bool broken; invariant !broken;", "broken = true; broken = false;"});
    crashes.push_back({"final", "volatile bool broken; final !broken;", "broken = true;"});
  }
  const Crash crash = dice.pick(crashes);
  Plot plot = dice.pick(windows());
  plot.kind = crash.kind;
  plot.declarations.append(" ").append(crash.declarations);
  plot.rest.replace(plot.rest.find('@'), 1, crash.statement);
  return plot;
}

}  // namespace

Plot safe_plot(Dice& dice, const Features& features) {
  if (dice.percent(50)) return {};
  return dice.pick(features.properties && dice.percent(20) ? close_properties() : handovers());
}

Plot faulty_plot(Dice& dice, const Features& features) {
  if (dice.percent(40)) return crash_in_a_window(dice, features);
  return dice.pick(features.properties && dice.percent(25) ? false_properties() : mistakes());
}

}  // namespace heddle::generator
