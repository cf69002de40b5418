#include "simulate/region.h"

#include <algorithm>
#include <limits>

namespace lockstep::simulate {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

/// More than any device gives a thread.
constexpr std::int64_t largestPrivateObject = std::int64_t{1} << 31;

/// As memcpy, without a call for the usual sizes.
void copyScalar(void *to, const void *from, unsigned bytes) {
  switch (bytes) {
  case 1: std::memcpy(to, from, 1); break;
  case 4: std::memcpy(to, from, 4); break;
  case 8: std::memcpy(to, from, 8); break;
  default: std::memcpy(to, from, bytes);
  }
}

} // namespace

Region::Region(const ir::Kernel &kernel, ir::ObjectId object, const Contents &initial, Bits place)
    : contents_(initial), place_(place), addressSpace_(kernel.objects[object].space),
      lowest_(Limits::min()), end_(Limits::max()) {
  // What an earlier launch left may have the addresses of another kernel.
  hasOwnPointers = kernel.purpose == ir::Purpose::Run && !kernel.objects[object].contents.empty() &&
                   initial.bound() == nullptr;
  // A sampler gives a meaning to coordinates outside an image.
  if (kernel.objects[object].origin == ir::Object::Origin::Image && initial.bound() == nullptr)
    return;
  if (kernel.language == ir::Language::OpenCL || addressSpace_ == ir::Space::Private)
    lowest_ = 0;
  if (const std::optional<std::uint64_t> bytes = contents_.bytes())
    setLength(*bytes);
  if (addressSpace_ == ir::Space::Private) {
    end_ = std::min(end_, largestPrivateObject);
    laneStride_ = std::max<std::int64_t>(end_, 1);
  }
}

void Region::setLength(std::uint64_t bytes) {
  knownLength_ = bytes;
  if (contents_.footprint != nullptr)
    contents_.footprint->bytes = bytes;
  lowest_ = 0;
  end_ = static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, Limits::max()));
}

void Region::flatten(Lane copies, bool isWritten, bool isDense) {
  const launch::Argument *bound = contents_.bound();
  if (!isWritten && bound != nullptr && bound->input.size() == bound->bytes &&
      bound->cells.empty() && !bound->isUninitialised && addressSpace_ >= ir::Space::Global)
    flat_ = std::make_unique<FlatBytes>(bound->input);
  else
    flat_ = std::make_unique<FlatBytes>(std::max(end_, laneStride_) * copies, isDense,
                                        std::bind_front(&Region::initialise, this));
}

void Region::renew(Bits place) {
  place_ = place;
  doubt_.store(0, std::memory_order_relaxed);
  flat_->forget();
}

void Region::initialise(std::int64_t first, std::int64_t last, std::uint8_t *values,
                        Taint *taints) const {
  for (std::int64_t done = 0; done < last - first;) {
    std::int64_t begin = first + done;
    std::int64_t bytes = last - begin;
    Bits place = place_;
    if (laneStride_ != 0) {
      place += static_cast<Bits>(begin / laneStride_);
      begin %= laneStride_;
      bytes = std::min(bytes, laneStride_ - begin);
    }
    contents_.read(begin, begin + bytes, place, values + done, taints + done);
    done += bytes;
  }
  if (contents_.footprint != nullptr && laneStride_ == 0)
    contents_.footprint->pages[first].assign(values, values + (last - first));
}

Word Region::readFlat(std::int64_t at, unsigned bytes) {
  flat_->prepare(at, at + bytes);
  Word word;
  copyScalar(&word.bits, flat_->values() + at, bytes);
  if (const Taint *taints = flat_->taints())
    copyScalar(&word.taints, taints + at, bytes);
  word.taints |= doubt() & lowMask(8 * bytes);
  return word;
}

void Region::writeFlat(std::int64_t at, unsigned bytes, Word word) {
  flat_->prepare(at, at + bytes);
  copyScalar(flat_->values() + at, &word.bits, bytes);
  if (word.taints != 0)
    flat_->allowTaints();
  if (Taint *taints = flat_->taints())
    copyScalar(taints + at, &word.taints, bytes);
}

void Region::copyOut(std::int64_t offset, std::span<std::byte> out) {
  if (flat_ == nullptr || out.empty() || offset < 0 || offset + std::ssize(out) > flat_->size()) {
    for (std::byte &byte : out) {
      byte = static_cast<std::byte>(flat_ == nullptr || holds(offset, 1) ? read(0, offset, 1).bits
                                                                         : 0);
      ++offset;
    }
    return;
  }
  flat_->prepare(offset, offset + std::ssize(out));
  std::memmove(out.data(), flat_->values() + offset, out.size());
}

std::optional<std::int64_t> Region::find(Taint taint, std::int64_t end,
                                         const std::function<bool(std::int64_t)> &counts) {
  if (flat_ != nullptr && flat_->taints() == nullptr && !isInDoubt())
    return std::nullopt;
  for (std::int64_t at = 0; at < end; at += sizeof(Bits)) {
    const auto bytes = static_cast<unsigned>(std::min<std::int64_t>(end - at, sizeof(Bits)));
    for (Bits found = read(0, at, bytes).taints & taint * Word::eachByte; found != 0;
         found &= found - 1)
      if (const std::int64_t offset = at + std::countr_zero(found) / 8; counts(offset))
        return offset;
  }
  return std::nullopt;
}

Word Region::readAcrossPages(Lane lane, std::int64_t offset, unsigned bytes) {
  const unsigned head = pageBytes - withinPage(offset + lane * laneStride_);
  const Word low = read(lane, offset, head);
  const Word high = read(lane, offset + head, bytes - head);
  return {low.bits | high.bits << 8 * head, low.taints | high.taints << 8 * head};
}

void Region::write(Lane lane, std::int64_t offset, unsigned bytes, Word word) {
  const std::int64_t at = offset + lane * laneStride_;
  if (flat_ != nullptr)
    return writeFlat(at, bytes, word);
  const unsigned head = std::min(bytes, pageBytes - withinPage(at));
  const Bits mask = lowMask(8 * head);
  const auto blend = [mask](std::uint8_t *to, Bits bits) {
    Bits old = 0;
    std::memcpy(&old, to, sizeof old);
    bits = (old & ~mask) | (bits & mask);
    std::memcpy(to, &bits, sizeof bits);
  };
  Page &page = pageAt(at);
  blend(&page.values[withinPage(at)], word.bits);
  blend(&page.taints[withinPage(at)], word.taints);
  if (head < bytes)
    write(lane, offset + head, bytes - head, {word.bits >> 8 * head, word.taints >> 8 * head});
}

} // namespace lockstep::simulate
