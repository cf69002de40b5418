// RUN: %dump-ir %s | FileCheck %s

kernel void one_latch(global int *p, int n) {
  int i = 0;
  while (i < n) {
    if (++i == 3)
      continue;
    p[i] = 0;
  }
  *p = i;
}

kernel void choice(global int *p, int n) {
  switch (n) {
  case 1:
  case 2: *p = 1; break;
  default: *p = 2;
  }
}

kernel void irreducible(global int *p, int n) {
  if (n)
    goto inside;
  while (*p) {
    ++n;
  inside:
    --*p;
  }
}
