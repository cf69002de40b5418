// Included after the annotations, to pass over the source's pre- and postconditions.
#pragma once
#pragma clang system_header

#undef __requires
#undef __ensures
#define __requires(...) ((void)0)
#define __ensures(...) ((void)0)
