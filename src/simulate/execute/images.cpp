#include "simulate/execute/images.h"

#include "simulate/execute/port.h"

#include <format>

namespace lockstep::simulate {
namespace {

using Action = Party::Action;
using ir::ChannelKind;
using Addressing = ir::Sampler::Addressing;

constexpr unsigned axes = 3;

/// Why the specification leaves what a sampler gives undefined; empty if it does not.
std::string_view misuseOf(ir::Sampler sampler, ChannelKind kind, bool hasWholeCoordinates) {
  if (sampler.addressing > Addressing::MirroredRepeat)
    return "a sampler that has no valid addressing mode";
  if (sampler.addressing >= Addressing::Repeat && !sampler.isNormalised)
    return "a sampler that repeats but whose coordinates are not normalised";
  if (hasWholeCoordinates && (sampler.isNormalised || sampler.isLinear))
    return "integer coordinates and a sampler that is normalised or linear";
  return sampler.isLinear && kind != ChannelKind::Real ? "a linear filter on integers" : "";
}

/// One step's use of the image that its first operand is.
class ImageStep {
public:
  ImageStep(Group &group, const Step &step, Action action)
      : group_(group), run_(group.run), step_(step), action_(action),
        port_(group, step, action, 0) {
    for (std::size_t index = 0; index < run_.kernel[step.source].operands.size(); ++index)
      operands_.at(index) = run_.program.operand(step, index);
  }

  void query(Lane lane) {
    if (turnTo(lane))
      group_.registers.set(step_.result, lane,
                           image_->query(static_cast<ir::ImageProperty>(step_.operation.immediate)),
                           group_.registers.taint(step_.in[0], lane));
  }

  void read(Lane lane) {
    constexpr std::size_t firstCoordinate = 2;
    const ir::ImageChannel channel = ir::ImageChannel::unpack(step_.operation.immediate);
    if (!turnTo(lane) || !hasKind(channel.kind))
      return;
    const ir::Sampler sampler = ir::Sampler::unpack(operand(1));
    const bool isWhole =
        ir::isInteger(run_.kernel[run_.kernel[step_.source].operands[firstCoordinate]].type);
    if (const std::string_view misuse = misuseOf(sampler, channel.kind, isWhole); !misuse.empty())
      return stop(std::format("is read with {}", misuse));
    aim(firstCoordinate + axes);
    std::array<Taps, axes> taps;
    for (unsigned axis = 0; axis < axes; ++axis) {
      const Bits bits = operand(firstCoordinate + axis);
      taps.at(axis) = image_->sample(
          axis, isWhole ? static_cast<double>(signExtend(bits, 32)) : asFloat(bits), sampler);
    }
    taint_ = isInvented_ ? madeUp : 0;
    Bits value = 0;
    if (std::ranges::any_of(taps, &Taps::isUndefined)) {
      reportOutside({taps[0].nearest, taps[1].nearest, taps[2].nearest});
      taint_ = madeUp;
    } else if (sampler.isLinear) {
      value = blend(taps, channel.index);
    } else {
      value = fetch({taps[0].texels[0], taps[1].texels[0], taps[2].texels[0]}, channel.index);
    }
    group_.registers.set(step_.result, lane, value, taint_);
  }

  void write(Lane lane) {
    constexpr std::size_t firstChannel = 1 + axes;
    if (!turnTo(lane) || !hasKind(static_cast<ChannelKind>(step_.operation.immediate)))
      return;
    aim(firstChannel);
    const Texel texel{signExtend(operand(1), 32), signExtend(operand(2), 32),
                      signExtend(operand(3), 32)};
    if (!image_->holds(texel))
      return reportOutside(texel);
    Colour colour;
    for (unsigned channel = 0; channel < colour.size(); ++channel)
      colour.at(channel) = operand(firstChannel + channel);
    const TexelFormat &format = image_->format();
    for (unsigned element = 0; element < format.elements(); ++element) {
      Taint taint = 0;
      for (unsigned channel = 0; channel < colour.size(); ++channel)
        if (format.storesIn(element, channel))
          taint |= group_.registers.taint(registerOf(firstChannel + channel), lane);
      run_.log.noteUse(taint, group_.thread(lane), step_.source);
      port_.write(addressOf(texel, element), format.elementBytes(),
                  Word::of(format.encode(element, colour), taint));
    }
  }

private:
  [[nodiscard]] Register registerOf(std::size_t index) const { return operands_[index]; }
  [[nodiscard]] Bits operand(std::size_t index) const {
    return group_.registers[registerOf(index)][lane_];
  }

  /// Says whether the run goes on.
  bool turnTo(Lane lane) {
    lane_ = lane;
    start_ = operand(0);
    object_ = run_.pointers.object(start_);
    if (!run_.pointers.hasObject(start_) || !run_.images[object_]) {
      run_.log.end(RunResult::End::Stopped, "an image that the launch does not describe");
      return false;
    }
    image_ = &*run_.images[object_]; // NOLINT(bugprone-unchecked-optional-access)
    return true;
  }

  /// The operands below `end` place the access.
  void aim(std::size_t end) {
    isInvented_ = false;
    for (std::size_t index = 0; index < end; ++index)
      isInvented_ |= group_.isInvented(step_, registerOf(index), lane_);
    port_.aim(lane_, isInvented_);
  }

  void stop(std::string_view what) {
    run_.log.end(RunResult::End::Stopped,
                 std::format("the image '{}' {}, which OpenCL leaves undefined",
                             run_.kernel.objects[object_].name, what));
  }

  bool hasKind(ChannelKind kind) {
    constexpr std::array names = {"real numbers", "signed integers", "unsigned integers"};
    const ChannelKind held = image_->format().kind();
    if (kind != held)
      stop(std::format("holds {} but is {} as {}", names.at(std::to_underlying(held)),
                       action_ == Action::Read ? "read" : "written",
                       names.at(std::to_underlying(kind))));
    return kind == held;
  }

  void reportOutside(const Texel &texel) {
    if (!run_.log.isNews(DefectKind::OutOfBounds, step_.source, step_.source, isInvented_))
      return;
    const Texel &size = image_->size();
    run_.log.report({.kind = DefectKind::OutOfBounds,
                     .parties = {run_.log.party(group_.thread(lane_), step_.source, action_)},
                     .object = object_,
                     .operands = {texel[0], texel[1], texel[2], size[0], size[1], size[2]},
                     .invented = isInvented_});
  }

  [[nodiscard]] Bits addressOf(const Texel &texel, unsigned element) const {
    return start_ + static_cast<Bits>(image_->offsetOf(texel)) +
           Bits{element} * image_->format().elementBytes();
  }

  Bits fetch(const Texel &texel, unsigned channel) {
    const TexelFormat &format = image_->format();
    if (!image_->holds(texel))
      return format.border(channel);
    const std::optional<unsigned> element = format.elementOf(channel);
    if (!element)
      return format.absent(channel);
    const Word word = port_.read(addressOf(texel, *element), format.elementBytes());
    taint_ |= word.taint();
    return format.decode(channel, word.bits);
  }

  Bits blend(const std::array<Taps, axes> &taps, unsigned channel) {
    double sum = -0.0;
    unsigned flat = 0;
    for (unsigned axis = 0; axis < axes; ++axis)
      flat |= taps.at(axis).weight == 0 ? 1U << axis : 0;
    for (unsigned corner = 0; corner < 1U << axes; ++corner) {
      if ((corner & flat) != 0)
        continue;
      Texel texel;
      double weight = 1;
      for (unsigned axis = 0; axis < axes; ++axis) {
        const unsigned side = corner >> axis & 1U;
        const double second = taps.at(axis).weight;
        texel.at(axis) = taps.at(axis).texels.at(side);
        weight *= side == 0 ? 1 - second : second;
      }
      if (weight != 0)
        sum += weight * asFloat(fetch(texel, channel));
    }
    return fromReal(ir::Type::F32, sum);
  }

  Group &group_;
  Run &run_;
  const Step &step_;
  Action action_;
  Port port_;
  std::array<Register, 1 + axes + ir::colourChannels> operands_ = {};
  // Of the lane in hand.
  Lane lane_ = 0;
  Bits start_ = 0;
  ir::ObjectId object_ = 0;
  const Image *image_ = nullptr;
  bool isInvented_ = false;
  Taint taint_ = 0;
};

} // namespace

void queryImage(Group &group, const Step &step, const Lanes &lanes) {
  ImageStep use(group, step, Action::Read);
  for (const Lane lane : lanes)
    use.query(lane);
}

void readImage(Group &group, const Step &step, const Lanes &lanes) {
  ImageStep use(group, step, Action::Read);
  for (const Lane lane : lanes)
    use.read(lane);
}

void writeImage(Group &group, const Step &step, const Lanes &lanes) {
  ImageStep use(group, step, Action::Write);
  for (const Lane lane : lanes)
    use.write(lane);
}

} // namespace lockstep::simulate
