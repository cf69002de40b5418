#include "reduce/traits.h"

#include <algorithm>
#include <regex>

namespace lockstep::reduce {
namespace {

using launch::Node;
using Kind = Node::Kind;

bool isBarrier(std::string_view name) {
  return name == "barrier" || name == "work_group_barrier" || name == "__syncthreads";
}

/// Those that differ only in a type or a width count as one.
std::string familyOf(const std::string &function) {
  static const std::regex type(R"(^ls_|_(u?(char|short|int|long)|float|double)\d*|\d+$)");
  return function.ends_with("24") ? function : std::regex_replace(function, type, "");
}

class Collector {
public:
  Collector(const launch::Outline &outline, std::string_view source)
      : outline_(outline), source_(source) {
    for (const Node &node : outline.nodes) {
      if (node.kind == Kind::Function && !node.name.starts_with("ls_"))
        own_.insert(node.name);
      if (const Node *caller = outline.enclosing(node, Kind::Function);
          node.kind == Kind::Call && caller != nullptr && synchronises(node.name))
        synchronising_.insert(caller->name);
    }
  }

  Traits collect() && {
    for (const Node &node : outline_.nodes) {
      addConstruct(node);
      if (node.type && node.kind != Kind::Parameter)
        addType(*node.type);
    }
    return std::move(traits_);
  }

private:
  [[nodiscard]] bool synchronises(const std::string &function) const {
    return isBarrier(function) || synchronising_.contains(function);
  }

  void addIf(bool holds, std::string trait) {
    if (holds)
      traits_.insert(std::move(trait));
  }

  void addCall(const Node &call) {
    if (own_.contains(call.name))
      traits_.insert("call");
    else if (!call.name.starts_with("get_") && !call.name.empty())
      traits_.insert(isBarrier(call.name) ? "barrier" : familyOf(call.name));
    if (!synchronises(call.name))
      return;
    addIf(outline_.enclosing(call, Kind::Loop) != nullptr, "barrier in a loop");
    addIf(outline_.enclosing(call, Kind::If) != nullptr ||
              outline_.enclosing(call, Kind::Switch) != nullptr,
          "conditional barrier");
  }

  void addConstruct(const Node &node) {
    const std::string_view text = node.span.in(source_);
    switch (node.kind) {
    case Kind::Call: return addCall(node);
    case Kind::Loop: return addIf(true, "loop");
    case Kind::Switch: return addIf(true, "switch");
    case Kind::Jump: return addIf(true, "jump");
    case Kind::Return: return addIf(outline_.enclosing(node, Kind::If) != nullptr, "early return");
    case Kind::Type: return addIf(true, text.starts_with("union") ? "union" : "struct");
    case Kind::Variable:
      addIf(text.contains("volatile"), "volatile");
      return addIf(node.isArray && !text.contains("local ") && !text.contains("__shared__"),
                   "array or pointer");
    case Kind::Operator:
      addIf(node.name == "/" || node.name == "%", "division");
      return addIf(node.name == "<<" || node.name == ">>", "shift");
    default: return;
    }
  }

  void addType(launch::Type type) {
    addIf(type.lanes > 1, "vector");
    addIf(launch::isReal(type.scalar), "floating point");
    addIf(!launch::isReal(type.scalar) && launch::bytesOf(type.scalar) < 4 &&
              type.scalar != launch::Scalar::Bool,
          "narrow integer");
  }

  const launch::Outline &outline_;
  std::string_view source_;
  std::set<std::string> own_;
  std::set<std::string> synchronising_;
  Traits traits_;
};

} // namespace

Traits traitsOf(const launch::Outline &outline, std::string_view source) {
  return Collector(outline, source).collect();
}

} // namespace lockstep::reduce
