#include "launch/contents.h"
#include "launch/signature.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <ranges>

namespace lockstep::launch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TestFile fileWith(const std::string &keys, const std::string &path = "k.cl") {
  return parseTestFile(path, "/*!\n[test]\nkernel_name: k\n" + keys + "\n!*/\n");
}

std::string errorOf(const std::string &keys, const std::string &path = "k.cl") {
  try {
    std::ignore = fileWith(keys, path);
  } catch (const InputError &error) {
    return error.what();
  }
  return "no error";
}

template <class Value>
std::vector<Value> valuesOf(const std::string &argument, const std::string &path = "k.cl") {
  const TestFile file = fileWith("arg_in: 0 " + argument, path);
  const Bytes bytes = wholeDataOf(file.tests[0].arguments.inputs[0], file);
  std::vector<Value> values(bytes.size() / sizeof(Value));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

TEST(TestFile, MakesData) {
  EXPECT_THAT(valuesOf<int>("buffer int[] 1, 2, \\ # more\n 3"), ElementsAre(1, 2, 3));
  EXPECT_THAT(valuesOf<int>("buffer int[5] REPEAT 1 2"), ElementsAre(1, 2, 1, 2, 1));
  EXPECT_THAT(valuesOf<int>("buffer int[2][2] range 5 -2"), ElementsAre(5, 3, 1, -1));
  EXPECT_THAT(valuesOf<float>("buffer float[3] range 0.5"), ElementsAre(0.5, 1.5, 2.5));
  EXPECT_THAT(valuesOf<int>("buffer int2[3] repeat 0 [1]=7 8"), ElementsAre(0, 0, 7, 8, 0, 0));
}

TEST(TestFile, PadsVectorsOfThreeOnlyInOpenCL) {
  EXPECT_THAT(valuesOf<int>("buffer int3[2] repeat 1 2"), ElementsAre(1, 2, 1, 0, 2, 1, 2, 0));
  EXPECT_THAT(valuesOf<int>("buffer int3[2] repeat 1 2", "k.cu"), ElementsAre(1, 2, 1, 2, 1, 2));
}

TEST(TestFile, LaysOutStructsAsEachLanguageDoes) {
  const std::string record =
      "struct { short 1, struct { int 2, char 3 }, short3 4 5 6, char[2] 7 0 }";
  EXPECT_THAT(valuesOf<short>(record, "k.cu"), ElementsAre(1, 0, 2, 0, 3, 0, 4, 5, 6, 7));
  EXPECT_THAT(valuesOf<short>(record), ElementsAre(1, 0, 2, 0, 3, 0, 0, 0, 4, 5, 6, 0, 7, 0, 0, 0));
}

TEST(TestFile, RandomDataIsFixedByItsSeedAndFillsItsRange) {
  // The first outputs of SplitMix64 from 0.
  EXPECT_THAT(valuesOf<Bits>("buffer ulong[2] random seed 0"),
              ElementsAre(0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4));
  const auto whole = valuesOf<int>("buffer int[1000] random -3 3");
  EXPECT_EQ(std::ranges::min(whole), -3);
  EXPECT_EQ(std::ranges::max(whole), 3);
  const auto reals = valuesOf<float>("buffer float[1000] random -1 1");
  EXPECT_THAT(std::ranges::min(reals), testing::FloatNear(-0.99F, 0.01F));
  EXPECT_THAT(std::ranges::max(reals), testing::FloatNear(0.99F, 0.01F));
  const TestFile file = fileWith("arg_in: a buffer int[9] random\narg_in: b buffer int[9] random");
  const auto &inputs = file.tests[0].arguments.inputs;
  EXPECT_NE(dataOf(inputs[0], file), dataOf(inputs[1], file));
}

TEST(TestFile, WorksOutSizes) {
  const auto sizesOf = [](const std::string &keys) {
    const launch::Test test = fileWith(keys).tests[0];
    return std::tuple(test.dimensions, test.global, test.local);
  };
  constexpr Dim3 one = {1, 1, 1};
  EXPECT_EQ(sizesOf(""), std::tuple(1, one, one));
  EXPECT_EQ(sizesOf("global_size: 8 0 0"), std::tuple(1, Dim3{8, 1, 1}, one));
  EXPECT_EQ(sizesOf("global_size: 8 4\nlocal_size: NULL"),
            std::tuple(2, Dim3{8, 4, 1}, std::nullopt));
  EXPECT_EQ(sizesOf("dimensions: 1\nglobal_size: 6 6 6\nlocal_size: 2 2 2"),
            std::tuple(1, Dim3{6, 1, 1}, Dim3{2, 1, 1}));
  EXPECT_EQ(sizesOf("grid_size: 3\nblock_size: 4 2"), std::tuple(2, Dim3{12, 2, 1}, Dim3{4, 2, 1}));
}

TEST(TestFile, TestsTakeTheirDefaultsFromConfig) {
  const TestFile file = parseTestFile("k.cl", R"(/*! A comment for Doxygen. */ /*!
    [config]
    kernel_name: k
    global_size: 4
    arg_in: a int 1
    arg_in: b int 2
    [test]
    arg_in: b int 3
    [test]
    global_size: 8
  !*/)");
  EXPECT_EQ(file.tests[0].global[0], 4U);
  EXPECT_THAT(file.tests[0].arguments.inputs[1].contents.values, ElementsAre(3));
  EXPECT_EQ(file.tests[1].global[0], 8U);
  EXPECT_THAT(file.tests[1].arguments.inputs[1].contents.values, ElementsAre(2));
  EXPECT_EQ(file.labelOf(file.tests[1]), "k #2");
}

TEST(TestFile, ErrorsNameTheLineAndTheFix) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"globl_size: 4", "k.cl:4: unknown key 'globl_size'; did you mean 'global_size'?"},
      {"clc_version_min: 12", ":4: 'clc_version_min' belongs in [config]"},
      {"[tests]", ":4: unknown section [tests]; did you mean 'test'?"},
      {"[config]", ":4: [config] comes once, before the first [test]"},
      {"arg_in: 0 buffer int[4] 1 2\n3 4", ":5: '3 4' is neither"},
      {"arg_in: 0 buffer int[4] 1 \\\n2 x 4", ":5: arg_in: 'x' is no value"},
      {"arg_in: 0 buffer int[4] 1 2", "int[4] needs 4 values, but the list has 2"},
      {"arg_in: 0 buffer flaot[1] 1", "unknown type 'flaot'"},
      {"arg_in: 0 bufer float[1] 1", "did you mean 'buffer'?"},
      {"arg_in: buffer float[1] 1", "must come before 'buffer'"},
      {"arg_in: 0 float 1,5", "'1,5' is not a number"},
      {"arg_in: 0 buffer float[1] in.npy", "write 'file in.npy'"},
      {"arg_in: 0 buffer float[1] 1 tolerance 1", "applies only to an output"},
      {"arg_in: 0 buffer int[2] repeat 0 [2]=1", "past the last element"},
      {"arg_in: 0 buffer int[4294967296][4294967296] repeat 0", "at most 2^56 values"},
      {"arg_in: 0 int 1\narg_in: 0 int 2", ":5: arg_in: 0 is already given on line 4"},
      {"arg_in: 0 struct { int 1", "the } of a struct is missing"},
      {"arg_out: 0 int 1", "only a buffer or an image can be an output"},
      {"arg_out: 0 buffer int[1] 1 tolerance 2 ulp", "only to floating point"},
      {"arg_in: 0 image float 1 image_type 1d image_width 1 image_channel_order RG "
       "image_channel_data_type float",
       "a pixel of RG FLOAT has 8 bytes, but float has 4"},
      {"global_size: 1,024", "no comma within a number"},
      {"global_size: 4\ngrid_size: 2", ":5: 'grid_size' conflicts with 'global_size' on line 4"},
      {"dimensions: 2\nglobal_size: 4 0 0", ":2: a size is 0"},
      {"dimensions: 1\nglobal_size: 4 4", "a size has 2 numbers, but the launch has 1 dimension"},
      {"shared_bytes: 4", "shared_bytes is for CUDA"},
      {"sim_groups: 1", "outside the grid"},
      {"expect_test_fail: yes", "neither true nor false"},
  };
  for (const auto &[keys, message] : cases)
    EXPECT_THAT(errorOf(keys), HasSubstr(message));
  EXPECT_THAT(errorOf("global_size: 5\nblock_size: 2", "k.cu"), HasSubstr("give grid_size"));
}

TEST(Signature, NamesParametersOnlyWhereTheTextIsPlain) {
  const auto namesIn = [](std::string_view source, std::string_view kernel) {
    return parametersIn(source, kernel).value_or({}) | std::views::transform(&Declaration::name) |
           std::ranges::to<std::vector>();
  };
  EXPECT_THAT(
      namesIn("/* kernel void k(int no) */ void k(int nor); template <class T> __global__ "
              "void __launch_bounds__(64) k(Pair<T, int> p, // a, b\n T a[], int n = f(1, 2));",
              "space::k<std::size_t>"),
      ElementsAre("p", "a", "n"));
  EXPECT_THAT(namesIn("kernel void k(int a\n#if B\n, int b\n#endif\n) {}", "k"), ElementsAre());
  EXPECT_THAT(namesIn("kernel void k(int a, MORE) {}", "k"), ElementsAre());
  EXPECT_THAT(namesIn("__global__ void k(int a) {} __global__ void k(float b) {}", "k"),
              ElementsAre());
}

} // namespace
} // namespace lockstep::launch
