#include "tests/support/random_promela.hpp"

#include "tests/support/grammar.hpp"

namespace heddle {

std::string random_promela(std::uint64_t seed) {
  generator::Dice dice(seed);
  generator::Grammar g(dice);
  g.set("digit", {"0", "1", "2"});
  g.add_some("name", 4, {"x", "x", "y", "v", "w", "a[v % 2]", "a[0]"});
  g.set("value", {"$digit", "$digit", "$name", "($name + 1) % 3"});
  g.set("test", {"$name == $value", "$name != $value", "$name <= $value"});
  g.add_some("test", dice.below(2), {"len(q) < 2", "nempty(q)", "q??[1]", "_nr_pr > 2", "_pid == 1"});
  g.set("set", {"$name = $value"});
  g.set("wait", {"$test"});
  g.add_some("wait", 3, {"q!$value", "q?$name", "q?$digit", "q!!$value", "q??eval(y)", "q?<v>", "timeout"});
  if (dice.percent(40)) g.add("wait", {"r[0]!$value", "r[0]?$name", "r[v % 2]!$value", "r[w % 2]?_"});
  g.set("any", {"$set", "$set", "$set", "$wait"});
  g.set("step", {"$set", "$set", "$wait", "if :: $wait -> $set :: $any fi",
                 "if :: $test -> $any :: else -> $set fi"});
  g.add_some("step", 3,
             {"atomic { $wait; $any; $set }", "atomic { $set; $any }", "d_step { $test; $set; $set }",
              "{ $any; $any } unless { $wait; $set }", "for (w : 0 .. 1) { x = (x + w) % 3 }",
              "assert($test || $test || $test)", "atomic { if :: $wait -> $set :: $set fi; $set }",
              "do :: $wait -> $set :: $any; break od"});
  g.set("last", {"out = out * 3 + v", "out = out * 3 + w", "do :: $any; $any od",
                 "do :: $wait -> $set :: $set; break od"});
  g.set("body", {"end0: $step; here: end1: $step; end2: $last", "end0: $step; here: end1: $last"});
  g.set("clause", {"", "", "", "", "provided (y != 2)"});
  g.set("others", {"active proctype Q() $clause { byte v = 1, w; $body }",
                   "active [2] proctype Q() { byte v, w; $body }",
                   "proctype R(byte v) { byte w; $body } init { run R(0); run R($digit) }",
                   "proctype R(byte v) { byte w; $body } init { atomic { run R(x); run R(x) } }"});
  g.set("fact", {"(x == $digit)", "(y != $digit)", "(a[0] == x)", "there"});
  g.set("claim", {"", "", "", "", "ltl p { [] <> $fact }", "ltl p { <> $fact }",
                  "ltl p { [] ($fact -> <> $fact) }", "ltl p { [] !($fact && $fact && $fact) }",
                  "never { do :: true :: $fact -> break od; accept: do :: $fact od }"});
  return "#define there (P@here)\n" +
         g.expand(
              "byte x, y = $digit, a[2], out;\nchan q = [2] of { byte };\nchan r[2] = [0] of { byte };\n"
              "active proctype P() { byte v, w; $body }\n$others\n$claim\n")
             .text;
}

}  // namespace heddle
