#pragma once

#include "device/driver.h"
#include "device/source/folder_alias.h"

#include <deque>
#include <string>

namespace lockstep::device::opencl {

/// What is handed to a driver's compiler. It lives until the build is over.
struct BuildInput {
  std::string text;
  std::string options;
  std::deque<FolderAlias> aliases;
  /// Of directives, before the user's text.
  std::size_t addedLines = 0;

  /// A log of this build, with the user's folders and line numbers.
  [[nodiscard]] std::string restorePlaces(std::string log) const;
};

/// Each driver splits its one line of options in its own way, and some crash on a quote. So only
/// plain words go there: other macros become directives before the text, and other folders get an
/// alias. Lines and columns stay as they are. Throws InputError for an option that lacks its value.
[[nodiscard]] BuildInput buildInputOf(const launch::Source &source, const DeviceInfo &device);

} // namespace lockstep::device::opencl
