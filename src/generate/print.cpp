#include "generate/print.h"

#include "generate/build/operators.h"
#include "generate/print/dialect.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <utility>

namespace lockstep::generate {
namespace {

using Kind = Statement::Kind;
using launch::Api;

class Printer {
public:
  explicit Printer(Api api) : dialect_(api == Api::Cuda ? cudaDialect() : openCLDialect()) {}

  [[nodiscard]] Dialect &dialect() { return *dialect_; }
  [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

  void write(const Kernel &kernel) {
    for (const ShapePointer &record : kernel.records) {
      std::string members;
      for (const auto &[index, part] : std::views::enumerate(record->parts))
        members += declarator(*part, std::format("m{}", index)) + "; ";
      line(std::format("{} {{ {}}};", nameOf(*record), members));
    }
    write(kernel.tables);
    for (const Function &function : kernel.functions) {
      std::vector<std::string> parameters;
      parameters.reserve(function.parameters.size());
      for (const Variable &parameter : function.parameters)
        parameters.push_back(declaration(parameter));
      nest(std::format("{}{} {}({}) ", dialect_->functionHead(function),
                       function.result ? dialect_->typeName(*function.result) : "void",
                       function.name, join(parameters, ", ")),
           function.body);
      line("}");
    }
  }

  void write(const Statement &statement) {
    const auto operand = [&](std::size_t index) {
      return dialect_->text(statement.operands[index]);
    };
    const std::vector<Block> &blocks = statement.blocks;
    switch (statement.kind) {
    case Kind::If:
      nest(std::format("if ({}) ", operand(0)), blocks[0]);
      if (blocks.size() > 1)
        nest("} else ", blocks[1]);
      return line("}");
    case Kind::For:
      nest(std::format("for ({}; {}; {}) ", simple(blocks[0][0]), operand(0), simple(blocks[1][0])),
           blocks[2]);
      return line("}");
    case Kind::While: nest(std::format("while ({}) ", operand(0)), blocks[0]); return line("}");
    case Kind::DoWhile:
      nest("do ", blocks[0]);
      return line(std::format("}} while ({});", operand(0)));
    case Kind::Switch:
      line(std::format("switch ({}) {{", operand(0)));
      for (std::size_t index = 1; const Block &block : blocks) {
        nest(index < statement.operands.size() ? std::format("case {}: ", operand(index++))
                                               : "default: ",
             block);
        line("}");
      }
      return line("}");
    case Kind::Scope:
      nest("", blocks[0]);
      line("}");
      return statement.text.empty() ? void() : line(statement.text + ":;");
    default: return line(simple(statement) + ';');
    }
  }

private:
  void line(std::string_view text) { text_ += std::format("{:{}}{}\n", "", 2 * depth_, text); }

  void write(const Block &block) {
    for (const Statement &statement : block)
      write(statement);
  }

  void nest(const std::string &head, const Block &block) {
    line(head + '{');
    ++depth_;
    write(block);
    --depth_;
  }

  static std::string nameOf(const Shape &record) {
    return (record.kind == Shape::Kind::Union ? "union " : "struct ") + record.name;
  }

  std::string declarator(const Shape &shape, const std::string &name) {
    switch (shape.kind) {
    case Shape::Kind::Number: return std::format("{} {}", dialect_->typeName(shape.type), name);
    case Shape::Kind::Array:
      return declarator(*shape.parts.front(), std::format("{}[{}]", name, shape.length));
    case Shape::Kind::Pointer: return declarator(*shape.parts.front(), '*' + name);
    default: return std::format("{} {}", nameOf(shape), name);
    }
  }

  std::string declaration(const Variable &variable) {
    const Shape &shape = *variable.shape;
    const bool isPointer = shape.kind == Shape::Kind::Pointer;
    return std::format("{}{}{}", dialect_->qualifier(shape.space, isPointer),
                       variable.isVolatile                ? "volatile "
                       : variable.isReadOnly && isPointer ? "const "
                                                          : "",
                       declarator(shape, variable.name));
  }

  std::string simple(const Statement &statement) {
    if (statement.kind == Kind::Assign)
      return dialect_->assignment(statement);
    std::string value = statement.operands.empty() ? "" : dialect_->text(statement.operands[0]);
    switch (statement.kind) {
    case Kind::Declare:
      return declaration(statement.variable) + (value.empty() ? "" : " = " + value);
    case Kind::Return: return value.empty() ? "return" : "return " + value;
    case Kind::Barrier: return dialect_->barrier(statement.text);
    case Kind::Jump: return statement.text;
    default: return value;
    }
  }

  std::unique_ptr<Dialect> dialect_;
  std::string text_;
  unsigned depth_ = 0;
};

void addNeeds(launch::Requirements &needs, const Kernel &kernel) {
  constexpr unsigned thirdVersion = 30;
  for (const auto &[feature, name] :
       {std::pair(Feature::Doubles, "cl_khr_fp64"),
        {Feature::SubGroups, "__opencl_c_subgroups"},
        {Feature::SubGroups, "cl_khr_subgroup_shuffle"},
        {Feature::Collectives, "__opencl_c_work_group_collective_functions"}}) {
    if (!kernel.features.has(feature) || std::ranges::contains(needs.deviceExtensions, name))
      continue;
    needs.deviceExtensions.emplace_back(name);
    if (feature != Feature::Doubles)
      needs.leastLanguage = thirdVersion;
  }
}

} // namespace

launch::Requirements requirementsOf(const Kernel &kernel, Api api) {
  launch::Requirements needs;
  if (api == Api::OpenCL)
    addNeeds(needs, kernel);
  return needs;
}

launch::TestFile launchFileOf(std::span<const Kernel> kernels, Api api) {
  launch::TestFile file = {.path = api == Api::Cuda ? "kernel.cu" : "kernel.cl", .api = api};
  if (api == Api::Cuda)
    file.options = {"--fmad=false"};
  Printer printer(api);
  for (const Kernel &kernel : kernels) {
    printer.write(kernel);
    file.tests.push_back(kernel.test);
    if (api == Api::OpenCL)
      addNeeds(file.requirements, kernel);
  }
  file.source = printer.dialect().preamble() + printer.take();
  return file;
}

Fragment fragmentOf(std::span<const Statement> statements, Api api) {
  Printer printer(api);
  Fragment fragment;
  for (const Statement &statement : statements) {
    printer.write(statement);
    fragment.statements.push_back(printer.take());
  }
  fragment.preamble = printer.dialect().preamble();
  return fragment;
}

std::string literalOf(Type type, unsigned value, Api api) {
  return Printer(api).dialect().text(constant(type, value));
}

} // namespace lockstep::generate
