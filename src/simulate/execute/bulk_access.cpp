#include "simulate/execute/bulk_access.h"

#include <cstring>

namespace lockstep::simulate {
namespace {

/// Filling up to this many chunks between the ends of an access is cheaper than asking for each
/// lane.
constexpr std::int64_t mostChunksBetween = 4;

struct Spread {
  Bits lowest = ~Bits{0};
  Bits highest = 0;
  Bits anyBits = 0;
};

LOCKSTEP_VECTORISED Spread spreadOf(const Bits *pointers, const Lanes &lanes) {
  Bits lowest = ~Bits{0};
  Bits highest = 0;
  Bits anyBits = 0;
  forEach(lanes, [&](std::size_t lane) {
    lowest = std::min(lowest, pointers[lane]);
    highest = std::max(highest, pointers[lane]);
    anyBits |= pointers[lane];
  });
  return {lowest, highest, anyBits};
}

/// Calls `use` with a zero of the unsigned type of that size.
template <class Use>
bool withScalar(unsigned bytes, Use use) {
  switch (bytes) {
  case 1: return use(std::uint8_t{});
  case 2: return use(std::uint16_t{});
  case 4: return use(std::uint32_t{});
  default: return use(std::uint64_t{});
  }
}

template <class Scalar>
Scalar get(const std::uint8_t *from) {
  Scalar scalar;
  std::memcpy(&scalar, from, sizeof scalar);
  return scalar;
}

template <class Scalar>
void put(std::uint8_t *to, Scalar scalar) {
  std::memcpy(to, &scalar, sizeof scalar);
}

/// Where the lanes of one step point.
class Target {
public:
  Target(Group &group, const Step &step, const Lanes &lanes, ir::Type type)
      : group_(group), step_(step), lanes_(lanes), bytes_(ir::bytesOf(type)),
        pointers_(group.registers[step.in[0]]) {
    const Run &run = group.run;
    if (!run.isFlat || !step.isOrdinary || group.astray != 0 ||
        !group.registers.isClean(step.in[0], lanes))
      return;
    const auto [lowest, highest, anyBits] = spreadOf(pointers_, lanes);
    if (!run.pointers.hasObject(lowest) ||
        (anyBits & (run.kernel[step.source].alignment - 1U)) != 0)
      return;
    object_ = run.pointers.object(lowest);
    start_ = run.pointers.to(object_);
    Storage &storage = *group.storage[object_];
    Region &region = storage.region;
    const std::int64_t begin = run.pointers.offset(lowest);
    if (region.flat() == nullptr || region.isInDoubt() || run.isWatching(storage, object_) ||
        begin < 0 || highest - start_ >= static_cast<Bits>(region.flat()->size()) ||
        !region.holds(run.pointers.offset(highest), bytes_) ||
        (type == ir::Type::Pointer && region.space() >= ir::Space::Global) ||
        (step.operation.op != ir::Op::Load && region.space() == ir::Space::Constant))
      return;
    storage_ = &storage;
    flat_ = region.flat();
    stride_ = region.laneStride();
    prepare(begin + lanes.front() * stride_,
            run.pointers.offset(highest) + bytes_ + lanes.back() * stride_);
  }

  [[nodiscard]] bool isOrdinary() const { return storage_ != nullptr; }
  [[nodiscard]] unsigned bytes() const { return bytes_; }
  [[nodiscard]] Storage &storage() const { return *storage_; }
  [[nodiscard]] FlatBytes &flat() const { return *flat_; }

  /// Visits each lane with the place of its bytes in the flat arrays.
  template <class Visit>
  void forPlaces(Visit visit) const {
    const auto stride = static_cast<Bits>(stride_);
    forEach(lanes_, [=, pointers = pointers_, start = start_](std::size_t lane) mutable {
      visit(lane, pointers[lane] - start + lane * stride);
    });
  }

  template <class Scalar>
  [[nodiscard]] bool holdsNoTaint() const {
    Scalar any = 0;
    if (const Taint *taints = flat_->taints())
      forPlaces([&any, taints](std::size_t, Bits place) { any |= get<Scalar>(taints + place); });
    return any == 0;
  }

  void screen() const {
    if (!storage_->screen)
      return;
    group_.ordering.intervals().noteAccesses(storage_->screen->side(), lanes_);
    const Screen::Visit visit = group_.visitOf(
        *storage_->screen, screenedUse(group_.run.kernel[step_.source],
                                       step_.operation.op == ir::Op::Load ? Party::Action::Read
                                                                          : Party::Action::Write));
    for (const Lane lane : lanes_)
      if (!visit.admits(lane, static_cast<std::int64_t>(pointers_[lane] - start_), bytes_))
          [[unlikely]]
        return group_.run.suspect(object_);
  }

  void noteChange(bool hasChanged) const {
    if (hasChanged && stride_ == 0)
      ++group_.run.changes;
  }

private:
  void prepare(std::int64_t begin, std::int64_t end) const {
    if (flat_->isAllFilled())
      return;
    if (end - begin <= mostChunksBetween * FlatBytes::chunkBytes)
      return flat_->prepare(begin, end);
    forPlaces([this](std::size_t, Bits place) {
      flat_->prepare(static_cast<std::int64_t>(place), static_cast<std::int64_t>(place + bytes_));
    });
  }

  Group &group_;
  const Step &step_;
  const Lanes &lanes_;
  unsigned bytes_;
  const Bits *pointers_;
  ir::ObjectId object_ = ir::none;
  Bits start_ = 0;
  std::int64_t stride_ = 0;
  Storage *storage_ = nullptr;
  FlatBytes *flat_ = nullptr;
};

template <class Scalar, class Change>
void modify(const Target &target, Bits *result, Change change) {
  Bits changes = 0;
  target.forPlaces(
      [&changes, result, change, values = target.flat().values()](std::size_t lane, Bits place) {
        const auto before = get<Scalar>(values + place);
        const auto after = static_cast<Scalar>(change(before, lane));
        put(values + place, after);
        result[lane] = before;
        changes |= Bits{before} ^ after;
      });
  target.noteChange(changes != 0);
}

} // namespace

bool loadAtOnce(Group &group, const Step &step, const Lanes &lanes) {
  const Target target(group, step, lanes, step.operation.type);
  return target.isOrdinary() && withScalar(target.bytes(), [&]<class Scalar>(Scalar) {
           if (!target.holdsNoTaint<Scalar>())
             return false;
           target.screen();
           group.registers.clearTaint(step.result, lanes);
           target.forPlaces([result = group.registers[step.result], values = target.flat().values(),
                             mask = static_cast<Scalar>(lowMask(ir::bitsOf(step.operation.type)))](
                                std::size_t lane, Bits place) {
             result[lane] = get<Scalar>(values + place) & mask;
           });
           return true;
         });
}

bool storeAtOnce(Group &group, const Step &step, const Lanes &lanes) {
  if (!group.registers.isClean(step.in[1], lanes))
    return false;
  const ir::Kernel &kernel = group.run.kernel;
  const Target target(group, step, lanes, kernel[kernel[step.source].operands[1]].type);
  return target.isOrdinary() && withScalar(target.bytes(), [&]<class Scalar>(Scalar) {
           target.screen();
           Bits changes = 0;
           target.forPlaces([&changes, from = group.registers[step.in[1]],
                             values = target.flat().values()](std::size_t lane, Bits place) {
             changes |= get<Scalar>(values + place) ^ from[lane];
             put(values + place, static_cast<Scalar>(from[lane]));
           });
           target.noteChange(changes != 0);
           if (Taint *taints = target.flat().taints())
             target.forPlaces([taints](std::size_t, Bits place) { put(taints + place, Scalar{}); });
           return true;
         });
}

bool modifyAtOnce(Group &group, const Step &step, const Lanes &lanes) {
  Registers &registers = group.registers;
  if (group.run.followsHandOffs() || !registers.isClean(step.in[1], lanes) ||
      !registers.isClean(step.in[2], lanes))
    return false;
  const ir::Type type = step.operation.type;
  const Target target(group, step, lanes, type);
  return target.isOrdinary() && withScalar(target.bytes(), [&]<class Scalar>(Scalar) {
           const std::unique_lock lock = target.storage().lockForAtomics();
           if (!target.holdsNoTaint<Scalar>())
             return false;
           target.screen();
           registers.clearTaint(step.result, lanes);
           const auto op = static_cast<ir::AtomicOp>(step.operation.immediate);
           const Bits *operands = registers[step.in[1]];
           const Bits *expected = registers[step.in[2]];
           if (op == ir::AtomicOp::Add)
             modify<Scalar>(target, registers[step.result],
                            [=](Bits old, std::size_t lane) { return old + operands[lane]; });
           else
             modify<Scalar>(target, registers[step.result], [=](Bits old, std::size_t lane) {
               return applyAtomic(op, type, old, operands[lane], expected[lane]);
             });
           return true;
         });
}

} // namespace lockstep::simulate
