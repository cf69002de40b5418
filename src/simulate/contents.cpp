#include "simulate/contents.h"

#include "ir/shape.h"
#include "simulate/floats.h"
#include "simulate/pointers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace lockstep::simulate {
namespace {

constexpr std::uint8_t leftoverByte(std::int64_t offset, Bits copy) {
  const auto at = static_cast<Bits>(offset);
  return static_cast<std::uint8_t>(at % 4 == 0 ? leftoverAt(copy + at / 4) : 0);
}

void writeLeftovers(std::int64_t begin, std::int64_t end, Bits copy, std::uint8_t *values) {
  constexpr std::int64_t period = 4 * leftoverCount;
  constexpr std::int64_t stretch = 32 * period;
  static constexpr auto pattern = [] {
    std::array<std::uint8_t, stretch + period> bytes = {};
    for (std::size_t at = 0; at < bytes.size(); ++at)
      bytes[at] = leftoverByte(static_cast<std::int64_t>(at), 0);
    return bytes;
  }();
  const std::uint8_t *from = &pattern[(static_cast<Bits>(begin) + 4 * leftoverAt(copy)) % period];
  for (std::int64_t done = 0; done < end - begin; done += stretch)
    std::copy_n(from, std::min(stretch, end - begin - done), values + done);
}

/// Puts in the bytes of a range what it has of the pointers in an initial value.
void writePointers(const ir::Kernel &kernel, ir::ObjectId object, std::int64_t begin,
                   std::int64_t end, std::uint8_t *values) {
  const Pointers pointers(kernel.objects.size());
  for (const ir::Object::InitialPointer &pointer : kernel.objects[object].pointers) {
    const Bits bits =
        pointers.moved(pointers.to(pointer.target), static_cast<Bits>(pointer.targetOffset));
    const auto first = static_cast<std::int64_t>(pointer.byteOffset);
    for (std::int64_t at = std::max(begin, first); at < std::min(end, first + 8); ++at)
      values[at - begin] = static_cast<std::uint8_t>(bits >> 8 * (at - first));
  }
}

Bits scalarBits(const launch::Fill &fill, const ir::ScalarPlace &place) {
  if (place.type == ir::Type::Pointer)
    return Pointers::lost;
  const auto whole =
      static_cast<Bits>(fill.at(place.byteOffset / std::int64_t{ir::bytesOf(place.type)}));
  if (ir::isFloat(place.type))
    return fromReal(place.type, static_cast<double>(static_cast<std::int64_t>(whole)));
  return whole & lowMask(ir::bitsOf(place.type));
}

} // namespace

Contents::Contents(const ir::Kernel &owner, ir::ObjectId described, const launch::Launch &launch,
                   ir::Type filledAs, const launch::Argument *bound)
    : kernel_(owner), bound_(bound), object_(described), fillType_(filledAs),
      length_(kernel_.objects[object_].bytes) {
  const ir::Object &declared = kernel_.objects[object_];
  const bool isArgument = declared.origin == ir::Object::Origin::Argument;
  const bool isGlobal =
      declared.space == ir::Space::Global || declared.space == ir::Space::Constant;
  setByHost_ = isGlobal || (isArgument && declared.space == ir::Space::Private);
  if (declared.origin == ir::Object::Origin::DynamicShared && !length_)
    length_ = launch.sharedBytes;

  if (bound_ != nullptr) {
    length_ = bound_->bytes;
    addCells(bound_->cells);
    return;
  }
  const auto named = launch.buffers.find(declared.name);
  if (named == launch.buffers.end() || !(isGlobal || isArgument))
    return;
  const launch::Buffer &buffer = named->second;
  if (!length_)
    length_ = buffer.bytes;
  fill_ = buffer.fill;
  addCells(buffer.cells);
}

void Contents::addCells(const std::vector<launch::Cell> &cells) {
  for (const launch::Cell &cell : cells)
    for (unsigned byte = 0; byte < std::min<unsigned>(cell.bytes, sizeof cell.bits); ++byte)
      givenBytes_[cell.byteOffset + byte] = static_cast<std::uint8_t>(cell.bits >> 8 * byte);
}

Bits Contents::bitsAt(std::int64_t offset, unsigned bytes) const {
  std::array<std::uint8_t, sizeof(Bits)> values = {};
  std::array<Taint, sizeof(Bits)> taints = {};
  read(offset, offset + bytes, 0, values.data(), taints.data());
  return std::bit_cast<Bits>(values);
}

void Contents::readBound(std::int64_t begin, std::int64_t end, std::uint8_t *values,
                         Taint *taints) const {
  std::fill_n(values, end - begin, 0);
  std::fill_n(taints, end - begin, madeUp);
  const std::int64_t first = std::max<std::int64_t>(begin, 0);
  const std::int64_t last = std::min(end, static_cast<std::int64_t>(bound_->bytes));
  if (first >= last)
    return;
  if (!bound_->isUnknown)
    std::fill_n(taints + (first - begin), last - first, bound_->isUninitialised ? unwritten : 0);
  const std::int64_t period = std::ssize(bound_->input);
  std::uint8_t *to = values + (first - begin);
  for (std::int64_t done = 0, bytes = 0; period != 0 && done < last - first; done += bytes) {
    // What has been filled in serves as a longer period.
    const std::int64_t repeated = done - done % period;
    const std::int64_t from = (first + done) % period;
    bytes = std::min(last - first - done, repeated != 0 ? repeated : period - from);
    const void *source = &bound_->input[static_cast<std::size_t>(from)];
    std::memcpy(to + done, repeated != 0 ? to + (done - repeated) : source,
                static_cast<std::size_t>(bytes));
  }
  for (auto given = givenBytes_.lower_bound(begin);
       given != givenBytes_.end() && given->first < end; ++given) {
    values[given->first - begin] = given->second;
    taints[given->first - begin] = 0;
  }
}

void Contents::read(std::int64_t begin, std::int64_t end, Bits copy, std::uint8_t *values,
                    Taint *taints) const {
  if (bound_ != nullptr && setByHost_)
    return readBound(begin, end, values, taints);
  const std::vector<std::uint8_t> &fixed = kernel_.objects[object_].contents;
  if (fixed.empty() && !setByHost_ && begin >= 0) {
    writeLeftovers(begin, end, copy, values);
    std::fill_n(taints, end - begin, unwritten);
    return;
  }
  if (!fixed.empty() || !setByHost_) {
    const Taint elsewhere = fixed.empty() ? unwritten : madeUp;
    for (std::int64_t at = begin; at < end; ++at) {
      const bool isFixed = at >= 0 && at < std::ssize(fixed);
      values[at - begin] = isFixed ? fixed[static_cast<std::size_t>(at)] : leftoverByte(at, copy);
      taints[at - begin] = isFixed ? 0 : elsewhere;
    }
    writePointers(kernel_, object_, begin, end, values);
    return;
  }
  for (std::int64_t at = begin; at < end;) {
    const ir::ScalarPlace place =
        fillType_ == ir::Type::Void
            ? ir::scalarAt(kernel_, object_, at)
            : ir::ScalarPlace{at & -std::int64_t{ir::bytesOf(fillType_)}, fillType_};
    const Bits bits = scalarBits(fill_, place);
    const std::int64_t stop = std::min(end, place.byteOffset + ir::bytesOf(place.type));
    do {
      values[at - begin] = static_cast<std::uint8_t>(bits >> 8 * ((at - place.byteOffset) % 8));
      taints[at - begin] = place.type == ir::Type::Pointer ? madeUp : 0;
    } while (++at < stop);
  }
  for (auto given = givenBytes_.lower_bound(begin);
       given != givenBytes_.end() && given->first < end; ++given)
    values[given->first - begin] = given->second;
}

} // namespace lockstep::simulate
