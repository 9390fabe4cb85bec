// Words may follow #else and #endif, and a macro may be defined again.
// expect: check => verified
#define N 1
#ifdef BIG
it's left out
#else !BIG
#define N 2
#endif BIG /* of old */
/*
#endif */
init { assert(N == 2) }
#if 0
#elsewhere
#endiff
nonsense
#endif
