#include "device/process.h"

#include "device/windows/system.h"

#include <algorithm>
#include <cstdio>

namespace lockstep::device {
namespace {

template <class Byte, class Step>
bool transfer(std::intptr_t connection, std::span<Byte> bytes, Step step) {
  for (DWORD moved = 0; !bytes.empty(); bytes = bytes.subspan(moved))
    if (!step(reinterpret_cast<HANDLE>(connection), bytes.data(),
              static_cast<DWORD>(std::min(bytes.size(), largestTransfer)), &moved, nullptr))
      return false;
  return true;
}

LONG WINAPI endQuietly(EXCEPTION_POINTERS *exception) {
  TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

} // namespace

Client::Client() {
  // No dialog may wait for a user who does not know of this process.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter(endQuietly);
  // Takes the working folder off the path for libraries.
  SetDllDirectoryW(L"");
  HANDLE connection = nullptr;
  if (!DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_INPUT_HANDLE), GetCurrentProcess(),
                       &connection, 0, FALSE, DUPLICATE_SAME_ACCESS) ||
      std::freopen("NUL", "r", stdin) == nullptr)
    throw std::runtime_error("this program is started by lockstep or its library");
  connection_ = reinterpret_cast<std::intptr_t>(connection);
}

bool Client::write(std::span<const std::byte> bytes) const {
  return transfer(connection_, bytes, WriteFile);
}

bool Client::read(std::span<std::byte> bytes) const {
  return transfer(connection_, bytes, ReadFile);
}

} // namespace lockstep::device
