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
                  thread C { while (true) z++; }'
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
((failures == 0))
