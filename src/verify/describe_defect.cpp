#include "verify/describe_defect.h"

#include "frontend/builtins/factors.h"
#include "ir/coordinates.h"
#include "ir/scalar_text.h"
#include "ir/shape.h"
#include "simulate/flow.h"
#include "verify/advice.h"
#include "verify/sites.h"

#include <algorithm>
#include <format>

namespace lockstep::verify {
namespace {

using simulate::Finding;
using simulate::Party;
using Action = Party::Action;

std::string describeFill(const launch::Fill &fill) {
  switch (fill.pattern) {
  case launch::Fill::Pattern::Constant: return std::to_string(fill.low);
  case launch::Fill::Pattern::Index:
    return std::format("{}, {}, {}, ...", fill.low, fill.low + 1, fill.low + 2);
  case launch::Fill::Pattern::Scattered: break;
  }
  return std::format("{} + (i + {}) * {} % {} % {} for scalar i", fill.low, fill.seed,
                     launch::Fill::multiplier, launch::Fill::modulus, fill.high - fill.low + 1);
}

std::string describeFillType(ir::Type type) {
  if (type == ir::Type::Void)
    return {};
  return std::format(" as {}-bit {}", ir::bitsOf(type), ir::isFloat(type) ? "floats" : "integers");
}

bool dependsOnSubGroups(const ir::Kernel &kernel) {
  return kernel.language == ir::Language::OpenCL &&
         std::ranges::any_of(kernel.instructions, [](const ir::Instruction &x) {
           return x.op == ir::Op::SubGroupSize || x.op == ir::Op::SubGroupBarrier ||
                  x.scope == ir::Scope::Warp;
         });
}

Witness describeInput(const ir::Kernel &kernel, const launch::Launch &input) {
  Witness witness{input.block, input.grid};
  if (dependsOnSubGroups(kernel))
    witness.arguments.push_back(
        {"sub-group size", std::to_string(kernel.requiredSubGroup.value_or(input.subGroupSize))});
  for (const ir::Parameter &parameter : kernel.parameters)
    witness.arguments.push_back(
        {parameter.name,
         ir::formatScalar(input.scalars.at(parameter.name), parameter.type, parameter.isSigned)});
  const simulate::Flow flow(kernel);
  std::vector<NamedValue> fills;
  for (ir::ObjectId id = 0; id < kernel.objects.size(); ++id) {
    // An argument that is null, or points into another's buffer, leaves its own object unused.
    const auto isUse = [id](const ir::Instruction &use) {
      return use.op == ir::Op::Address && use.immediate == id;
    };
    if (!kernel.objects[id].isSetByHost() || std::ranges::none_of(kernel.instructions, isUse))
      continue;
    const launch::Buffer &buffer = input.buffers.at(kernel.objects[id].name);
    for (const launch::Cell &cell : buffer.cells) {
      const ir::ScalarPlace place = ir::scalarAt(kernel, id, cell.byteOffset);
      const bool whole =
          place.byteOffset == cell.byteOffset && ir::bytesOf(place.type) == cell.bytes;
      witness.memory.push_back({ir::elementName(kernel, id, cell.byteOffset),
                                whole ? ir::formatScalar(cell.bits, place.type, place.isSigned)
                                      : std::format("{:#x} ({} bytes)", cell.bits, cell.bytes)});
    }
    fills.push_back({kernel.objects[id].name + "[*]",
                     describeFill(buffer.fill) + describeFillType(flow.fillType(id))});
  }
  witness.memory.append_range(fills);
  return witness;
}

class Describer {
public:
  Describer(const ir::Kernel &source, const Finding &seen) : kernel_(source), finding_(seen) {
    if (isOutsideImage())
      element_ = std::format("{}({}, {}, {})", kernel_.objects[finding_.object].name,
                             finding_.operands[0], finding_.operands[1], finding_.operands[2]);
    else if (finding_.object != ir::none)
      element_ = ir::elementName(kernel_, finding_.object, finding_.byteOffset);
    else if (finding_.kind == DefectKind::OutOfBounds && instruction().op == ir::Op::CheckIndex)
      element_ = arrayAccessed(kernel_, finding_.parties[0].instruction);
  }

  Defect describe() const {
    Defect defect{finding_.kind, message(), element_};
    for (const Party &party : finding_.parties)
      defect.sites.push_back({stackOf(kernel_, party.instruction), party.thread, label(party)});

    return defect;
  }

private:
  const ir::Instruction &instruction() const { return kernel_[finding_.parties[0].instruction]; }

  bool isOutsideImage() const {
    return finding_.kind == DefectKind::OutOfBounds && finding_.object != ir::none &&
           !finding_.operands.empty();
  }

  static const char *nounFor(const Party &party) {
    switch (party.action) {
    case Action::Read:
    case Action::AsyncRead: return "read";
    case Action::Atomic: return "atomic";
    default: return "write";
    }
  }

  std::string message() const {
    switch (finding_.kind) {
    case DefectKind::Race:
      return std::format("{}-{} race on {}", nounFor(finding_.parties[0]),
                         nounFor(finding_.parties[1]), element_);
    case DefectKind::Divergence:
      if (finding_.cause == Finding::Cause::PendingCopy)
        return "the kernel ends with a copy pending";
      if (const std::string_view name = nameOfBarrier(instruction());
          !name.empty() && instruction().op != ir::Op::Barrier)
        return std::format("divergence at a {}", name);
      return "barrier divergence";
    case DefectKind::OutOfBounds: return outOfBounds();
    case DefectKind::Assertion:
      return instruction().op == ir::Op::Invariant ? "invariant is false" : "assertion fails";
    case DefectKind::Uninitialised:
      return element_.empty() ? "use of an uninitialised value"
                              : "an uninitialised value reaches the host in " + element_;
    case DefectKind::Misalignment:
      return std::format("misaligned {} of {}: byte {} is no multiple of {}",
                         nounFor(finding_.parties[0]), element_, finding_.byteOffset,
                         instruction().alignment);
    case DefectKind::DivisionByZero: return "integer division by zero";
    case DefectKind::Overflow: break;
    }
    if (frontend::hasNarrowFactors(instruction()))
      return "a factor of mul24 or mad24 does not fit in 24 bits";
    return "signed overflow in an address or a loop bound";
  }

  std::string outOfBounds() const {
    if (instruction().op == ir::Op::CheckIndex) {
      const std::string &array = element_;
      if (ir::checksCoordinate(instruction()))
        return std::format("coordinate {} is outside the image {}", finding_.operands[0], array);
      return std::format("index {} is out of bounds{}: the length is {}", finding_.operands[0],
                         array.empty() ? "" : " for " + array, instruction().immediate);
    }
    if (finding_.object == ir::none)
      return "access through a null pointer";
    const ir::Object &object = kernel_.objects[finding_.object];
    if (object.space == ir::Space::Constant && finding_.parties[0].action != Action::Read)
      return std::format("write to {}, which is in constant memory", element_);
    const std::string access =
        std::format("out-of-bounds {} of {}", nounFor(finding_.parties[0]), element_);
    if (isOutsideImage())
      return std::format("{}: {} is {} x {} x {}", access, object.name, finding_.operands[3],
                         finding_.operands[4], finding_.operands[5]);
    if (finding_.byteOffset < 0)
      return std::format("{}, before the start of {}", access, object.name);
    return finding_.objectBytes
               ? std::format("{}: {} has {} bytes", access, object.name, *finding_.objectBytes)
               : access + ": an unsigned index wraps below zero";
  }

  std::string written(const Party &party) const {
    const ir::Instruction &store = kernel_[party.instruction];
    if (!party.value || store.op != ir::Op::Store || finding_.object == ir::none)
      return "";
    const bool isSigned = ir::scalarAt(kernel_, finding_.object, finding_.byteOffset).isSigned;
    return ir::formatScalar(*party.value, kernel_[store.operands[1]].type, isSigned) + " to ";
  }

  std::string label(const Party &party) const {
    const std::string target = finding_.object == ir::none ? "here" : element_;
    switch (party.action) {
    case Action::Read: return "reads " + target;
    case Action::Write: return "writes " + written(party) + target;
    case Action::Atomic: return "atomically accesses " + target;
    case Action::AsyncRead: return "starts a copy that reads " + target;
    case Action::AsyncWrite: return "starts a copy that writes " + target;
    case Action::Wait:
      if (party.value)
        return std::format("waits here with mask {:#010x}", *party.value);
      return finding_.cause == Finding::Cause::OtherIteration && &party != finding_.parties.data()
                 ? "waits here in another iteration"
                 : "waits here";
    case Action::Exit: return "has finished without arriving";
    case Action::Compute: break;
    }
    const ir::Op op = kernel_[party.instruction].op;
    if (op == ir::Op::AsyncCopy)
      return "starts this copy and never waits for it";
    if (finding_.kind == DefectKind::Uninitialised)
      return "depends on it here";
    if (finding_.kind == DefectKind::DivisionByZero)
      return "divides by zero";
    if (op == ir::Op::CheckIndex)
      return std::format("uses index {}", finding_.operands[0]);
    if (finding_.kind != DefectKind::Overflow)
      return "finds this false";
    return std::format("computes {} {} {} in {} bits", finding_.operands[0],
                       op == ir::Op::Add   ? '+'
                       : op == ir::Op::Sub ? '-'
                                           : '*',
                       finding_.operands[1],
                       frontend::hasNarrowFactors(kernel_[party.instruction])
                           ? 24
                           : ir::bitsOf(kernel_[party.instruction].type));
  }

  const ir::Kernel &kernel_;
  const Finding &finding_;
  std::string element_;
};

} // namespace

Defect describeFinding(const ir::Kernel &kernel, const Sighting &sighting) {
  Defect defect = Describer(kernel, sighting.finding).describe();
  const auto [fault, cure] = adviceFor(kernel, sighting);
  if (!fault.empty())
    defect.message += ": " + fault;
  defect.help = cure;
  defect.input = {sighting.input.block, sighting.input.grid};
  return defect;
}

Defect describeDefect(const ir::Kernel &kernel, const Sighting &sighting) {
  Defect defect = describeFinding(kernel, sighting);
  defect.input = describeInput(kernel, sighting.input);
  if (sighting.usesUninitialised)
    defect.input.memory.push_back({"what the kernel reads uninitialised", "arbitrary"});
  return defect;
}

} // namespace lockstep::verify
