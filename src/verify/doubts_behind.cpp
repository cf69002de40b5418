#include "verify/doubts_behind.h"

#include "verify/describe_doubt.h"

#include <ranges>
#include <set>
#include <tuple>

namespace lockstep::verify {

std::vector<Doubt> doubtsBehind(const KernelResult &shown, const ir::Kernel &kernel,
                                const prove::Outcome &outcome) {
  using Lines = std::vector<std::uint32_t>;
  std::set<std::tuple<std::optional<DefectKind>, std::string, Lines>> marked;
  const auto mark = [&](std::optional<DefectKind> kind, const std::string &array,
                        const Site &site) {
    const auto lines = std::views::transform(site.stack, &Frame::line);
    return marked.emplace(kind, array, Lines(std::from_range, lines)).second;
  };
  for (const Defect &defect : shown.defects)
    for (const Site &site : defect.sites)
      mark(defect.kind, defect.array(), site);
  for (const Doubt &doubt : shown.doubts)
    for (const Site &site : doubt.sites)
      mark(doubt.kind, doubt.array, site);

  std::vector<Doubt> doubts;
  for (const prove::Suspicion &suspicion : outcome.unsettled) {
    const Doubt doubt = describeDoubt(kernel, suspicion);
    if (doubt.sites.empty() && mark(doubt.kind, doubt.array, {}))
      doubts.push_back(doubt);
    for (std::size_t index = 0; index < doubt.sites.size(); ++index)
      if (mark(doubt.kind, doubt.array, doubt.sites[index])) {
        std::vector<Site> &sites = doubts.emplace_back(doubt).sites;
        std::swap(sites.front(), sites[index]);
      }
  }
  if (outcome.timedOut)
    doubts.push_back(doubtOfTime());
  return doubts;
}

} // namespace lockstep::verify
