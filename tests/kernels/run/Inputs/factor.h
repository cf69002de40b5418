#ifndef FACTOR
#define FACTOR 10
#endif
