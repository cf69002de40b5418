#include "frontend/host/reader.h"

#include "frontend/host/code/survey.h"
#include "frontend/host/launches/cases.h"
#include "frontend/host/launches/describe.h"
#include "frontend/host/launches/given.h"
#include "frontend/host/launches/merge.h"
#include "frontend/host/launches/restate.h"
#include "frontend/recovery/recovery.h"
#include "frontend/recovery/wreck.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

/// Each launch costs a check, so a template with many instances gets fewer for each.
std::size_t mostLaunchesOf(const clang::FunctionDecl &kernel) {
  constexpr std::size_t most = 8;
  constexpr std::size_t least = 2;
  constexpr std::size_t ofTemplate = 128;
  const clang::FunctionTemplateDecl *pattern = kernel.getPrimaryTemplate();
  const std::size_t instances =
      pattern != nullptr ? std::distance(pattern->spec_begin(), pattern->spec_end()) : 1;
  return std::clamp(ofTemplate / std::max<std::size_t>(instances, 1), least, most);
}

void addTemplates(const clang::Decl &decl, DeviceText::Templates &templates) {
  if (const auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(&decl);
      pattern != nullptr && pattern->getIdentifier() != nullptr &&
      !pattern->getTemplatedDecl()->hasAttr<clang::CUDADeviceAttr>() &&
      !pattern->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>())
    templates[pattern->getName()].push_back(pattern->getSourceRange());
  else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl))
    for (const clang::Decl *inner : llvm::cast<clang::DeclContext>(decl).noload_decls())
      addTemplates(*inner, templates);
}

std::vector<Launch> launchesFrom(Pool &pool, const Signature &signature, std::vector<Visit> visits,
                                 bool exactNarrowing) {
  std::vector<Launch> launches;
  std::vector<Visit> seen;
  for (Visit &visit : visits) {
    dropUnrelatedFacts(visit);
    if (std::ranges::contains(seen, visit))
      continue;
    seen.push_back(visit);
    for (const Visit &one : casesOf(pool, signature, std::move(visit)))
      if (std::optional<Launch> launch = restate(pool, signature, one, exactNarrowing))
        launches.push_back(std::move(*launch));
  }
  return launches;
}

} // namespace

struct Reader::State {
  explicit State(clang::Preprocessor &preprocessor)
      : deviceText(preprocessor), directives(preprocessor) {}

  DeviceText deviceText;
  Directives directives;
  llvm::StringSet<> skippedNames;
  llvm::DenseSet<const clang::Decl *> changedRepeatedly;
  std::vector<const clang::Decl *> declarations;
  std::shared_ptr<Pool> pool = std::make_shared<Pool>();
  std::optional<Layout> layout;
  const Recovery *recovery = nullptr;
  /// By canonical declaration.
  std::map<const clang::FunctionDecl *, KernelUses> uses;
};

Reader::Reader(clang::Preprocessor &preprocessor, const CompileOptions &options)
    : options_(options), state_(std::make_unique<State>(preprocessor)) {}

Reader::~Reader() = default;

void Reader::see(const clang::Decl &decl) { state_->declarations.push_back(&decl); }

void Reader::read(const clang::ASTContext &context, const Recovery &recovery) {
  State &state = *state_;
  state.layout.emplace(context);
  state.recovery = &recovery;
  DeviceText::Templates templates;
  for (const clang::Decl *decl : state.declarations)
    addTemplates(*decl, templates);
  state.skippedNames = state.deviceText.skippedNames(templates);
  if (options_.ignoreLaunches)
    return;
  const std::optional<Wreck> wreck = recovery.wreck();
  const Strays strays(wreck ? &*wreck : nullptr, state.skippedNames);
  Trust trust(state.deviceText, wreck ? &wreck->damage : nullptr);
  Catalogue catalogue(state.declarations, trust, strays, state.directives);
  for (auto &[kernel, uses] : survey(context, catalogue, strays, *state.layout, *state.pool)) {
    if (uses.isRepeated)
      state.changedRepeatedly.insert_range(catalogue.changedBy(*kernel));
    state.uses[kernel->decl->getCanonicalDecl()] = std::move(uses);
  }
}

bool Reader::maySkip(std::string_view name) const {
  return state_->deviceText.skipsFile() || state_->skippedNames.contains(name);
}

bool Reader::isChangedRepeatedly(const clang::Decl &variable) const {
  return state_->changedRepeatedly.contains(variable.getCanonicalDecl());
}

std::vector<HostLaunch> Reader::launchesOf(const clang::FunctionDecl &kernel) {
  State &state = *state_;
  Pool &pool = *state.pool;
  const Signature signature = state.layout->signatureOf(kernel);
  KernelUses uses = std::move(state.uses[kernel.getCanonicalDecl()]);
  if (const std::optional<std::string> hidden = state.recovery->hiddenUse(kernel))
    uses.openBecause = "an error may hide a launch at " + *hidden;
  else if (state.deviceText.skipsFile())
    uses.openBecause = "an #include depends on __CUDA_ARCH__";

  const bool hasSites = !uses.visits.empty();
  std::vector<Launch> launches =
      launchesFrom(pool, signature, std::move(uses.visits), options_.exactNarrowing);
  if (hasSites && launches.empty() && uses.openBecause.empty())
    uses.openBecause =
        "its launches are never reached, or exceed what the hardware or __launch_bounds__ allows";
  yieldToOptions(pool, signature, options_.launch,
                 std::ranges::to<std::set>(options_.sizes | std::views::keys), launches);
  launches = mergeLaunches(pool, signature, std::move(launches), mostLaunchesOf(kernel));
  std::ranges::stable_sort(
      launches, {}, [](const Launch &launch) { return std::tie(launch.sites, launch.constants); });
  if (launches.empty() || !uses.openBecause.empty())
    launches.push_back({.openBecause = uses.openBecause});

  const std::vector<std::string> labels = labelsOf(signature, launches);
  std::vector<HostLaunch> result;
  for (const auto &[launch, label] : std::views::zip(launches, labels))
    result.push_back({state.pool, signature, std::move(launch), label});
  return result;
}

} // namespace lockstep::frontend::host
