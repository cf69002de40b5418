// Included after the annotations, to make every loop and function-wide invariant a candidate.
#pragma once
#pragma clang system_header

#undef __invariant
#undef __function_wide_invariant
#define __invariant(...) __candidate_invariant(__VA_ARGS__)
#define __function_wide_invariant(...) __function_wide_candidate_invariant(__VA_ARGS__)
