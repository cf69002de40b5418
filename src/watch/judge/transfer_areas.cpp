#include "watch/judge/transfer_areas.h"

namespace lockstep::watch {
namespace {

class Collector {
public:
  Collector(const Call &call, const Outcome &outcome, const Objects &objects)
      : call_(call), outcome_(outcome), objects_(objects) {}

  // The numbers are the places of arguments.

  void run(bool writes, std::size_t object, std::size_t offset, Word bytes) {
    if (const auto memory = objects_.find<Memory>(call_[object]))
      add(memory, writes, {.begin = call_[offset], .rowBytes = bytes});
  }

  /// The two pitches are at `pitches` and the place after it.
  void rectangle(bool writes, std::size_t object, std::size_t origin, std::size_t region,
                 std::size_t pitches) {
    const launch::Dim3 size = triple(region);
    const Word rowPitch = call_[pitches] == 0 ? size[0] : call_[pitches];
    const Word slicePitch = call_[pitches + 1] == 0 ? size[1] * rowPitch : call_[pitches + 1];
    if (const auto memory = objects_.find<Memory>(call_[object]))
      add(memory, writes, boxOf(triple(origin), size, {1, rowPitch, slicePitch}));
  }

  /// Gives the number of bytes.
  Word pixels(bool writes, std::size_t object, std::size_t origin, std::size_t region) {
    const auto memory = objects_.find<Memory>(call_[object]);
    if (!memory)
      return 0;
    const Word pixel = memory->facts.pixelBytes;
    const launch::Dim3 &size = memory->facts.image.size;
    const Area area =
        boxOf(triple(origin), triple(region), {pixel, pixel * size[0], pixel * size[0] * size[1]});
    add(memory, writes, area);
    return area.rowBytes * area.rows * area.slices;
  }

  std::vector<Usage> usages;

private:
  [[nodiscard]] launch::Dim3 triple(std::size_t place) const {
    return outcome_.exit.value<launch::Dim3>(behind(place)).value_or(launch::Dim3{1, 1, 1});
  }

  static Area boxOf(launch::Dim3 origin, launch::Dim3 size, launch::Dim3 pitch) {
    return {(origin[0] * pitch[0]) + (origin[1] * pitch[1]) + (origin[2] * pitch[2]),
            size[0] * pitch[0],
            std::max<Word>(size[1], 1),
            pitch[1],
            std::max<Word>(size[2], 1),
            pitch[2]};
  }

  void add(const std::shared_ptr<Memory> &memory, bool writes, Area area) {
    area.begin += memory->facts.offset;
    const bool isKnown = outcome_.status() == CL_SUCCESS ||
                         (area.rowPitch == 0 && area.end() <= memory->whole().end());
    usages.push_back({memory, {{call_.id}, isKnown ? area : memory->whole(), writes}});
  }

  const Call &call_;
  const Outcome &outcome_;
  const Objects &objects_;
};

} // namespace

std::vector<Usage> usagesOfTransfer(const Call &call, const Outcome &outcome,
                                    const Objects &objects) {
  using enum Function;
  constexpr bool reads = false;
  constexpr bool writes = true;
  const bool mapsForWriting = (call[3] & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
  Collector uses(call, outcome, objects);
  switch (call.function()) {
  case EnqueueReadBuffer: uses.run(reads, 1, 3, call[4]); break;
  case EnqueueWriteBuffer: uses.run(writes, 1, 3, call[4]); break;
  case EnqueueFillBuffer: uses.run(writes, 1, 4, call[5]); break;
  case EnqueueMapBuffer: uses.run(mapsForWriting, 1, 4, call[5]); break;
  case EnqueueCopyBuffer:
    uses.run(reads, 1, 3, call[5]);
    uses.run(writes, 2, 4, call[5]);
    break;
  case EnqueueReadBufferRect: uses.rectangle(reads, 1, 3, 5, 6); break;
  case EnqueueWriteBufferRect: uses.rectangle(writes, 1, 3, 5, 6); break;
  case EnqueueCopyBufferRect:
    uses.rectangle(reads, 1, 3, 5, 6);
    uses.rectangle(writes, 2, 4, 5, 8);
    break;
  case EnqueueReadImage: uses.pixels(reads, 1, 3, 4); break;
  case EnqueueWriteImage:
  case EnqueueFillImage: uses.pixels(writes, 1, 3, 4); break;
  case EnqueueMapImage: uses.pixels(mapsForWriting, 1, 4, 5); break;
  case EnqueueCopyImage:
    uses.pixels(reads, 1, 3, 5);
    uses.pixels(writes, 2, 4, 5);
    break;
  case EnqueueCopyImageToBuffer: uses.run(writes, 2, 5, uses.pixels(reads, 1, 3, 4)); break;
  case EnqueueCopyBufferToImage: uses.run(reads, 1, 3, uses.pixels(writes, 2, 4, 5)); break;
  default: break;
  }
  return std::move(uses.usages);
}

} // namespace lockstep::watch
