#include "engine/scheduler.h"

#include "engine/option_fit.h"
#include "support/children.h"

#include <algorithm>
#include <format>

namespace lockstep::engine {
namespace {

using verify::KernelResult;

/// However short the time for a kernel, the first CUDA file has a header to precompile.
constexpr double leastCompileSeconds = 60;

struct Kernel {
  frontend::Program::Entry entry;
  std::optional<KernelResult> result;
};

struct File {
  bool compiling = true;
  /// A file that fails has one nameless kernel, which holds the error.
  std::vector<Kernel> kernels;
  std::size_t started = 0;
};

class Scheduler {
public:
  Scheduler(const protocol::Request &request, const Tools &tools, const Emit &emit)
      : request_(request), tools_(tools), emit_(emit), fit_(request),
        compileSeconds_(std::max(request.timeoutSeconds, leastCompileSeconds)),
        progress_{.total = request.files.size()} {}

  void run() {
    for (startWork(); !workers_.empty() && !optionsRuledOut(); startWork()) {
      handle(workers_.wait());
      if (fit_.allFit())
        emitResults();
      emit_(progress_);
    }
    // What an option names may be in a kernel that could not be read; then the verdicts stand.
    if (!optionsRuledOut())
      emitResults();
    emit_(protocol::Finished{.errors = fit_.errors(), .checkedAny = lowered_ != 0});
  }

private:
  /// Every selected kernel's names are known, and an option fits none.
  [[nodiscard]] bool optionsRuledOut() const {
    return lowered_ + uninstantiated_ == progress_.total && !fit_.errors().empty();
  }

  /// Kernels come before further files, so that few compiled files are held in memory.
  void startWork() {
    for (std::size_t index = nextFile_; index < files_.size(); ++index) {
      File &file = files_[index];
      for (; file.started < file.kernels.size() && busy_ < request_.jobs; ++busy_)
        workers_.send(index, protocol::encode(protocol::StartKernel{file.started++}));
    }
    for (; files_.size() < request_.files.size() && busy_ < request_.jobs; ++busy_) {
      const std::size_t index = files_.size();
      files_.emplace_back();
      workers_.start(
          index,
          {.deadline = secondsFromNow(compileSeconds_), .megabytes = request_.memoryMegabytes},
          [&](const Channel &parent) {
            serveFile(request_.files[index], request_, tools_, parent);
          });
    }
  }

  void handle(const Children::Event &event) {
    if (!event.message) {
      fail(event.id, describe(event.ending));
      return;
    }
    protocol::Message message = protocol::decode(*event.message);
    if (const auto *compiled = std::get_if<protocol::FileCompiled>(&message)) {
      onCompiled(event.id, *compiled);
    } else if (const auto *lowered = std::get_if<protocol::KernelLowered>(&message)) {
      fit_.see(*lowered);
      ++lowered_;
    } else if (auto *checked = std::get_if<protocol::KernelChecked>(&message)) {
      record(event.id, checked->kernel, std::move(checked->result));
    } else {
      fail(event.id, std::get<protocol::FileFailed>(message).error);
    }
  }

  [[nodiscard]] std::string describe(const Children::Ending &ending) const {
    using enum Children::Ending::Cause;
    if (ending.cause == Time)
      return std::format("compiling took more than {} s; raise --timeout", compileSeconds_);
    if (ending.cause == Memory)
      return std::format("compiling took more than {} MB of memory; raise --memory-limit",
                         request_.memoryMegabytes);
    return "internal error: the compiler " + ending.describe();
  }

  void onCompiled(std::size_t index, const protocol::FileCompiled &compiled) {
    workers_.liftLimits(index);
    if (compiled.allNames.empty() && !request_.files[index].discovered) {
      fail(index, "no kernel in this file");
      return;
    }
    fit_.see(compiled);
    File &file = files_[index];
    file.compiling = false;
    for (const frontend::Program::Entry &entry : compiled.selected) {
      file.kernels.push_back({.entry = entry});
      uninstantiated_ += entry.uninstantiated ? 1 : 0;
    }
    progress_.total += file.kernels.size();
    --progress_.total;
    --busy_;
  }

  /// Gives the error to whatever in the file has no result yet.
  void fail(std::size_t index, const std::string &error) {
    File &file = files_[index];
    if (std::exchange(file.compiling, false))
      file.kernels.resize(file.started = 1);
    busy_ += file.kernels.size() - std::exchange(file.started, file.kernels.size());
    for (std::size_t kernel = 0; kernel < file.kernels.size(); ++kernel)
      if (!file.kernels[kernel].result)
        record(index, kernel, {.error = error});
  }

  void record(std::size_t index, std::size_t kernel, KernelResult result) {
    Kernel &slot = files_[index].kernels.at(kernel);
    const protocol::SourceFile &source = request_.files[index];
    result.file = slot.entry.file.empty() ? source.path : slot.entry.file;
    if (result.verdict != verify::Verdict::Error) {
      result.assumptions.append_range(source.build.assumptions);
      result.assumptions.append_range(slot.entry.assumptions);
    }
    result.launch = source.invocation.label;
    result.entries = source.invocation.entries;
    result.notes.append_range(source.invocation.notes);
    result.name = slot.entry.name;
    result.line = slot.entry.line;
    slot.result = std::move(result);
    ++progress_.done;
    --busy_;
  }

  void emitResults() {
    for (; nextFile_ < files_.size() && !files_[nextFile_].compiling; ++nextFile_) {
      const std::vector<Kernel> &kernels = files_[nextFile_].kernels;
      for (; nextKernel_ < kernels.size(); ++nextKernel_) {
        const std::optional<KernelResult> &result = kernels[nextKernel_].result;
        if (!result)
          return;
        emit_(*result);
      }
      nextKernel_ = 0;
    }
  }

  const protocol::Request &request_;
  const Tools &tools_;
  const Emit &emit_;
  OptionFit fit_;
  double compileSeconds_;
  protocol::Progress progress_;
  /// Those begun so far; a worker's id is the index of its file.
  std::vector<File> files_;
  Children workers_;
  /// Files being compiled and kernels being checked.
  std::size_t busy_ = 0;
  std::size_t lowered_ = 0;
  std::size_t uninstantiated_ = 0;
  /// The first result not yet emitted.
  std::size_t nextFile_ = 0;
  std::size_t nextKernel_ = 0;
};

} // namespace

void run(const protocol::Request &request, const Tools &tools, const Emit &emit) {
  Scheduler(request, tools, emit).run();
}

} // namespace lockstep::engine
