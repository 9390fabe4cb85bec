#include "tests/support/topics.hpp"

#include <vector>

namespace heddle::generator {
namespace {

using Topic = void (*)(Draft&);

void add_values(Draft& d) {
  Grammar& g = d.grammar;
  g.set("digit", {"0", "1", "2"});
  g.set("value", {"$me", "$me", "1", "2", "r", "(r + 1) % 3"});
  g.add_some("index", 2, {"0", "1", "$mine", "1 - $mine", "r % 2", "r & 1"});
  g.set("test", {"r == $digit", "r != $digit", "r < 2", "choose(bool)"});
  g.set("see", {"r = @;", "r = (r + @) % 3;"});
  g.set("drop", {d.plan.deletes ? "delete @;" : ""});
  g.set("atom", {"out0 == $digit"});
  // The topics say which places are a `$cell`, open to all, and which a `$datum`, behind a guard.
  g.set("touch", {"$see{$cell}", "$cell = $value;", "$see{$cell} $cell = $value;", "$cell = $me; $see{$cell}",
                  "$cell = ($cell + 1) % 3;#1", "if ($cell == $digit) { $cell = $value; }#1"});
  g.set("guarded", {"$see{$datum} $datum = $value;", "$datum = ($datum + 1) % 3; $see{$datum}#1",
                    "$datum = $value;", "$see{$datum}", "$see{$datum} $datum = $me;"});
}

// Data that needs no lock.

void volatile_scalars(Draft& d) {
  d.declare("volatile int v, w = $digit;");
  d.grammar.add("cell", {"v", "v", "w"});
  d.grammar.add("quick", {"$touch", "$touch"});
  d.grammar.add("holds", {"v + w <= 4"});
  d.grammar.add("atom", {"v == $digit", "v != w"});
}

void volatile_array(Draft& d) {
  if (d.dice.percent(75)) {
    d.declare("const SIZE = 2; volatile int a[SIZE] = {0, $digit};");
    d.grammar.add("cell", {"a[$index]", "a[$index]", "a[$index]", "a[a[0] % 2]#1"});
    d.grammar.add("holds", {"forall (q : SIZE) a[q] <= 2"});
    d.grammar.add("atom", {"a[0] == $digit", "a[0] < a[1]"});
  } else {
    d.declare("volatile int grid[2][2];");
    d.grammar.add("cell", {"grid[$index][0]", "grid[0][$index]"});
    d.grammar.add("holds", {"exists (q : 2) grid[q][0] <= 2"});
  }
  d.grammar.add("quick", {"$touch", "$touch"});
}

void racy_data(Draft& d) {
  d.declare("option races = ignore; int u, us[2];");
  d.grammar.add_some("cell", 2, {"u", "u", "us[$index]"});
  d.grammar.add("quick", {"$touch", "$touch"});
  d.grammar.add("holds", {"u + us[0] <= 4"});
  d.grammar.add("atom", {"u == $digit"});
}

void read_modify_write(Draft& d) {
  d.declare("volatile int z, busy;");
  d.grammar.add("quick", {"r = exchange(z, $me);"});
  d.grammar.add_some("quick", 2,
                     {"if (cas(z, $digit, $value)) { r = (r + 1) % 3; }", "$see{z}", "z = $value;",
                      "do { r = z; } while (!cas(z, r, (r + 1) % 3));#1",
                      "r = fetch_add(busy, 1) % 3; fetch_add(busy, -1);"});
  d.grammar.add("holds", {"busy >= 0 && z <= 2"});
  d.grammar.add("atom", {"z == $digit"});
}

void enums_and_flags(Draft& d) {
  d.declare("enum Colour { RED, GREEN, BLUE } volatile Colour colour; volatile bool flag;");
  d.grammar.add("quick", {"r = flag ? 1 : r; flag = !flag;#1"});
  d.grammar.add_some("quick", 2,
                     {"colour = choose(Colour);#2", "if (colour == RED) { colour = GREEN; r = 2; }#1",
                      "if (exchange(flag, true) && colour != BLUE) { r = 1; }#2", "flag = r == $digit;"});
  d.grammar.add("holds", {"colour == RED || colour != RED && (flag || !flag)"});
  d.grammar.add("atom", {"flag", "colour == GREEN"});
}

/// Whoever takes an object out of the slot owns it, so objects turn shared and private again.
void owned_objects(Draft& d) {
  d.declare("struct Item { int key; Item part; } volatile Item slot;");
  d.declare(
      "bool valid(Item p) { while (p != null) { if (p.key > 2) { return false; } p = p.part; } return true; "
      "}");
  d.grammar.set("consume", {"if (p != null) { $see{p.key} $drop{p.part} $drop{p} }"});
  if (d.dice.percent(50)) d.init += "slot = new Item(2); ";
  d.grammar.add("quick", {"{ Item p = exchange(slot, new Item($me)); $consume }"});
  d.grammar.add_some("quick", 2,
                     {"{ Item p = exchange(slot, null); $consume }",
                      "{ Item p = new Item(); p.key = $value; if (!cas(slot, null, p)) { r = 2; $drop{p} } }",
                      "{ Item p = exchange(slot, null); if (p != null) { p.key = (p.key + 1) % 3; p = "
                      "exchange(slot, p); } $consume }",
                      "{ Item p = exchange(slot, new Item($value, new Item(1))); $consume }"});
  d.grammar.add("holds", {"valid(slot)", "slot == null || slot.key <= 2"});
  d.grammar.add("atom", {"slot == null"});
}

void owned_arrays(Draft& d) {
  d.declare("volatile int[] row;");
  d.grammar.set("swap", {"p = exchange(row, p); if (p != null) { $see{p[p.length - 1]} $drop{p} }"});
  d.grammar.add("quick", {"{ int[] p = new int[2]; p[$index] = $me; $swap }",
                          "{ int[] p = new int[1 + r % 2]; p[0] = $value; $swap }"});
  d.grammar.add("holds", {"row == null || row[0] <= row.length + 1"});
  d.grammar.add("atom", {"row != null"});
}

/// Threads keep using an object after the global has let go of it, so only their stacks share it.
void collected_objects(Draft& d) {
  d.declare("struct Link { volatile int key; volatile Link next; } volatile Link head;");
  d.init += "head = new Link($digit); ";
  d.grammar.set("held", {"{ Link p = head; if (p != null) { @ } }"});
  d.grammar.add("quick", {"$held{$see{p.key} p.key = $me;}"});
  Forms forms{"head = new Link($value);",
              "$held{head = null; p.key = $value; $see{p.key}}",
              "$held{p.next = new Link($me);}",
              "$held{p.next = p;}",
              "$held{p = p.next; if (p != null) { $see{p.key} p.key = $me; }}",
              "$held{if (p != head) { r = 2; }}",
              "{ Link p = new Link(); head = p; p.key = $me; $see{p.key} }"};
  if (!d.plan.repeats) {
    forms.emplace_back("{ Link p = new Link($me, head); if (!cas(head, p.next, p)) { r = 2; } }#2");
    forms.emplace_back("$held{if (cas(head, p, p.next)) { $see{p.key} }#2}");
  }
  d.grammar.add_some("quick", 3, forms);
  d.grammar.add("holds", {"head == null || head.key <= 2"});
  d.grammar.add("atom", {"head == null"});
}

// Plain data behind a guard. Each guard defines `$locked{statements}`.

void mutex_guard(Draft& d) {
  d.declare("mutex m;");
  d.grammar.add("locked", {"with m { @ }#2", "lock(m); @ unlock(m);"});
  d.grammar.add_some(
      "locked", d.dice.below(3),
      {"if (trylock(m)) { @ unlock(m); } else { r = 2; }", "with m when (x <= 2) { @ }#2",
       "while (!trylock(m)) { } @ unlock(m);#1", "atomic { lock(m); $quick } @ unlock(m);",
       "for (n : 2) { with m { @ if (r != 1) { break; } } }#5", "lock(m); @ atomic { unlock(m); $quick }"});
}

void semaphore_guard(Draft& d) {
  d.declare("semaphore permit = 1;");
  d.grammar.add("locked", {"down(permit); @ up(permit);"});
}

void object_guard(Draft& d) {
  d.declare("struct Guard { int key; mutex m; semaphore s; } Guard guard;");
  d.init += "guard = new Guard(); up(guard.s); ";
  d.grammar.add("datum", {"guard.key#1"});
  d.grammar.add("holds", {"guard.key <= 2"});
  d.grammar.add("locked",
                d.dice.pick<Forms>({
                    {"synchronized (guard) { @ }#3"},
                    {"synchronized (guard) { @ }#3", "synchronized (guard) { synchronized (guard) { @ } }#6"},
                    {"with guard.m { @ }#3", "{ Guard g = guard; lock(g.m); @ unlock(g.m); }"},
                    {"down(guard.s); @ up(guard.s);#2"},
                }));
}

void spin_guard(Draft& d) {
  d.declare("volatile bool taken;");
  d.grammar.add_some("locked", 2,
                     {"while (!cas(taken, false, true)) { } @ taken = false;#1",
                      "while (exchange(taken, true)) { while (taken) { } } @ taken = false;#2",
                      "atomic { await(!taken); taken = true; } @ taken = false;"});
}

void atomic_guard(Draft& d) {
  d.declare("atomic int swap_x(int r) { int old = x; x = r; return old; }");
  d.grammar.add("locked", {"atomic { @ }"});
  d.grammar.add_some(
      "basic", 1, {"r = swap_x($value);", "await(x <= 2);", "atomic { x = choose(0..2); await(x != r); }"});
}

void guarded_data(Draft& d) {
  d.declare("int x, y = $digit, ys[2];");
  d.grammar.add("datum", {"x", "x"});
  d.grammar.add_some("datum", 1, {"x", "y", "ys[$index]"});
  d.dice.pick<Topic>({mutex_guard, mutex_guard, mutex_guard, semaphore_guard, object_guard, object_guard,
                      spin_guard, atomic_guard})(d);
  d.grammar.add("basic", {"$locked{$guarded}", "$locked{$guarded}", "$locked{$guarded}"});
  d.grammar.add_some("basic", 1,
                     {"$locked{$guarded $quick}", "$locked{$quick}", "$locked{x = $me; assert(x == $me);}",
                      "$locked{$see{x}} $locked{x = (r + 1) % 3;}"});
  d.grammar.add("holds", {"x <= 2 && y <= 2"});
  d.grammar.add("atom", {"x == $digit", "x == y"});
}

void striped_data(Draft& d) {
  d.declare("mutex stripe[2]; int b[2];");
  d.declare(
      "int put(int k, int r) { with stripe[k] { if (b[k] != 0) { return b[k]; } b[k] = r; } return 0; }");
  d.grammar.add("basic", {"{ int k = $index; with stripe[k] { $see{b[k]} b[k] = $me; } }#2"});
  d.grammar.add_some(
      "basic", 2,
      {"r = put($index, $me);#5", "with stripe[0] { with stripe[1] { r = b[0]; b[0] = b[1]; b[1] = r; } }#4",
       "lock(stripe[0]); r = b[0]; lock(stripe[1]); unlock(stripe[0]); b[1] = $value; unlock(stripe[1]);",
       "atomic { lock(stripe[1]); lock(stripe[0]); } b[$index] = $me; unlock(stripe[1]); "
       "unlock(stripe[0]);"});
  d.grammar.add("holds", {"b[0] + b[1] <= 4"});
  d.grammar.add("atom", {"b[0] == $digit"});
}

void transactions(Draft& d) {
  Grammar& g = d.grammar;
  d.declare("int t, ts[2]; struct Entry { int key; } Entry entry;");
  g.set("shared", {"t", "t", "ts[$index]"});
  g.set("work",
        {"$see{$shared} $shared = $value;", "$shared = ($shared + 1) % 3;#1", "$see{$shared} $see{$shared}",
         "if ($shared == 0) { $shared = $me; }#1", "t = $me; $see{$shared}"});
  g.add_some("transact", 3,
             {"transaction { @ }", "transaction (!WAR) { @ }", "transaction (snapshot) { @ }#1",
              "transaction (read_committed) { @ }", "transaction { !WAR { $see{$shared} } @ }",
              "transaction { $see{t} release(t); @ }", "transaction { $see{ts[0]} transaction { @ } }",
              "for (n : 2) { transaction { @ if (r != 1) { break; } } }#4"});
  g.add("basic", {"$transact{$work}#2", "$transact{$work}#2", "$transact{$work}#2"});
  g.add_some(
      "basic", 1,
      {"atomic { $work }",
       "transaction { Entry p = entry; entry = new Entry($me); if (p != null) { $see{p.key} $drop{p} } }#2"});
  if (d.plan.features.shorthands) {
    g.add("basic",
          {"transaction { $work if ($shared == $digit) { retry; } } orelse { $work }#3",
           "transaction { transaction { $work await($shared != $digit); } orelse { r = 0; } $work }#3",
           "$transact{$work if ($shared == $digit) { rollback; }}#3"});
  }
  g.add("holds", {"t + ts[0] <= 4"});
  g.add("atom", {"t == $digit"});
}

// Code around the data.

void local_work(Draft& d) {
  d.declare("struct Scratch { int key; int more[2]; }");
  d.grammar.add_some(
      "quick", 1,
      {"{ int own[2]; own[$index] = $value; $see{own[$index]} }", "r = choose(0..1);#1",
       "{ Scratch p = new Scratch($value); p.more[$index] = 1; $see{(p.key + p.more[0]) % 3} $drop{p} }",
       "{ int[] p = new int[2]; p[$index] = $value; $see{p[0]} $drop{p} }",
       "r = ((r << 1 | 1) ^ ~r & 2) % 3;", "r += 4; r *= 2; r /= 3; r -= 1; r %= 3;",
       "{ int k = r; k++; r = (--k + (k >> 1)) % 3; }", "assert(r >= 0 && r <= 2);"});
}

void cuts(Draft& d) {
  d.grammar.add_some("quick", 1,
                     {"{ int k = choose(0..2); assume(k != r); r = k; }#1",
                      "assume(r == $digit || choose(bool));", "if (choose(bool)) { r = choose(1..r); }"});
}

void atomic_blocks(Draft& d) {
  d.grammar.add("basic", {"atomic { $quick $quick }", "atomic { if ($test) { $quick } else { $quick } }"});
}

void calls(Draft& d) {
  if (d.dice.percent(60)) {
    d.declare("int helper(int r) { $basic return r; }");
    d.grammar.add("flat", {"r = helper($value);#5", "r = (r + helper($digit)) % 3;#5", "helper(r);#5"});
  } else {
    d.declare(
        "int descend(int depth, int r) { if (depth == 0) { return r; } $quick "
        "return (r + descend(depth - 1, r)) % 3; }");
    d.grammar.add("flat", {"r = descend(1, $value);#7", "r = descend(r, 1);#11"});
  }
}

void branches(Draft& d) {
  d.grammar.add_some(
      "step", 2,
      {"if ($test) { $flat }", "if ($test) { $flat } else { $flat }", "for (n : 2) { $flat }#6",
       "for (int n = 0; n < 2; n++) { if (n == r) { continue; } $flat }#4",
       "{ int kept = r; $flat if ($test) { r = kept; } }"});
}

void parallel_blocks(Draft& d) {
  d.declare("struct Pad { volatile int key; }");
  d.grammar.add_some(
      "fork", 2,
      {"{ int got; { int r = 1; $basic got = r; } || { int r = 2; $quick } r = got; }#14",
       "resource mine in { { with mine { r = (r + 1) % 3; } } || { with mine { r = 2 * r % 3; } } }#14",
       "{ int got; resource mine in { { with mine { got = 1; } } || { with mine when (got == 1) { r = 2; } } "
       "} }#10",
       "{ Pad p = new Pad(); { p.key = 1; } || { r = p.key; } $drop{p} }#6",
       "{ atomic { r = 1; } } || { atomic { r = 2; } } || { int r = 1; $quick }#16"});
}

void spawns(Draft& d) {
  d.declare("struct Box { volatile int key; } volatile int left_behind;");
  d.declare("void child(int r) { $basic left_behind = r; } void fill(Box p, int r) { p.key = r; }");
  d.declare("void finish(Box p) { left_behind = p.key; $drop{p} }");
  d.grammar.add_some(
      "fork", 2,
      {"spawn child($value);#16", "{ thread h = spawn child($value); $quick join(h); }#14",
       "{ Box p = new Box(); thread h = spawn fill(p, $me); $see{p.key} join(h); $see{p.key} $drop{p} }#4",
       "spawn finish(new Box($value));#8",
       "{ Box p = new Box(); thread hs[2]; for (n : 2) { hs[n] = spawn fill(p, n + 1); } "
       "for (n : 2) { join(hs[n]); } r = p.key; $drop{p} }#14"});
}

void methods(Draft& d) {
  d.declare(
      "struct Meter { int start = $digit; int n = (start + 1) % 3; volatile int last; "
      "synchronized int bump(int by) { n = (n + by) % 3; return n; } "
      "int swap(int value) { return exchange(last, value); } } Meter meter = new Meter();");
  d.grammar.add("basic", {"r = meter.bump($me);#3", "r = meter.swap($value);#1"});
}

void domains(Draft& d) {
  d.declare(
      "enum Side { NEAR, FAR } volatile int shelf[Side] = $digit; volatile<int>[] bins = new "
      "volatile<int>[2];");
  d.grammar.add_some(
      "basic", 4,
      {"r = (sum (q : shelf) q) % 3;#2", "r = count (q : bins) q == $digit;#2", "bins[$index] = $value;",
       "shelf[choose(Side)] = $value;#1", "for (side : Side) { shelf[side] = $me; }#2",
       "r = choose(shelf);#1", "r = choose({r, $me});", "bins[0] &= $value;#1",
       "r = choose (q : 0..2) when (q >= shelf[FAR]);#1", "for (q : r..1) { bins[q] = max(r, $me); }#2"});
  d.grammar.add("basic", {"shelf[FAR] = $value; bins[1] = $me;"});
  d.grammar.add("holds", {"forall (q : shelf) q > 0 -> q <= 2"});
}

void thread_locals(Draft& d) {
  d.declare(
      "thread_local int memo[2] = $digit; int recall(int k) { int old = memo[k]; memo[k] = (old + 1) % 3; "
      "return old; }");
  d.grammar.add("quick", {"r = recall($index);#2", "memo[$index] = r;"});
  d.grammar.add("basic", {"r = recall($index);#2"});
  d.grammar.add("test", {"memo[0] == $digit"});
}

void switches(Draft& d) {
  d.grammar.add("step", {"switch (r) { case $digit: $flat break; default: $flat }"});
}

/// Adds `count` of the topics, each at most once however often it is listed.
void add_some_topics(Draft& d, std::size_t count, std::vector<Topic> topics) {
  for (; count > 0 && !topics.empty(); --count) {
    const Topic topic = d.dice.pick(topics);
    std::erase(topics, topic);
    topic(d);
  }
}

void add_data(Draft& d) {
  std::vector<Topic> lock_free{volatile_scalars, volatile_scalars,  volatile_array,
                               volatile_array,   read_modify_write, enums_and_flags,
                               owned_objects,    owned_objects,     owned_arrays};
  if (d.plan.may_race) lock_free.push_back(racy_data);
  if (!d.plan.deletes) lock_free.insert(lock_free.end(), 3, collected_objects);

  const bool transacts = d.plan.features.transactions && d.dice.percent(85);
  const bool locks = d.dice.percent(transacts ? 10 : 45);
  d.transacts = transacts;
  if (transacts) transactions(d);
  if (locks) add_some_topics(d, 1, {guarded_data, guarded_data, guarded_data, striped_data});
  if (!transacts && !locks) {
    add_some_topics(d, d.dice.percent(25) ? 2 : 1, lock_free);
    d.grammar.add("basic", {"$quick", "$quick", "$quick"});
  } else if (d.dice.percent(30)) {
    add_some_topics(d, 1, lock_free);
    d.grammar.add("basic", {"$quick", "$quick"});
  } else {
    d.grammar.add("quick", {"r = (r + 1) % 3;"});
  }
}

}  // namespace

void add_topics(Draft& draft) {
  add_values(draft);
  add_data(draft);
  if (draft.plan.features.values || draft.plan.features.symmetric) add_value_topics(draft);
  if (draft.plan.features.mixes) add_mixed_topics(draft);
  draft.grammar.add("flat", {"$basic", "$basic", "$basic"});
  draft.grammar.add("step", {"$flat", "$flat", "$flat"});
  std::vector<Topic> control{local_work, atomic_blocks, calls, branches, branches};
  if (!draft.plan.endless) control.push_back(cuts);
  add_some_topics(draft, draft.dice.below(3), control);
  if (draft.plan.features.shorthands)
    add_some_topics(draft, 2, {methods, domains, domains, switches, thread_locals});
  if (draft.plan.forks) {
    (draft.plan.repeats || draft.dice.percent(30) ? parallel_blocks : spawns)(draft);
    draft.grammar.add("step", {"$fork"});
  }
}

}  // namespace heddle::generator
