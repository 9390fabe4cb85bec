/* Twin of leftfork.hed. */
#ifndef N
#define N 4
#endif
#define RIGHT ((_pid + 1) % N)

bool fork[N];
bool eating[N];

#define lock(m) d_step { !m; m = true }

active [N] proctype Phil() {
  do
  :: lock(fork[_pid]);
     lock(fork[RIGHT]);
     eating[_pid] = true;
     assert(!eating[RIGHT]);
     eating[_pid] = false;
     fork[RIGHT] = false;
     fork[_pid] = false
  od
}
