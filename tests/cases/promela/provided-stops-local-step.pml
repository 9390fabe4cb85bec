// A process that is no longer provided for can stop before a step on its locals.
// expect: check => deadlock
byte x, y;
active proctype P() provided (y == 0) { byte v; x = 1; v = 1; end: false }
active proctype Q() { x == 1; y = 1 }
