#include "engine/scheduler.h"

#include "engine/option_fit.h"
#include "engine/plan.h"
#include "engine/result_filter.h"
#include "support/children.h"

#include <algorithm>
#include <format>

namespace lockstep::engine {
namespace {

using protocol::KernelChecked;

/// However short the time for a kernel, the first CUDA file has a header to precompile.
constexpr double leastCompileSeconds = 60;

enum class Stage : std::uint8_t { Queued, Running, AwaitingTwin, Done };

struct File {
  bool compiling = true;
  /// One that fails has one blank subject, whose result holds the error.
  protocol::FileRecord record;
  std::vector<Stage> stages;
  std::size_t started = 0;
  std::size_t done = 0;
};

/// Kernels with one fingerprint, of which only the first is checked.
struct Twins {
  std::optional<KernelChecked> checked;
  /// Files and kernels.
  std::vector<std::pair<std::size_t, std::size_t>> waiting;
};

class Scheduler {
public:
  Scheduler(const protocol::Request &request, const Tools &tools, const Emit &emit)
      : request_(request), tools_(tools), emit_(emit), fit_(request), cache_(tools.cache, request),
        compileSeconds_(std::max(request.timeoutSeconds, leastCompileSeconds)),
        progress_{.total = request.files.size()} {}

  void run() {
    for (startWork(); !workers_.empty() && !optionsRuledOut(); startWork()) {
      if (fit_.allFit())
        emitResults();
      emit_(progress_);
      handle(workers_.wait());
    }
    // What an option names may be in a kernel that could not be read; then the verdicts stand.
    if (!optionsRuledOut())
      emitResults();
    emit_(protocol::Finished{.errors = fit_.errors(), .checkedAny = lowered_ != 0});
    cache_.prune();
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
      for (; file.started < file.stages.size() && busy_ < request_.jobs; ++busy_) {
        file.stages[file.started] = Stage::Running;
        workers_.send(index, protocol::encode(protocol::StartKernel{file.started++}));
      }
    }
    while (files_.size() < request_.files.size() && busy_ < request_.jobs) {
      const std::size_t index = files_.size();
      files_.emplace_back();
      if (std::optional<protocol::FileRecord> stored = cache_.find(request_.files[index])) {
        replay(index, std::move(*stored));
        continue;
      }
      ++busy_;
      workers_.start(
          index,
          {.deadline = secondsFromNow(compileSeconds_), .megabytes = request_.memoryMegabytes},
          [&](const Channel &parent) {
            serveFile(request_.files[index], request_, tools_, parent);
          });
    }
  }

  void replay(std::size_t index, protocol::FileRecord record) {
    File &file = files_[index];
    file.record = std::move(record);
    admit(file);
    for (const protocol::KernelLowered &lowered : file.record.lowered)
      if (!lowered.fingerprint.empty())
        see(lowered);
    std::ranges::fill(file.stages, Stage::Done);
    progress_.done += file.started = file.done = file.stages.size();
  }

  void handle(const Children::Event &event) {
    if (!event.message) {
      onWorkerEnd(event.id, event.ending);
      return;
    }
    protocol::Message message = protocol::decode(*event.message);
    if (auto *compiled = std::get_if<protocol::FileCompiled>(&message)) {
      workers_.liftLimits(event.id);
      onCompiled(event.id, std::move(*compiled), false);
    } else if (const auto *lowered = std::get_if<protocol::KernelLowered>(&message)) {
      onLowered(event.id, *lowered);
    } else {
      onChecked(event.id, std::get<KernelChecked>(message));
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

  /// Gives the error to whatever in the file is still to be checked.
  void onWorkerEnd(std::size_t index, const Children::Ending &ending) {
    File &file = files_[index];
    if (file.compiling)
      onCompiled(index, {.error = describe(ending)}, true);
    for (; file.started < file.stages.size(); ++busy_)
      file.stages[file.started++] = Stage::Running;
    for (std::size_t kernel = 0; kernel < file.stages.size(); ++kernel)
      if (file.stages[kernel] == Stage::Running)
        onChecked(index,
                  {.kernel = kernel, .result = {.error = describe(ending)}, .crashed = true});
  }

  void onCompiled(std::size_t index, protocol::FileCompiled compiled, bool crashed) {
    --busy_;
    if (compiled.error.empty() && compiled.allNames.empty() && !request_.files[index].discovered)
      compiled.error = "no kernel in this file";
    if (!compiled.error.empty())
      compiled.selected.resize(1);
    File &file = files_[index];
    file.record.lowered.resize(compiled.selected.size());
    file.record.checked.resize(compiled.selected.size());
    file.record.compiled = std::move(compiled);
    admit(file);
    if (const std::string &error = file.record.compiled.error; !error.empty()) {
      file.started = 1;
      settle(index, 0, {.result = {.error = error}, .crashed = crashed});
    } else if (file.stages.empty()) {
      cache_.store(request_.files[index], file.record);
    }
  }

  void admit(File &file) {
    const protocol::FileCompiled &compiled = file.record.compiled;
    file.compiling = false;
    file.stages.resize(compiled.selected.size());
    if (compiled.error.empty())
      fit_.see(compiled);
    filter_.see(compiled);
    for (const protocol::Subject &subject : compiled.selected)
      uninstantiated_ += subject.entry.uninstantiated ? 1 : 0;
    progress_.total += compiled.selected.size();
    --progress_.total;
    ++compiledFiles_;
  }

  void see(const protocol::KernelLowered &lowered) {
    fit_.see(lowered);
    ++lowered_;
  }

  void onLowered(std::size_t index, const protocol::KernelLowered &lowered) {
    see(lowered);
    files_[index].record.lowered.at(lowered.kernel) = lowered;
    const auto [entry, isNew] = twins_.try_emplace(lowered.fingerprint);
    Twins &twins = entry->second;
    if (isNew)
      twins.checked = cache_.find(lowered.fingerprint);
    const bool isWanted = isNew && !twins.checked;
    workers_.send(index, protocol::encode(protocol::Proceed{lowered.kernel, isWanted}));
    if (isWanted)
      return;
    --busy_;
    files_[index].stages[lowered.kernel] = Stage::AwaitingTwin;
    if (twins.checked)
      settle(index, lowered.kernel, *twins.checked);
    else
      twins.waiting.emplace_back(index, lowered.kernel);
  }

  void onChecked(std::size_t index, const KernelChecked &checked) {
    if (files_[index].stages.at(checked.kernel) != Stage::Running)
      return;
    --busy_;
    settle(index, checked.kernel, checked);
    const std::string &fingerprint = files_[index].record.lowered[checked.kernel].fingerprint;
    if (fingerprint.empty())
      return;
    cache_.store(fingerprint, checked);
    Twins &twins = twins_.at(fingerprint);
    twins.checked = checked;
    for (const auto &[file, kernel] : twins.waiting)
      settle(file, kernel, checked);
  }

  void settle(std::size_t index, std::size_t kernel, const KernelChecked &checked) {
    File &file = files_[index];
    file.record.checked[kernel] = checked;
    file.stages[kernel] = Stage::Done;
    ++progress_.done;
    if (++file.done == file.stages.size())
      cache_.store(request_.files[index], file.record);
  }

  void emitResults() {
    for (; nextFile_ < files_.size() && !files_[nextFile_].compiling; ++nextFile_) {
      const File &file = files_[nextFile_];
      for (; nextKernel_ < file.stages.size(); ++nextKernel_) {
        const protocol::Subject &subject = file.record.compiled.selected[nextKernel_];
        if (file.stages[nextKernel_] != Stage::Done ||
            (compiledFiles_ < request_.files.size() && filter_.isInDoubt(subject)))
          return;
        if (auto result = filter_.resultOf(request_.files[nextFile_], subject,
                                           file.record.lowered[nextKernel_].fingerprint,
                                           file.record.checked[nextKernel_])) {
          if (request_.check.recordsReplays)
            result->recipe = recipeOf(request_.files[nextFile_], request_);
          emit_(*result);
        }
      }
      nextKernel_ = 0;
    }
  }

  const protocol::Request &request_;
  const Tools &tools_;
  const Emit &emit_;
  OptionFit fit_;
  VerdictCache cache_;
  ResultFilter filter_;
  double compileSeconds_;
  protocol::Progress progress_;
  /// Those begun so far; a worker's id is the index of its file.
  std::vector<File> files_;
  std::map<std::string, Twins> twins_;
  Children workers_;
  /// Files being compiled and kernels being checked.
  std::size_t busy_ = 0;
  std::size_t compiledFiles_ = 0;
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
