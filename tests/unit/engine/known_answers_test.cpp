#include "doctor/self_test.h"
#include "engine/simulated_device.h"

#include <gtest/gtest.h>

#include <ranges>

namespace lockstep::engine {
namespace {

TEST(KnownAnswers, HoldOnTheSimulatorInBothLanguages) {
  const auto library = simulatedDevices();
  for (const auto &[place, info] : std::views::enumerate(library->devices())) {
    doctor::SelfTester tester(library->open(place), info);
    const std::vector<doctor::KnownAnswer> tests = doctor::knownAnswersFor(info);
    EXPECT_GE(tests.size(), 5);
    for (const doctor::KnownAnswer &test : tests)
      EXPECT_NO_THROW(tester.run(test)) << test.name;
  }
}

} // namespace
} // namespace lockstep::engine
