#include "engine/plan.h"

#include "frontend/host/launches/given.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::engine {
namespace {

namespace fs = std::filesystem;
using Entry = frontend::Program::Entry;
using protocol::LaunchRule;

/// Lays what `over` fixes on `launch`.
void overlay(launch::Family &launch, const launch::Family &over) {
  if (over.block || over.grid)
    launch.dimensions = over.dimensions;
  const auto take = [](auto &value, const auto &other) { value = other ? other : value; };
  take(launch.block, over.block);
  take(launch.grid, over.grid);
  take(launch.dimensions, over.dimensions);
  take(launch.sharedBytes, over.sharedBytes);
  take(launch.subGroupSize, over.subGroupSize);
  launch.globalOffset = over.globalOffset;
  for (const auto &[name, value] : over.arguments)
    launch.arguments[name] = value;
}

class Planner {
public:
  Planner(const protocol::SourceFile &file, const protocol::Request &request)
      : file_(file), request_(request) {}

  Plan plan(const frontend::Program &program) && {
    const protocol::Invocation &invocation = file_.invocation;
    protocol::FileCompiled &summary = plan_.summary;
    summary.unusedOptions = program.unusedOptions();
    bool found = false;
    for (const auto &[index, entry] : std::views::enumerate(program.kernels())) {
      if (std::ranges::contains(file_.build.preceding, entry.file))
        continue;
      const auto matches = [&](const std::string &wanted) {
        return namesKernel(wanted, entry.name);
      };
      const auto isInstance = [&](const std::string &other) {
        return matches(withoutTemplateArguments(other));
      };
      const bool launched = (invocation.kernel.empty() || matches(invocation.kernel)) &&
                            std::ranges::none_of(invocation.passedOver, isInstance);
      found = found || launched;
      summary.allNames.push_back(entry.name);
      const protocol::Subject subject = subjectOf(entry);
      if (!entry.uninstantiated && !std::ranges::contains(summary.instantiated, subject.definition))
        summary.instantiated.push_back(subject.definition);
      if (launched && (request_.kernels.empty() || entry.name.empty() ||
                       std::ranges::any_of(request_.kernels, matches)))
        addTasks({.subject = subject, .kernel = static_cast<std::size_t>(index)});
    }
    if (!found && invocation.kernelMustExist)
      throw InputError(
          std::format("no kernel is named '{}' (kernels: {})", invocation.kernel,
                      summary.allNames.empty() ? "none" : join(summary.allNames, ", ")));
    if (request_.mostInstances != 0)
      sample();
    for (const Task &task : plan_.tasks)
      summary.selected.push_back(task.subject);
    return std::move(plan_);
  }

private:
  [[nodiscard]] protocol::Subject subjectOf(Entry entry) const {
    entry.file = entry.file.empty() ? file_.path : tidyPath(entry.file, file_.path);
    const std::string definition = std::format("{}:{}:{}", absolutePath(entry.file).string(),
                                               entry.line, withoutTemplateArguments(entry.name));
    protocol::Subject subject{.definition = definition};
    subject.launch = entry.launch;
    subject.entry = std::move(entry);
    return subject;
  }

  [[nodiscard]] bool selects(const protocol::KernelRule &rule,
                             const protocol::Subject &subject) const {
    return !subject.entry.uninstantiated &&
           rule.selector.matches(subject.entry.name, subject.entry.file, subject.launch,
                                 file_.build.macros);
  }

  void addTasks(Task task) {
    std::vector<std::pair<const protocol::KernelRule *, const LaunchRule *>> launches;
    for (const protocol::KernelRule &rule : request_.rules)
      if (selects(rule, task.subject)) {
        apply(rule, rule.common, task);
        for (const LaunchRule &launch : rule.launches)
          launches.emplace_back(&rule, &launch);
      }
    if (launches.empty())
      finish(task);
    for (const auto &[owner, launch] : launches) {
      Task own = task;
      apply(*owner, *launch, own);
      own.subject.launch += (own.subject.launch.empty() ? "" : ", ") + launch->label;
      for (const protocol::KernelRule &rule : request_.rules)
        if (selects(rule, own.subject) && !selects(rule, task.subject))
          apply(rule, rule.common, own);
      finish(std::move(own));
    }
  }

  void apply(const protocol::KernelRule &owner, const LaunchRule &rule, Task &task) const {
    const launch::Family &launch = rule.launch;
    overlay(task.launch, launch);
    if (launch.block || launch.grid || launch.sharedBytes || launch.subGroupSize ||
        !launch.arguments.empty())
      task.subject.assumptions.push_back("the launch is as in " + rule.origin);
    if (!owner.selector.kernels.name.empty())
      for (const std::string &name : launch.arguments | std::views::keys)
        task.pinned[name] = rule.origin;
    const std::vector<frontend::KernelOption> &options = request_.compile.kernelOptions;
    for (const std::size_t index : rule.options) {
      const frontend::KernelOption &option = options[index];
      if (option.buffer.empty())
        task.subject.assumptions.push_back(option.expression + " (" + option.origin + ")");
      else
        std::erase_if(task.options, [&](std::size_t earlier) {
          return options[earlier].buffer == option.buffer;
        });
      if (!request_.compile.sizes.contains(option.buffer))
        task.options.push_back(index);
    }
  }

  void finish(Task task) {
    overlay(task.launch, file_.invocation.launch.value_or(request_.check.launch));
    // A whole launch takes the place of all the kernel's sites, unless they pass a buffer twice.
    std::string &label = task.subject.launch;
    if (const std::string &site = task.subject.entry.launch; !site.empty() &&
                                                             !task.subject.entry.pointersOverlap &&
                                                             frontend::host::isWhole(task.launch)) {
      label = trim(label.substr(std::min(label.size(), site.size() + 1)));
      if (std::ranges::any_of(plan_.tasks, [&](const Task &other) {
            return other.subject.launch == label &&
                   other.subject.entry.name == task.subject.entry.name &&
                   other.subject.definition == task.subject.definition &&
                   other.kernel != task.kernel;
          }))
        return;
    }
    plan_.tasks.push_back(std::move(task));
  }

  /// Keeps so many tasks of each definition, evenly spread.
  void sample() {
    std::map<std::string, std::size_t> totals;
    for (const Task &task : plan_.tasks)
      ++totals[task.subject.definition];
    std::map<std::string, std::size_t> seen;
    std::vector<Task> kept;
    for (Task &task : plan_.tasks) {
      const std::size_t place = seen[task.subject.definition]++;
      if (place * request_.mostInstances % totals[task.subject.definition] < request_.mostInstances)
        kept.push_back(std::move(task));
    }
    plan_.tasks = std::move(kept);
  }

  const protocol::SourceFile &file_;
  const protocol::Request &request_;
  Plan plan_;
};

} // namespace

frontend::CompileOptions compileOptionsOf(const protocol::SourceFile &file,
                                          const protocol::Request &request) {
  frontend::CompileOptions options = request.compile;
  const protocol::Build &build = file.build;
  options.inputs = std::make_shared<Inputs>();
  options.projectRoot = build.root;
  options.preceding = build.preceding;
  options.instances = build.instances;
  options.selected = request.kernels;
  options.launch = file.invocation.launch.value_or(request.check.launch);
  options.exactNarrowing = request.check.checks.strictOverflow;
  // Arguments by position say what a launch file or a tool saw, in place of the host code.
  options.ignoreLaunches |= file.invocation.testArguments ||
                            !file.invocation.arguments.scalars.empty() ||
                            !file.invocation.arguments.arrayBytes.empty();
  if (!build.arch.empty())
    options.arch = build.arch;
  if (build.isCuda && !options.language)
    options.language = ir::Language::Cuda;
  // Of macros the last wins, and of folders the first.
  for (const std::string &flag : build.flags)
    if (flag.starts_with("-I"))
      options.flags.push_back(flag);
  options.flags.insert_range(options.flags.begin(),
                             build.flags | std::views::filter([](const std::string &flag) {
                               return !flag.starts_with("-I");
                             }));
  options.flags.append_range(file.invocation.flags);
  options.assumptions.append_range(file.invocation.assumptions);
  return options;
}

verify::Recipe recipeOf(const protocol::SourceFile &file, const protocol::Request &request) {
  const frontend::CompileOptions options = compileOptionsOf(file, request);
  verify::Recipe recipe{.file = file.path,
                        .isCuda = options.language ? options.language == ir::Language::Cuda
                                                   : launch::apiOf(file.path) == launch::Api::Cuda,
                        .options = options.flags,
                        .simulatorOptions = {"--lenient"}};
  // One command may check files of both languages.
  std::erase_if(recipe.options, [&](const std::string &flag) {
    return flag.starts_with(recipe.isCuda ? "-cl-" : "-std=");
  });
  if (recipe.isCuda && options.arch != frontend::CompileOptions().arch)
    recipe.options.push_back("-arch=" + options.arch);
  std::vector<std::string> &own = recipe.simulatorOptions;
  for (const auto &[isSet, flag] : {std::pair(options.gpuverify, "--gpuverify"),
                                    {options.ignoreInvariants, "--ignore-invariants"},
                                    {options.ignoreContracts, "--ignore-contracts"}})
    if (isSet)
      own.emplace_back(flag);
  if (!options.projectRoot.empty())
    own.insert(own.end(), {"--project-root", options.projectRoot});
  for (const std::string &part : options.preceding)
    own.insert(own.end(), {"--after", part});
  return recipe;
}

Plan planChecks(const frontend::Program &program, const protocol::SourceFile &file,
                const protocol::Request &request) {
  return Planner(file, request).plan(program);
}

std::string tidyPath(const std::string &path, const std::string &source) {
  if (path == source || !path.contains("./"))
    return path;
  // Past a link, `..` does not lead back.
  const fs::path tidy = fs::path(path).lexically_normal();
  std::error_code error;
  return fs::equivalent(tidy, path, error) ? tidy.string() : path;
}

} // namespace lockstep::engine
