#include "device/process.h"

#include "device/serve.h"
#include "device/windows/system.h"

#include <algorithm>
#include <array>
#include <format>
#include <random>

namespace lockstep::device {
namespace {

namespace fs = std::filesystem;

/// Anonymous pipes cannot be waited for, so they are emptied this often.
constexpr DWORD millisecondsBetweenCollections = 20;
constexpr DWORD millisecondsToEnd = 2000;
constexpr DWORD pipeBytes = 1U << 16U;

class WindowsProcess final : public Process {
public:
  explicit WindowsProcess(fs::path program) : program_(std::move(program)) {
    const std::array<OwnedHandle, 3> theirs = {connect(), capture(output_[0]), capture(output_[1])};
    std::array<HANDLE, 3> inherited{};
    for (std::size_t stream = 0; stream < theirs.size(); ++stream)
      check(SetHandleInformation(inherited[stream] = theirs[stream].get(), HANDLE_FLAG_INHERIT,
                                 HANDLE_FLAG_INHERIT));
    // The job's last handle closes with this object or this process, and ends all that is in it.
    job_ = own(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    check(SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits,
                                  sizeof limits));
    transferred_ = own(CreateEventW(nullptr, TRUE, FALSE, nullptr));
    spawn(inherited);
  }

  ~WindowsProcess() override {
    TerminateJobObject(job_.get(), EXIT_FAILURE);
    WaitForSingleObject(process_.get(), millisecondsToEnd);
  }

  Transfer write(std::span<const std::byte> bytes, Deadline deadline) override {
    return transfer(bytes, deadline, WriteFile);
  }
  Transfer read(std::span<std::byte> bytes, Deadline deadline) override {
    return transfer(bytes, deadline, ReadFile);
  }

  void collectOutput() override {
    for (const OwnedHandle &pipe : output_) {
      DWORD count = 0;
      if (!PeekNamedPipe(pipe.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0)
        continue;
      std::string chunk(count, '\0');
      if (ReadFile(pipe.get(), chunk.data(), count, &count, nullptr))
        keep({chunk.data(), count}, pipe == output_[1]);
    }
  }

  Fault ending() override {
    constexpr DWORD firstException = 0x80000000;
    DWORD code = 0;
    const bool hasEnded = WaitForSingleObject(process_.get(), millisecondsToEnd) == WAIT_OBJECT_0 &&
                          GetExitCodeProcess(process_.get(), &code);
    collectOutput();
    if (!hasEnded)
      return {.cause = Fault::Cause::Garbage, .detail = "the connection to its process was lost"};
    if (code < firstException || static_cast<int>(code) == -1)
      return {.cause = Fault::Cause::Exit, .code = static_cast<int>(code)};
    return {.cause = Fault::Cause::Crash,
            .code = code,
            .detail = std::format("exception {:#010x}{}", code,
                                  code == EXCEPTION_ACCESS_VIOLATION ? " (access violation)" : "")};
  }

private:
  void check(bool succeeded) const {
    if (const DWORD error = GetLastError(); !succeeded)
      throw Failure(
          {.cause = Fault::Cause::NoWorker,
           .detail = std::format("cannot start {}: {}", program_.string(), errorText(error))});
  }

  [[nodiscard]] OwnedHandle own(HANDLE handle) const {
    check(handle != nullptr && handle != INVALID_HANDLE_VALUE);
    return OwnedHandle(handle);
  }

  /// Only a named pipe can be given a deadline. It has one instance, which is taken at once.
  OwnedHandle connect() {
    std::random_device random;
    const std::string name = std::format(R"(\\.\pipe\lockstep-{}-{:08x}{:08x})",
                                         GetCurrentProcessId(), random(), random());
    channel_ = own(CreateNamedPipeA(
        name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, pipeBytes, pipeBytes, 0, nullptr));
    return own(CreateFileA(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0,
                           nullptr));
  }

  OwnedHandle capture(OwnedHandle &ours) const {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    check(CreatePipe(&reading, &writing, nullptr, pipeBytes));
    ours.reset(reading);
    return OwnedHandle(writing);
  }

  void spawn(std::array<HANDLE, 3> &inherited) {
    // Without this list the worker would get every inheritable handle of the application.
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
    launch::Bytes storage(bytes);
    auto *const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
    check(InitializeProcThreadAttributeList(list, 1, 0, &bytes));
    const std::unique_ptr<void, void (*)(void *)> owner(list, [](void *attributes) {
      DeleteProcThreadAttributeList(static_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes));
    });
    check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                    sizeof inherited, nullptr, nullptr));
    STARTUPINFOEXW startup = {{.cb = sizeof startup,
                               .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                               .hStdInput = inherited[0],
                               .hStdOutput = inherited[1],
                               .hStdError = inherited[2]},
                              list};
    std::wstring line = L"lockstep-worker " + fs::path(serveOption).wstring();
    PROCESS_INFORMATION started{};
    check(CreateProcessW(program_.c_str(), line.data(), nullptr, nullptr, TRUE,
                         CREATE_SUSPENDED | CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT,
                         nullptr, nullptr, &startup.StartupInfo, &started));
    process_.reset(started.hProcess);
    const OwnedHandle thread(started.hThread);
    const bool isInJob = AssignProcessToJobObject(job_.get(), process_.get());
    if (!isInJob)
      TerminateProcess(process_.get(), EXIT_FAILURE);
    check(isInJob);
    ResumeThread(thread.get());
  }

  template <class Byte, class Step>
  Transfer transfer(std::span<Byte> bytes, Deadline deadline, Step step) {
    while (!bytes.empty()) {
      OVERLAPPED pending{};
      pending.hEvent = transferred_.get();
      const auto count = static_cast<DWORD>(std::min(bytes.size(), largestTransfer));
      if (!step(channel_.get(), bytes.data(), count, nullptr, &pending) &&
          GetLastError() != ERROR_IO_PENDING)
        return Transfer::Ended;
      const Transfer outcome = await(deadline);
      if (outcome != Transfer::Done)
        CancelIoEx(channel_.get(), &pending);
      DWORD moved = 0;
      if (!GetOverlappedResult(channel_.get(), &pending, &moved, TRUE))
        return outcome == Transfer::Late ? outcome : Transfer::Ended;
      bytes = bytes.subspan(moved);
    }
    return Transfer::Done;
  }

  Transfer await(Deadline deadline) {
    const std::array awaited = {transferred_.get(), process_.get()};
    while (true) {
      const DWORD first = WaitForMultipleObjects(awaited.size(), awaited.data(), FALSE,
                                                 millisecondsBetweenCollections);
      if (first != WAIT_TIMEOUT)
        return first == WAIT_OBJECT_0 ? Transfer::Done : Transfer::Ended;
      collectOutput();
      if (std::chrono::steady_clock::now() >= deadline)
        return Transfer::Late;
    }
  }

  fs::path program_;
  OwnedHandle channel_;
  std::array<OwnedHandle, 2> output_;
  OwnedHandle transferred_;
  OwnedHandle job_;
  OwnedHandle process_;
};

} // namespace

std::unique_ptr<Process> Process::start(const fs::path &program) {
  return std::make_unique<WindowsProcess>(program);
}

std::vector<fs::path> placesOf(const std::string &program) {
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                         GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<LPCWSTR>(&placesOf), &library);
  std::vector<fs::path> places;
  for (const HMODULE module : {library, HMODULE{}})
    if (fs::path path = fileOf(module); !path.empty())
      places.push_back(path.replace_filename(program + ".exe"));
  return places;
}

} // namespace lockstep::device
