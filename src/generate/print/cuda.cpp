#include "generate/print/cuda_library.h"
#include "generate/print/dialect.h"
#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <format>
#include <map>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

constexpr unsigned mostNativeLanes = 4;

bool isPlace(const Expression &expression) {
  return expression.kind == Kind::Name || expression.kind == Kind::Index ||
         expression.kind == Kind::Member ||
         (expression.kind == Kind::Prefix && expression.text == "*");
}

std::string idOf(const Expression &id) {
  static const std::map<std::string, std::string_view> forms = {
      {"get_local_id", "threadIdx.{0}"},
      {"get_group_id", "blockIdx.{0}"},
      {"get_local_size", "blockDim.{0}"},
      {"get_num_groups", "gridDim.{0}"},
      {"get_global_id", "blockIdx.{0} * blockDim.{0} + threadIdx.{0}"},
      {"get_global_size", "gridDim.{0} * blockDim.{0}"}};
  return std::vformat(forms.at(id.text), std::make_format_args("xyz"[id.lanes[0]]));
}

/// CUDA has no operators on vectors, so it gets each lane by itself.
class Cuda final : public Dialect {
public:
  std::string typeName(Type type) override {
    static const std::map<Scalar, std::pair<std::string, std::string>> names = {
        {Scalar::Char, {"signed char", "char"}},
        {Scalar::UChar, {"unsigned char", "uchar"}},
        {Scalar::Short, {"short", "short"}},
        {Scalar::UShort, {"unsigned short", "ushort"}},
        {Scalar::Int, {"int", "int"}},
        {Scalar::UInt, {"unsigned", "uint"}},
        {Scalar::Long, {"long long", "longlong"}},
        {Scalar::ULong, {"unsigned long long", "ulonglong"}},
        {Scalar::Float, {"float", "float"}},
        {Scalar::Double, {"double", "double"}}};
    const auto &[scalar, stem] = names.at(type.scalar);
    if (type.lanes <= mostNativeLanes)
      return type.lanes == 1 ? scalar : stem + std::to_string(type.lanes);
    return std::format("{}<{}, {}>", helper("vector"), scalar, type.lanes);
  }

  std::string_view qualifier(Space space, bool isPointer) const override {
    return isPointer || space == Space::Private ? ""
           : space == Space::Local              ? "__shared__ "
                                                : "__constant__ ";
  }

  std::string_view functionHead(const Function &function) const override {
    return !function.result           ? "__global__ "
           : function.forbidsInlining ? "__device__ __noinline__ "
                                      : "__device__ ";
  }

  std::string barrier(const std::string & /*flags*/) const override { return "__syncthreads()"; }

  std::string text(const Expression &expression) override {
    if (isPlace(expression) || (expression.kind == Kind::Prefix && expression.text == "&"))
      return asInC(expression, eachOperand(expression, std::nullopt));
    if (expression.type.lanes == 1)
      return lane(expression, 0);
    return vectorOf(expression.type, [&](unsigned index) { return lane(expression, index); });
  }

  std::string assignment(const Statement &statement) override {
    const Expression &target = statement.operands[0];
    if (target.kind != Kind::Lanes || target.type.lanes == 1)
      return Dialect::assignment(statement);
    const Expression &whole = target.operands[0];
    return text(whole) + " = " + vectorOf(whole.type, [&](unsigned index) {
             const auto found = std::ranges::find(target.lanes, index);
             return found == target.lanes.end()
                        ? lane(whole, index)
                        : lane(statement.operands[1], found - target.lanes.begin());
           });
  }

  std::string preamble() const override { return cudaDefinitionsOf(helpers_); }

private:
  std::string_view longSuffix() const override { return "LL"; }

  std::string helper(const std::string &name) { return "ls_" + *helpers_.insert(name).first; }

  std::string vectorOf(Type type, const auto &laneAt) {
    std::vector<std::string> lanes;
    while (lanes.size() < type.lanes)
      lanes.push_back(laneAt(static_cast<unsigned>(lanes.size())));
    return std::format("{}{{{}}}", typeName(type), join(lanes, ", "));
  }

  std::vector<std::string> eachOperand(const Expression &expression,
                                       std::optional<unsigned> index) {
    std::vector<std::string> operands;
    operands.reserve(expression.operands.size());
    for (const Expression &operand : expression.operands)
      operands.push_back(index && expression.type.lanes > 1 ? lane(operand, *index)
                                                            : text(operand));
    return operands;
  }

  std::string lane(const Expression &expression, unsigned index) {
    const Type type = expression.type;
    const std::vector<Expression> &parts = expression.operands;
    if (isPlace(expression))
      return type.lanes == 1 ? text(expression)
             : type.lanes <= mostNativeLanes
                 ? std::format("{}.{}", tight(text(expression)), "xyzw"[index])
                 : std::format("{}.s[{}]", tight(text(expression)), index);
    switch (expression.kind) {
    case Kind::Id: return idOf(expression);
    case Kind::Lanes: return lane(parts[0], expression.lanes[index]);
    case Kind::Builtin: return builtin(expression, index);
    case Kind::Load:
      return std::format("{}[{} * {} + {}]", text(parts[1]), tight(text(parts[0])), type.lanes,
                         index);
    case Kind::Vector: {
      const Expression *part = parts.data();
      for (; parts.size() > 1 && index >= part->type.lanes; ++part)
        index -= part->type.lanes;
      return lane(*part, parts.size() == 1 ? 0 : index);
    }
    default: return operation(expression, index);
    }
  }

  /// The lanes of a vector are not promoted, and a comparison sets all their bits.
  std::string operation(const Expression &expression, unsigned index) {
    const Type type = expression.type;
    std::vector<std::string> operands = eachOperand(expression, index);
    if (type.lanes == 1 || (expression.kind != Kind::Binary && expression.kind != Kind::Prefix &&
                            expression.kind != Kind::Choice))
      return asInC(expression, std::move(operands));
    if (type.scalar == Scalar::UShort && expression.text == "*")
      operands[0] = "(unsigned)" + tight(operands[0]);
    const bool compares =
        std::set<std::string_view>{"<", "<=", ">", ">=", "==", "!="}.contains(expression.text);
    const std::string result = asInC(expression, std::move(operands));
    return compares || widthOf(type.scalar) < 32
               ? std::format("({}){}({})", typeName({type.scalar}), compares ? "-" : "", result)
               : result;
  }

  std::string conversion(const Expression &call, const std::string &operand) {
    const Scalar from = call.operands[0].type.scalar;
    const Scalar to = call.type.scalar;
    const char rounding = call.text.contains("_rt") ? call.text.back() : 'z';
    const std::size_t mode = std::string_view("ezpn").find(rounding);
    if (!launch::isReal(to) && !launch::isReal(from))
      return std::format("{}<{}>({})", helper("saturate"), typeName({to}), operand);
    if (!launch::isReal(to))
      return std::format("{}<{}>({}({}))", helper("truncate"), typeName({to}),
                         std::array{"rint", "trunc", "ceil", "floor"}.at(mode), operand);
    if (to == Scalar::Double && widthOf(from) < 64)
      return "(double)" + tight(operand);
    const bool isSigned = launch::isSigned(from);
    const std::string_view source = launch::isReal(from)  ? "double"
                                    : widthOf(from) == 64 ? (isSigned ? "ll" : "ull")
                                                          : (isSigned ? "int" : "uint");
    return std::format("__{}2{}_r{}({})", source, typeName({to}), "nzud"[mode], operand);
  }

  std::string builtin(const Expression &call, unsigned index) {
    const std::string &name = call.text;
    if (name == "any" || name == "all") {
      std::vector<std::string> lanes;
      while (lanes.size() < call.operands[0].type.lanes)
        lanes.push_back(tight(lane(call.operands[0], static_cast<unsigned>(lanes.size()))));
      return std::format("({}) < 0", join(lanes, name == "any" ? " | " : " & "));
    }
    const std::vector<std::string> operands = eachOperand(call, index);
    const std::string list = join(operands, ", ");
    const std::string type = typeName({call.type.scalar});
    if (name.starts_with("convert"))
      return conversion(call, list);
    if (name == "select")
      return std::format("({})({} < 0 ? {} : {})", type, tight(operands[2]), tight(operands[1]),
                         tight(operands[0]));
    if (name == "atomic_inc")
      return std::format("atomicInc({}, ~0U)", list);
    if (constexpr std::string_view stem = "atomic_"; name.starts_with(stem))
      return std::format("atomic{:c}{}({})", std::toupper(name[stem.size()]),
                         name.substr(stem.size() + 1), list);
    if (launch::isReal(call.type.scalar))
      return std::format("{}{}({})", name, call.type.scalar == Scalar::Float ? "f" : "", list);
    if (const std::size_t cut = name.rfind('_');
        name.contains("_reduce_") || name.contains("_scan_"))
      return std::format("{}<{}, {}<{}>>({})", helper(name.substr(0, cut)), type,
                         helper(name.substr(cut + 1)), type, list);
    const std::string given =
        name.starts_with("abs") ? typeName({call.operands[0].type.scalar}) : type;
    return std::format("{}{}<{}>({})", given == type ? "" : std::format("({})", type), helper(name),
                       given, list);
  }

  std::set<std::string> helpers_;
};

} // namespace

std::unique_ptr<Dialect> cudaDialect() { return std::make_unique<Cuda>(); }

} // namespace lockstep::generate
