#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace lockstep::frontend::host {

/// Holds every value of every machine integer.
using Wide = __int128;

struct Type {
  std::uint8_t bits = 64;
  bool isSigned = false;

  [[nodiscard]] Wide lowest() const { return isSigned ? -(Wide{1} << (bits - 1U)) : 0; }
  [[nodiscard]] Wide highest() const { return lowest() + (Wide{1} << bits) - 1; }
  [[nodiscard]] std::int64_t bytes() const { return (bits + 7) / 8; }
  /// The value of this type that has the number's low bits.
  [[nodiscard]] Wide wrap(Wide number) const;

  friend auto operator<=>(const Type &, const Type &) = default;
};

inline constexpr Type boolType{1, false};
inline constexpr Type unsignedType{32, false};
inline constexpr Type longType{64, true};
/// Also the type of pointers.
inline constexpr Type sizeType{64, false};

enum class Kind : std::uint8_t {
  Constant,
  Unknown,   ///< A value of the host program.
  Slot,      ///< A size of the launch or an argument of the kernel.
  HostValue, ///< An Unknown that a launch still needs, numbered within that launch.
  Object,    ///< The address of a host variable.
  Function,  ///< The address of a function.
  Offset,    ///< [pointer, signed bytes]. The pointer is neither an Offset nor a Choice.
  Convert,
  // As in C++, so signed overflow does not happen. And and Or also join conditions.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  And,
  Or,
  Xor,
  Shl,
  Shr,
  Min,
  Max,
  Equal,
  Less,
  Not,
  Choice, ///< [condition, then, else]
};

struct Node;
/// Equal expressions of one pool are the same pointer.
using Expr = const Node *;

struct Node {
  Kind kind = Kind::Constant;
  Type type;
  /// A constant's value, or the number of a leaf.
  Wide value = 0;
  std::array<Expr, 3> slots{};
  /// The least and greatest value that it can have.
  Wide low = 0;
  Wide high = 0;
  /// In the order of creation.
  std::uint32_t id = 0;
  /// The number of nodes when written out as a tree.
  std::uint32_t size = 1;
  /// Some part is an Object or a Function.
  bool holdsAddress = false;

  [[nodiscard]] Expr at(std::size_t operand) const { return slots[operand]; }
  [[nodiscard]] std::span<const Expr> operands() const;
  [[nodiscard]] bool isConstant() const { return kind == Kind::Constant; }
  [[nodiscard]] bool is(Wide number) const { return isConstant() && value == number; }
  [[nodiscard]] bool fits(Type other) const {
    return low >= other.lowest() && high <= other.highest();
  }
  [[nodiscard]] std::size_t number() const { return static_cast<std::size_t>(value); }
};

/// An order that is the same in every run.
struct ByAge {
  bool operator()(Expr a, Expr b) const { return a->id < b->id; }
};
using ExprSet = std::set<Expr, ByAge>;
template <class Value>
using ExprMap = std::map<Expr, Value, ByAge>;

/// Why a value is open.
enum class Origin : std::uint8_t {
  Input, ///< It comes from outside.
  Lost,  ///< It may be tied to other values in a way that was not followed.
};

/// Makes expressions, and simplifies them as it does.
class Pool {
public:
  struct Unknown {
    std::string name;
    Origin origin = Origin::Lost;
    /// The name is that of a variable, so no better one will come.
    bool isNamed = false;
  };

  Expr constant(Wide value, Type type);
  Expr truth(bool value) { return constant(value ? 1 : 0, boolType); }
  /// Differs from every earlier one.
  Expr unknown(Type type, std::string name = {}, Origin origin = Origin::Lost);
  Expr leaf(Kind kind, std::size_t number, Type type = sizeType);
  /// A leaf that is from 1 to `most`.
  Expr positiveLeaf(Kind kind, std::size_t number, Type type, Wide most);

  /// To bool, this keeps the lowest bit.
  Expr convert(Expr value, Type type);
  /// The operands have one type, but for a shift's count.
  Expr binary(Kind kind, Expr a, Expr b);
  Expr offset(Expr pointer, Expr bytes);
  Expr offset(Expr pointer, std::int64_t bytes) {
    return offset(pointer, constant(bytes, longType));
  }
  Expr negation(Expr condition);
  Expr choice(Expr condition, Expr then, Expr otherwise);

  Expr equal(Expr a, Expr b) { return binary(Kind::Equal, a, b); }
  Expr atMost(Expr a, Expr b) { return negation(binary(Kind::Less, b, a)); }
  Expr nonZero(Expr value) { return negation(equal(value, constant(0, value->type))); }
  Expr allOf(std::span<const Expr> conditions);
  /// A pointer as its base and its offset from that.
  std::pair<Expr, Expr> split(Expr pointer);

  /// The same operation on what `change` makes of each operand.
  Expr rebuild(Expr expr, const std::function<Expr(Expr)> &change);
  /// Replaces the outermost parts that are keys.
  Expr substitute(Expr expr, const ExprMap<Expr> &values);

  [[nodiscard]] Unknown &about(Expr unknown) { return unknowns_[unknown->number()]; }

private:
  Expr make(Node node);
  Expr arithmetic(Kind kind, Expr a, Expr b);
  Expr logic(Kind kind, Expr a, Expr b);
  Expr comparison(Kind kind, Expr a, Expr b);

  std::deque<Node> nodes_;
  std::map<std::tuple<Kind, Type, Wide, std::array<Expr, 3>>, Expr> known_;
  std::vector<Unknown> unknowns_;
};

/// Adds the parts of one kind.
void collect(Expr expr, Kind kind, ExprSet &found);
[[nodiscard]] ExprSet partsOf(Expr expr, Kind kind);
/// Adds the conditions that all hold exactly if this one does.
void addConjuncts(Pool &pool, Expr condition, std::vector<Expr> &conjuncts);

} // namespace lockstep::frontend::host
