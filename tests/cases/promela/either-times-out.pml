// Of two processes that wait for a timeout, either may go first.
// expect: outcomes --of x => [{"x": 1}, {"x": 2}]
byte x;
active proctype P() { timeout; x = 1 }
active proctype Q() { timeout; x = 2 }
