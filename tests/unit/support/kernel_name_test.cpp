#include "support/kernel_name.h"

#include <gtest/gtest.h>

namespace lockstep {
namespace {

TEST(KernelName, NamespacesTemplateArgumentsAndSpacesAreOptional) {
  for (const char *wanted :
       {"sum", "b::sum", "a::b::sum", "::a::b::sum", "sum<c::item, 256>", "b::sum<c::item,256>"})
    EXPECT_TRUE(namesKernel(wanted, "a::b::sum<c::item, 256>")) << wanted;
}

TEST(KernelName, PartsOfANameDoNotMatch) {
  for (const char *wanted :
       {"um", "su", "a::sum", "::sum", "b", "item", "sum<c::item, 25>", "sum<"})
    EXPECT_FALSE(namesKernel(wanted, "a::b::sum<c::item, 256>")) << wanted;
}

} // namespace
} // namespace lockstep
