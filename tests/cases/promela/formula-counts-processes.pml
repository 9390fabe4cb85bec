// Only a formula reads `_nr_pr`, so the claim keeps no process waiting, and the deadlock is the model's own.
//
// expect: check => deadlock

byte x;
active proctype P() { x == 1 }
ltl few { [] (_nr_pr < 9) }
