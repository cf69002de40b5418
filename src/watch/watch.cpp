#include "watch/watch.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <format>

namespace lockstep::watch {
namespace {

void confirmSuspicions(Evidence &evidence, Workbench &workbench) {
  const Surveyor survey = [&](const Launch &launch, launch::Survey depth) {
    try {
      return workbench.survey(launch, depth).uses;
    } catch (const InputError &) {
      // The kernel's verdict says why.
      return std::vector<launch::Use>();
    }
  };
  const ArgumentNamer name = [&](const Launch &launch, std::size_t place) {
    return workbench.parametersOf(launch).at(place).name;
  };
  for (const Suspicion &suspicion : evidence.suspicions.all())
    confirm(suspicion, survey, name, evidence.findings);
}

/// A file that is about to go is known by its name alone.
void hideFolder(verify::KernelResult &result, const std::string &folder) {
  const auto hide = [&](std::string &text) {
    for (std::size_t place = 0; (place = text.find(folder, place)) != std::string::npos;)
      text.erase(place, folder.size());
  };
  const auto hideIn = [&](std::vector<verify::Site> &sites) {
    for (verify::Site &site : sites)
      for (verify::Frame &frame : site.stack)
        hide(frame.file);
  };
  hide(result.file);
  std::ranges::for_each(result.notes, hide);
  std::ranges::for_each(result.assumptions, hide);
  for (verify::Defect &defect : result.defects)
    hideIn(defect.sites);
  if (result.withoutPrecondition)
    hideIn(result.withoutPrecondition->sites);
  for (verify::Doubt &doubt : result.doubts) {
    hide(doubt.message);
    hideIn(doubt.sites);
  }
}

std::vector<std::uint32_t> sitesNamedIn(const Evidence &evidence, const Report &report) {
  std::vector<std::uint32_t> sites;
  for (const Finding &finding : evidence.findings.all())
    for (const Role &role : finding.roles)
      sites.push_back(role.call.site);
  for (const CallId &call : evidence.openCalls)
    sites.push_back(call.site);
  for (const KernelVerdict &kernel : report.kernels)
    sites.push_back(kernel.call.site);
  return sites;
}

void addErrors(const Options &options, const Evidence &evidence, Report &report) {
  if (evidence.calls == 0)
    report.errors.emplace_back(
        "no OpenCL call was seen. The program may not have made one, may clear its environment, or "
        "may use a libOpenCL with no layers, as the CUDA toolkit's is. Then put ocl-icd 2.3 or "
        "later first, as with LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu");
  else if (options.injectsErrors && !report.ending.isSuccess())
    report.errors.emplace_back("no error was injected, since the program fails without one");
  if (evidence.launches.isFull && options.verifiesKernels)
    report.errors.emplace_back("the program launched too many different kernels to check them all");
}

} // namespace

std::size_t Report::count(Severity severity) const {
  return std::ranges::count(findings, severity,
                            [](const Finding &finding) { return textOf(finding.rule).severity; });
}

std::size_t Report::count(verify::Verdict verdict) const {
  return std::ranges::count(kernels, verdict,
                            [](const KernelVerdict &kernel) { return kernel.result.verdict; });
}

std::size_t Report::count(Trial::Outcome outcome) const {
  return trials ? std::ranges::count(*trials, outcome, &Trial::outcome) : 0;
}

Report watch(Options options, const Services &services) {
  if (!options.saveFolder.empty())
    makePrivateFolder(options.saveFolder);
  options.verdicts.saves = !options.saveFolder.empty();
  const PrivateFolder captures;
  if (options.capturesMemory)
    options.watch.captures = captures.path();
  Evidence evidence;
  Report report = {.ending = observe(options.watch, evidence)};
  addErrors(options, evidence, report);
  const bool injects = options.injectsErrors && report.errors.empty();

  if (options.verifiesKernels) {
    Workbench workbench(captures.path(), options.saveFolder, options.verdicts.seconds);
    confirmSuspicions(evidence, workbench);
    report.kernels = judgeKernels(evidence.launches, workbench, services.prove, options.verdicts);
    for (KernelVerdict &kernel : report.kernels)
      hideFolder(kernel.result, workbench.scratch().string() + '/');
  }

  std::vector<std::uint32_t> wanted = sitesNamedIn(evidence, report);
  if (injects)
    wanted.append_range(sitesToFail(evidence.sites));
  evidence.sites.resolve(wanted, services.findSourceLines);
  if (injects)
    report.trials = injectErrors(options.watch, report.ending, evidence, services.showTrials);
  evidence.findings.settle(evidence.sites);

  report.calls = evidence.calls;
  report.processes = evidence.processes;
  report.findings = evidence.findings.all();
  report.openCalls = std::move(evidence.openCalls);
  report.sites = std::move(evidence.sites);
  return report;
}

} // namespace lockstep::watch
