#include "reduce/symptom.h"

#include <gtest/gtest.h>

namespace lockstep::reduce {
namespace {

Symptom crashWith(const std::string &output) {
  return symptomOf(device::Fault{.cause = device::Fault::Cause::Crash,
                                 .stage = device::Stage::Launch,
                                 .detail = "signal 6",
                                 .output = output});
}

TEST(Symptom, LeavesOutWhatBelongsToOneKernel) {
  const Symptom one = crashWith("/a/pass.cc:12: Assertion `n < 4' failed for %x.17 at 0x7f12");
  EXPECT_EQ(one, crashWith("noise\n/b/pass.cc:12: Assertion `n < 4' failed for %y at 0x55"));
  EXPECT_NE(one, crashWith("/a/pass.cc:30: Assertion `isLoop' failed"));
  EXPECT_TRUE(one.isTelling);
}

TEST(Symptom, TellsCrashesInADriverApartByTheirPlace) {
  EXPECT_NE(crashWith("at libdriver.so +10\nat libdriver.so +99"),
            crashWith("at libdriver.so +20"));
  EXPECT_TRUE(crashWith("at libdriver.so +10").isTelling);
}

TEST(Symptom, TakesNoPlaceFromAKernelsOwnCodeOrFromSpoiltMemory) {
  const Symptom inKernel = crashWith("at k1.so +10\nat libdriver.so +20");
  EXPECT_EQ(inKernel, crashWith("at k2.so +44"));
  EXPECT_EQ(inKernel, crashWith("free(): invalid pointer\nat libdriver.so +20"));
  EXPECT_FALSE(inKernel.isTelling);
}

} // namespace
} // namespace lockstep::reduce
