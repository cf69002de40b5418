#include "simulate/grid.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>
#include <stdexcept>

namespace lockstep::simulate {
namespace {

std::uint32_t volume(const launch::Dim3 &sizes) {
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  std::uint64_t product = 1;
  for (const std::uint64_t size : sizes)
    product = std::min(product * std::min(size, most), most);
  return static_cast<std::uint32_t>(product);
}

launch::Dim3 coordinates(std::uint64_t index, const launch::Dim3 &sizes) {
  return {index % sizes[0], index / sizes[0] % sizes[1], index / sizes[0] / sizes[1]};
}

} // namespace

Grid::Grid(const launch::Launch &launch, const std::vector<launch::Dim3> &chosen,
           std::optional<launch::Dim3> globalSize)
    : block_(launch.block), grid_(launch.grid), groups_(volume(grid_)), lanes_(volume(block_)) {
  if (groups_ == 0 || lanes_ == 0)
    throw std::invalid_argument("the launch to simulate has no threads");
  for (std::size_t d = 0; d < global_.size(); ++d)
    global_[d] = block_[d] * grid_[d];
  hasPartialGroups_ = globalSize && *globalSize != global_;
  global_ = globalSize.value_or(global_);
  std::set<launch::Dim3> seen;
  for (const launch::Dim3 &group : chosen) {
    if (!std::ranges::equal(group, grid_, std::less{}))
      throw std::invalid_argument("a group to simulate lies outside the grid");
    if (seen.insert(group).second)
      distinct_.push_back(group);
  }
  if (!distinct_.empty())
    groups_ = static_cast<GroupIndex>(distinct_.size());
}

bool Grid::isWhole() const { return groups_ == volume(grid_); }

launch::Dim3 Grid::groupId(GroupIndex group) const {
  return distinct_.empty() ? coordinates(group, grid_) : distinct_[group];
}

launch::Dim3 Grid::blockOf(GroupIndex group) const {
  launch::Dim3 block = block_;
  if (hasPartialGroups_)
    for (auto [size, place, total] : std::views::zip(block, groupId(group), global_))
      size = std::min(size, total - place * size);
  return block;
}

Lane Grid::sizeOf(GroupIndex group) const { return volume(blockOf(group)); }

launch::Dim3 Grid::localId(Thread thread) const {
  return coordinates(thread.lane, blockOf(thread.group));
}

} // namespace lockstep::simulate
