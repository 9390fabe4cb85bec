// A global that two endless processes write belongs to neither.
// expect: check => assertion
byte x;
active proctype P() { do :: x = 1; assert(x == 1) od }
active proctype Q() { do :: x = 2 od }
