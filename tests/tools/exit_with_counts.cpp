// For scripts/coverage. The engine's children end with _exit, which alone would save no counts.

#include <cstdlib>

// NOLINTBEGIN: the linker and GCC choose these names.
extern "C" void __gcov_dump();

extern "C" [[noreturn]] void __wrap__exit(int status) {
  __gcov_dump();
  std::_Exit(status);
}
// NOLINTEND
