/* Twin of lastseat.hed. SEATS is at most 255. */
#ifndef N
#define N 2
#endif
#ifndef SEATS
#define SEATS 3
#endif

byte sold;
byte seller[SEATS];

active [N] proctype Agent() {
  do
  :: sold < SEATS ->
     d_step {
       assert(sold < SEATS);
       seller[sold] = _pid;
       sold++
     }
  :: else -> break
  od
}
