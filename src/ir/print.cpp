#include "ir/print.h"

#include <bit>
#include <format>
#include <ranges>

namespace lockstep::ir {
namespace {

// The names of each enumeration's values, in order.
constexpr std::string_view opNames =
    "constant parameter address undefined phi local-id group-id local-size group-count "
    "global-offset add sub mul udiv sdiv urem srem and or xor shl lshr ashr umin umax smin smax "
    "umul-high smul-high pop-count leading-zeros trailing-zeros bit-reverse eq ne ult ule slt sle "
    "select trunc zext sext bitcast pointer-to-int int-to-pointer float-to-signed "
    "float-to-unsigned signed-to-float unsigned-to-float float-to-float fadd fsub fmul fdiv "
    "fcompare math opaque pointer-add load store atomic copy set fence barrier barrier-count warp "
    "async-copy async-wait check-index assert assume require set-length invariant other "
    "other-enabled accessed accessed-offset pointer-offset pointer-base work-dimensions "
    "sub-group-size entries sub-group-barrier grid-barrier named-barrier phase-barrier collective "
    "thread-copy await-copies image-query image-read image-write print unsupported";
constexpr std::string_view mathNames =
    "neg fabs floor ceil trunc rint round sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 "
    "log1p logb sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sin-pi cos-pi tan-pi "
    "erf erfc tgamma lgamma asin-pi acos-pi atan-pi rcbrt erfinv erfcinv erfcx normcdf normcdfinv "
    "bessel-i0 bessel-i1 sqrt-toward-zero sqrt-up sqrt-down frexp-fraction frexp-exponent ilogb "
    "lgamma-sign fmin fmax fmod remainder pow atan2 hypot copysign fdim powr atan2-pi "
    "divide-toward-zero divide-up divide-down nextafter remquo-quotient ldexp pown rootn bessel-j "
    "bessel-y fma fma-toward-zero fma-up fma-down norm reciprocal-norm";
constexpr std::string_view atomicNames =
    "exchange compare-exchange add sub and or xor smin smax "
    "umin umax increment-wrap decrement-wrap fadd fmin fmax mul fmul";
constexpr std::string_view warpNames =
    "sync shuffle-index shuffle-up shuffle-down shuffle-xor ballot active-mask match reduce-add "
    "reduce-smin reduce-smax reduce-umin reduce-umax reduce-and reduce-or reduce-xor";
constexpr std::string_view phaseNames =
    "init arrive arrive-and-drop test test-parity wait wait-parity track track-and-arrive";
constexpr std::string_view roundingNames = "nearest toward-zero up down";
constexpr std::string_view scopeNames = "none thread warp group device";
constexpr std::string_view orderNames = "relaxed acquire release acquire-release";
constexpr std::string_view typeNames = "void i1 i8 i16 i32 i64 f16 f32 f64 pointer";
constexpr std::string_view spaceNames = "private local global constant";
constexpr std::string_view originNames = "variable argument dynamic-shared image";

template <class Value>
std::string nameIn(std::string_view names, Value value) {
  for (const auto name :
       names | std::views::split(' ') | std::views::drop(static_cast<std::ptrdiff_t>(value)))
    return {name.begin(), name.end()};
  return std::to_string(static_cast<std::uint64_t>(value));
}

std::string literal(const Instruction &constant) {
  const std::uint64_t bits = constant.immediate;
  switch (constant.type) {
  case Type::Pointer: return "null";
  case Type::I1: return bits != 0 ? "true" : "false";
  case Type::F16: return std::format("{:#06x}h", bits);
  case Type::F32: return std::format("{}f", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  case Type::F64: return std::format("{}d", std::bit_cast<double>(bits));
  default:
    const unsigned spare = 64 - bitsOf(constant.type);
    return std::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
  }
}

/// Whether a value is written out where it is used, and needs no line of its own.
bool isInline(const Instruction &instruction) {
  return instruction.op <= Op::GlobalOffset && instruction.op != Op::Undefined &&
         instruction.op != Op::Phi;
}

std::string operandText(const Kernel &kernel, ValueId value) {
  if (value >= kernel.instructions.size() || !isInline(kernel[value]))
    return std::format("%{}", value);
  const Instruction &source = kernel[value];
  switch (source.op) {
  case Op::Constant: return literal(source);
  case Op::Parameter: return "$" + kernel.parameters.at(source.immediate).name;
  case Op::Address: return "@" + kernel.objects.at(source.immediate).name;
  default:
    return std::format("{}.{}", nameIn(opNames, source.op), nameIn("x y z", source.immediate));
  }
}

std::string collectiveText(Collective collective) {
  const std::string kind =
      nameIn("reduce inclusive-scan exclusive-scan broadcast shuffle", collective.kind);
  return collective.kind >= Collective::Kind::Broadcast
             ? kind
             : kind + " " + nameIn(atomicNames, collective.combine);
}

std::string immediateText(const Kernel &kernel, const Instruction &instruction) {
  const std::uint64_t immediate = instruction.immediate;
  switch (instruction.op) {
  case Op::FloatToSigned:
  case Op::FloatToUnsigned:
  case Op::SignedToFloat:
  case Op::UnsignedToFloat:
  case Op::FloatToFloat: return nameIn(roundingNames, immediate);
  case Op::FCompare:
    return nameIn("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true", immediate);
  case Op::Math: return nameIn(mathNames, immediate);
  case Op::Atomic: return nameIn(atomicNames, immediate);
  case Op::Warp: return nameIn(warpNames, immediate);
  case Op::Entries: return nameIn("distinct ascending", immediate);
  case Op::NamedBarrier: return nameIn("arrive sync", immediate);
  case Op::PhaseBarrier: return nameIn(phaseNames, immediate);
  case Op::Collective: return collectiveText(Collective::unpack(immediate));
  case Op::Invariant: return nameIn("stated candidate", immediate);
  case Op::Accessed:
  case Op::AccessedOffset: return nameIn("read write", immediate);
  case Op::Opaque:
  case Op::Unsupported: return std::format("\"{}\"", kernel.notes.at(immediate));
  case Op::SetLength: return "@" + kernel.objects.at(immediate).name;
  case Op::PointerAdd:
  case Op::AsyncCopy:
  case Op::ThreadCopy:
  case Op::CheckIndex: return std::format("[{}]", immediate);
  default: return {};
  }
}

std::string locationText(const Kernel &kernel, LocationId id) {
  std::string text;
  for (; id != none; id = kernel.locations[id].caller) {
    const Location &location = kernel.locations[id];
    text += text.empty() ? "  ; " : " < ";
    text += location.inSystemHeader
                ? std::format("({})", location.function)
                : std::format("{}:{}:{}", location.function, location.line, location.column);
  }
  return text;
}

std::string shapeText(const Kernel &kernel, ShapeId id) {
  if (id == none)
    return "?";
  const Shape &shape = kernel.shapes[id];
  if (shape.kind == Shape::Kind::Scalar)
    return isInteger(shape.scalar) && !shape.isSigned ? std::format("u{}", bitsOf(shape.scalar))
                                                      : nameIn(typeNames, shape.scalar);
  if (shape.kind == Shape::Kind::Struct) {
    std::string fields;
    for (const Shape::Field &field : shape.fields)
      fields += std::format("{}{}: {}", fields.empty() ? "" : ", ", field.name,
                            shapeText(kernel, field.shape));
    return "{" + fields + "}";
  }
  const std::uint64_t stride = kernel.shapes[shape.element].bytes;
  const std::string inner = (shape.bytes == 0 ? "?" : std::to_string(shape.bytes / stride)) +
                            " x " + shapeText(kernel, shape.element);
  return shape.kind == Shape::Kind::Array ? "[" + inner + "]" : "<" + inner + ">";
}

std::string blockText(const Kernel &kernel, BlockId id) {
  const Block &block = kernel.blocks[id];
  std::string text = std::format("b{}:", id);
  if (!block.predecessors.empty())
    text += " from";
  for (const BlockId from : block.predecessors)
    text += std::format(" b{}", from);
  if (block.loop != none)
    text += std::format(", {} loop {}", kernel.loops[block.loop].header == id ? "heads" : "in",
                        block.loop);
  text += '\n';
  for (ValueId value = block.begin; value < block.end; ++value)
    if (!isInline(kernel[value]))
      text += "  " + print(kernel, value) + locationText(kernel, kernel[value].location) + '\n';
  if (block.successors.size() == 2)
    return text + std::format("  branch {}, b{}, b{}{}\n", operandText(kernel, block.condition),
                              block.successors[0], block.successors[1],
                              locationText(kernel, block.branchLocation));
  return text +
         (block.successors.empty() ? "  exit\n" : std::format("  jump b{}\n", block.successors[0]));
}

} // namespace

std::string print(const Kernel &kernel, ValueId value) {
  const Instruction &instruction = kernel[value];
  std::string text = instruction.type == Type::Void ? "" : std::format("%{} = ", value);
  text += nameIn(opNames, instruction.op);
  const auto addIf = [&](bool condition, const std::string &word) {
    if (condition && !word.empty())
      text += " " + word;
  };
  addIf(true,
        isInline(instruction) ? operandText(kernel, value) : immediateText(kernel, instruction));
  addIf(instruction.noSignedWrap, "nsw");
  addIf(instruction.pure, "pure");
  addIf(instruction.unsynchronised, "unsynchronised");
  addIf(instruction.ghost, "ghost");
  addIf(instruction.anyLane, "any-lane");
  addIf(instruction.scope != Scope::None,
        nameIn(scopeNames, instruction.scope) + " " + nameIn(orderNames, instruction.order));
  addIf(instruction.spaces.local, "local");
  addIf(instruction.spaces.global, "global");
  addIf(instruction.spaces.image, "image");
  addIf(instruction.type != Type::Void, nameIn(typeNames, instruction.type));
  for (std::size_t i = 0; i < instruction.operands.size(); ++i)
    text += (i == 0 ? " " : ", ") + operandText(kernel, instruction.operands[i]);
  return text;
}

std::string print(const Kernel &kernel) {
  std::string text = std::format("kernel {}\n", kernel.name);
  if (const auto &size = kernel.requiredBlock)
    text += std::format("  required block {}, {}, {}\n", (*size)[0], (*size)[1], (*size)[2]);
  for (const Parameter &parameter : kernel.parameters)
    text +=
        std::format("  parameter ${}: {}{}\n", parameter.name, nameIn(typeNames, parameter.type),
                    isInteger(parameter.type) && !parameter.isSigned ? " unsigned" : "");
  for (const Object &object : kernel.objects)
    text +=
        std::format("  object @{}: {} {} {}{}{}\n", object.name, nameIn(spaceNames, object.space),
                    nameIn(originNames, object.origin), shapeText(kernel, object.shape),
                    object.bytes ? std::format(", {} bytes", *object.bytes) : "",
                    object.contents.empty() ? "" : ", with contents");
  for (const std::string &assumption : kernel.assumptions)
    text += std::format("  assuming {}\n", assumption);
  for (BlockId block = 0; block < kernel.blocks.size(); ++block)
    text += blockText(kernel, block);
  return text;
}

} // namespace lockstep::ir
