// A kernel that is verified exactly if the host is known to pass it a number below 10.
#include <cassert>
#define PROBE(name) __global__ void name(int n) { assert(n < 10); }

int input();
void change(int &);
void change(int *);
void anything();
