#include "device/messages.h"

#include <gtest/gtest.h>

#include <random>

namespace lockstep::device::messages {
namespace {

std::span<const std::byte> bodyOf(const launch::Bytes &frame) {
  return std::span(frame).subspan(sizeof(Header));
}

std::vector<DeviceInfo> someDevices() {
  return {{.name = "caf\xE9", .version = {3, 0}, .extensions = {"a", "b"}, .hasImages = true}, {}};
}

TEST(Messages, ComeBackAsTheyWent) {
  EXPECT_EQ(std::get<std::vector<DeviceInfo>>(decodeReply(bodyOf(encode(Reply(someDevices()))))),
            someDevices());
}

TEST(Messages, DamageGivesAFailureOrAMessageButNoCrash) {
  const std::vector<Reply> replies = {
      someDevices(), Fault{.call = "clFinish", .detail = "why"},
      Compiled{.build = {.log = "log", .kernels = {{.name = "k"}}}}};
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    launch::Bytes frame = encode(replies[trial % replies.size()]);
    frame[sizeof(Header) + random() % bodyOf(frame).size()] = static_cast<std::byte>(random());
    frame.resize(frame.size() - (trial % 5 == 0 ? random() % bodyOf(frame).size() : 0));
    try {
      const Reply reply = decodeReply(bodyOf(frame));
      if (const auto *const fault = std::get_if<Fault>(&reply)) {
        EXPECT_NE(fault->describe(), "");
      }
    } catch (const Failure &) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(Messages, AForeignHeaderIsRefused) {
  EXPECT_THROW(std::ignore = lengthAfter(Header{}), Failure);
}

} // namespace
} // namespace lockstep::device::messages
