/* An OpenCL.dll with the fault that one of these macros names. */

#include <windows.h>

#include <stdlib.h>

static void misbehave(void) {
#if defined(CRASH)
  *(volatile int *)0 = 0;
#elif defined(HANG)
  Sleep(INFINITE);
#elif defined(EXIT)
  exit(0);
#endif
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
#ifdef AT_LOAD
  if (reason == DLL_PROCESS_ATTACH)
    misbehave();
#endif
  return TRUE;
}

__declspec(dllexport) int WINAPI clGetPlatformIDs(unsigned room, void **platforms,
                                                  unsigned *count) {
  const int no_platform = -1001;
  misbehave();
  return no_platform;
}
