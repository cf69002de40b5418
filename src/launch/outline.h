#pragma once

#include "launch/scalar.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Clang's syntax tree of a source, as places in its text, for programs that have no Clang.
namespace lockstep::launch {

/// The bytes [begin, end) of a text.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] bool holds(Span other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin, size());
  }
};

/// Where the scalars of one element of a buffer lie. The rest of it is padding.
struct ElementLayout {
  struct Field {
    std::uint64_t offset = 0;
    Scalar scalar = Scalar::UChar;
  };

  std::uint64_t bytes = 1;
  std::vector<Field> fields = {{}};
};

struct Node {
  enum class Kind : std::uint8_t {
    // Declarations
    Function,
    Parameter,
    Type,
    Field,
    Variable,
    // Statements, each with its semicolon
    Block,
    Declaration,
    Evaluation,
    If,
    Loop,
    Switch,
    Case,
    Label,
    Jump,
    Return,
    OtherStatement,
    // Expressions
    Call,
    Name,
    Constant,
    Parentheses,
    Selection, ///< Of an element, a member or lanes.
    List,
    Cast,
    Operator,
    Assignment,
  };

  /// What it is to its parent.
  enum class Role : std::uint8_t { Other, Statement, Body, Else, Start, Callee };

  static constexpr std::uint32_t none = ~0U;

  Kind kind = Kind::Function;
  Role role = Role::Other;
  Span span;
  std::uint32_t parent = none;
  /// What it declares, calls or names, or its operator or keyword.
  std::string name;
  /// Of a number or a vector. With `isArray`, of what a subscript gives.
  std::optional<Type> type;
  bool isArray = false;
  bool isReadOnly = false;
  /// An expression that is assigned to, or whose address is taken.
  bool isPlace = false;
  bool isKernel = false;
  /// A macro gives some of its words, or for a function those of a call or another declaration.
  bool involvesMacro = false;
  /// Between the parentheses of a call or a function.
  Span list;
  /// Of a kernel's pointer parameter.
  ElementLayout layout;

  [[nodiscard]] bool isStatement() const { return kind >= Kind::Block && kind < Kind::Call; }
  [[nodiscard]] bool isExpression() const { return kind >= Kind::Call; }
};

struct Outline {
  /// Each comes before its children. What only a header or the body of a macro holds is left out.
  std::vector<Node> nodes;
  /// The source with the user's headers in place of their directives. Empty if it includes none.
  std::string flattened;

  [[nodiscard]] std::vector<const Node *> childrenOf(const Node &node) const;
  [[nodiscard]] const Node *parentOf(const Node &node) const {
    return node.parent == Node::none ? nullptr : &nodes[node.parent];
  }
  /// The nearest of that kind around it, or null.
  [[nodiscard]] const Node *enclosing(const Node &node, Node::Kind kind) const;
  [[nodiscard]] unsigned depthOf(const Node &node) const;
};

struct Edit {
  Span span;
  std::string text;
};

/// An edit that overlaps an earlier one in the text is left out.
[[nodiscard]] std::string edited(std::string_view text, std::vector<Edit> edits);

} // namespace lockstep::launch
