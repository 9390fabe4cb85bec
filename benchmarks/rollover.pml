/* Twin of rollover.hed. LIMIT is at most 255. */
#ifndef N
#define N 2
#endif
#ifndef LIMIT
#define LIMIT 4
#endif

byte next;
byte least[N];

active [N] proctype Customer() {
  do
  :: d_step {
       assert(next >= least[_pid]);
       least[_pid] = next + 1;
       next = (next + 1) % LIMIT
     }
  od
}
