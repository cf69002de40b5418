#pragma once

#include "ir/kernel.h"
#include "simulate/flow.h"
#include "simulate/operation.h"
#include "simulate/register_allocation.h"

#include <array>
#include <cstdint>
#include <vector>

namespace lockstep::simulate {

/// An index into `Program::steps`. Positions follow the order of the blocks.
using Position = std::uint32_t;

struct Step {
  Operation operation;
  Register result = zeroRegister;
  /// The first three operands.
  std::array<Register, 3> in = {zeroRegister, zeroRegister, zeroRegister};
  /// None for the step that leaves a block.
  ir::ValueId source = ir::none;
  ir::BlockId block = 0;
  Wait waits = Wait::None;
  bool checksOverflow = false;
  /// A plain access or a read-modify-write, which no annotation makes or asks about.
  bool isOrdinary = false;
  /// The first step of an annotation that asks about another thread.
  bool choosesPartners = false;
  /// The end of an annotation that asks about another thread or a past access.
  bool dependsOnChoice = false;
};

struct Move {
  Register to = zeroRegister;
  Register from = zeroRegister;
};

struct Edge {
  ir::BlockId target = 0;
  Position position = 0;
  /// Made in order, these set the target's phis.
  std::vector<Move> moves;
  /// The loop whose header is the target.
  ir::LoopId loop = ir::none;
  bool repeats = false;
};

struct LoopPlan {
  Polling polling = Polling::None;
  /// Holds each thread's iteration, where that matters; otherwise `zeroRegister`.
  Register counter = zeroRegister;
  /// Whether the threads at a collective call must be in the same iteration.
  bool mustAgree = false;
  /// Each iteration is like the last until another thread changes memory.
  bool onlyWaits = false;
};

/// A kernel in the form that the simulator runs.
struct Program {
  explicit Program(const ir::Kernel &translated);

  [[nodiscard]] Register operand(const Step &step, std::size_t index) const {
    return registers.registerOf[kernel[step.source].operands[index]];
  }

  const ir::Kernel &kernel;
  Flow flow;
  Allocation registers;
  std::vector<Step> steps;
  /// By block, in the order of its successors.
  std::vector<std::vector<Edge>> edges;
  std::vector<LoopPlan> loops;
  /// The objects whose past accesses an annotation asks about.
  std::set<ir::ObjectId> recalled;
  /// Whether a precondition speaks of all the entries of an object.
  bool watchesEntries;
  /// Whether warps or sub-groups have barriers of their own.
  bool synchronisesWarps = false;
  bool copiesAsynchronously = false;

private:
  void planLoops();
  void planAnnotations();
  [[nodiscard]] std::vector<Position> layOutSteps();
  [[nodiscard]] std::vector<Move> phiMoves(ir::BlockId from, ir::BlockId to,
                                           std::vector<Register> &scratch);
};

} // namespace lockstep::simulate
