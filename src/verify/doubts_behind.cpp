#include "verify/doubts_behind.h"

#include "verify/describe_doubt.h"

#include <ranges>
#include <set>

namespace lockstep::verify {

std::vector<Doubt> doubtsBehind(const KernelResult &shown, const ir::Kernel &kernel,
                                const prove::Outcome &outcome) {
  using Lines = std::vector<std::uint32_t>;
  std::set<std::pair<std::optional<DefectKind>, Lines>> marked;
  const auto mark = [&](std::optional<DefectKind> kind, const Site &site) {
    return marked
        .emplace(kind, Lines(std::from_range, std::views::transform(site.stack, &Frame::line)))
        .second;
  };
  const auto markAll = [&](const auto &findings) {
    for (const auto &finding : findings)
      for (const Site &site : finding.sites)
        mark(finding.kind, site);
  };
  markAll(shown.defects);
  markAll(shown.doubts);

  std::vector<Doubt> doubts;
  for (const prove::Suspicion &suspicion : outcome.unsettled) {
    const Doubt doubt = describeDoubt(kernel, suspicion);
    if (doubt.sites.empty() && mark(doubt.kind, {}))
      doubts.push_back(doubt);
    for (std::size_t index = 0; index < doubt.sites.size(); ++index)
      if (mark(doubt.kind, doubt.sites[index])) {
        std::vector<Site> &sites = doubts.emplace_back(doubt).sites;
        std::swap(sites.front(), sites[index]);
      }
  }
  if (outcome.timedOut)
    doubts.push_back(doubtOfTime());
  return doubts;
}

} // namespace lockstep::verify
