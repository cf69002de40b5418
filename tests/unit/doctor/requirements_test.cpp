#include "doctor/requirements.h"

#include "support/error.h"

#include <gmock/gmock.h>

namespace lockstep::doctor {
namespace {

using device::DeviceInfo;
using testing::ElementsAre;
using testing::HasSubstr;

bool meets(const DeviceInfo &device, std::string_view text) {
  return Requirements(text).shortfalls(device).empty();
}

DeviceInfo bareThirdVersion() { return {.version = {3, 0}, .languages = {{1, 2}, {3, 0}}}; }

TEST(Requirements, VersionThreeDoesNotImplyTwo) {
  DeviceInfo device = bareThirdVersion();
  EXPECT_TRUE(meets(device, "opencl>=1.2, opencl>=3, opencl-c>=3.0"));
  EXPECT_THAT(Requirements("opencl>=2.0").shortfalls(device), ElementsAre(HasSubstr("pipes")));
  EXPECT_FALSE(meets(device, "opencl-c>=2.0"));
  for (const std::string_view feature : device::featuresOfSecondVersion)
    device.features.push_back("__opencl_c_" + std::string(feature));
  EXPECT_TRUE(meets(device, "opencl-c>=2.0, __opencl_c_pipes"));
  EXPECT_FALSE(meets(device, "opencl>=2.0"));
  device.hasSharedVirtualMemory = true;
  EXPECT_TRUE(meets(device, "OpenCL >= 2.0"));
  EXPECT_FALSE(meets(device, "opencl>=2.1"));
}

TEST(Requirements, AnOlderDeviceMeetsWhatItsVersionSays) {
  const DeviceInfo device = {.version = {2, 1}, .languages = {{1, 2}, {2, 0}}};
  EXPECT_TRUE(meets(device, "opencl>=2.0,opencl>=2.1,opencl-c>=2.0"));
  EXPECT_FALSE(meets(device, "opencl>=2.2"));
}

TEST(Requirements, SizesAreExactAndCountIn1024s) {
  const DeviceInfo device = {.globalBytes = 3ULL << 29U, .localBytes = 49152, .largestGroup = 256};
  EXPECT_TRUE(
      meets(device, "global-memory>=1.5G, memory>=1536 MiB, local_memory>=48kB, group-size>=256"));
  for (const char *more : {"memory>=1537M", "local-memory>=49153", "group-size>=257", "buffer>=1"})
    EXPECT_FALSE(meets(device, more)) << more;
}

TEST(Requirements, AnExtensionIsAWholeWord) {
  const DeviceInfo device = {.type = device::DeviceType::Cpu,
                             .extensions = {"cl_khr_fp64", "cl_APPLE_x"}};
  EXPECT_TRUE(meets(device, "cl_khr_fp64,cl_APPLE_x,gpu|cpu"));
  EXPECT_THAT(Requirements("cl_khr_fp,cpu,gpu|accelerator").shortfalls(device),
              ElementsAre("cl_khr_fp", "gpu|accelerator (its type is cpu)"));
}

TEST(Requirements, AreAboutOneInterface) {
  EXPECT_EQ(Requirements("gpu").api(), launch::Api::OpenCL);
  EXPECT_EQ(Requirements("gpu,compute>=8.0").api(), launch::Api::Cuda);
  EXPECT_THROW(Requirements("cuda,cl_khr_fp64"), InputError);
}

TEST(Requirements, RefuseWhatMeansNothing) {
  for (const char *text :
       {"gpus", "gpu,", "opencl>=", "opencl>=2.x", "opencl>=1.2.3", "opencl=2.0", "memory>=-1",
        "memory>=1X", "memory>=nan", "speed>=1", "gpu cl_khr_fp64"})
    EXPECT_THROW(Requirements{text}, InputError) << text;
}

} // namespace
} // namespace lockstep::doctor
