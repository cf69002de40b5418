#include "generate/print/dialect.h"
#include "support/text.h"

#include <format>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

class OpenCL final : public Dialect {
public:
  std::string typeName(Type type) override {
    hasDoubles_ |= type.scalar == Scalar::Double;
    return type.name();
  }

  std::string_view qualifier(Space space, bool /*isPointer*/) const override {
    constexpr std::array names = {"", "local ", "global ", "constant "};
    return names.at(std::to_underlying(space));
  }

  std::string_view functionHead(const Function &function) const override {
    return !function.result           ? "kernel "
           : function.forbidsInlining ? "__attribute__((noinline)) "
                                      : "";
  }

  std::string barrier(const std::string &flags) const override {
    return std::format("barrier({})", flags);
  }

  std::string text(const Expression &expression) override {
    const std::string type = typeName(expression.type);
    const bool isVector = expression.type.lanes > 1;
    hasReals_ |= launch::isReal(expression.type.scalar);
    std::vector<std::string> operands;
    operands.reserve(expression.operands.size());
    for (const Expression &operand : expression.operands)
      operands.push_back(text(operand));
    if (expression.kind == Kind::Constant && isVector)
      return std::format("({})({})", type, asInC(expression, {}));
    if (expression.kind == Kind::Cast && isVector)
      return std::format("convert_{}({})", type, operands[0]);
    if (constexpr std::string_view stem = "convert";
        expression.kind == Kind::Builtin && expression.text.starts_with(stem))
      return std::format("convert_{}{}({})", type, expression.text.substr(stem.size()),
                         operands[0]);
    switch (expression.kind) {
    case Kind::Id: return std::format("(uint){}({})", expression.text, expression.lanes[0]);
    case Kind::Lanes: return tight(operands[0]) + lanesOf(expression);
    case Kind::Vector: return std::format("({})({})", type, join(operands, ", "));
    case Kind::Load: return std::format("vload{}({})", expression.type.lanes, join(operands, ", "));
    default: return asInC(expression, std::move(operands));
    }
  }

  std::string preamble() const override {
    return std::string(hasDoubles_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "") +
           (hasReals_ ? "#pragma OPENCL FP_CONTRACT OFF\n" : "");
  }

private:
  std::string_view longSuffix() const override { return "L"; }

  static std::string lanesOf(const Expression &expression) {
    std::string suffix = ".s";
    for (const unsigned lane : expression.lanes)
      suffix += std::format("{:x}", lane);
    return suffix;
  }

  bool hasDoubles_ = false;
  bool hasReals_ = false;
};

} // namespace

std::unique_ptr<Dialect> openCLDialect() { return std::make_unique<OpenCL>(); }

} // namespace lockstep::generate
