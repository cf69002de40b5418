#include "launch/constants.h"
#include "launch/syntax.h"
#include "launch/test_file.h"
#include "support/check_names.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::launch {
namespace {

constexpr std::size_t lineWidth = 98;

std::string_view nameOf(std::uint32_t value, std::span<const Constant> constants) {
  const auto found = std::ranges::find(constants, value, &Constant::value);
  if (found == constants.end())
    throw InputError(std::format("a launch file has no name for OpenCL's constant {:#x}", value));
  return found->name;
}

class Writer {
public:
  explicit Writer(const TestFile &file) : file_(file) {}

  std::string write() && {
    writeConfig();
    for (const Test &test : file_.tests)
      writeTest(test);
    return std::move(text_) + '\n';
  }

private:
  void key(std::string_view name) {
    text_ += '\n';
    lineStart_ = text_.size();
    text_.append(name).push_back(':');
  }

  void word(std::string_view text) {
    if (text_.size() - lineStart_ + text.size() >= lineWidth && !text_.ends_with(':')) {
      text_ += " \\\n";
      lineStart_ = text_.size();
      text_ += "   ";
    }
    text_.append(" ").append(text);
  }

  void entry(std::string_view name, std::string_view value) {
    key(name);
    word(value);
  }

  void textEntry(std::string_view name, std::string_view value) {
    if (!value.empty())
      entry(name, asValue(value));
  }

  void listEntry(std::string_view name, const std::vector<std::string> &words) {
    if (!words.empty())
      key(name);
    for (const std::string &each : words)
      word(asWord(each));
  }

  template <class Value>
  void changedEntry(std::string_view name, Value value, Value usual) {
    if (value != usual)
      entry(name, std::format("{}", value));
  }

  static std::string listOf(const Dim3 &values, unsigned dimensions) {
    const auto digits = [](std::uint64_t value) { return std::to_string(value); };
    return join(values | std::views::take(dimensions) | std::views::transform(digits), " ");
  }

  void writeConfig() {
    const Requirements &needs = file_.requirements;
    text_ = "[config]";
    textEntry("name", file_.name);
    if (file_.api != apiOf(file_.sourceFile.empty() ? file_.path : file_.sourceFile))
      entry("language", file_.api == Api::Cuda ? "cuda" : "opencl");
    textEntry("program_source_file", file_.sourceFile);
    listEntry("build_options", file_.options);
    listEntry("sim_build_options", file_.simulatorOptions);
    changedEntry("clc_version_min", needs.leastLanguage.value_or(0), 0U);
    changedEntry("clc_version_max", needs.greatestLanguage.value_or(0), 0U);
    textEntry("platform_regex", needs.platformPattern);
    textEntry("device_regex", needs.devicePattern);
    listEntry("require_platform_extensions", needs.platformExtensions);
    listEntry("require_device_extensions", needs.deviceExtensions);
    changedEntry("need_image_support", needs.images, false);
    if (file_.expectsBuildFailure)
      entry("expect_build_fail", *file_.expectsBuildFailure ? "true" : "false");
  }

  void writeSizes(const Test &test) {
    // Other programs that read the format take exactly three numbers.
    if (file_.api == Api::OpenCL) {
      entry("dimensions", std::to_string(test.dimensions));
      entry("global_size", listOf(test.global, 3));
      entry("local_size", test.local ? listOf(*test.local, 3) : "NULL");
      if (test.offset != Dim3{})
        entry("global_offset", listOf(test.offset, 3));
      return;
    }
    const Dim3 block = test.local.value_or(Dim3{1, 1, 1});
    Dim3 grid;
    std::ranges::transform(test.global, block, grid.begin(), std::divides());
    if (test.dimensions == 3 && test.global[2] == 1)
      entry("dimensions", "3");
    entry("grid_size", listOf(grid, test.dimensions));
    entry("block_size", listOf(block, test.dimensions));
    changedEntry<std::uint64_t>("shared_bytes", test.sharedBytes, 0);
  }

  void writeSettings(const SimulatorSettings &settings, unsigned dimensions) {
    const SimulatorSettings usual;
    if (settings.checks) {
      const auto name = [](DefectKind kind) { return defectNames.at(std::to_underlying(kind)); };
      entry("sim_checks", settings.checks->empty()
                              ? "none"
                              : join(*settings.checks | std::views::transform(name), ","));
    }
    if (!settings.groups.empty())
      key("sim_groups");
    for (const Dim3 &group : settings.groups)
      word(listOf(group, dimensions) + (&group == &settings.groups.back() ? "" : ","));
    changedEntry("sim_interleave", settings.interleaves, usual.interleaves);
    changedEntry("sim_order", settings.orderSeed, usual.orderSeed);
    changedEntry("sim_benign_tolerance", settings.toleratesBenignRaces, usual.toleratesBenignRaces);
    changedEntry("sim_races_between_groups", settings.racesBetweenGroups, usual.racesBetweenGroups);
    changedEntry("sim_warp_sync", settings.lockStepWidth, usual.lockStepWidth);
    changedEntry("sim_sub_group_size", settings.subGroupSize, usual.subGroupSize);
    changedEntry("sim_steps_after_defect", settings.stepsAfterDefect, usual.stepsAfterDefect);
  }

  void writeTest(const Test &test) {
    text_ += "\n\n[test]";
    textEntry("name", test.name);
    textEntry("kernel_name", test.kernel);
    listEntry("build_options", test.options);
    writeSizes(test);
    writeSettings(test.simulator, test.dimensions);
    changedEntry("expect_test_fail", test.expectsMismatch, false);
    changedEntry("strict_nan_inf", test.isStrict, isStrictByDefault(test, file_.api));
    writeOperands("arg_in", test.arguments.inputs);
    writeOperands("variable_in", test.variables.inputs);
    writeOperands("arg_out", test.arguments.outputs);
    writeOperands("variable_out", test.variables.outputs);
    if (test.printed && test.printed->empty())
      entry("expect_printf", "NULL");
    for (const std::string &line : test.printed.value_or({}))
      entry("expect_printf", line == "NULL" ? "\"NULL\"" : asValue(line));
  }

  void writeOperands(std::string_view name, const std::vector<Operand> &operands) {
    for (const Operand &operand : operands) {
      entry(name, operand.name);
      if (name.starts_with("arg") &&
          (operand.kind == Operand::Kind::Buffer || operand.kind == Operand::Kind::Null))
        word("buffer");
      writeOperand(operand, name.ends_with("_out"));
      const auto &[absolute, relative, ulps] = operand.tolerance;
      for (const auto &[amount, unit] :
           {std::pair(absolute, ""), {relative, " relative"}, {ulps, " ulp"}})
        if (amount != 0)
          word(std::format("tolerance {}{}", amount, unit));
      if (!operand.saveAs.empty())
        word("save " + asWord(operand.saveAs));
    }
  }

  void writeOperand(const Operand &operand, bool isOutput) {
    using enum Operand::Kind;
    switch (operand.kind) {
    case Struct:
      word("struct {");
      for (const Operand &member : operand.members) {
        writeOperand(member, false);
        text_ += &member == &operand.members.back() ? "" : ",";
      }
      word("}");
      break;
    case Sampler:
      word(std::format("sampler normalized_coords {:d}", operand.sampler.normalisedCoordinates));
      word(std::format("addressing_mode {}", nameOf(operand.sampler.addressing, addressingModes)));
      word(std::format("filter_mode {}", nameOf(operand.sampler.filter, filterModes)));
      break;
    case Image:
      word("image " + operand.type.name());
      writeContents(operand, isOutput);
      writeImage(operand.image);
      break;
    case Same: word("same_as " + operand.sameAs); break;
    case Local: word("local " + operand.typeName()); break;
    case Null: word(operand.typeName() + " NULL"); break;
    case Value:
    case Buffer: word(operand.typeName()); writeContents(operand, isOutput);
    }
  }

  void writeImage(const Image &image) {
    word(std::format("image_type {}", nameOf(image.type, imageTypes)));
    const Constant &type = *std::ranges::find(imageTypes, image.type, &Constant::value);
    for (unsigned axis = 0; axis < type.count; ++axis)
      word(std::format("{} {}", nameOfLength(type, axis), image.size.at(axis)));
    word(std::format("image_channel_order {}", nameOf(image.channelOrder, channelOrders)));
    word(std::format("image_channel_data_type {}", nameOf(image.channelType, channelTypes)));
  }

  void writeContents(const Operand &operand, bool isOutput) {
    using enum Contents::Kind;
    const Contents &contents = operand.contents;
    const Scalar scalar = operand.type.scalar;
    switch (contents.kind) {
    case None:
      if (!isOutput)
        word("uninitialised");
      break;
    case Values: break;
    case Repeat: word("repeat"); break;
    case Range: word("range"); break;
    case Random: word("random"); break;
    case File: word("file " + asWord(contents.file));
    }
    for (const Bits bits : contents.values)
      word(textOf(bits, contents.kind == Range ? rangeScalarOf(scalar) : scalar));
    if (contents.seed)
      word(std::format("seed {}", *contents.seed));
    for (const Patch &patch : contents.patches)
      for (std::string start = std::format("[{}]=", patch.element); const Bits bits : patch.values)
        word(std::exchange(start, "") + textOf(bits, scalar));
  }

  const TestFile &file_;
  std::string text_;
  std::size_t lineStart_ = 0;
};

} // namespace

std::string textOf(const TestFile &file) {
  std::string tests = Writer(file).write();
  if (!file.sourceFile.empty())
    return tests;
  std::string source = file.source;
  if (isProgramTest(file.path))
    return tests + "\n[program source]\n" +
           source.substr(std::min(source.find_first_not_of('\n'), source.size()));
  const std::string comment = "/*!\n" + tests + "!*/";
  const std::optional<std::string_view> old = findTestComment(source);
  if (!old)
    return comment + "\n\n" + source;
  return source.replace(static_cast<std::size_t>(old->data() - source.data()), old->size(),
                        comment);
}

} // namespace lockstep::launch
