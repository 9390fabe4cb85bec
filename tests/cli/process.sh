#!/usr/bin/env bash
# usage: process.sh HEDDLE
# What only a real process can show: signals, caps on memory, and output that cannot be written.
set -uo pipefail
heddle=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

# expect CODE WORDS COMMAND...
expect() {
  "${@:3}" >"$work/said" 2>&1
  local code=$?
  if ((code != $1)) || ! grep -q -- "$2" "$work/said"; then
    echo "wanted exit $1 and '$2', got exit $code: ${*:3}"
    head -c 1000 "$work/said"
    failures=$((failures + 1))
  fi
}
capped() { (ulimit "$1" "$2" && exec timeout 120 "${@:3}"); }
to_full_disk() { "$@" >/dev/full; }
to_closed_pipe() { { sleep 0.3; "$@"; } | true; }
model() { cat >"$work/$1.hed"; }

model endless <<<'volatile int x, y, z; thread A { while (true) x++; } thread B { while (true) y++; }
                  int t; thread C { transaction { t = 1; } while (true) z++; }'
model small <<<'int x; thread T { x = 1; }'
model huge_array <<<'int a[2000000000]; thread T { a[0] = 1; }'
model recursion <<<'int f(int n) { return f(n + 1); } thread T { f(0); }'
model spawning <<<'void f() { await(false); } thread T { while (true) spawn f(); }'
model growing <<<'struct N { N next; } N head; thread T { while (true) head = new N(head); }'
model threads <<<'thread T[100000] { }'
{ printf 'thread T '; printf '{%.0s' {1..10000}; printf '}%.0s' {1..10000}; } | model nested
head -c 5000000 /dev/zero | tr '\0' ' ' | model long

for command in check outcomes serial granularity traces; do
  expect 3 INCOMPLETE timeout --preserve-status --signal INT 0.5 "$heddle" "$command" "$work/endless.hed"
  expect 3 INCOMPLETE capped -v 150000 "$heddle" "$command" "$work/endless.hed"
done
expect 3 INCOMPLETE capped -v 150000 "$heddle" check "$work/endless.hed" --max-memory 8G
expect 3 INCOMPLETE capped -v 150000 "$heddle" check "$work/endless.hed" --jobs 64
expect 3 'temporary file' capped -f 100 "$heddle" check "$work/endless.hed"
expect 3 TMPDIR env TMPDIR="$work/missing" "$heddle" check "$work/endless.hed"

for name in huge_array nested long threads; do
  expect 2 'limit\|must be from' capped -v 150000 "$heddle" check "$work/$name.hed"
done
for name in recursion spawning growing; do
  expect 3 INCOMPLETE capped -v 150000 "$heddle" check "$work/$name.hed"
done

expect 2 'cannot write' to_full_disk "$heddle" check "$work/small.hed"
expect 2 'cannot write' to_closed_pipe "$heddle" check "$work/small.hed"

# One budget covers the waiting for a pipe, at either end.
mkfifo "$work/pipe"
for command in check step test; do
  expect 3 'time limit' timeout 10 "$heddle" "$command" "$work/pipe" --max-time 0.1
done
expect 3 interrupted timeout --preserve-status --signal INT --kill-after 5 0.3 "$heddle" check "$work/pipe"
expect 3 'time limit' timeout 10 "$heddle" replay "$work/small.hed" "$work/pipe" --max-time 0.1
expect 0 'not written' timeout 10 "$heddle" check "$work/small.hed" --html "$work/pipe" --max-time 0.5
with_silent_input() { "$@" <>"$work/pipe"; }
expect 3 'time limit' with_silent_input timeout 10 "$heddle" step "$work/small.hed" --max-time 0.2
expect 3 'time limit' with_silent_input timeout 10 "$heddle" history - --type queue --max-time 0.2
expect 3 'time limit' timeout 10 "$heddle" history "$work/pipe" --type queue --max-time 0.2
expect 3 'time limit' timeout 10 "$heddle" step "$work/endless.hed" --max-time 0.2 <<<run

terminated_twice() {
  "$@" &
  sleep 0.3
  kill $! && sleep 0.001 && kill $! 2>/dev/null
  wait $!
}
expect 3 interrupted terminated_twice "$heddle" check "$work/endless.hed"

expect 3 '300,000 states was passed' env TMPDIR= "$heddle" check "$work/endless.hed" --max-states 300000
expect 0 '1 passed' "$heddle" test <(printf '// expect: check => verified\nthread T { }')
expect 2 UTF-16 "$heddle" step "$work/small.hed" < <(printf '\xff\xfer\0u\0n\0')
expect 2 UTF-16 "$heddle" replay "$work/small.hed" <(printf '\xff\xfe{\0}\0')

# A report holds no second copy of its outcomes, in any form.
model outcomes <<<'int x, y; thread T { x = choose(0..299); y = choose(0..499); }'
expect 0 '"x":299,"y":499' capped -v 150000 "$heddle" outcomes "$work/outcomes.hed" --json --jobs 1

# Each search fits its limit, and its story does not: that of one long step, or of a fault in an atom.
model long_step <<<'int x; thread A { for (i : 300000) x++; assert(false); }'
expect 1 assertion "$heddle" check "$work/long_step.hed" --max-memory 60M
model late_atom <<<'volatile int x; thread A { for (i : 300000) x++; } ltl always 1 / (300000 - x) >= 0;'
expect 1 arithmetic "$heddle" check "$work/late_atom.hed" --max-memory 100M

lab=$(dirname "$0")/../../models/labs/bridge
echo earlier >"$work/all.csv"
"$heddle" grade "$lab/lab.hed" "$lab/solution.hed" --csv /dev/stdout >>"$work/all.csv"
expect 0 earlier cat "$work/all.csv"
expect 0 ,pass, cat "$work/all.csv"
((failures == 0))
