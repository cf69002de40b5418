#include "engine/file_worker.h"

#include "engine/fingerprint.h"
#include "engine/plan.h"
#include "engine/positional_arguments.h"
#include "frontend/host/launches/given.h"
#include "support/children.h"
#include "support/error.h"
#include "support/kernel_name.h"
#include "support/text.h"

#include <algorithm>
#include <ctime>
#include <format>
#include <set>

namespace lockstep::engine {
namespace {

using protocol::encode;
using protocol::KernelChecked;
using verify::KernelResult;
using verify::Reason;

KernelResult unknown(Reason reason, verify::Doubt doubt) {
  return {.verdict = verify::Verdict::Unknown, .reason = reason, .doubts = {std::move(doubt)}};
}

KernelResult uninstantiated(const frontend::Program::Entry &entry) {
  const std::string help = std::format(
      "add to lockstep.toml: instantiate = [\"{0}<ARGUMENTS>\"], or to the source: 'template "
      "__global__ void {0}<ARGUMENTS>(PARAMETER TYPES);'",
      withoutTemplateArguments(entry.name));
  if (entry.hiddenUse.empty())
    return unknown(Reason::Unsupported,
                   {.cause = "template is never instantiated",
                    .message = "nothing instantiates this template, so there is no code to check",
                    .help = "launch it, or " + help});
  return unknown(Reason::Unsupported,
                 {.cause = "an error in host code hides an instance",
                  .message = "an error may hide an instance of this template at " + entry.hiddenUse,
                  .help = "supply what is missing with -I or -D, or " + help});
}

KernelResult unanswered(const Children::Ending &ending, const protocol::Request &request) {
  using enum Children::Ending::Cause;
  if (ending.cause == Time)
    return unknown(Reason::Timeout,
                   {.cause = "timeout",
                    .message = std::format("no verdict within {} s", request.timeoutSeconds),
                    .help = "raise --timeout, or fix sizes with --block, --grid and --arg"});
  if (ending.cause == Memory)
    return unknown(
        Reason::Unproved,
        {.cause = "memory limit",
         .message = std::format("no verdict within {} MB of memory", request.memoryMegabytes),
         .help = "raise --memory-limit, or fix sizes with --block, --grid and --arg"});
  return {.error = "internal error: checking this kernel " + ending.describe()};
}

protocol::KernelLowered namesIn(const ir::Kernel &kernel) {
  protocol::KernelLowered names;
  for (const ir::Parameter &parameter : kernel.parameters)
    if (!parameter.isHostValue)
      names.scalars.push_back(parameter.name);
  for (const ir::Object &object : kernel.objects)
    if (object.origin == ir::Object::Origin::Argument)
      names.buffers.push_back(object.name);
    else if (object.origin == ir::Object::Origin::DynamicShared)
      names.hasDynamicShared = true;
  return names;
}

void checkPinned(const Task &task, const std::vector<std::string> &scalars) {
  for (const auto &[name, origin] : task.pinned)
    if (!std::ranges::contains(scalars, name))
      throw InputError(std::format("{}: no scalar argument is named '{}' (scalar arguments: {})",
                                   origin, name, join(scalars, ", ")));
}

class FileWorker {
public:
  FileWorker(frontend::Program &program, const std::vector<Task> &tasks,
             const protocol::SourceFile &file, const protocol::Request &request, const Tools &tools,
             const Channel &scheduler)
      : program_(program), tasks_(tasks), file_(file), request_(request), tools_(tools),
        scheduler_(scheduler) {}

  void serve() {
    // A kernel's process is waited for even once it has answered, so that its CPU time is counted.
    while (answered_.size() < tasks_.size() || !kernels_.empty()) {
      const Children::Event event = kernels_.wait(&scheduler_);
      if (event.id != Children::parentId)
        onKernelEvent(event);
      else if (event.message)
        onOrder(*event.message);
      else
        return;
    }
  }

private:
  void onOrder(const std::string &bytes) {
    const protocol::Message message = protocol::decode(bytes);
    if (const auto *order = std::get_if<protocol::StartKernel>(&message)) {
      start(order->kernel);
      return;
    }
    const auto [kernel, isWanted] = std::get<protocol::Proceed>(message);
    if (!answered_.contains(kernel))
      kernels_.send(kernel, bytes);
    if (!isWanted)
      answered_.insert(kernel);
  }

  void start(std::size_t kernel) {
    const frontend::Program::Entry &entry = tasks_.at(kernel).subject.entry;
    if (entry.uninstantiated)
      answer({kernel, uninstantiated(entry)});
    else if (!entry.error.empty())
      answer({kernel, {.error = entry.error}});
    else
      kernels_.start(kernel,
                     {.deadline = secondsFromNow(request_.timeoutSeconds),
                      .megabytes = request_.memoryMegabytes},
                     [&](const Channel &parent) { check(kernel, parent); });
  }

  void check(std::size_t kernel, const Channel &parent) {
    const Task &task = tasks_[kernel];
    // The prover stops a little before it would be killed, so it can say what it was working on.
    const double seconds = request_.timeoutSeconds;
    verify::KernelOptions options = request_.check;

    options.deadline = secondsFromNow(seconds - std::min(1.0, seconds / 10));
    KernelChecked checked{.kernel = kernel};
    try {
      program_.choose(task.options);
      const frontend::Launched launched = lower(task, frontend::HostFacts::All, options);
      protocol::KernelLowered names = namesIn(launched.kernel);
      checkPinned(task, names.scalars);
      names.kernel = kernel;
      names.fingerprint = fingerprintOf(launched, options);
      parent.send(encode(names));
      const std::optional<std::string> reply = parent.receive();
      if (!reply || !std::get<protocol::Proceed>(protocol::decode(*reply)).isWanted)
        return;
      checked.result = launched.hasConditions ? checkInTwoWays(task, launched, options)
                                              : checkLaunched(task, launched, options);
    } catch (const InputError &error) {
      checked.result.error = error.what();
    } catch (const std::bad_alloc &) {
      checked.result.error = "there is not enough memory to check this kernel";
      checked.crashed = true;
    } catch (const std::exception &error) {
      checked.result.error = std::string("internal error: ") + error.what();
      checked.crashed = true;
    }
    checked.result.seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
    if (checked.result.reason == Reason::Timeout ||
        std::chrono::steady_clock::now() >= options.deadline)
      checked.cutShortAt = std::time(nullptr);
    parent.send(encode(checked));
  }

  /// Also sets the launch in `options`.
  frontend::Launched lower(const Task &task, frontend::HostFacts facts,
                           verify::KernelOptions &options) {
    frontend::Launched launched = program_.lowerLaunched(task.kernel, task.launch, facts);
    for (ir::Location &location : launched.kernel.locations)
      if (!location.inSystemHeader)
        location.file = tidyPath(location.file, file_.path);
    options.launch = launched.launch;
    options.launchIsFromHost =
        !launched.assumptions.empty() && !frontend::host::isWhole(task.launch);
    bindArguments(file_.invocation.arguments, launched.kernel, options.launch);
    if (const auto &ofTest = file_.invocation.testArguments)
      bindArguments(*ofTest, launched.kernel, options.launch);
    return launched;
  }

  /// If the site's conditions use up most of the time, a proof without them may still be quick.
  KernelResult checkInTwoWays(const Task &task, const frontend::Launched &launched,
                              verify::KernelOptions options) {
    verify::KernelOptions first = options;
    first.deadline -= (options.deadline - std::chrono::steady_clock::now()) / 4;
    KernelResult result = checkLaunched(task, launched, first);
    if (result.reason != Reason::Timeout || result.withoutPrecondition)
      return result;
    const frontend::Launched plain = lower(task, frontend::HostFacts::Unrelated, options);
    KernelResult second = checkLaunched(task, plain, options);
    return second.verdict == verify::Verdict::Verified ? second : result;
  }

  KernelResult checkLaunched(const Task &task, const frontend::Launched &launched,
                             verify::KernelOptions options,
                             frontend::HostFacts fallback = frontend::HostFacts::Outline) {
    try {
      KernelResult result = tools_.check(launched.kernel, options);
      result.assumptions.insert_range(result.assumptions.begin(), launched.assumptions);
      result.notes.append_range(launched.notes);
      return result;
    } catch (const InputError &) {
      if (!options.launchIsFromHost)
        throw;
    }
    // The site is never reached, or the user's word is against it.
    frontend::Launched general = lower(task, fallback, options);
    general.notes.emplace_back("checked for more launches than the site's, whose facts contradict "
                               "each other or the stated preconditions");
    return checkLaunched(task, general, options, frontend::HostFacts::None);
  }

  void onKernelEvent(const Children::Event &event) {
    if (!event.message) {
      KernelChecked checked{event.id, unanswered(event.ending, request_)};
      checked.crashed = checked.result.verdict == verify::Verdict::Error;
      checked.cutShortAt = std::time(nullptr);
      if (checked.result.reason == Reason::Timeout)
        checked.result.seconds = request_.timeoutSeconds;
      answer(checked);
    } else if (const protocol::Message message = protocol::decode(*event.message);
               const auto *checked = std::get_if<KernelChecked>(&message)) {
      answer(*checked);
    } else {
      scheduler_.send(*event.message);
    }
  }

  /// Only a kernel's first answer counts.
  void answer(const KernelChecked &checked) {
    if (answered_.insert(checked.kernel).second)
      scheduler_.send(encode(checked));
  }

  frontend::Program &program_;
  const std::vector<Task> &tasks_;
  const protocol::SourceFile &file_;
  const protocol::Request &request_;
  const Tools &tools_;
  const Channel &scheduler_;
  std::set<std::size_t> answered_;
  Children kernels_;
};

} // namespace

void serveFile(const protocol::SourceFile &file, const protocol::Request &request,
               const Tools &tools, const Channel &scheduler) {
  const frontend::CompileOptions options = compileOptionsOf(file, request);
  frontend::Program *program = nullptr;
  Plan plan;
  try {
    // The process ends with this function, so taking the program apart would only cost time.
    program = tools.compile(file.path, options).release();
    plan = planChecks(*program, file, request);
  } catch (const frontend::EmptySource &error) {
    plan.summary.error = file.discovered ? "" : error.what();
  } catch (const InputError &error) {
    plan.summary.error = error.what();
  } catch (const std::exception &error) {
    plan.summary.error = std::string("internal error: ") + error.what();
    options.inputs->see(file.path, Inputs::unsteady);
  }
  plan.summary.inputs.paths.assign_range(options.inputs->paths);
  plan.summary.inputs.searches.assign_range(options.inputs->searches);
  scheduler.send(encode(plan.summary));
  if (!plan.tasks.empty())
    FileWorker(*program, plan.tasks, file, request, tools, scheduler).serve();
}

} // namespace lockstep::engine
