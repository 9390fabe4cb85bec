/* Twin of climb.hed. */
#ifndef N
#define N 3
#endif
#define OTHER(j) ((j) == _pid -> (j) + 1 : (j))   /* the first other thread from j on */
#define PASS     (level[k] < l || victim[l] != _pid)

byte level[N];
byte victim[N];
bool inside;

active [N] proctype P() {
  byte l = 1, k;
climb:
  level[_pid] = l;
  d_step { victim[l] = _pid; k = OTHER(0) };
  do
  :: d_step { PASS && OTHER(k + 1) < N; k = OTHER(k + 1) }
  :: d_step { PASS && OTHER(k + 1) >= N && l < N - 1; k = 0; l++ }; goto climb
  :: d_step { PASS && OTHER(k + 1) >= N && l == N - 1; k = 0; l = 0 }; break
  od;
  inside = (_pid == 0);
  inside = false;
  atomic { level[_pid] = 0; l = 1 };
  goto climb
}

ltl served { [] (level[0] > 0 -> <> inside) }
