#pragma once

#include "ir/kernel.h"

#include <map>
#include <set>
#include <vector>

namespace lockstep::simulate {

/// What the branches of a loop read from memory that another thread may write.
enum class Polling : std::uint8_t { None, Loads, Atomics };

/// The code that runs, or does not, depending on one branch.
struct Influence {
  /// Where all paths meet again; none if only at the thread's end.
  ir::BlockId join = ir::none;
  std::set<ir::ObjectId> written;
  bool synchronises = false;
  bool assumes = false;
};

/// Whom a thread may have to wait for at an instruction.
enum class Wait : std::uint8_t { Warp, SubGroup, NamedBarrier, PhaseBarrier, Group, None };

[[nodiscard]] Wait waitAt(const ir::Instruction &instruction);

/// Each of these writes through its first operand.
[[nodiscard]] constexpr bool writes(ir::Op op) {
  using enum ir::Op;
  return op == Store || op == Atomic || op == Copy || op == Set || op == AsyncCopy ||
         op == ThreadCopy || op == PhaseBarrier || op == ImageWrite;
}

[[nodiscard]] inline bool isAtomic(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Atomic ||
         ((instruction.op == ir::Op::Load || instruction.op == ir::Op::Store) &&
          instruction.scope != ir::Scope::None);
}

/// Whether an atomic of this scope is one for every thread of the launch.
[[nodiscard]] constexpr bool reachesAll(ir::Scope scope) {
  return scope == ir::Scope::Device || scope == ir::Scope::None;
}

/// Whether there is a fence or an atomic that orders memory.
[[nodiscard]] bool handsOff(const ir::Kernel &kernel);

/// Whether an atomic moves a counter, and gives the caller its place in the queue.
[[nodiscard]] bool drawsTicket(const ir::Kernel &kernel, const ir::Instruction &instruction);

/// Static facts about where a kernel's pointers and branches lead.
class Flow {
public:
  explicit Flow(const ir::Kernel &analysed);

  /// The objects that a pointer may point into.
  [[nodiscard]] const std::vector<ir::ObjectId> &targets(ir::ValueId pointer) const;
  /// Whether several threads can reach the object, and some instruction may write it.
  [[nodiscard]] bool isContended(ir::ObjectId object) const { return contended_[object]; }
  /// The fewest bytes that an instruction may write in the object at once, as a power of two.
  [[nodiscard]] unsigned writeBits(ir::ObjectId object) const { return writeBits_[object]; }
  [[nodiscard]] bool handsOff() const { return hasHandOff_; }
  /// Whether some atomic on the object has a memory order.
  [[nodiscard]] bool statesOrders(ir::ObjectId object) const { return ordered_[object]; }
  /// Whether some fence or atomic takes in no more than a warp or a sub-group.
  [[nodiscard]] bool hasWarpScope() const { return hasWarpScope_; }
  /// For a buffer that is declared as bytes and only ever loaded as one wider type: that type, in
  /// which it is filled. Otherwise Void.
  [[nodiscard]] ir::Type fillType(ir::ObjectId object) const { return fillTypes_[object]; }
  [[nodiscard]] bool isUsed(ir::ValueId value) const { return used_[value]; }
  [[nodiscard]] Polling pollingOf(const ir::Loop &loop) const;
  [[nodiscard]] const Influence &influenceOf(ir::BlockId branch);

private:
  void findTargets();
  void findFillTypes();
  void addEffects(const ir::Block &block, Influence &influence) const;

  const ir::Kernel &kernel_;
  /// Sorted, by value. `none` stands for any object.
  std::vector<std::vector<ir::ObjectId>> roots_;
  std::vector<ir::ObjectId> allObjects_;
  std::vector<bool> contended_;
  std::vector<unsigned> writeBits_;
  std::vector<bool> ordered_;
  std::vector<bool> used_;
  std::vector<ir::Type> fillTypes_;
  bool hasHandOff_;
  bool hasWarpScope_ = false;
  std::map<ir::BlockId, Influence> influences_;
};

} // namespace lockstep::simulate
