#pragma once

#include "ir/instruction.h"

#include <array>
#include <string_view>

namespace lockstep::frontend {

/// The note of the `Op::Opaque` that makes a weak compare-exchange fail though the values are
/// equal.
inline constexpr std::string_view spuriousFailureNote =
    "a spurious failure of 'atomic_compare_exchange_weak'";

/// For `Purpose::Run`, where the last groups may be smaller and `Op::LocalSize` is the group's own:
/// the names of the parameters that hold the launch's sizes, by dimension.
inline constexpr std::array<std::string_view, 3> enqueuedSizeNames = {
    "get_enqueued_local_size(0)", "get_enqueued_local_size(1)", "get_enqueued_local_size(2)"};
inline constexpr std::array<std::string_view, 3> globalSizeNames = {
    "get_global_size(0)", "get_global_size(1)", "get_global_size(2)"};

/// Whether it is a compare-exchange that is only a relaxed read where it fails. Such an atomic is
/// marked `pure`.
[[nodiscard]] inline bool failsRelaxed(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Atomic && instruction.pure;
}

/// On a load of LLVM's for which `isUncoherentLoad` is to hold.
inline constexpr std::string_view uncoherentMark = "lockstep.uncoherent";

/// Whether it reads through a cache that the kernel's own writes pass by, as CUDA's `__ldg` does.
/// Such a load is marked `pure`.
[[nodiscard]] inline bool isUncoherentLoad(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Load && instruction.pure;
}

/// Whether it stands for a matrix instruction, which is undefined once a lane of the warp has
/// exited. Such a warp operation is marked `pure`.
[[nodiscard]] inline bool needsEveryLane(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Warp && instruction.pure;
}

/// Whether it is a barrier of the whole group that threads may reach at different places, as PTX's
/// `barrier.sync`. Those with the same immediate are one barrier.
[[nodiscard]] inline bool isUnalignedBarrier(const ir::Instruction &instruction) {
  return (instruction.op == ir::Op::Barrier || instruction.op == ir::Op::BarrierCount) &&
         instruction.immediate != 0;
}

} // namespace lockstep::frontend
