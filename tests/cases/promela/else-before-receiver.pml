// An `else` beside a send is taken if the receiver has a local step still to take.
// expect: check => assertion
chan c = [0] of { bit };
byte x;
active proctype R() { byte v; x = 1; v = 1; c?_ }
active proctype S() { x == 1; if :: c!0 :: else -> assert(false) fi }
