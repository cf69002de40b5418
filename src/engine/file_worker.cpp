#include "engine/file_worker.h"

#include "engine/positional_arguments.h"
#include "support/children.h"
#include "support/error.h"
#include "support/kernel_name.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <set>

namespace lockstep::engine {
namespace {

using protocol::encode;
using verify::KernelResult;
using verify::Reason;

/// Call this in a handler.
std::string describeException() {
  try {
    throw;
  } catch (const InputError &error) {
    return error.what();
  } catch (const std::exception &error) {
    return std::string("internal error: ") + error.what();
  }
}

KernelResult unknown(Reason reason, verify::Doubt doubt) {
  return {.verdict = verify::Verdict::Unknown, .reason = reason, .doubts = {std::move(doubt)}};
}

KernelResult uninstantiated(const std::string &name) {
  return unknown(Reason::Unsupported,
                 {.cause = "template is never instantiated",
                  .message = "nothing instantiates this template, so there is no code to check",
                  .help = std::format("launch it, or add an explicit instantiation: 'template "
                                      "__global__ void {}<ARGUMENTS>(PARAMETER TYPES);'",
                                      withoutTemplateArguments(name))});
}

KernelResult unanswered(const Children::Ending &ending, const protocol::Request &request) {
  using enum Children::Ending::Cause;
  if (ending.cause == Time)
    return unknown(Reason::Timeout,
                   {.cause = "time limit",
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
    names.scalars.push_back(parameter.name);
  for (const ir::Object &object : kernel.objects)
    if (object.origin == ir::Object::Origin::Argument)
      names.buffers.push_back(object.name);
    else if (object.origin == ir::Object::Origin::DynamicShared)
      names.hasDynamicShared = true;
  return names;
}

class FileWorker {
public:
  FileWorker(frontend::Program &program, const protocol::Request &request,
             const protocol::SourceFile &file, const Tools &tools, const Channel &scheduler)
      : program_(program), request_(request), invocation_(file.invocation),
        preceding_(file.build.preceding), tools_(tools), scheduler_(scheduler) {}

  void serve() {
    announce();
    // A kernel's process is waited for even once it has answered, so that its CPU time is counted.
    while (answered_.size() < selected_.size() || !kernels_.empty()) {
      const Children::Event event = kernels_.wait(&scheduler_);
      if (event.id != Children::parentId)
        onKernelEvent(event);
      else if (event.message)
        start(std::get<protocol::StartKernel>(protocol::decode(*event.message)).kernel);
      else
        return;
    }
  }

private:
  void announce() {
    protocol::FileCompiled compiled{.unusedOptions = program_.unusedOptions()};
    bool found = false;
    for (const frontend::Program::Entry &entry : program_.kernels()) {
      if (std::ranges::contains(preceding_, entry.file))
        continue;
      const auto matches = [&](const std::string &wanted) {
        return namesKernel(wanted, entry.name);
      };
      const bool launched = invocation_.kernel.empty() || matches(invocation_.kernel);
      found = found || launched;
      if (launched &&
          (request_.kernels.empty() || std::ranges::any_of(request_.kernels, matches))) {
        selected_.push_back(&entry - program_.kernels().data());
        compiled.selected.push_back(entry);
      }
      compiled.allNames.push_back(entry.name);
    }
    if (!found && invocation_.kernelMustExist)
      throw InputError(
          std::format("no kernel is named '{}' (kernels: {})", invocation_.kernel,
                      compiled.allNames.empty() ? "none" : join(compiled.allNames, ", ")));
    scheduler_.send(encode(compiled));
  }

  void start(std::size_t kernel) {
    const frontend::Program::Entry &entry = program_.kernels()[selected_.at(kernel)];
    if (entry.uninstantiated) {
      answer(kernel, uninstantiated(entry.name));
      return;
    }
    kernels_.start(kernel,
                   {.deadline = secondsFromNow(request_.timeoutSeconds),
                    .megabytes = request_.memoryMegabytes},
                   [&](const Channel &parent) { parent.send(encode(check(kernel, parent))); });
  }

  KernelResult check(std::size_t kernel, const Channel &parent) {
    // The prover stops a little before it would be killed, so it can say what it was working on.
    const double seconds = request_.timeoutSeconds;
    verify::KernelOptions options = request_.check;
    options.launch = invocation_.launch.value_or(options.launch);
    options.deadline = secondsFromNow(seconds - std::min(1.0, seconds / 10));
    try {
      ir::Kernel lowered = program_.lower(selected_[kernel]);
      parent.send(encode(namesIn(lowered)));
      bindArguments(invocation_.arguments, lowered, options.launch);
      return tools_.check(lowered, options);
    } catch (const std::exception &) {
      return {.error = describeException()};
    }
  }

  void onKernelEvent(const Children::Event &event) {
    if (!event.message) {
      answer(event.id, unanswered(event.ending, request_));
      return;
    }
    protocol::Message message = protocol::decode(*event.message);
    if (auto *result = std::get_if<KernelResult>(&message))
      answer(event.id, std::move(*result));
    else
      scheduler_.send(*event.message);
  }

  /// Only a kernel's first answer counts.
  void answer(std::size_t kernel, KernelResult result) {
    if (answered_.insert(kernel).second)
      scheduler_.send(
          encode(protocol::KernelChecked{.kernel = kernel, .result = std::move(result)}));
  }

  frontend::Program &program_;
  const protocol::Request &request_;
  const protocol::Invocation &invocation_;
  const std::vector<std::string> &preceding_;
  const Tools &tools_;
  const Channel &scheduler_;
  /// Indices into the program's kernels.
  std::vector<std::size_t> selected_;
  std::set<std::size_t> answered_;
  Children kernels_;
};

} // namespace

void serveFile(const protocol::SourceFile &file, const protocol::Request &request,
               const Tools &tools, const Channel &scheduler) {
  frontend::CompileOptions options = request.compile;
  options.projectRoot = file.build.root;
  options.preceding = file.build.preceding;
  options.flags.insert_range(options.flags.begin(), file.build.flags);
  options.flags.append_range(file.invocation.flags);
  options.assumptions.append_range(file.invocation.assumptions);
  try {
    // The process ends with this function, so taking the program apart would only cost time.
    frontend::Program &program = *tools.compile(file.path, options).release();
    FileWorker(program, request, file, tools, scheduler).serve();
  } catch (const frontend::EmptySource &error) {
    scheduler.send(file.discovered ? encode(protocol::FileCompiled{})
                                   : encode(protocol::FileFailed{error.what()}));
  } catch (const std::exception &) {
    scheduler.send(encode(protocol::FileFailed{describeException()}));
  }
}

} // namespace lockstep::engine
