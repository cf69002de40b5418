#pragma once

#include "generate/tree.h"

#include <memory>

namespace lockstep::generate {

/// What the languages spell differently.
class Dialect {
public:
  virtual ~Dialect() = default;

  [[nodiscard]] virtual std::string typeName(Type type) = 0;
  /// To stand before a declaration in that space, or before the target's type in a pointer's.
  [[nodiscard]] virtual std::string_view qualifier(Space space, bool isPointer) const = 0;
  [[nodiscard]] virtual std::string_view functionHead(const Function &function) const = 0;
  [[nodiscard]] virtual std::string barrier(const std::string &flags) const = 0;
  /// With no parentheses around the whole.
  [[nodiscard]] virtual std::string text(const Expression &expression) = 0;
  [[nodiscard]] virtual std::string assignment(const Statement &statement);
  /// The lines that must come before all that has been spelt so far.
  [[nodiscard]] virtual std::string preamble() const = 0;

  /// Of a scalar of exactly that type.
  [[nodiscard]] std::string literal(Scalar scalar, const std::string &digits);

protected:
  /// The kinds that are as in C, given the text of each operand.
  [[nodiscard]] std::string asInC(const Expression &expression, std::vector<std::string> operands);
  /// In parentheses unless it binds as tightly as a name.
  [[nodiscard]] static std::string tight(std::string text);

private:
  [[nodiscard]] virtual std::string_view longSuffix() const = 0;
};

[[nodiscard]] std::unique_ptr<Dialect> openCLDialect();
[[nodiscard]] std::unique_ptr<Dialect> cudaDialect();

} // namespace lockstep::generate
