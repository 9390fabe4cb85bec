/* Twin of fed.hed. */
#ifndef N
#define N 3
#endif
#define ME     (_pid + 1)
#define FIRST  (_pid < N - 1 -> _pid : 0)
#define SECOND (_pid < N - 1 -> _pid + 1 : _pid)

byte queue[N];
byte last[N];
bool eating;

#define ask(f) d_step { queue[f]++; last[f] = (queue[f] == 2 -> ME : 0) }
#define put(f) d_step { queue[f]--; last[f] = 0 }

active [N] proctype Phil() {
  do
  :: ask(FIRST);
     last[FIRST] != ME;
     ask(SECOND);
     last[SECOND] != ME;
     if
     :: d_step { _pid == 0; eating = true }; eating = false; put(SECOND)
     :: d_step { _pid != 0; queue[SECOND]--; last[SECOND] = 0 }
     fi;
     put(FIRST)
  od
}

ltl fed { [] <> eating }
