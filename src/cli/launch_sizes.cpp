#include "cli/launch_sizes.h"

#include "cli/option_values.h"
#include "support/error.h"

#include <algorithm>
#include <format>

namespace lockstep::cli {

void LaunchSizes::set(std::optional<launch::OpenDim3> &sizes, std::string_view text) {
  const launch::OpenDim3 given = parseSizes(text);
  // A second value would silently narrow what the user believes to be checked.
  if (sizes && *sizes != given)
    throw InputError("a different size was already given");
  sizes = given;
  countDimensions(text);
}

void LaunchSizes::setOffset(std::string_view text) {
  offset_ = parseOffsets(text);
  countDimensions(text);
}

void LaunchSizes::countDimensions(std::string_view text) {
  dimensions_ = std::max(dimensions_, static_cast<unsigned>(std::ranges::count(text, ',')) + 1);
}

void LaunchSizes::applyTo(launch::Family &launch) const {
  launch.block = block_;
  launch.grid = grid_;
  launch.globalOffset = offset_;
  // A size that is not given at all may have more dimensions than the other.
  if (globalSize_ || (block_ && grid_))
    launch.dimensions = dimensions_;
  if (!globalSize_)
    return;
  if (grid_)
    throw InputError("the number of groups was given too");

  launch::OpenDim3 block = block_.value_or(launch::OpenDim3{});
  launch::OpenDim3 grid;
  for (std::size_t d = 0; d < grid.size(); ++d) {
    const auto total = (*globalSize_)[d];
    if (total == 1 && !block[d])
      block[d] = 1;
    const auto each = block[d];
    if (!total || !each)
      continue;
    if (*total % *each != 0)
      throw InputError(std::format("{} is not a multiple of the group's size, {}; only launches of "
                                   "whole groups can be checked",
                                   *total, *each));
    grid[d] = *total / *each;
  }
  launch.block = block;
  launch.grid = grid;
}

std::vector<std::string> LaunchSizes::assumptions(ir::Language language) const {
  std::vector<std::string> conditions;
  for (std::size_t d = 0; globalSize_ && d < globalSize_->size(); ++d) {
    const std::uint64_t total = (*globalSize_)[d].value_or(1);
    if (total == 1 || (block_ && (*block_)[d]))
      continue;
    conditions.push_back(
        language == ir::Language::Cuda
            ? std::format("(unsigned long)blockDim.{0} * gridDim.{0} == {1}", "xyz"[d], total)
            : std::format("get_global_size({}) == {}", d, total));
  }
  return conditions;
}

} // namespace lockstep::cli
