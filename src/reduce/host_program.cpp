#include "reduce/host_program.h"

#include "launch/contents.h"
#include "reduce/host_parts.h"
#include "run/binding.h"
#include "support/text.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace lockstep::reduce {
namespace {

using launch::Operand;

/// A literal of C, with a line for each of the text's.
std::string literalOf(std::string_view text) {
  std::string literal = "\"";
  for (const char &letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '\n')
      literal += &letter == &text.back() ? "\\n" : "\\n\"\n    \"";
    else if (letter == '"' || letter == '\\' || (letter == '?' && literal.ends_with('?')))
      literal += {'\\', letter};
    else
      literal += code < ' ' || code > '~' ? std::format("\\{:03o}", code) : std::string(1, letter);
  }
  return literal + '"';
}

std::string listOf(const launch::Dim3 &sizes) {
  return std::format("{{{}, {}, {}}}", sizes[0], sizes[1], sizes[2]);
}

class HostWriter {
public:
  explicit HostWriter(const launch::TestFile &file) : file_(file), test_(file.tests.front()) {}

  /// The arrays, and then the table that refers to them.
  std::string arguments() && {
    std::string rows;
    const std::vector<Operand> &outputs = test_.arguments.outputs;
    for (const Operand &input : test_.arguments.inputs) {
      const auto output = std::ranges::find(outputs, input.name, &Operand::name);
      rows +=
          rowOf({input.name, &input, output == outputs.end() ? nullptr : &*output}, kindOf(input));
    }
    for (const run::Binding &binding : run::bindVariables(file_, test_))
      rows += rowOf(binding, "VARIABLE");
    return std::format("{}static const struct Argument arguments[] = {{\n{}    {{0}}}};\n", arrays_,
                       rows);
  }

private:
  static std::string_view kindOf(const Operand &operand) {
    using enum Operand::Kind;
    switch (operand.kind) {
    case Buffer: return "BUFFER";
    case Null: return "NOTHING";
    case Local: return "LOCAL";
    case Image: return "IMAGE";
    case Sampler: return "SAMPLER";
    case Same: return "SAME";
    default: return "VALUE";
    }
  }

  static unsigned widthOf(const Operand &operand) {
    return operand.kind == Operand::Kind::Struct ? 1 : launch::bytesOf(operand.type.scalar);
  }

  std::string dataOf(const Operand *operand) {
    constexpr std::size_t valuesInLine = 8;
    if (operand == nullptr || (operand->contents.kind == launch::Contents::Kind::None &&
                               operand->kind != Operand::Kind::Struct))
      return "{0}";
    if (operand->contents.kind == launch::Contents::Kind::File)
      return std::format("{{NULL, 0, {}}}", literalOf(operand->contents.file));
    const launch::Bytes bytes = operand->contents.patches.empty()
                                    ? launch::dataOf(*operand, file_)
                                    : launch::wholeDataOf(*operand, file_);
    const unsigned width = widthOf(*operand);
    const std::string name = std::format("data{}", arrayCount_++);
    arrays_ += std::format("static const unsigned long long {}[] = {{", name);
    for (std::size_t index = 0; index < bytes.size() / width; ++index) {
      launch::Bits bits = 0;
      std::memcpy(&bits, &bytes[index * width], width);
      arrays_ += std::format("{}{:#x},", index % valuesInLine == 0 ? "\n    " : " ", bits);
    }
    arrays_ += "};\n";
    return std::format("{{{}, {}}}", name, bytes.size() / width);
  }

  [[nodiscard]] std::string moreOf(const Operand &operand) const {
    const auto &[type, order, channel, size] = operand.image;
    const auto &[isNormalised, addressing, filter] = operand.sampler;
    const std::vector<Operand> &inputs = test_.arguments.inputs;
    if (operand.kind == Operand::Kind::Image)
      return std::format("{:#x}, {:#x}, {:#x}, {}, {}, {}", type, order, channel, size[0], size[1],
                         size[2]);
    if (operand.kind == Operand::Kind::Sampler)
      return std::format("{:d}, {:#x}, {:#x}", isNormalised, addressing, filter);
    return std::to_string(operand.kind != Operand::Kind::Same
                              ? 0
                              : std::ranges::find(inputs, operand.sameAs, &Operand::name) -
                                    inputs.begin());
  }

  std::string outputOf(const Operand *output) {
    if (output == nullptr)
      return "0, 1, 0, {0}, 0, 0";
    const launch::Scalar scalar = output->type.scalar;
    const bool isReal = launch::isReal(scalar) && scalar != launch::Scalar::BFloat16;
    const auto &[absolute, relative, ulps] = output->tolerance;
    return std::format("'{}', {}, {:d}, {}, {}, {}",
                       isReal                     ? 'f'
                       : launch::isSigned(scalar) ? 'i'
                                                  : 'u',
                       widthOf(*output), output->type.storedLanes(file_.api) != output->type.lanes,
                       dataOf(output), absolute,
                       relative + (isReal ? std::ldexp(ulps, 1 - launch::precisionOf(scalar)) : 0));
  }

  std::string rowOf(const run::Binding &binding, std::string_view kind) {
    const Operand &operand = binding.operand();
    const std::string input = dataOf(binding.input);
    return std::format("    {{{}, {}, {}, {}, {}, {}, {{{}}}}},\n", literalOf(binding.name), kind,
                       operand.bytes(file_.api), widthOf(operand), input, outputOf(binding.output),
                       moreOf(operand));
  }

  const launch::TestFile &file_;
  const launch::Test &test_;
  std::string arrays_;
  unsigned arrayCount_ = 0;
};

std::vector<std::string> optionsOf(const launch::TestFile &file) {
  constexpr unsigned usualLanguage = 12;
  std::vector<std::string> options;
  for (const std::string &word : file.options)
    if (!options.empty() && options.back().size() == 2 && !word.starts_with('-'))
      options.back() += word;
    else
      options.push_back(word);
  if (const unsigned least = file.requirements.leastLanguage.value_or(0); least > usualLanguage)
    options.insert(options.begin(), std::format("-cl-std=CL{}.{}", least / 10, least % 10));
  return options;
}

} // namespace

HostProgram hostProgramOf(const launch::TestFile &file, const std::string &device) {
  const launch::Test &test = file.tests.front();
  const bool isCuda = file.api == launch::Api::Cuda;
  const std::vector<std::string> options = optionsOf(file);
  HostProgram host = {.command = isCuda ? "nvcc main.c -lcuda -lnvrtc && ./a.out"
                                        : "cc main.c -lOpenCL -lm && ./a.out",
                      .options = join(options, " ")};
  std::string optionList;
  for (const std::string &option : isCuda ? options : std::vector{host.options})
    optionList += literalOf(option) + ", ";
  host.text = std::format(
      "/* Build and run with: {} */\n{}{}\n"
      "static const char *source =\n    {};\n"
      "static const char *const kernelName = {}, *const deviceName = {};\n"
      "static const char *const options[] = {{{}NULL}};\n"
      "static const size_t global[] = {}, local[] = {}, {};\n{}{}{}",
      host.command,
      isCuda ? "#include <cuda.h>\n#include <nvrtc.h>\n"
             : "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n",
      host_parts::declarations, literalOf(file.source), literalOf(test.kernel), literalOf(device),
      optionList, listOf(test.global), listOf(test.local.value_or(launch::Dim3{})),
      isCuda ? std::format("sharedBytes = {}", test.sharedBytes)
             : std::format("offset[] = {}, dimensions = {}", listOf(test.offset), test.dimensions),
      HostWriter(file).arguments(), host_parts::common,
      isCuda ? host_parts::cuda : host_parts::openCL);
  return host;
}

} // namespace lockstep::reduce
