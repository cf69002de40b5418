#include "launch/test_file.h"

#include "support/files.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <functional>

namespace lockstep::launch {
namespace {

std::uint64_t roundedUp(std::uint64_t bytes, unsigned alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

bool isAsInPiglit(const Operand &operand) {
  const Contents &contents = operand.contents;
  return operand.position() && operand.kind != Operand::Kind::Struct &&
         contents.kind != Contents::Kind::Range && contents.kind != Contents::Kind::File &&
         !contents.seed && contents.patches.empty() && operand.tolerance.relative == 0;
}

bool listsNanOrInfinity(const Operand &operand) {
  return std::ranges::any_of(operand.contents.values, [&](Bits bits) {
    return !std::isfinite(realOf(bits, operand.type.scalar));
  });
}

} // namespace

bool isStrictByDefault(const Test &test, Api api) {
  const auto &[inputs, outputs] = test.arguments;
  return api != Api::OpenCL || !std::ranges::all_of(inputs, isAsInPiglit) ||
         !std::ranges::all_of(outputs, isAsInPiglit) ||
         std::ranges::none_of(outputs, listsNanOrInfinity);
}

std::optional<std::size_t> Operand::position() const {
  std::size_t number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

std::string Operand::typeName() const { return type.name() + shapeText(shape); }

std::uint64_t Operand::elements() const {
  return std::ranges::fold_left(shape, std::uint64_t{1}, std::multiplies());
}

std::uint64_t Operand::bytes(Api api) const {
  if (kind != Kind::Struct)
    return elements() * type.bytes(api);
  std::uint64_t end = 0;
  for (const Operand &member : members)
    end = roundedUp(end, member.alignment(api)) + member.bytes(api);
  // An empty struct takes a byte in C++.
  return std::max<std::uint64_t>(roundedUp(end, alignment(api)), 1);
}

unsigned Operand::alignment(Api api) const {
  unsigned strictest = kind == Kind::Struct ? 1 : type.alignment(api);
  for (const Operand &member : members)
    strictest = std::max(strictest, member.alignment(api));
  return strictest;
}

Api apiOf(const std::string &path) {
  return extensionOf(path).starts_with(".cu") ? Api::Cuda : Api::OpenCL;
}

bool isProgramTest(const std::string &path) { return extensionOf(path) == ".program_test"; }

std::filesystem::path TestFile::resolve(const std::string &relative) const {
  return std::filesystem::path(path).parent_path() / relative;
}

void changePaths(std::vector<std::string> &options,
                 const std::function<std::string(const std::string &)> &change) {
  constexpr auto takePaths =
      std::to_array<std::string_view>({"-I", "-isystem", "-include", "--after", "--project-root"});
  bool isPath = false;
  for (std::string &word : options) {
    if (isPath)
      word = change(word);
    else if (word.starts_with("-I") && word.size() > 2)
      word = "-I" + change(word.substr(2));
    isPath = !isPath && std::ranges::contains(takePaths, word);
  }
}

Source TestFile::sourceWith(const std::vector<std::string> &moreOptions) const {
  Source built{.api = api,
               .name = sourceFile.empty() ? path : resolve(sourceFile).string(),
               .text = source,
               .options = options};
  built.options.append_range(moreOptions);
  changePaths(built.options, [this](const std::string &each) { return resolve(each).string(); });
  return built;
}

std::string TestFile::labelOf(const Test &test) const {
  return test.name.empty() ? std::format("{} #{}", test.kernel, &test - tests.data() + 1)
                           : test.name;
}

} // namespace lockstep::launch
