// A property sees a process stand at a label among local steps, and just before one.
// expect: check --property at => liveness
// expect: check --property before => liveness
// expect: check --property value => liveness
byte x;
active proctype P() { byte v, w; x = 1; v = 1; A: v = 2; x = 2; v = 3; B: x = 3; w = 1; w = 2; x = 4 }
ltl at { [] !P@A }
ltl before { [] (x == 2 -> P@B) }
ltl value { [] (P:w != 1) }
