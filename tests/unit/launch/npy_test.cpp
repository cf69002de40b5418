#include "launch/contents.h"
#include "launch/npy.h"

#include <gmock/gmock.h>

#include <format>
#include <fstream>

#include <unistd.h>

namespace lockstep::launch {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Npy : public testing::Test {
protected:
  void TearDown() override { std::filesystem::remove(path_); }

  void write(const std::string &bytes) const { std::ofstream(path_, std::ios::binary) << bytes; }

  void write(char version, const std::string &descriptor, const std::string &order,
             const std::string &shape, const std::string &data) const {
    const std::string header = std::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                           descriptor, order, shape);
    write("\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
          std::string(version == 1 ? 1 : 3, '\0') + header + data);
  }

  [[nodiscard]] TestFile fileOf(const std::string &type) const {
    return parseTestFile(
        (path_.parent_path() / "k.cl").string(),
        std::format("/*!\n[test]\nkernel_name: k\narg_in: 0 buffer {} file {}\n!*/", type,
                    path_.filename().string()));
  }

  [[nodiscard]] std::vector<short> read(const std::string &type) const {
    const TestFile file = fileOf(type);
    const Bytes bytes = dataOf(file.tests[0].arguments.inputs[0], file);
    std::vector<short> values(bytes.size() / 2);
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  void expectError(const std::string &type, const std::string &message) const {
    EXPECT_THAT([&] { return read(type); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }

  std::string six_ = "\1\0\2\0\3\0\4\0\5\0\6\0"s;

private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / std::format("lockstep-{}.npy", getpid());
};

TEST_F(Npy, ReadsEveryVersionAndOrder) {
  for (const char version : {'\1', '\2', '\3'}) {
    write(version, "'<i2'", "False", "(2, 3)", six_);
    EXPECT_THAT(read("short[]"), ElementsAre(1, 2, 3, 4, 5, 6));
  }
  EXPECT_THAT(read("short3[2]"), ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
  write(1, "'>i2'", "False", "(2L,)", six_);
  EXPECT_THAT(read("short[]"), ElementsAre(256, 512));
  write(1, "'<i2'", "True", "(2, 1, 3)", six_);
  EXPECT_THAT(read("short[6]"), ElementsAre(1, 3, 5, 2, 4, 6));
  write(1, "'<i2'", "False", "()", six_);
  EXPECT_THAT(read("short[]"), ElementsAre(1));
}

TEST_F(Npy, RefusesWhatDoesNotFit) {
  expectError("short[]", "cannot be read");
  write("1,2,3,4,5,6,7,8");
  expectError("short[]", "not in NumPy's .npy format");
  write(1, "'<f8'", "False", "(1,)", six_);
  expectError("float[]", "it holds float64, but float is float32");
  write(1, "[('a', '<i2')]", "False", "(1,)", six_);
  expectError("short[]", "it holds records");
  write(1, "'<i2'", "False", "(2, 3)", six_);
  expectError("short[3][2]", "its shape is [2][3], not [3][2]");
  expectError("short[7]", "short[7] needs 7 values");
  write(1, "'<i2'", "False", "(4294967296, 4294967296)", six_);
  expectError("short[]", "it ends before its array does");
  write(4, "'<i2'", "False", "(1,)", six_);
  expectError("short[]", "version 4");
}

TEST_F(Npy, WritesWhatItReads) {
  const std::vector<short> memory = {1, 2, 3, 0, 4, 5, 6, 0};
  const std::string bytes = dataFileOf("x.npy", {.type = {Scalar::Short, 3}, .shape = {2}},
                                       Api::OpenCL, std::as_bytes(std::span(memory)));
  EXPECT_THAT(bytes, HasSubstr("{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_EQ(bytes.substr(127), "\n" + six_);
  write(bytes);
  EXPECT_EQ(read("short3[]"), memory);
}

} // namespace
} // namespace lockstep::launch
