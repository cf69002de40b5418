#include "protocol/messages.h"

#include <gmock/gmock.h>

#include <random>

namespace lockstep::protocol {
namespace {

template <class Value>
Value roundTrip(const Value &value) {
  return std::get<Value>(decode(encode(value)));
}

TEST(Messages, ARequestKeepsOpenSizesAndChecks) {
  Request request;
  request.check.launch.block = {{16, std::nullopt, 1}};
  request.check.launch.globalOffset = {1ULL << 62U, 0, 0};
  request.check.launch.dimensions = 2;
  request.check.checks.kinds = {DefectKind::OutOfBounds};
  const Request copy = roundTrip(request);
  EXPECT_EQ(copy.check.launch.block, request.check.launch.block);
  EXPECT_EQ(copy.check.launch.grid, std::nullopt);
  EXPECT_EQ(copy.check.launch.globalOffset, request.check.launch.globalOffset);
  EXPECT_EQ(copy.check.launch.dimensions, 2);
  EXPECT_EQ(copy.check.checks.kinds, request.check.checks.kinds);
}

TEST(Messages, StringsKeepAnyBytes) {
  std::mt19937 random(1);
  for (std::size_t length = 0; length < 300; ++length) {
    std::string text(length, ' ');
    for (char &byte : text)
      byte = static_cast<char>(random());
    const Request request{.files = {{.path = text}}, .compile = {.sizes = {{text, text}}}};
    const Request copy = roundTrip(request);
    EXPECT_EQ(copy.files.at(0).path, text);
    EXPECT_EQ(copy.compile.sizes, request.compile.sizes);
  }
}

} // namespace
} // namespace lockstep::protocol
