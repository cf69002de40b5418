#pragma once

#include "ir/kernel.h"
#include "launch/launch.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::cli {

/// The sizes of a launch as they were given. Each is set from text such as `16,*` or `[16,16]`.
/// Methods throw InputError, whose message leaves out the option's name.
class LaunchSizes {
public:
  void setBlock(std::string_view text) { set(block_, text); }
  void setGrid(std::string_view text) { set(grid_, text); }
  /// The number of threads in all.
  void setGlobalSize(std::string_view text) { set(globalSize_, text); }
  void setOffset(std::string_view text);

  [[nodiscard]] bool empty() const { return dimensions_ == 0; }
  /// Throws if the global size does not fit the other sizes.
  void applyTo(launch::Family &launch) const;
  /// What a Family cannot hold: a global size that is fixed while the size of a group is open.
  [[nodiscard]] std::vector<std::string> assumptions(ir::Language language) const;

private:
  void set(std::optional<launch::OpenDim3> &sizes, std::string_view text);
  void countDimensions(std::string_view text);

  std::optional<launch::OpenDim3> block_;
  std::optional<launch::OpenDim3> grid_;
  std::optional<launch::OpenDim3> globalSize_;
  launch::Dim3 offset_ = {0, 0, 0};
  unsigned dimensions_ = 0;
};

} // namespace lockstep::cli
