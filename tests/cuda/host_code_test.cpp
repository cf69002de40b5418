#include "device/cuda/host_code.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace lockstep::device::cuda {
namespace {

std::string deviceCodeOf(std::string text, std::string_view context = {}) {
  removeHostCode({&text}, context);
  return text;
}

std::string blanked(std::string text) {
  std::ranges::replace_if(text, [](char letter) { return letter != '\n'; }, ' ');
  return text;
}

constexpr auto forDevice = std::to_array<std::string_view>({
    "__global__ void k(Pair p, Mode m = Fast) { p.a = twice(N) + SIZE + Step(); }",
    "template <class T, int M = (1 > 0)> struct ALIGN(8) Box : Base<T> { T a; };",
    "template <class T> struct Base {};",
    "using Pair = Box<int>;",
    "enum Mode : int { Slow, Fast };",
    "enum { Other, N = 3 };",
    "constexpr int twice(int n) { return 2 * n; }",
    "#define SIZE (width * 2)",
    "const int height = 1, width = 2;",
    "typedef int (*Step)();",
    "#define BOTH __host__ __device__\nBOTH int f() { return '}'; }",
    "#define DEFINE(T) __global__ void name##T() {}\nDEFINE(int)",
    "__constant__ float table[] = {1, 2};",
    "template __global__ void g<int>(int *);",
    "using namespace std;",
    "namespace cg = cooperative_groups; __device__ void h(cg::thread_block) {}",
    "namespace outer::inner { extern \"C\" { __device__ int v; } }",
    "#if A\n__device__ void r() {\n#else\n__device__ void r(int) {\n#endif\n}",
});

constexpr auto forHost = std::to_array<std::string_view>({
    R"(int main() { k<<<1, 1>>>({}); puts("}\""); })",
    "static void launch() {\n  each([] __device__(int) {});\n}",
    "struct Timer { std::vector<int> laps; };",
    "Timer::Timer() : laps{1}, more{2} { start(); }",
    "struct Timer timerOf() { return {}; }",
    "const std::map<int, int> limits = {{1, 2}};",
    "const char *script = R\"x(}\n)\";)x\";",
    "int a = 0;",
    "using std::cout;",
    "static_assert(sizeof(Timer) > 1);",
    "template <class T> bool operator<(const Timer &, T) { return true; }",
    "__host__ void f(double);",
});

TEST(HostCode, GoesAndDeviceCodeStaysInAnyOrder) {
  std::mt19937 random(1);
  std::vector<std::pair<std::string, std::string>> pieces;
  pieces.reserve(forDevice.size() + forHost.size());
  for (const std::string_view piece : forDevice)
    pieces.emplace_back(piece, piece);
  for (const std::string_view piece : forHost)
    pieces.emplace_back(piece, blanked(std::string(piece)));
  for (int round = 0; round < 200; ++round) {
    std::ranges::shuffle(pieces, random);
    std::string text;
    std::string expected;
    for (const auto &[before, after] : pieces) {
      text += before + '\n';
      expected += after + '\n';
    }
    ASSERT_EQ(deviceCodeOf(text), expected);
  }
}

TEST(HostCode, TheContextUsesNamesAndDefinesMacros) {
  const std::string text = "struct Op {}; API void k() {}";
  EXPECT_EQ(deviceCodeOf(text, "#define API __global__\nk<Op>"), text);
  EXPECT_EQ(deviceCodeOf(text), blanked(text));
}

TEST(HostCode, BrokenTextKeepsItsLinesAndColumns) {
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int count = 0; count < 4; ++count) {
      const std::string_view piece = random() % 2 == 0 ? forDevice.at(random() % forDevice.size())
                                                       : forHost.at(random() % forHost.size());
      text += piece.substr(random() % piece.size(), random() % 40);
    }
    ASSERT_EQ(blanked(deviceCodeOf(text)), blanked(text)) << text;
  }
}

} // namespace
} // namespace lockstep::device::cuda
