#include "watch/launches.h"

#include <ranges>

namespace lockstep::watch {
namespace {

constexpr std::size_t mostKernels = 1U << 14U;
constexpr std::size_t mostSourceBytes = std::size_t{512} << 20U;
constexpr std::size_t mostOfKernel = 2048;
constexpr std::size_t mostInAll = 1U << 16U;

} // namespace

KernelLog *LaunchLog::logOf(const std::shared_ptr<const Build> &build, const std::string &kernel) {
  if (const auto first = builds_.find(build->digest); first != builds_.end())
    first->second->time = std::min(first->second->time, build->time);
  const std::pair key(build->digest, kernel);
  if (const auto known = byName_.find(key); known != byName_.end())
    return known->second;
  if (kernels.size() == mostKernels || sourceBytes_ > mostSourceBytes) {
    isFull = true;
    return nullptr;
  }
  const auto [first, isNew] = builds_.try_emplace(build->digest, build);
  sourceBytes_ += isNew ? build->source.size() : 0;
  return byName_[key] =
             kernels.emplace_back(std::make_unique<KernelLog>(first->second, kernel)).get();
}

std::shared_ptr<Launch> LaunchLog::repeat(KernelLog &log, Word hash) {
  const auto known = log.launchesByHash.find(hash);
  if (known == log.launchesByHash.end())
    return nullptr;
  ++log.count;
  ++known->second->count;
  return known->second;
}

void LaunchLog::add(KernelLog &log, Hashes hashes, const std::shared_ptr<Launch> &launch) {
  launch->build = log.build;
  launch->number = ++log.count;
  if (log.count == 1)
    log.firstCall = launch->call;
  // Each kernel has room for one, whatever the others have taken.
  const bool hasRoom =
      log.shapes.empty() || (kept_ < mostInAll && log.launchesByHash.size() < mostOfKernel);
  if (hasRoom && log.shapesByHash.try_emplace(hashes.shape, log.shapes.size()).second)
    log.shapes.push_back({*launch, std::vector<bool>(launch->arguments.size())});
  const auto place = log.shapesByHash.find(hashes.shape);
  if (place == log.shapesByHash.end()) {
    ++log.others;
    return;
  }

  Shape &shape = log.shapes[place->second];
  for (auto [least, given, varies] :
       std::views::zip(shape.least.arguments, launch->arguments, shape.varies)) {
    varies = varies || least.value != given.value || least.bytes != given.bytes;
    least.bytes = std::min(least.bytes, given.bytes);
  }
  if (!hasRoom) {
    ++shape.others;
    return;
  }
  ++kept_;
  shape.distinct.push_back(launch);
  log.launchesByHash.emplace(hashes.whole, launch);
}

} // namespace lockstep::watch
