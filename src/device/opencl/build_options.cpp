#include "device/opencl/build_options.h"

#include "support/files.h"
#include "support/text.h"

namespace lockstep::device::opencl {

BuildInput buildInputOf(const launch::Source &source, const DeviceInfo &device) {
  std::vector<std::string> words;
  if (!source.name.empty())
    words.push_back("-I" + absolutePath(source.name).parent_path().string());
  words.append_range(source.options);
  // With this, an argument of the wrong kind is refused before it can crash the driver.
  if (device.version >= Version{1, 2})
    words.emplace_back("-cl-kernel-arg-info");
  return {.text = std::string(withoutByteOrderMark(source.text)), .options = join(words, " ")};
}

} // namespace lockstep::device::opencl
