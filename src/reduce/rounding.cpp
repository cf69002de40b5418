#include "reduce/rounding.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <regex>
#include <set>

namespace lockstep::reduce {
namespace {

using launch::Node;
using launch::Scalar;

constexpr const char *noFusing = "--fmad=false";

bool isLoose(const std::string &option) {
  static const std::regex loose("-.*(fast.*math|unsafe-math|finite-math|mad-enable|no-signed-zeros|"
                                "denorms-are-zero|ftz|prec-div|prec-sqrt).*");
  return std::regex_match(option, loose);
}

bool isExact(const Node &node, launch::Api api) {
  static const std::regex exact(
      "(fma|fabs|fmin|fmax|fdim|fmod|floor|ceil|trunc|rint|round|copysign|ldexp)f?|min|max|clamp|"
      "select|bitselect|shuffle2?|(convert_|as_|vload|make_|ls_|__shfl|__ldg|atom).*|__.*_r[nzud]");
  const bool dividesExactly = api == launch::Api::Cuda || node.type->scalar == Scalar::Double;
  if (node.kind != Node::Kind::Call)
    return dividesExactly || !node.name.starts_with('/');
  return node.name.starts_with("sqrt") ? dividesExactly : std::regex_match(node.name, exact);
}

} // namespace

void pinRounding(launch::TestFile &file) {
  std::erase_if(file.options, isLoose);
  if (file.api == launch::Api::Cuda) {
    std::erase_if(file.options,
                  [](const std::string &option) { return option.contains("-fmad="); });
    file.options.emplace_back(noFusing);
  } else if (!file.source.contains(noContractionPragma)) {
    file.source.insert(0, std::format("{}#line 1\n", noContractionPragma));
  }
}

std::optional<std::string> roundingFreedom(const launch::TestFile &file,
                                           const launch::Outline &outline) {
  for (const std::string &option : file.options)
    if (isLoose(option))
      return "it is built with " + option;
  std::set<std::string> own;
  for (const Node &node : outline.nodes) {
    if (node.kind == Node::Kind::Function)
      own.insert(node.name);
    if (node.isExpression() && node.type && launch::isReal(node.type->scalar) &&
        !own.contains(node.name) && !isExact(node, file.api))
      return std::format("'{}' need not be exact", node.name);
    // The outline does not show what the body of a macro computes.
    if (node.kind == Node::Kind::Parentheses && node.involvesMacro && node.type &&
        launch::isReal(node.type->scalar))
      return "a macro computes with floating point";
  }
  const bool mayFuse =
      file.api == launch::Api::Cuda
          ? !std::ranges::contains(file.options, noFusing)
          : !file.source.contains("FP_CONTRACT OFF") || file.source.contains("FP_CONTRACT ON");
  return mayFuse ? std::optional("a product may be fused with a sum") : std::nullopt;
}

launch::Tolerance roundingTolerance(Scalar scalar, double largest) {
  // Half of the digits must agree, or nearly so for a value that has come of cancellation.
  const double relative = std::ldexp(1, -launch::precisionOf(scalar) / 2);
  return {.absolute = relative * largest / 16, .relative = relative};
}

void allowForRounding(launch::TestFile &answered) {
  launch::Test &test = answered.tests.front();
  for (launch::Operands *operands : {&test.arguments, &test.variables})
    for (launch::Operand &output : operands->outputs) {
      const Scalar scalar = output.type.scalar;
      if (!launch::isReal(scalar))
        continue;
      double largest = 0;
      for (const launch::Bits bits : output.contents.values)
        if (const double value = launch::realOf(bits, scalar); std::isfinite(value))
          largest = std::max(largest, std::abs(value));
      const launch::Tolerance least = roundingTolerance(scalar, largest);
      output.tolerance.absolute = std::max(output.tolerance.absolute, least.absolute);
      output.tolerance.relative = std::max(output.tolerance.relative, least.relative);
    }
}

} // namespace lockstep::reduce
