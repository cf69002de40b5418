#include "simulate/evaluate.h"

#include "simulate/operation.h"

#include <array>
#include <cmath>

namespace lockstep::simulate {

std::optional<std::uint64_t> evaluate(const ir::Kernel &kernel, const ir::Instruction &instruction,
                                      std::span<const std::uint64_t> operandBits) {
  const Operation operation = operationOf(kernel, instruction);
  if (operation.type == ir::Type::Pointer || operation.operandType == ir::Type::Pointer)
    return std::nullopt;
  if (operation.op == ir::Op::Constant)
    return operation.immediate;
  if (!isPure(operation.op) || operandBits.size() != instruction.operands.size())
    return std::nullopt;

  std::array<Bits, 3> operands = {};
  for (std::size_t i = 0; i < operandBits.size(); ++i)
    operands.at(i) = operandBits[i] & lowMask(ir::bitsOf(kernel[instruction.operands[i]].type));
  const auto [a, b, c] = operands;
  if (isDivision(operation.op) && isArbitraryDivision(operation, a, b))
    return std::nullopt;
  if (operation.op == ir::Op::Math &&
      !isExact(static_cast<ir::MathFunction>(operation.immediate), operation.operandType, a, b))
    return std::nullopt;

  const Bits result = applyPure(operation, a, b, c);
  // Unless it asks to saturate, OpenCL leaves a conversion that is out of range to the device.
  if (kernel.language == ir::Language::OpenCL &&
      (operation.op == ir::Op::FloatToSigned || operation.op == ir::Op::FloatToUnsigned)) {
    const double whole = operation.op == ir::Op::FloatToSigned
                             ? static_cast<double>(signExtend(result, ir::bitsOf(operation.type)))
                             : static_cast<double>(result);
    if (!(std::abs(toDouble(operation.operandType, a) - whole) < 1))
      return std::nullopt;
  }
  const bool copiesBits = operation.op == ir::Op::Bitcast || operation.op == ir::Op::Select;
  if (ir::isFloat(operation.type) && !copiesBits && std::isnan(toDouble(operation.type, result)))
    return std::nullopt;
  return result;
}

} // namespace lockstep::simulate
