#include "launch/npy.h"

#include "support/error.h"
#include "support/text.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <fstream>

namespace lockstep::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint64_t mostHeaderBytes = 1U << 16U;

/// With no byte order. NumPy has no bfloat16, whose bits its users keep in integers.
std::string codeOf(Scalar scalar) {
  if (scalar == Scalar::Bool)
    return "b1";
  if (scalar == Scalar::BFloat16)
    return "u2";
  return std::format("{}{}", isReal(scalar) ? 'f' : isSigned(scalar) ? 'i' : 'u', bytesOf(scalar));
}

/// "float32" for "f4".
std::string dtypeOf(std::string_view code) {
  constexpr std::string_view letters = "iufc";
  constexpr std::array names = {"int", "uint", "float", "complex"};
  unsigned bytes = 0;
  if (code.size() < 2 || !letters.contains(code[0]) ||
      std::from_chars(&code[1], std::to_address(code.end()), bytes).ec != std::errc())
    return code == "b1" ? "bool" : std::format("'{}'", code);
  return std::format("{}{}", names.at(letters.find(code[0])), 8 * bytes);
}

bool holds(std::string_view code, Scalar scalar) {
  return code == codeOf(scalar) || (code == "b1" && bytesOf(scalar) == 1) ||
         (code == "V2" && scalar == Scalar::BFloat16) ||
         (code == "c8" && scalar == Scalar::Float) || (code == "c16" && scalar == Scalar::Double);
}

/// What follows a key in the header, which is a Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos)
    throw InputError(std::format("its header has no '{}'", key));
  return trim(header.substr(colon + 1));
}

std::vector<std::uint64_t> shapeIn(std::string_view value) {
  if (!value.starts_with('(') || !value.contains(')'))
    throw InputError("its header has no valid shape");
  std::vector<std::uint64_t> shape;
  for (std::string_view part : split(value.substr(1, value.find(')') - 1), ',')) {
    part = trim(part);
    // Python 2 wrote long integers as 3L.
    if (part.ends_with('L'))
      part.remove_suffix(1);
    if (!part.empty())
      shape.push_back(parseScalar(part, Scalar::ULong));
  }
  return shape;
}

std::string textAt(const fs::path &file, std::uint64_t offset, std::uint64_t count) {
  const Bytes bytes = readBytes(file, offset, count);
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

Bytes inCOrder(const Bytes &data, const std::vector<std::uint64_t> &shape, std::size_t itemBytes) {
  std::vector<std::uint64_t> strides(shape.size(), itemBytes);
  for (std::size_t axis = 1; axis < shape.size(); ++axis)
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  Bytes ordered(data.size());
  std::vector<std::uint64_t> index(shape.size());
  for (std::size_t to = 0, from = 0; to < ordered.size(); to += itemBytes) {
    std::copy_n(&data[from], itemBytes, &ordered[to]);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis])
        break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return ordered;
}

} // namespace

std::uint64_t sizeOfFile(const fs::path &file) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(file, error);
  if (error)
    throw InputError("cannot be read: " + error.message());
  return bytes;
}

Bytes readBytes(const fs::path &file, std::uint64_t offset, std::uint64_t count) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    throw InputError("cannot be opened");
  Bytes bytes(count);
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(reinterpret_cast<char *>(bytes.data()), static_cast<std::streamsize>(count)))
    throw InputError("it ends too soon");
  return bytes;
}

NpyHeader readNpyHeader(const fs::path &file, Scalar scalar) {
  const std::uint64_t fileBytes = sizeOfFile(file);
  const std::string start = textAt(file, 0, std::min<std::uint64_t>(fileBytes, 12));
  if (start.size() < 12 || !start.starts_with(magic))
    throw InputError("it is not in NumPy's .npy format; write it with numpy.save");
  const int version = static_cast<unsigned char>(start[magic.size()]);
  if (version < 1 || version > 3)
    throw InputError(std::format("its format has version {}, and 1 to 3 are known", version));
  const std::size_t textStart = version == 1 ? 10 : 12;
  std::uint64_t textBytes = 0;
  for (std::size_t at = textStart; at-- > 8;)
    textBytes = textBytes << 8U | static_cast<unsigned char>(start[at]);
  if (textBytes > mostHeaderBytes)
    throw InputError(std::format("its header exceeds {} bytes", mostHeaderBytes));
  const std::string text = textAt(file, textStart, textBytes);

  const std::string_view quoted = valueOf(text, "descr");
  if (!quoted.starts_with('\'') && !quoted.starts_with('"'))
    throw InputError("it holds records; save one field, or array.view('uint8')");
  NpyHeader header{.descriptor = std::string(quoted.substr(1, quoted.find(quoted[0], 1) - 1)),
                   .shape = shapeIn(valueOf(text, "shape")),
                   .isFortranOrder = valueOf(text, "fortran_order").starts_with("True"),
                   .dataOffset = textStart + textBytes};
  std::string_view code = header.descriptor;
  code.remove_prefix(std::min(code.find_first_not_of("<>|="), code.size()));
  if (!holds(code, scalar))
    throw InputError(std::format("it holds {}, but {} is {}; change the type here, or save "
                                 "array.astype('{}')",
                                 dtypeOf(code), Type{scalar}.name(), dtypeOf(codeOf(scalar)),
                                 dtypeOf(codeOf(scalar))));
  header.count = code.starts_with('c') ? 2 : 1;
  const std::uint64_t room = (fileBytes - header.dataOffset) / bytesOf(scalar);
  if (std::ranges::contains(header.shape, 0))
    throw InputError("its array is empty");
  for (const std::uint64_t length : header.shape)
    header.count = length > room / header.count ? room + 1 : header.count * length;
  if (header.count > room)
    throw InputError("it ends before its array does");
  return header;
}

Bytes readNpy(const fs::path &file, Scalar scalar) {
  const NpyHeader header = readNpyHeader(file, scalar);
  const std::size_t bytes = bytesOf(scalar);
  Bytes data = readBytes(file, header.dataOffset, header.count * bytes);
  if (header.descriptor.starts_with('>'))
    for (std::size_t at = 0; at < data.size(); at += bytes)
      std::ranges::reverse(std::span(data).subspan(at, bytes));
  if (!header.isFortranOrder || header.shape.size() < 2)
    return data;
  return inCOrder(data, header.shape, header.descriptor.contains('c') ? 2 * bytes : bytes);
}

std::string npyHeaderOf(Scalar scalar, std::span<const std::uint64_t> shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t textStart = 10;
  std::string lengths;
  for (const std::uint64_t length : shape)
    lengths += std::format("{}{}", lengths.empty() ? "" : ", ", length);
  std::string text = std::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 bytesOf(scalar) == 1 ? '|' : '<', codeOf(scalar), lengths,
                                 shape.size() == 1 ? "," : "");
  text.append(alignment - 1 - (textStart + text.size()) % alignment, ' ').push_back('\n');
  std::string header(magic);
  header += {1, 0, static_cast<char>(text.size() & 0xFFU), static_cast<char>(text.size() >> 8U)};
  return header + text;
}

} // namespace lockstep::launch
