// A claim counts in `_nr_pr`, so beside it the wait never ends. That is no deadlock of the model.
//
// expect: check => verified
// expect: check --deadlock report => deadlock
// expect: check --property none => verified

byte n;
proctype P() { n++ }
init { run P(); run P(); _nr_pr == 1; assert(n == 2) }
ltl ok { [] (n <= 2) }
