#include "device/cuda/ptx.h"

#include "device/cuda/compiler.h"
#include "jobs.h"

#include <gmock/gmock.h>

namespace lockstep::device::cuda {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

Compiled compile(const launch::Source &source, Version capability = {8, 0}) {
  const Compiled compiled = compileSource(Nvrtc(13, {}), source, capability);
  EXPECT_TRUE(compiled.succeeded) << compiled.log;
  return compiled;
}

Contents contentsOf(const std::string &text) { return readPtx(compile(cudaSource(text)).ptx); }

auto named(const char *name) { return Field(&Symbol::name, name); }

TEST(Ptx, GivesTheSizeOfEachParameter) {
  const Contents contents = contentsOf(R"(struct Pair { double a; char b; };
    __global__ void k(bool, short, float, double *, Pair, float3, int4) {})");
  EXPECT_THAT(contents.kernels.at(0).parameterBytes, ElementsAre(1, 2, 4, 8, 16, 12, 16));
}

TEST(Ptx, NamesKernelsAndVariablesAsTheSourceDoes) {
  const Compiled compiled = compile(cudaSource(R"(
    namespace a { __constant__ int table[2]; __global__ void inner() {} }
    static __device__ float own;
    extern "C" __global__ void plain() { printf("%f", own); }
    namespace { __global__ void hidden() {} }
    template <class T, int N> __global__ void sum(T *) {})",
                                               {"sum<unsigned,2>", "plain"}));
  const Contents contents = readPtx(compiled.ptx);
  EXPECT_THAT(contents.kernels,
              UnorderedElementsAre(named("a::inner"), named("plain"), named("hidden"),
                                   named("sum<unsigned int, 2>")));
  EXPECT_THAT(contents.variables, UnorderedElementsAre(named("a::table"), named("own")));
  EXPECT_EQ(compiled.symbols.at("sum<unsigned,2>"), "_Z3sumIjLi2EEvPT_");
}

TEST(Ptx, HasStateOnlyIfCodeUsesAVariableInGlobalMemory) {
  EXPECT_TRUE(contentsOf("__device__ int n[2]; __global__ void k() { ++n[1]; }").hasState);
  EXPECT_FALSE(contentsOf(R"(__device__ int unused; __constant__ float c;
    __global__ void k() { printf("%f", sinf(c)); })")
                   .hasState);
}

TEST(Ptx, OnlyAKernelThatWaitsForItsGridIsCooperative) {
  const Contents contents = contentsOf(R"(#include <cooperative_groups.h>
    __global__ void ranks(int *out) { out[cooperative_groups::this_grid().thread_rank()] = 1; }
    __global__ void waits() { cooperative_groups::this_grid().sync(); })");
  ASSERT_EQ(contents.kernels.size(), 2);
  for (const Kernel &kernel : contents.kernels)
    EXPECT_EQ(kernel.isCooperative, kernel.name == "waits");
}

TEST(Ptx, TakesResourcesOutOfTheLog) {
  Compiled compiled = compile(cudaSource(R"(__global__ void k(int *p) {
    int unused; __shared__ int tile[100]; volatile int own[50];
    own[p[0]] = tile[p[1]]++; p[2] = own[p[3]]; })"));
  const KernelInfo info = takeResources(compiled.log, readPtx(compiled.ptx)).at(0);
  EXPECT_EQ(info.localBytes, 400);
  EXPECT_EQ(info.privateBytes, 200);
  EXPECT_GT(info.registers, 0);
  EXPECT_THAT(compiled.log, HasSubstr("unused"));
  EXPECT_THAT(compiled.log, Not(HasSubstr("ptxas")));
}

TEST(Nvrtc, MakesMachineCodeOnlyForTheGpuInHand) {
  launch::Source source = cudaSource(addKernel);
  EXPECT_NE(compile(source).cubin, "");
  EXPECT_EQ(compile(source, {99, 0}).cubin, "");
  source.options = {"-arch", "sm_90"};
  EXPECT_EQ(compile(source).cubin, "");
  EXPECT_THAT([&] { std::ignore = compile(source, {2, 0}); },
              testing::ThrowsMessage<Failure>(HasSubstr("no longer compiles for sm_20")));
}

} // namespace
} // namespace lockstep::device::cuda
