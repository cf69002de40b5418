#include "fuzz/schedule.h"

#include "support/parallel.h"

namespace lockstep::fuzz {

bool Schedule::mustStop() const {
  return hasFailed_ || settings_.isInterrupted() || (settings_.time && elapsed() > *settings_.time);
}

std::vector<std::uint64_t> Schedule::take(std::size_t count,
                                          const std::function<bool(std::uint64_t)> &isDue) {
  const Seeds &seeds = settings_.seeds;
  const std::scoped_lock lock(mutex_);
  std::vector<std::uint64_t> taken;
  for (;
       taken.size() < count && !mustStop() && (!seeds.count || next_ - seeds.first < *seeds.count);
       ++next_)
    if (seeds.shard.owns(next_) && isDue(next_))
      taken.push_back(next_);
  return taken;
}

void Schedule::report(std::uint64_t moreTests, std::size_t findings) {
  const Seeds &seeds = settings_.seeds;
  const std::scoped_lock lock(mutex_);
  tests_ += moreTests;
  const double ofSeeds =
      seeds.count ? static_cast<double>(next_ - seeds.first) / static_cast<double>(*seeds.count)
                  : 0;
  settings_.showProgress(
      {std::max(ofSeeds, settings_.time ? elapsed() / *settings_.time : 0), tests_, findings});
}

void Schedule::announce(const std::string &news) {
  const std::scoped_lock lock(mutex_);
  settings_.announce(news);
}

void Schedule::inEachJob(const std::function<void()> &work) {
  std::ignore = inParallel(std::vector<int>(settings_.jobs), [&](int /*job*/) {
    try {
      work();
      return true;
    } catch (...) {
      hasFailed_ = true;
      throw;
    }
  });
}

} // namespace lockstep::fuzz
