#include "launch/constants.h"
#include "launch/test_file.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace lockstep::launch {
namespace {

using Kind = Operand::Kind;

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  TestFile file() {
    TestFile file{.name = text(), .api = chance() ? Api::Cuda : Api::OpenCL, .source = "code\n"};
    api_ = file.api;
    file.path = chance() ? "k.program_test" : chance() ? "k.cl" : "k.cu";
    file.options = texts();
    file.simulatorOptions = texts();
    file.requirements = {.devicePattern = chance() ? "a b*/#[c]\\." : "",
                         .deviceExtensions = texts(),
                         .images = chance()};
    if (api_ == Api::OpenCL && chance())
      file.requirements.leastLanguage = 20;
    for (auto count = below(4); count > 0; --count)
      file.tests.push_back(test());
    return file;
  }

  /// A small change to a text, as a slip of the hand might make.
  std::string mutated(std::string text) {
    for (auto count = 1 + below(3); count > 0; --count) {
      const std::size_t from = below(text.size());
      const std::string piece = text.substr(from, below(12));
      const std::size_t to = below(text.size());
      text.replace(to, below(4), piece);
    }
    return text;
  }

private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool chance() { return below(2) == 0; }

  std::string text() {
    constexpr std::string_view letters = "ab 1#\"\\*/!{},:[]\t\xe9-";
    std::string text(below(8), ' ');
    std::ranges::generate(text, [&] { return letters[below(letters.size())]; });
    return text;
  }

  std::vector<std::string> texts() {
    std::vector<std::string> all(below(4));
    std::ranges::generate(all, [&] { return text(); });
    return all;
  }

  std::vector<Bits> values(std::uint64_t count, Scalar scalar) {
    std::vector<Bits> all(count);
    std::ranges::generate(
        all, [&] { return random_() & (scalar == Scalar::Bool ? 1 : maskOf(scalar)); });
    return all;
  }

  Operand typed(Kind kind, std::uint64_t lengths) {
    constexpr std::array lanes = {1U, 1U, 2U, 3U, 4U, 16U};
    Operand operand{.kind = kind};
    operand.type = {static_cast<Scalar>(below(scalarNames().size())),
                    lanes.at(below(lanes.size()))};
    while (operand.shape.size() < lengths)
      operand.shape.push_back(1 + below(5));
    return operand;
  }

  Operand filled(Operand operand) {
    using enum Contents::Kind;
    const Scalar scalar = operand.type.scalar;
    Contents &contents = operand.contents;
    switch (below(4)) {
    case 0: contents = {Values, values(operand.scalars(), scalar)}; break;
    case 1: contents = {Repeat, values(1 + below(5), scalar)}; break;
    case 2: contents = {Range, values(2, rangeScalarOf(scalar))}; break;
    default: contents = {Random, std::vector<Bits>(chance() ? 2 : 0, 1), random_()};
    }
    while (chance())
      contents.patches.push_back({below(operand.elements()), values(operand.type.lanes, scalar)});
    return operand;
  }

  Operand value(unsigned depth) {
    if (depth > 2 || chance())
      return filled(typed(Kind::Value, depth == 0 ? 0 : below(2)));
    Operand record{.kind = Kind::Struct};
    for (auto count = below(4); count > 0; --count)
      record.members.push_back(value(depth + 1));
    return record;
  }

  Operand memory() {
    if (below(4) != 0) {
      const Operand buffer = typed(Kind::Buffer, 1 + below(2));
      return below(4) == 0 ? buffer : filled(buffer);
    }
    const Constant &type = imageTypes.at(below(imageTypes.size()));
    Operand image = typed(Kind::Image, type.count);
    image.type = {Scalar::UChar, 2};
    image.image = {type.value, channelOrders[2].value, channelTypes[0].value};
    std::ranges::reverse_copy(image.shape, image.image.size.begin());
    return filled(image);
  }

  Operand input() {
    switch (below(6)) {
    case 0: return typed(Kind::Local, below(2));
    case 1: return typed(Kind::Null, 1);
    case 2:
      return {.kind = Kind::Sampler,
              .sampler = {chance(), addressingModes.at(below(5)).value, filterModes[1].value}};
    case 3: return value(0);
    default: return memory();
    }
  }

  Operand output(Operand operand) {
    operand.tolerance = {static_cast<double>(below(2)) / 3, static_cast<double>(below(2)) * 1e-7,
                         isReal(operand.type.scalar) ? static_cast<double>(below(3)) / 2 : 0};
    operand.saveAs = text();
    return operand;
  }

  launch::Test test() {
    launch::Test test{.name = text(), .kernel = "k<int, 2>", .options = texts()};
    test.dimensions = 1 + static_cast<unsigned>(below(3));
    Dim3 local = {1, 1, 1};
    for (unsigned axis = 0; axis < test.dimensions; ++axis) {
      local.at(axis) = 1 + below(3);
      test.global.at(axis) = local.at(axis) * (1 + below(3));
      test.offset.at(axis) = api_ == Api::OpenCL ? below(2) : 0;
    }
    test.local = api_ == Api::Cuda || chance() ? std::optional(local) : std::nullopt;
    test.sharedBytes = api_ == Api::Cuda ? below(3) : 0;
    const auto add = [](std::vector<Operand> &operands, const std::string &stem, Operand operand) {
      operand.name = stem + std::to_string(operands.size());
      operands.push_back(std::move(operand));
    };
    for (auto count = below(5); count > 0; --count)
      add(test.arguments.inputs, count % 2 == 0 ? "" : "in", input());
    while (chance())
      add(test.arguments.outputs, "out", output(memory()));
    while (chance())
      add(test.variables.inputs, "v", filled(typed(Kind::Buffer, below(2))));
    while (chance())
      add(test.variables.outputs, "v", output(typed(Kind::Buffer, below(2))));
    if (chance()) {
      test.printed = texts();
      test.expectsMismatch = chance();
      test.isStrict = chance();
    }
    if (chance())
      test.simulator = {chance() ? std::set{DefectKind::Race, DefectKind::Misalignment}
                                 : std::set<DefectKind>(),
                        std::vector<Dim3>(below(3)),
                        chance(),
                        below(3),
                        chance(),
                        chance(),
                        static_cast<std::uint32_t>(below(64)),
                        1 + below(64),
                        below(2)};
    return test;
  }

  std::mt19937_64 random_;
  Api api_ = Api::OpenCL;
};

/// Without what depends on where things stand in the text.
TestFile placeless(TestFile file) {
  file.source = file.source.substr(file.source.size() - 5);
  for (launch::Test &test : file.tests) {
    test.line = 0;
    for (Operands *operands : {&test.arguments, &test.variables})
      for (auto *list : {&operands->inputs, &operands->outputs})
        for (Operand &operand : *list)
          operand.line = 0;
  }
  return file;
}

TEST(RoundTrip, WhatIsWrittenReadsBackTheSame) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const TestFile file = Generator(seed).file();
    const std::string text = textOf(file);
    SCOPED_TRACE(text);
    const TestFile read = parseTestFile(file.path, text);
    ASSERT_TRUE(placeless(read) == file);
    ASSERT_EQ(textOf(read), text);
  }
}

TEST(RoundTrip, ADamagedFileIsRefusedWithItsNameOrReadsSteadily) {
  for (unsigned seed = 0; seed < 5000; ++seed) {
    Generator generator(seed);
    const TestFile file = generator.file();
    const std::string text = generator.mutated(textOf(file));
    SCOPED_TRACE(text);
    TestFile read;
    try {
      read = parseTestFile(file.path, text);
    } catch (const InputError &error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with(file.path + ":"));
      continue;
    }
    ASSERT_EQ(textOf(parseTestFile(file.path, textOf(read))), textOf(read));
  }
}

} // namespace
} // namespace lockstep::launch
