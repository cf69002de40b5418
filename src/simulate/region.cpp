#include "simulate/region.h"

#include <algorithm>
#include <limits>

namespace lockstep::simulate {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

/// More than any device gives a thread.
constexpr std::int64_t largestPrivateObject = std::int64_t{1} << 31;

} // namespace

Region::Region(const ir::Kernel &kernel, ir::ObjectId object, const Contents &initial, Bits place)
    : contents_(initial), place_(place), addressSpace_(kernel.objects[object].space),
      lowest_(Limits::min()), end_(Limits::max()) {
  // What an earlier launch left may have the addresses of another kernel.
  hasOwnPointers = kernel.purpose == ir::Purpose::Run && !kernel.objects[object].contents.empty() &&
                   !initial.isBound();
  // A sampler gives a meaning to coordinates outside an image.
  if (kernel.objects[object].origin == ir::Object::Origin::Image)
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
  lowest_ = 0;
  end_ = static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, Limits::max()));
}

void Region::initialise(Page &page, std::int64_t first) const {
  for (unsigned done = 0; done < pageBytes;) {
    std::int64_t begin = first + done;
    std::int64_t bytes = pageBytes - done;
    Bits place = place_;
    if (laneStride_ != 0) {
      place += static_cast<Bits>(begin / laneStride_);
      begin %= laneStride_;
      bytes = std::min(bytes, laneStride_ - begin);
    }
    contents_.read(begin, begin + bytes, place, &page.values[done], &page.taints[done]);
    done += static_cast<unsigned>(bytes);
  }
}

Word Region::readAcrossPages(Lane lane, std::int64_t offset, unsigned bytes) {
  const unsigned head = pageBytes - withinPage(offset + lane * laneStride_);
  const Word low = read(lane, offset, head);
  const Word high = read(lane, offset + head, bytes - head);
  return {low.bits | high.bits << 8 * head, low.taints | high.taints << 8 * head};
}

void Region::write(Lane lane, std::int64_t offset, unsigned bytes, Word word) {
  const std::int64_t at = offset + lane * laneStride_;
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
