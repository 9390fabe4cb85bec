// An `atomic` is interrupted at its send if the receiver has a local step still to take.
// expect: check => assertion
chan c = [0] of { bit };
byte x, y;
active proctype R() { byte v; x = 1; v = 1; atomic { c?_; y = 0 } }
active proctype S() { x == 1; atomic { y = 1; c!0 } }
active proctype Watch() { assert(y == 0) }
