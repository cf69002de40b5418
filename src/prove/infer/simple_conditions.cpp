#include "prove/infer/simple_conditions.h"

#include "ir/slice.h"
#include "prove/model/entries.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/bits.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostSizesRelated = 8;
constexpr std::size_t mostShapes = 3;
constexpr Int leastWidth = 8;
constexpr Int largestShift = 30;

/// Each call of a built-in has one location, whatever it is expanded into.
std::array<IdUse, 3> usesOfLocalIds(const ir::Kernel &kernel) {
  std::map<ir::LocationId, Traits> idsAt;
  for (const ir::Instruction &user : kernel.instructions)
    for (const ir::ValueId operand : user.operands)
      if (const ir::Instruction &id = kernel[operand];
          (id.op == ir::Op::LocalId || id.op == ir::Op::GroupId) && user.location != ir::none &&
          !kernel.locations[user.location].inSystemHeader)
        idsAt[user.location] |= (id.op == ir::Op::LocalId ? trait::localId : trait::groupId)(
            static_cast<unsigned>(id.immediate));
  std::array<IdUse, 3> uses{};
  for (unsigned d = 0; d < 3; ++d)
    for (const auto &[location, ids] : idsAt)
      if ((ids & trait::localId(d)) != 0 && (ids & trait::localIds) != trait::localIds)
        uses[d] =
            std::max(uses[d], (ids & trait::groupId(d)) != 0 ? IdUse::GlobalId : IdUse::LocalId);
  return uses;
}

bool readsGroupId(const ir::Kernel &kernel, unsigned dimension) {
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &user) {
    return std::ranges::any_of(user.operands,
                               [&](ir::ValueId operand) {
                                 return kernel[operand].op == ir::Op::GroupId &&
                                        kernel[operand].immediate == dimension;
                               }) &&
           (user.location == ir::none || !kernel.locations[user.location].inSystemHeader);
  });
}

bool joinsGroupId(Term question, Term threads, unsigned dimension) {
  return hasPart(question, [&](Term part) {
    return part->kind == Kind::Product && part->has(trait::groupId(dimension)) &&
           cofactor(part, threads).has_value();
  });
}

bool shiftsBy(Term question, Term argument) {
  return question->has(trait::power) && hasPart(question, [&](Term part) {
           return part->kind == Kind::PowerOfTwo && mentions(part, argument);
         });
}

Term othersAreFlat(const std::vector<Term> &sizes, Term kept) {
  Term flat = kept.pool().truth(true);
  for (const Term size : sizes)
    flat = size == kept ? flat : flat && equal(size, 1);
  return flat;
}

} // namespace

SimpleConditions::SimpleConditions(Attempts &owner)
    : attempts_(owner), kernel_(owner.kernel), space_(owner.space), pool_(owner.pool),
      solver_(owner.solver), decisive_(ir::feedsAnyDecision(kernel_)),
      uses_(usesOfLocalIds(kernel_)) {
  std::set<Int> sizes;
  for (ir::ValueId id = 0; const ir::Instruction &instruction : kernel_.instructions) {
    const bool isSize = instruction.op == ir::Op::CheckIndex ||
                        (instruction.op == ir::Op::Constant && decisive_[id]);
    if (isSize && instruction.immediate >= 2 && instruction.immediate <= largestBlock)
      sizes.insert(instruction.immediate);
    ++id;
  }
  for (Int size = 2; size <= largestBlock; size *= 2)
    sizes.insert(size);
  sizes_.assign_range(sizes);
}

std::vector<Term> SimpleConditions::ordinarySizes() const {
  std::vector<Term> conditions;
  for (const Attempts::Divisor &divisor : attempts_.divisors())
    conditions.append_range(conjunctsOf(isPositive(divisor.size)));
  for (ir::ValueId id = 0; id < decisive_.size(); ++id)
    if (decisive_[id] && kernel_[id].op == ir::Op::Parameter)
      if (const Term argument = space_.parameters[kernel_[id].immediate];
          attempts_.canBeStated(argument) && !std::ranges::contains(conditions, argument >= 1))
        conditions.push_back(argument >= 0);
  const Term all = allOf(pool_, conditions);
  return all.isTrue() || all.isFalse() ? std::vector<Term>{} : conjunctsOf(all);
}

std::vector<Term> SimpleConditions::flatBlock() const {
  std::vector<Term> conditions;
  for (unsigned d = 1; d < 3; ++d)
    if (!space_.block[d].isConstant() && uses_[d] == IdUse::LinearId)
      conditions.push_back(equal(space_.block[d], 1));
  return conditions;
}

/// The largest first. A size such as 33 or 18 is the length of a padded row, not of a block.
std::vector<Int> SimpleConditions::blockSizes() const {
  std::vector<Int> found;
  for (const Int size : sizes_ | std::views::reverse)
    if (isPowerOfTwo(size) || size % ir::warpWidth == 0 ||
        (size < Int{ir::warpWidth} && size % 2 == 0 && !isPowerOfTwo(size - 2)))
      found.push_back(size);
  found.push_back(1);
  return found;
}

std::vector<Int> SimpleConditions::sizesExcluding(Term defect, Term dimension) const {
  // The limit on a block's threads must not be what excludes the defect.
  Substitution flat;
  Term room = pool_.truth(true);
  for (unsigned d = 0; d < 3; ++d)
    if (const Term size = space_.block[d]; !size.isConstant()) {
      flat.bind(size, pool_.constant(1));
      if (size != dimension && uses_[d] == IdUse::LocalId && mentions(defect, size) &&
          !solver_.refutesAtOnce(defect && size > 1))
        room = room && size > 1;
    }
  for (const Term part : conjunctsOf(defect))
    if (isOfLaunch(part) && flat(part).isTrue())
      room = room && part;
  std::vector<Int> found;
  for (const Int size : blockSizes())
    if (found.size() < mostShapes && size <= dimension->range.hi &&
        !solver_.refutesAtOnce(room && equal(dimension, size)) &&
        solver_.refutes(defect && equal(dimension, size), Effort::Cheap))
      found.push_back(size);
  return found;
}

std::optional<Int> SimpleConditions::smallerBlock(Term defect, Term localId) const {
  if (localId.isConstant() || !mentions(defect, localId))
    return std::nullopt;
  for (const Int size : blockSizes())
    if (size <= localId->range.hi &&
        solver_.refutes(defect && localId < size && twinOf(localId) < size, Effort::Cheap))
      return size;
  return std::nullopt;
}

Term SimpleConditions::flatWhereUnused(Term question) const {
  Term flat = pool_.truth(true);
  for (unsigned d = 1; d < 3; ++d)
    if (const Term size = space_.block[d];
        uses_[d] != IdUse::LocalId && !size.isConstant() && mentions(question, size))
      flat = flat && equal(size, 1);
  return flat;
}

std::vector<Term> SimpleConditions::openDimensionsIn(Term question) const {
  std::vector<Term> open;
  for (const Term size : space_.block)
    if (!size.isConstant() && mentions(question, size))
      open.push_back(size);
  return open;
}

std::vector<Term> SimpleConditions::blocksExcluding(Term defect) const {
  const std::vector<Term> open = openDimensionsIn(defect);
  const Term unusedAreFlat = flatWhereUnused(defect);
  std::vector<Term> shapes;
  const auto offer = [&](Term shape) {
    if (!shape.isTrue() && shapes.size() < mostShapes && !std::ranges::contains(shapes, shape) &&
        solver_.refutes(defect && shape, Effort::Cheap))
      shapes.push_back(shape);
  };
  const auto offerSizes = [&](Term size, Term given, Int least) {
    for (const Int value :
         shapes.empty() ? sizesExcluding(defect && given, size) : std::vector<Int>{})
      if (value >= least)
        offer(given && equal(size, value));
  };
  for (const Term flat : conjunctsOf(unusedAreFlat))
    offer(flat);
  if (shapes.empty())
    offer(unusedAreFlat);
  for (const Term size : open)
    offerSizes(size, beyond(unusedAreFlat, equal(size, 1)),
               size == space_.block[0] ? leastWidth : 2);
  if (!shapes.empty() || open.empty())
    return shapes;

  // Each dimension is as large as it can be when the others are flat.
  Term largest = pool_.truth(true);
  for (const Term size : open)
    if (const std::vector<Int> sizes = sizesExcluding(defect && othersAreFlat(open, size), size);
        open.size() > 1 && !sizes.empty() && sizes[0] > 1 &&
        sizes[0] < std::min(largestBlock, size->range.hi))
      largest = largest && equal(size, sizes[0]);
  offer(largest);
  for (const Int width : {16, 32, 8})
    if (open.size() > 1) {
      const Term rows = equal(open[0], width) && beyond(unusedAreFlat, equal(open[1], 1));
      if (const std::vector<Int> heights = sizesExcluding(defect && rows, open[1]);
          !heights.empty() && heights[0] > 1)
        offer(rows && equal(open[1], heights[0]));
    }
  return shapes;
}

std::vector<Term> SimpleConditions::flatBlocksExcluding(Term defect) const {
  const std::vector<Term> open = openDimensionsIn(defect);
  std::vector<Term> shapes;
  for (const Term size : open)
    if (const Term flat = othersAreFlat(open, size); shapes.empty())
      for (const Int value : sizesExcluding(defect && flat, size))
        shapes.push_back(flat && equal(size, value));
  return shapes;
}

std::vector<Term> SimpleConditions::powersOfTwo(Term defect) const {
  std::vector<Term> conditions;
  TermSet seen;
  visitParts(defect, seen, [&](Term part) {
    if (part->kind != Kind::BitAnd || isOfLaunch(part))
      return;
    for (const Term argument : argumentsIn(part))
      if (const Term power = zero(bitAnd(argument, argument - 1)) && argument >= 1;
          !std::ranges::contains(conditions, power))
        conditions.push_back(power);
  });
  return conditions;
}

std::vector<Term> SimpleConditions::argumentsIn(Term term) const {
  // What only the background mentions has no bearing on a question.
  std::vector<Term> arguments;
  TermSet seen;
  for (const Term part : conjunctsOf(term))
    if (!part->has(trait::ids | trait::counters | trait::data) && part != term)
      continue;
    else
      visitParts(part, seen, [](Term) {});
  for (std::size_t i = 0; const Term argument : space_.parameters)
    if (!kernel_.parameters[i++].isHostValue && argument->has(trait::open) &&
        seen.contains(argument) && arguments.size() < mostSizesRelated)
      arguments.push_back(argument);
  return arguments;
}

std::vector<Term> SimpleConditions::divisibilities(Term about) const {
  std::vector<Term> conditions;
  for (const Int size : sizes_)
    for (const Term argument : argumentsIn(about))
      conditions.push_back(zero(remainder(argument, size)));
  return conditions;
}

/// A cell that threads read and then write is a counter, and its indices are meant to repeat.
std::vector<Term> SimpleConditions::entryConditions(const Obstacle &obstacle) const {
  std::vector<Term> conditions;
  // That the values which race differ is no use of a buffer as an index.
  std::vector<Term> parts = conjunctsOf(obstacle.question);
  std::erase_if(parts,
                [](Term part) { return part->kind == Kind::NonZero || part->kind == Kind::Or; });
  for (const Term cell : firstContentsIn(allOf(pool_, parts)))
    for (const ir::EntryProperty property :
         {ir::EntryProperty::Ascending, ir::EntryProperty::Distinct})
      if (const Term condition =
              entriesHave(pool_, kernel_, {cell->symbol->object, cell->symbol->bytes, property});
          kernel_.objects[cell->symbol->object].origin == ir::Object::Origin::Argument &&
          cell->symbol->bytes >= 4 &&
          !(property == ir::EntryProperty::Distinct && obstacle.objectIsRead) &&
          !std::ranges::contains(conditions, condition))
        conditions.push_back(condition);
  return conditions;
}

/// Where `i / w / h % d` is the last digit taken, the guard on `i` is meant to keep it from
/// wrapping.
std::vector<Term> SimpleConditions::outermostDigitsFit(Term question) const {
  const auto dividesByOpenSize = [](Term term, Kind kind) {
    return term->kind == kind && !term->operands[1].isConstant() && isOfLaunch(term->operands[1]);
  };
  std::vector<Term> conditions;
  TermSet seen;
  visitParts(question, seen, [&](Term digit) {
    if (!dividesByOpenSize(digit, Kind::Remainder) || digit->has(trait::twin) ||
        !dividesByOpenSize(digit->operands[0], Kind::Quotient) ||
        mentions(question, quotient(digit->operands[0], digit->operands[1])))
      return;
    Term index = digit->operands[0];
    Term room = digit->operands[1];
    for (; dividesByOpenSize(index, Kind::Quotient); index = index->operands[0])
      room = room * index->operands[1];
    Context context(question);
    if (const Term most = Maximiser(question, context).highest(index);
        most.exists() && !argumentsIn(most).empty() && attempts_.canBeStated(most < room))
      conditions.push_back(most < room);
  });
  return conditions;
}

std::vector<Term> SimpleConditions::othersAgainst(const Obstacle &obstacle, Effort effort) const {
  const Term question = obstacle.question;
  std::vector<Term> conditions;
  if (obstacle.failsFor.exists() && attempts_.canBeStated(obstacle.failsFor))
    conditions.push_back(!obstacle.failsFor);
  for (unsigned d = 0; d < 3; ++d)
    if (!readsGroupId(kernel_, d) && (d > 0 || !meetsOtherGroups(kernel_)))
      conditions.push_back(equal(space_.grid[d], 1));
  if (const Term width = space_.warpSize; mentions(question, width))
    conditions.insert(conditions.end(),
                      {zero(remainder(space_.block[0], width)), space_.block[0] <= width,
                       equal(width, 64), equal(width, 32), equal(width, 16)});
  // An argument that kept each thread to its own cells would only hide the bug.
  if (obstacle.mayLackBarrier)
    return {};
  if (obstacle.suspicion.kind == DefectKind::Race)
    conditions.append_range(outermostDigitsFit(question));
  const std::vector<Term> arguments = argumentsIn(question);
  for (const Term argument : arguments)
    conditions.push_back(argument >= 1);
  for (const Term argument : arguments)
    if (shiftsBy(question, argument))
      conditions.push_back(argument <= largestShift);
  conditions.append_range(divisibilities(question));
  // If a multiple of the largest power of two does not help, that of a smaller one will not.
  for (const Term argument : arguments)
    if (!solver_.refutes(question && zero(remainder(argument, largestBlock)), effort))
      for (Int size = 2; size <= largestBlock; size *= 2)
        std::erase(conditions, zero(remainder(argument, size)));

  for (const Term argument : arguments) {
    for (const Term other : arguments)
      if (argument != other && other->range.hi > 1 && mentions(question, quotient(argument, other)))
        conditions.push_back(zero(remainder(argument, other)) && other >= 1);
    for (unsigned d = 0; d < 3; ++d)
      if (const Term threads = space_.block[d];
          !threads.isConstant() && mentions(question, threads)) {
        conditions.push_back(zero(remainder(argument, threads)));
        // Otherwise this would leave work for only the first of the groups.
        if (!joinsGroupId(question, threads, d))
          conditions.push_back(equal(argument, threads));
      }
  }
  if (const Term threads = space_.block[0]; !threads.isConstant() && mentions(question, threads))
    for (const Term argument : arguments)
      for (const Int size : {256, 128, 64, 32})
        conditions.push_back(flatWhereUnused(question) && equal(threads, size) &&
                             zero(remainder(argument, size)));
  if (obstacle.excess.exists()) {
    Context context(obstacle.runs.back());
    if (const Term most = Maximiser(obstacle.runs.back(), context).highest(obstacle.excess);
        most.exists() && attempts_.canBeStated(most) &&
        (!argumentsIn(most).empty() || std::ranges::none_of(space_.block, [&](Term size) {
          return !size.isConstant() && mentions(most, size);
        })))
      conditions.push_back(most <= 0);
  }
  if (obstacle.suspicion.kind == DefectKind::Race) {
    conditions.append_range(entryConditions(obstacle));
    // An address that ignores a dimension is a bug, but one that adds two may be meant for either.
    for (unsigned d = 1; d < 3; ++d)
      if (std::ranges::any_of(conjunctsOf(solver_.residueOf(question)), [&](Term part) {
            return part->kind == Kind::Zero && part->has(trait::twin) && !part->has(trait::open) &&
                   part->has(trait::groupId(d)) && part->operands[0]->operands.size() > 2;
          }))
        conditions.push_back(equal(space_.grid[d], 1));
  }
  std::erase_if(conditions,
                [](Term condition) { return condition.isTrue() || condition.isFalse(); });
  return conditions;
}

} // namespace lockstep::prove
