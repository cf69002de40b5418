#pragma once

#include "launch/job.h"

#include <cereal/cereal.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <cstring>
#include <span>

/// Binary archives in memory. Unlike cereal's own, the reader trusts no length, since a driver can
/// overwrite anything in its process.
namespace lockstep::device {

class Writer : public cereal::OutputArchive<Writer, cereal::AllowEmptyClassElision> {
public:
  Writer() : OutputArchive(this) {}

  void transfer(const void *data, std::size_t size) {
    bytes.append_range(std::span(static_cast<const std::byte *>(data), size));
  }

  launch::Bytes bytes;
};

class Reader : public cereal::InputArchive<Reader, cereal::AllowEmptyClassElision> {
public:
  explicit Reader(std::span<const std::byte> bytes) : InputArchive(this), rest_(bytes) {}

  [[nodiscard]] bool isAtEnd() const { return rest_.empty(); }

  void expect(std::size_t size) const {
    if (size > rest_.size())
      throw cereal::Exception("a message ends too soon");
  }

  void transfer(void *data, std::size_t size) {
    expect(size);
    std::ranges::copy(rest_.first(size), static_cast<std::byte *>(data));
    rest_ = rest_.subspan(size);
  }

private:
  std::span<const std::byte> rest_;
};

template <class Type>
concept Archive = std::same_as<Type, Writer> || std::same_as<Type, Reader>;

template <class Number>
  requires std::is_arithmetic_v<Number>
void serialize(Archive auto &archive, Number &number) {
  archive.transfer(&number, sizeof number);
}

inline void serialize(Reader &archive, bool &truth) {
  std::uint8_t byte = 0;
  archive(byte);
  truth = byte != 0;
}

template <class Data>
void serialize(Archive auto &archive, cereal::BinaryData<Data> &binary) {
  archive.transfer(binary.data, binary.size);
}

template <class Value>
void serialize(Archive auto &archive, cereal::NameValuePair<Value> &pair) {
  archive(pair.value);
}

template <Archive Which, class Size>
void serialize(Which &archive, cereal::SizeTag<Size> &tag) {
  archive(tag.size);
  if constexpr (std::same_as<Which, Reader>)
    archive.expect(tag.size);
}

[[nodiscard]] std::string bytesOf(const auto &...values) {
  Writer writer;
  writer(values...);
  return {reinterpret_cast<const char *>(writer.bytes.data()), writer.bytes.size()};
}

} // namespace lockstep::device

CEREAL_SETUP_ARCHIVE_TRAITS(lockstep::device::Reader, lockstep::device::Writer)
