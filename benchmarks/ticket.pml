/* Twin of ticket.hed. */
#ifndef N
#define N 3
#endif

byte next, serving, inside;
bool waiting;

active [N] proctype P() {
  byte ticket;
  do
  :: d_step { ticket = next; next = (next + 1) % N; waiting = (waiting || _pid == 0) };
     d_step { serving == ticket; ticket = 0 };
     d_step { inside = _pid + 1; waiting = (waiting && _pid != 0) };
     inside = 0;
     serving = (serving + 1) % N
  od
}

ltl served { [] (waiting -> <> (inside == 1)) }
