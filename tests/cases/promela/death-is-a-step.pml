// A process that has done its last statement still counts, until it dies.
// expect: check => assertion
byte x;
active proctype Q() { x == 1; assert(_nr_pr == 1) }
active proctype P() { x = 1 }
