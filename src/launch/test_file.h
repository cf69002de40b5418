#pragma once

#include "launch/job.h"
#include "launch/scalar.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

/// A launch file: a kernel and its tests. docs/launch-files.md describes the text.
namespace lockstep::launch {

/// Whole elements that replace those from `element` on.
struct Patch {
  std::uint64_t element = 0;
  std::vector<Bits> values;

  friend bool operator==(const Patch &, const Patch &) = default;
};

/// A sequence of scalars, which leaves out the padding of vectors.
struct Contents {
  enum class Kind : std::uint8_t {
    None,   ///< An input that is uninitialised, or an output with no expected value.
    Values, ///< One for each scalar.
    Repeat,
    Range,  ///< `values` are the start and the step, as doubles or as longs.
    Random, ///< `values` are empty, or the least and the greatest.
    File,
  };

  Kind kind = Kind::None;
  std::vector<Bits> values;
  /// Absent for one that follows from the operand's name.
  std::optional<std::uint64_t> seed;
  /// A `.npy` file or raw bytes, relative to the launch file.
  std::string file;
  std::vector<Patch> patches;

  friend bool operator==(const Contents &, const Contents &) = default;
};

/// The allowances add up.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
  double ulps = 0;

  friend bool operator==(const Tolerance &, const Tolerance &) = default;
};

/// What an argument or a variable holds before a launch, or is to hold after it.
struct Operand {
  /// Null is a null pointer, or local memory where the parameter points to that.
  /// Same is the buffer of the argument that `sameAs` names.
  enum class Kind : std::uint8_t { Value, Struct, Buffer, Null, Local, Image, Sampler, Same };

  /// A name, or the digits of an argument's position. Empty for a member of a struct.
  std::string name;
  Kind kind = Kind::Value;
  Type type;
  /// The lengths of an array or an image, outermost first. Empty for a single element.
  std::vector<std::uint64_t> shape;
  Contents contents;
  std::vector<Operand> members;
  Image image;
  Sampler sampler;
  Tolerance tolerance;
  /// Where to save an output, relative to the launch file.
  std::string saveAs;
  std::uint32_t line = 0;
  /// As that argument is named in its own line.
  std::string sameAs;

  [[nodiscard]] std::optional<std::size_t> position() const;
  /// "float4[8][8]"
  [[nodiscard]] std::string typeName() const;
  [[nodiscard]] std::uint64_t elements() const;
  [[nodiscard]] std::uint64_t scalars() const { return elements() * type.lanes; }
  [[nodiscard]] std::uint64_t bytes(Api api) const;
  [[nodiscard]] unsigned alignment(Api api) const;

  friend bool operator==(const Operand &, const Operand &) = default;
};

/// Memory that the kernel both reads and writes is in each list.
struct Operands {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;

  friend bool operator==(const Operands &, const Operands &) = default;
};

/// How a test wants the simulator to run it.
struct SimulatorSettings {
  /// Absent for all of them.
  std::optional<std::set<DefectKind>> checks;
  std::vector<Dim3> groups;
  bool interleaves = false;
  std::uint64_t orderSeed = 0;
  bool toleratesBenignRaces = true;
  bool racesBetweenGroups = true;
  std::uint32_t lockStepWidth = 0;
  std::uint64_t subGroupSize = 32;
  /// Zero to run to the end.
  std::uint64_t stepsAfterDefect = 0;

  friend bool operator==(const SimulatorSettings &, const SimulatorSettings &) = default;
};

/// Names with commas between them, `all` or `none`. Throws InputError.
[[nodiscard]] std::set<DefectKind> parseRunChecks(std::string_view text);

/// One launch, with the defaults of its file filled in.
struct Test {
  /// May be empty.
  std::string name;
  std::string kernel;
  /// They follow those of the file.
  std::vector<std::string> options;
  unsigned dimensions = 1;
  /// In threads, for CUDA too.
  Dim3 global = {1, 1, 1};
  /// Absent where OpenCL is to choose.
  std::optional<Dim3> local = Dim3{1, 1, 1};
  Dim3 offset = {0, 0, 0};
  std::uint64_t sharedBytes = 0;
  Operands arguments;
  Operands variables;
  /// The lines that the kernel is to print, in any order.
  std::optional<std::vector<std::string>> printed;
  /// It passes if an output differs from what is expected.
  bool expectsMismatch = false;
  /// Otherwise any value passes for an expected NaN, and any but a NaN for an infinity.
  bool isStrict = true;
  SimulatorSettings simulator;
  std::uint32_t line = 0;

  friend bool operator==(const Test &, const Test &) = default;
};

/// piglit's tests count on its tester's not checking NaNs and infinities. So a test that lists such
/// a value, and gives its data only in the ways that piglit has, is not strict unless it says so.
[[nodiscard]] bool isStrictByDefault(const Test &test, Api api);

/// What a device must have for the tests not to be skipped.
struct Requirements {
  /// Versions of OpenCL C, with 12 for 1.2.
  std::optional<unsigned> leastLanguage;
  std::optional<unsigned> greatestLanguage;
  /// POSIX extended regular expressions.
  std::string platformPattern;
  std::string devicePattern;
  std::vector<std::string> platformExtensions;
  std::vector<std::string> deviceExtensions;
  bool images = false;

  friend bool operator==(const Requirements &, const Requirements &) = default;
};

struct TestFile {
  /// As the user named it.
  std::string path;
  std::string name;
  Api api = Api::OpenCL;
  /// Relative to the launch file. Empty if the source is in the launch file itself.
  std::string sourceFile;
  /// Its lines have the numbers that they have in their file.
  std::string source;
  std::vector<std::string> options;
  /// They follow the rest, on the simulator alone.
  std::vector<std::string> simulatorOptions;
  Requirements requirements;
  /// If given, the build is itself a test.
  std::optional<bool> expectsBuildFailure;
  std::vector<Test> tests;
  /// Of the values that their types cannot hold, with the file and the line.
  std::string warning;

  /// Where a path that stands in the file leads.
  [[nodiscard]] std::filesystem::path resolve(const std::string &relative) const;
  /// What to build for a test with these options of its own, with paths resolved.
  [[nodiscard]] Source sourceWith(const std::vector<std::string> &moreOptions) const;
  /// A test's name, or else its kernel and its number.
  [[nodiscard]] std::string labelOf(const Test &test) const;

  friend bool operator==(const TestFile &, const TestFile &) = default;
};

/// Replaces each path among build options.
void changePaths(std::vector<std::string> &options,
                 const std::function<std::string(const std::string &)> &change);

/// Both go by the extension.
[[nodiscard]] Api apiOf(const std::string &path);
[[nodiscard]] bool isProgramTest(const std::string &path);

/// Whether a file with this name and this text means to be a launch file.
[[nodiscard]] bool isTestFile(const std::string &path, std::string_view text);

/// Both throw InputError, whose message starts with the file and the line. They read the source
/// and the headers of the data files that the text names.
[[nodiscard]] TestFile readTestFile(const std::string &path);
[[nodiscard]] TestFile parseTestFile(const std::string &path, std::string_view text);

/// The text to save under `file.path`, which must be a `.program_test` if there is a `sourceFile`.
/// In a source file the tests replace any that it had.
[[nodiscard]] std::string textOf(const TestFile &file);

} // namespace lockstep::launch
