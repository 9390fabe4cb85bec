#include <vector>

#include "tests/support/topics.hpp"

namespace heddle::generator {
namespace {

void pipes(Draft& d) {
  Grammar& g = d.grammar;
  g.set("room", {"0", "0", "1", "1", "2", "1, lossy", "2, unordered", "1, duplicating"});
  g.set("otherwise", {"default: r = 2;", "default:", "case timeout: r = 2;", "case when (r == $digit):"});
  d.declare("channel<int> pipe[2] = channel($room);");
  g.add("basic", {"select { case send(pipe[$index], $value): r = 1; $otherwise }#1",
                  "select { case int got = receive(pipe[$index]): $see{got} $otherwise }#1"});
  g.add_some(
      "basic", 2,
      {"idle send(pipe[$mine], $value);", "r = idle receive(pipe[1 - $mine]);", "r = pipe[$index].length;",
       "select { case when (r == 1): $quick case when (pipe[0].length == 0): $quick default: }#1",
       "idle select { case send(pipe[0], $me): r = 1; case int got = receive(pipe[0]) when (got != r): r = "
       "got; }#1",
       "idle for (got : pipe[$index]) { r = got; if (r != 1) { break; } }#2",
       "{ channel<int> own = channel(1); send(own, r); $quick r = receive(own); }#1"});
  g.add("atom", {"pipe[0].length == 1"});
}

void objects_in_pipes(Draft& d) {
  d.grammar.set("slots", {"0", "1", "2, unordered"});
  d.declare(
      "struct Letter { int key; volatile int mark; channel<int> back; } channel<Letter> post = "
      "channel($slots);");
  d.grammar.add(
      "basic",
      {"{ Letter p = new Letter($me); select { case send(post, p): p.mark = 1; default: $drop{p} } }#2",
       "select { case Letter p = receive(post): $see{(p.key + p.mark) % 3} case timeout: }#2"});
  d.grammar.add_some(
      "basic", 1,
      {"{ Letter p = new Letter(r); p.back = channel(1); idle send(post, p); r = idle receive(p.back); }#2",
       "{ Letter p = idle receive(post); if (p.back != null) { send(p.back, $me); } }#2"});
}

void queues_of_waiters(Draft& d) {
  Grammar& g = d.grammar;
  g.set("strength", {"fifo", "handoff"});
  g.set("in_order", {"fifo", ""});
  d.declare(
      "$strength semaphore turnstile = 1; $in_order mutex hall; hoare condition call; condition nudge; int "
      "kept;");
  g.add("basic",
        {"down(turnstile); $quick up(turnstile);", "with hall { $see{kept} kept = $me; signal(call); }#3"});
  g.add_some("basic", 2,
             {"with hall { if (kept == $digit) { idle wait(call, hall); } $see{kept} }#4",
              "r = waiting(turnstile) % 3;", "if (trydown(turnstile)) { $quick up(turnstile); }",
              "with hall { if (timed_wait(nudge, hall)) { r = kept; } }#4", "broadcast(nudge);",
              "if (trylock(hall)) { $quick unlock(hall); }"});
  g.add("atom", {"waiting(turnstile) == 1"});
}

void tables(Draft& d) {
  Grammar& g = d.grammar;
  d.declare(
      R"sql(database { "CREATE TABLE kv (k int PRIMARY KEY, v int NOT NULL)"; "INSERT INTO kv VALUES (0, 0), (1, $digit)"; })sql");
  g.set("level", {"read_committed", "repeatable_read", "serializable"});
  g.set("key", {"0", "1", ":r"});
  g.add_some("statement", 4,
             {R"(r = sql("SELECT v FROM kv WHERE k = $key", 2);)",
              R"(sql("UPDATE kv SET v = (v + 1) % 3 WHERE k = $key");#2)",
              R"(r = sql("SELECT count(*) FROM kv WHERE v = $digit") % 3;)",
              R"(r = sql("DELETE FROM kv WHERE k = $key");#2)",
              R"(r = sql("SELECT v FROM kv WHERE k = $key FOR UPDATE", 2);#1)",
              R"(sql("INSERT INTO kv VALUES ($key, :r) ON CONFLICT (k) DO UPDATE SET v = excluded.v");#3)",
              R"(r = sql("UPDATE kv SET v = :r WHERE v < 2") % 3;#4)",
              R"(r = sql("SELECT k FROM kv ORDER BY k LIMIT 1 FOR SHARE SKIP LOCKED", 2);#2)"});
  g.set("caught", {"catch (error) { r = 2; }", "catch (error) { $quick }", ""});
  g.add("basic", {"$statement#2", "transaction ($level) { $statement $quick } $caught#3",
                  "transaction ($level) { $statement $statement } $caught#3"});
  g.add("atom", {R"(sql("SELECT count(*) FROM kv WHERE v = 1") == 1)"});
}

/// A container of some make, behind some guard, against some type.
void containers(Draft& d) {
  Grammar& g = d.grammar;
  g.set("guard",
        {"atomic { @ }", "with box_lock { @ }", "with box_lock { @ }", "down(box_permit); @ up(box_permit);",
         "while (!cas(box_busy, false, true)) { } @ box_busy = false;", "@"});
  g.set("end", {"pop_back", "pop_front"});
  g.set("sequence", {"pool", "pool", "queue", "stack"});
  g.set("make",
        {"volatile list<int> held; void give(int v) { $guard{if (held.length == 2) { assume(false); } "
         "held.push_back(v);} } "
         "int take() { int v = -1; $guard{if (held.length > 0) { v = held.$end(); }} return v; }",
         "volatile int held[2] = -1; void give(int v) { for (k : 2) { if (cas(held[k], -1, v)) { return; } } "
         "assume(false); } "
         "int take() { int v = -1; $guard{for (k : 2) { if (v < 0) { v = exchange(held[k], -1); } }} return "
         "v; }",
         "struct Hold { int v; Hold next; int depth; } volatile Hold held; "
         "void give(int v) { Hold n = new Hold(v); do { n.next = held; n.depth = n.next == null ? 0 : "
         "n.next.depth + 1; "
         "assume(n.depth < 2); } while (!cas(held, n.next, n)); } "
         "int take() { Hold n; do { n = held; if (n == null) { return -1; } } while (!cas(held, n, n.next)); "
         "return n.v; }",
         "channel<int> held = channel(2); void give(int v) { select { case send(held, v): default: "
         "assume(false); } } "
         "int take() { int v = -1; select { case int got = receive(held): v = got; default: } return v; }"});
  g.set("type",
        {"linearizable $sequence(give, take, -1);", "linearizable $sequence(give, take, -1);",
         "linearizable { list<int> all; void give(int v) { all.push_back(v); } "
         "int take() { if (all.length == 0) { return -1; } return all.remove_at(choose(all.length)); } }"});
  d.declare("mutex box_lock; semaphore box_permit = 1; volatile bool box_busy;");
  if (d.dice.percent(70)) {
    d.declare("$make $type");
    g.add("basic", {"give($value);#3", "give($me);#3", "r = (take() + 1) % 3;#3", "r = (take() + 1) % 3;#3"});
    return;
  }
  d.declare(
      "record Both { int a; int b; } volatile int first_half, second_half; "
      "void put_both(Both v) { $guard{first_half = v.a; second_half = v.b;} } "
      "Both get_both() { Both v; $guard{v = Both(first_half, second_half);} return v; } "
      "linearizable { Both last; void put_both(Both v) { last = v; } Both get_both() { return last; } }");
  g.add("basic", {"put_both(Both($me, r));#3", "r = get_both().b;#3"});
}

void guesses(Draft& d) {
  d.grammar.set("guess", {"true", "true", "true", "v == t || v < 2", "v <= t"});
  d.declare("abstract t as v in 0..2: $guess; abstract ts[k] as v in 0..2: true; abstract entry as v: true;");
}

/// One thread may delete what the open transaction of another has read or written.
void deletions(Draft& d) {
  d.declare("Entry doomed = new Entry(1);");
  d.grammar.add("basic", {"$transact{Entry p = doomed; if (p != null) { $see{p.key} p.key = $me; }}#2",
                          "$transact{Entry p = doomed; if (p != null) { doomed = null; delete p; }}#2"});
  d.grammar.add_some(
      "basic", 1,
      {"atomic { Entry p = doomed; doomed = new Entry(r); if (p != null) { delete p; } }",
       "{ Entry p; atomic { p = doomed; doomed = null; } $quick if (p != null) { delete p; } }",
       "$transact{if (doomed != null) { r = doomed.key; } $work}#2"});
}

/// Some of these loops never end.
void counts_in_arrays(Draft& d) {
  d.grammar.set("meddle", {"", "at[1] = r;", "at[1]++; at[1] %= 2;", "if (r == 2) { at[$index] = 0; }",
                           "at[r % 2] = 1;"});
  d.grammar.add("basic", {"{ int at[2]; for (at[0] = 0; at[0] < 2; at[0]++) { $quick $meddle } }#3",
                          "{ int at[2]; while (at[$mine] < 2) { $meddle at[$mine]++; } $quick }#1"});
}

}  // namespace

void add_mixed_topics(Draft& draft) {
  using Mixed = void (*)(Draft&);
  std::vector<Mixed> topics{pipes, objects_in_pipes, queues_of_waiters, containers, counts_in_arrays};
  if (draft.transacts) topics.insert(topics.end(), {guesses, deletions, guesses, deletions});
  if (!draft.plan.features.transactions) topics.push_back(tables);
  for (std::size_t count = 1 + draft.dice.below(2); count > 0; --count) {
    const Mixed topic = draft.dice.pick(topics);
    std::erase(topics, topic);
    topic(draft);
  }
}

}  // namespace heddle::generator
