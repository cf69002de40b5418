#pragma once

#include <future>
#include <vector>

namespace lockstep {

/// What `work` gives for each item, with a thread for each. For work that mostly waits.
template <class Items, class Work>
[[nodiscard]] auto inParallel(const Items &items, const Work &work) {
  using Result = decltype(work(*items.begin()));
  std::vector<std::future<Result>> pending;
  pending.reserve(items.size());
  for (const auto &item : items)
    pending.push_back(std::async(std::launch::async, [&work, &item] { return work(item); }));
  std::vector<Result> results;
  results.reserve(items.size());
  for (std::future<Result> &result : pending)
    results.push_back(result.get());
  return results;
}

} // namespace lockstep
