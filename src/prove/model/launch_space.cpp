#include "prove/model/launch_space.h"

#include "ir/scalar_text.h"
#include "prove/terms/logic.h"

#include "support/error.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::prove {
namespace {

using Limits = std::array<Int, 3>;
constexpr Limits cudaBlockLimits = {1024, 1024, 64};
constexpr Limits cudaGridLimits = {twoTo(31) - 1, 65535, 65535};
constexpr Int cudaThreadsInBlock = 1024;
// OpenCL sets no limits; these lie far above any device's.
constexpr Limits anyBlockLimits = {twoTo(16), twoTo(16), twoTo(16)};
constexpr Limits anyGridLimits = {twoTo(40), twoTo(40), twoTo(40)};

/// The sizes of a group or of the grid.
struct Level {
  const char *option;
  const char *cudaName;
  const char *openclName;
  ir::Op size;
  ir::Op id;
};
constexpr Level blockLevel{"--block", "blockDim", "get_local_size", ir::Op::LocalSize,
                           ir::Op::LocalId};
constexpr Level gridLevel{"--grid", "gridDim", "get_num_groups", ir::Op::GroupCount,
                          ir::Op::GroupId};

std::string sizeName(const ir::Kernel &kernel, const Level &level, unsigned dimension) {
  return kernel.language == ir::Language::Cuda
             ? std::format("{}.{}", level.cudaName, "xyz"[dimension])
             : std::format("{}({})", level.openclName, dimension);
}

bool waitsForOtherGroups(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  if (instruction.op != ir::Op::Atomic)
    return instruction.op == ir::Op::GridBarrier;
  const auto op = static_cast<ir::AtomicOp>(instruction.immediate);
  ir::ValueId pointer = instruction.operands[0];
  while (kernel[pointer].op == ir::Op::PointerAdd)
    pointer = kernel[pointer].operands[0];
  return (op == ir::AtomicOp::Exchange || op == ir::AtomicOp::CompareExchange) &&
         instruction.scope >= ir::Scope::Device && kernel[pointer].op == ir::Op::Address &&
         kernel.objects[kernel[pointer].immediate].space == ir::Space::Global;
}

bool reads(const ir::Kernel &kernel, const Level &level, unsigned dimension) {
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &instruction) {
    return (instruction.op == level.size || instruction.op == level.id) &&
           instruction.immediate == dimension;
  });
}

LaunchSpace::Dimensions sizesOf(TermPool &pool, const ir::Kernel &kernel, const Level &level,
                                const std::optional<launch::OpenDim3> &given, const Limits &limits,
                                bool limitsAreHard, std::vector<std::string> &unread) {
  LaunchSpace::Dimensions sizes;
  for (unsigned d = 0; d < 3; ++d) {
    const std::string name = sizeName(kernel, level, d);
    if (const std::optional<std::uint64_t> size = given ? (*given)[d] : std::nullopt) {
      const Int limit = limitsAreHard ? limits[d] : std::max(limits[d], twoTo(32) - 1);
      if (*size == 0 || Int{*size} > limit)
        throw InputError(
            std::format("impossible launch: {} gives {} = {}, which must be from 1 to {}",
                        level.option, name, *size, limit));
      sizes[d] = pool.constant(*size);
    } else if (!given && !reads(kernel, level, d) &&
               !(level.id == ir::Op::GroupId && d == 0 && meetsOtherGroups(kernel))) {
      sizes[d] = pool.constant(1);
      unread.push_back(name);
    } else {
      sizes[d] = pool.apply({name, {1, limits[d]}, trait::open, Symbol::Role::Size});
    }
  }
  return sizes;
}

std::optional<launch::OpenDim3> blockOf(const ir::Kernel &kernel, const launch::Family &family,
                                        bool anyBlockSize) {
  if (!kernel.requiredBlock)
    return family.block;
  const auto [x, y, z] = *kernel.requiredBlock;
  launch::OpenDim3 block{x, y, z};
  for (unsigned d = 0; d < 3 && family.block; ++d) {
    const std::optional<std::uint64_t> given = (*family.block)[d];
    if (given && given != block[d] && !anyBlockSize)
      throw InputError(std::format(
          "impossible launch: the kernel requires a work-group size of {},{},{}", x, y, z));
    block[d] = given ? given : block[d];
  }
  return block;
}

Term parameterTerm(TermPool &pool, const ir::Parameter &parameter, const launch::Family &family) {
  const Range range = Range::ofType(ir::bitsOf(parameter.type),
                                    parameter.isSigned && parameter.type != ir::Type::I1 &&
                                        ir::isInteger(parameter.type));
  const auto given = family.arguments.find(parameter.name);
  if (given == family.arguments.end())
    return pool.apply({parameter.name, range,
                       ir::isInteger(parameter.type) ? trait::open : trait::data,
                       Symbol::Role::Parameter});
  const Term bits = pool.constant(ir::parseScalar(given->second, parameter));
  return wrapInto(bits, bits->range, range);
}

Term warpSizeOf(TermPool &pool, const ir::Kernel &kernel, const launch::Family &family) {
  const std::optional<std::uint64_t> given = family.subGroupSize;
  if (kernel.language == ir::Language::Cuda)
    return pool.constant(ir::warpWidth);
  if (given && *given != kernel.requiredSubGroup.value_or(*given))
    throw InputError(std::format("impossible launch: the kernel requires sub-groups of {}",
                                 *kernel.requiredSubGroup));
  if (given || kernel.requiredSubGroup)
    return pool.constant(given ? *given : *kernel.requiredSubGroup);
  const bool matters = std::ranges::any_of(kernel.instructions, [](const ir::Instruction &user) {
    return user.op == ir::Op::SubGroupSize || user.op == ir::Op::SubGroupBarrier ||
           (user.op == ir::Op::Collective && user.scope == ir::Scope::Warp);
  });
  return matters ? pool.apply({"get_max_sub_group_size()",
                               {1, anyBlockLimits[0]},
                               trait::open,
                               Symbol::Role::Size})
                 : pool.constant(ir::warpWidth);
}

Term idBelow(Term size, std::string name, Traits traits) {
  return size.pool().apply({std::move(name), {0, size->range.hi - 1}, traits, Symbol::Role::Id});
}

} // namespace

bool meetsOtherGroups(const ir::Kernel &kernel) {
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &instruction) {
    return waitsForOtherGroups(kernel, instruction);
  });
}

LaunchSpace::LaunchSpace(TermPool &pool, const ir::Kernel &kernel, const launch::Family &family,
                         bool anyBlockSize)
    : globalOffset(family.globalOffset), sharedBytes(family.sharedBytes),
      limits_(pool.truth(true)) {
  const bool cuda = kernel.language == ir::Language::Cuda;
  const bool hardware = cuda && !anyBlockSize;
  std::vector<std::string> unread;
  block = sizesOf(pool, kernel, blockLevel, blockOf(kernel, family, anyBlockSize),
                  hardware ? cudaBlockLimits : anyBlockLimits, hardware, unread);
  grid = sizesOf(pool, kernel, gridLevel, family.grid, cuda ? cudaGridLimits : anyGridLimits,
                 hardware, unread);
  dimensions = family.dimensions
                   ? pool.constant(*family.dimensions)
                   : pool.apply({"get_work_dim()", {1, 3}, trait::open, Symbol::Role::Size});
  warpSize = warpSizeOf(pool, kernel, family);
  if (kernel.uses(ir::Op::WorkDimensions) && !family.dimensions)
    for (unsigned d = 1; d < 3; ++d)
      limits_ = limits_ && (dimensions > d || (block[d] <= 1 && grid[d] <= 1));
  if (hardware)
    limits_ = groupSize() <= cudaThreadsInBlock;
  if (limits_.isFalse())
    throw InputError(
        std::format("impossible launch: a CUDA block has at most {} threads", cudaThreadsInBlock));
  if (!unread.empty()) {
    std::string names;
    for (const std::string &name : unread)
      names += name + " == ";
    assumptions.push_back(names + "1, since the kernel never reads them");
  }
  for (const ir::Parameter &parameter : kernel.parameters)
    parameters.push_back(parameterTerm(pool, parameter, family));
  pin({});
}

void LaunchSpace::pin(const TermMap<Term> &values) {
  Substitution pinned;
  for (const auto &[atom, value] : values)
    pinned.bind(atom, value);
  for (Term &parameter : parameters)
    parameter = pinned(parameter);
  limits_ = pinned(limits_);
  warpSize = pinned(warpSize);
  for (unsigned d = 0; d < 3; ++d) {
    block[d] = pinned(block[d]);
    grid[d] = pinned(grid[d]);
    localId[d] = idBelow(block[d], std::format("thread.{}", "xyz"[d]), trait::localId(d));
    groupId[d] = idBelow(grid[d], std::format("group.{}", "xyz"[d]), trait::groupId(d));
  }
}

Term LaunchSpace::background() const {
  std::vector<Term> facts = {limits_};
  for (unsigned d = 0; d < 3; ++d) {
    facts.push_back(localId[d] < block[d]);
    facts.push_back(groupId[d] < grid[d]);
    // This follows from those two, but only by non-linear reasoning.
    if (!block[d].isConstant())
      facts.push_back(localId[d] + block[d] * groupId[d] < block[d] * grid[d]);
  }
  return allOf(limits_.pool(), facts);
}

Term LaunchSpace::twinIsAnotherThread() const {
  std::vector<Term> inLaunch;
  std::vector<Term> differs;
  for (unsigned d = 0; d < 3; ++d)
    for (const auto &[id, size] : {std::pair(localId[d], block[d]), std::pair(groupId[d], grid[d])})
      if (!id.isConstant()) {
        inLaunch.push_back(twinOf(id) < size);
        differs.push_back(!equal(id, twinOf(id)));
      }
  return allOf(limits_.pool(), inLaunch) && anyOf(limits_.pool(), differs);
}

Substitution LaunchSpace::corner(bool lastInGroup, bool lastGroup) const {
  Substitution thread;
  for (unsigned d = 0; d < 3; ++d)
    for (const auto &[id, value] : {std::pair(localId[d], (block[d] - 1) * (lastInGroup ? 1 : 0)),
                                    std::pair(groupId[d], (grid[d] - 1) * (lastGroup ? 1 : 0))})
      if (!id.isConstant())
        thread.bind(id, value);
  return thread;
}

Substitution LaunchSpace::withLinearId(Term linear) const {
  Substitution thread;
  for (unsigned d = 0; d < 3; ++d) {
    if (localId[d].isConstant())
      continue;
    const bool isLast = std::ranges::all_of(localId | std::views::drop(d + 1), &Term::isConstant);
    thread.bind(localId[d], isLast ? linear : remainder(linear, block[d]));
    linear = quotient(linear, block[d]);
  }
  return thread;
}

Term LaunchSpace::isAt(Substitution &thread) const {
  std::vector<Term> equalities;
  for (const Dimensions &ids : {localId, groupId})
    for (const Term id : ids)
      equalities.push_back(equal(id, thread(id)));
  return allOf(limits_.pool(), equalities);
}

Term LaunchSpace::groupSize() const { return block[0] * block[1] * block[2]; }

Term LaunchSpace::linearId() const {
  return localId[0] + block[0] * (localId[1] + block[1] * localId[2]);
}

std::vector<Term> LaunchSpace::sizesBehind(Traits traits) const {
  std::vector<Term> sizes;
  for (unsigned d = 0; d < 3; ++d) {
    if ((traits & trait::groupId(d)) != 0 && !grid[d].isConstant())
      sizes.push_back(block[d].isConstant() ? grid[d] : grid[d] * block[d]);
    if ((traits & trait::localId(d)) != 0 && !block[d].isConstant())
      sizes.push_back(block[d]);
  }
  return sizes;
}

} // namespace lockstep::prove
