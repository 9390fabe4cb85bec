// Others can move before an `atomic` whose first statement is local.
// expect: check => assertion
byte x;
active proctype P() { byte v; x = 1; atomic { v = 1; x = 2 } }
active proctype Q() { assert(x != 1) }
