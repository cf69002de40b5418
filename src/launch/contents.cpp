#include "launch/contents.h"

#include "launch/npy.h"
#include "support/error.h"
#include "support/files.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

namespace lockstep::launch {
namespace {

bool isNpy(const std::string &name) { return extensionOf(name) == ".npy"; }

/// Number `index` of the SplitMix64 sequence. Stored files rely on it, so it must never change.
std::uint64_t randomAt(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t mixed = seed + (index + 1) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31U;
}

std::uint64_t seedOf(const Operand &operand) {
  std::uint64_t ofName = 0;
  for (const char letter : operand.name)
    ofName = randomAt(ofName, static_cast<unsigned char>(letter));
  return operand.contents.seed.value_or(ofName);
}

template <class ScalarAt>
Bytes generated(Type type, Api api, std::uint64_t elements, ScalarAt scalarAt) {
  Bytes data(elements * type.bytes(api));
  const Layout layout(type, api);
  for (std::uint64_t index = 0; index < elements * type.lanes; ++index)
    layout.store(data, index, scalarAt(index));
  return data;
}

Bytes rangeOf(const Operand &operand, Api api) {
  const Scalar scalar = operand.type.scalar;
  const Bits start = operand.contents.values[0];
  const Bits step = operand.contents.values[1];
  if (!isReal(scalar))
    return generated(operand.type, api, operand.elements(),
                     [&](std::uint64_t index) { return start + index * step; });
  return generated(operand.type, api, operand.elements(), [&](std::uint64_t index) {
    // Fused, so that no compiler's choice changes the result.
    return bitsOf(std::fma(static_cast<double>(index), std::bit_cast<double>(step),
                           std::bit_cast<double>(start)),
                  scalar);
  });
}

Bytes randomOf(const Operand &operand, Api api) {
  const Scalar scalar = operand.type.scalar;
  const std::vector<Bits> &ends = operand.contents.values;
  const std::uint64_t seed = seedOf(operand);
  if (isReal(scalar)) {
    const double low = ends.empty() ? 0 : realOf(ends[0], scalar);
    const double high = ends.empty() ? 1 : realOf(ends[1], scalar);
    return generated(operand.type, api, operand.elements(), [&](std::uint64_t index) {
      const double share = static_cast<double>(randomAt(seed, index) >> 11U) * 0x1p-53;
      return bitsOf(std::clamp(std::fma(share, high, (1 - share) * low), low, high), scalar);
    });
  }
  const Bits low = ends.empty() ? 0 : extended(ends[0], scalar);
  // Zero stands for all 2^64 values.
  const Bits choices =
      ends.empty() ? (scalar == Scalar::Bool ? 2 : 0) : extended(ends[1], scalar) - low + 1;
  return generated(operand.type, api, operand.elements(), [&](std::uint64_t index) {
    const std::uint64_t number = randomAt(seed, index);
    return choices == 0 ? number : low + number % choices;
  });
}

Bytes fileOf(const Operand &operand, const TestFile &file) {
  if (scalarsInFile(operand, file) != operand.scalars())
    throw InputError(operand.contents.file + " has changed its length");
  const std::filesystem::path path = file.resolve(operand.contents.file);
  Bytes data;
  naming(path.string(), [&] {
    data = isNpy(operand.contents.file) ? readNpy(path, operand.type.scalar)
                                        : readBytes(path, 0, operand.bytes(file.api));
  });
  if (data.size() == operand.bytes(file.api))
    return data;
  const Layout packed({operand.type.scalar}, file.api);
  return generated(operand.type, file.api, operand.elements(),
                   [&](std::uint64_t index) { return packed.load(data, index); });
}

Bytes structOf(const Operand &operand, const TestFile &file) {
  Bytes data;
  for (const Operand &member : operand.members) {
    while (data.size() % member.alignment(file.api) != 0)
      data.emplace_back();
    data.append_range(wholeDataOf(member, file));
  }
  data.resize(operand.bytes(file.api));
  return data;
}

} // namespace

Bytes dataOf(const Operand &operand, const TestFile &file) {
  if (operand.kind == Operand::Kind::Struct)
    return structOf(operand, file);
  using enum Contents::Kind;
  const Contents &contents = operand.contents;
  if (contents.kind == None)
    return {};
  if (contents.kind == Values || contents.kind == Repeat) {
    const std::size_t count = contents.values.size();
    const std::uint64_t round = count / std::gcd(count, std::size_t{operand.type.lanes});
    return generated(operand.type, file.api, std::min(round, operand.elements()),
                     [&](std::uint64_t index) { return contents.values[index % count]; });
  }
  if (operand.bytes(file.api) > mostDataBytes)
    throw InputError(std::format("only 'repeat' can fill more than {} GiB", mostDataBytes >> 30U));
  if (contents.kind == File)
    return fileOf(operand, file);
  return contents.kind == Range ? rangeOf(operand, file.api) : randomOf(operand, file.api);
}

Bytes wholeDataOf(const Operand &operand, const TestFile &file) {
  Bytes round = dataOf(operand, file);
  Bytes whole;
  std::ignore = contentsOf(
      {.bytes = operand.bytes(file.api), .input = round, .cells = cellsOf(operand, file.api)},
      whole);
  return whole.empty() ? std::move(round) : std::move(whole);
}

std::vector<Cell> cellsOf(const Operand &operand, Api api) {
  const Layout layout(operand.type, api);
  std::vector<Cell> cells;
  for (const Patch &patch : operand.contents.patches)
    for (std::uint64_t index = patch.element * operand.type.lanes; const Bits bits : patch.values)
      cells.push_back({static_cast<std::int64_t>(layout.offsetOf(index++)),
                       static_cast<std::uint8_t>(bytesOf(operand.type.scalar)), bits});
  return cells;
}

std::uint64_t scalarsInFile(const Operand &operand, const TestFile &file) {
  const std::filesystem::path path = file.resolve(operand.contents.file);
  std::uint64_t count = 0;
  naming(path.string(), [&] {
    if (!isNpy(operand.contents.file)) {
      const std::uint64_t bytes = sizeOfFile(path);
      if (bytes % operand.type.bytes(file.api) != 0)
        throw InputError(std::format("its {} bytes are no whole number of {}; only a name that "
                                     "ends in .npy is read as NumPy's format",
                                     bytes, operand.type.name()));
      count = bytes / operand.type.bytes(file.api) * operand.type.lanes;
      return;
    }
    const NpyHeader header = readNpyHeader(path, operand.type.scalar);
    count = header.count;
    // A transposed matrix has the right length too.
    const std::size_t shared = std::min(operand.shape.size(), header.shape.size());
    if (shared > 1 &&
        !std::equal(&header.shape[0], &header.shape[shared - 1], operand.shape.data()))
      throw InputError(std::format("its shape is {}, not {}", shapeText(header.shape),
                                   shapeText(operand.shape)));
  });
  return count;
}

std::string dataFileOf(const std::string &name, const Operand &operand, Api api,
                       std::span<const std::byte> memory) {
  const Type type = operand.type;
  std::string text;
  Bytes packed;
  if (isNpy(name)) {
    std::vector<std::uint64_t> shape = operand.shape;
    if (type.lanes > 1)
      shape.push_back(type.lanes);
    text = npyHeaderOf(type.scalar, shape);
    if (type.storedLanes(api) != type.lanes) {
      const Layout layout(type, api);
      packed = generated({type.scalar}, api, operand.scalars(),
                         [&](std::uint64_t index) { return layout.load(memory, index); });
      memory = packed;
    }
  }
  text.append(reinterpret_cast<const char *>(memory.data()), memory.size());
  return text;
}

} // namespace lockstep::launch
