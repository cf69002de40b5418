#include "frontend/builtins/cuda_fragments.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>

// A matrix is cut into blocks of 8 lines, each of which four consecutive lanes share. A line is a
// column of B and a row of the others. A lane has one register of each block of A and of B, and two
// elements of each block of an accumulator. Blocks go down A and accumulators first, and along k in
// B.
namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr unsigned linesInBlock = 8;
constexpr unsigned lanesInLine = 4;

unsigned inWord(unsigned bits) { return std::max(32 / bits, 1U); }
Value *lineOf(Call &c) { return c.CreateLShr(laneId(c), 2); }
Value *placeInLine(Call &c) { return c.CreateAnd(laneId(c), lanesInLine - 1); }
Value *timesPlus(Call &c, Value *value, unsigned factor, unsigned addend) {
  return c.CreateAdd(c.CreateMul(value, c.getInt32(factor)), c.getInt32(addend));
}

Value *fromLane(Call &c, Value *word, Value *line, unsigned place) {
  if (word->getType()->isIntegerTy(64)) {
    Value *low = fromLane(c, c.field(word, 0, 32), line, place);
    return c.pack({low, fromLane(c, c.field(word, 1, 32), line, place)});
  }
  return warp(c, ir::WarpOp::ShuffleIndex, c.getInt32(~0U),
              {word, timesPlus(c, line, lanesInLine, place), c.getInt32(ir::warpWidth - 1)});
}

Value *chosen(Call &c, Value *index, ArrayRef<Value *> choices) {
  Value *result = choices.front();
  for (unsigned i = 1; i < choices.size(); ++i)
    result = c.CreateSelect(c.CreateICmpEQ(index, c.getInt32(i)), choices[i], result);
  return result;
}

Fragment repacked(Call &c, ArrayRef<Value *> pieces) {
  Fragment words;
  const unsigned count = inWord(pieces.front()->getType()->getIntegerBitWidth());
  for (; !pieces.empty(); pieces = pieces.drop_front(count))
    words.push_back(c.pack(pieces.take_front(count)));
  return words;
}

/// The elements of a word, as doubles or as integers of 64 bits.
SmallVector<Value *> numbersIn(Call &c, Value *word, StringRef type) {
  const unsigned bits = elementBits(type);
  SmallVector<Value *> numbers;
  for (unsigned i = 0; i < inWord(bits); ++i) {
    Value *element = c.field(word, i, bits);
    if (!type.contains('f')) {
      numbers.push_back(c.CreateIntCast(element, c.getInt64Ty(), type.starts_with("s")));
      continue;
    }
    if (type == "bf16")
      element = c.pack({c.getInt16(0), element});
    else if (type == "tf32")
      element = c.CreateAnd(element, 0xffffe000);
    Type *real = type == "f16" ? c.getHalfTy() : (bits == 64 ? c.getDoubleTy() : c.getFloatTy());
    numbers.push_back(c.CreateFPExt(c.CreateBitCast(element, real), c.getDoubleTy()));
  }
  return numbers;
}

Value *storedAs(Call &c, Value *sum, StringRef type, bool saturates) {
  Type *bits = c.getIntNTy(elementBits(type));
  if (type.contains('f'))
    return c.CreateBitCast(
        type == "f64" ? sum : c.CreateFPTrunc(sum, type == "f16" ? c.getHalfTy() : c.getFloatTy()),
        bits);
  if (saturates)
    sum =
        c.minimum(c.maximum(sum, Call::integer(sum, INT32_MIN), true), c.getInt64(INT32_MAX), true);
  return c.CreateTrunc(sum, bits);
}

/// One line of a matrix, from the registers that hold its blocks.
SmallVector<Value *> wholeLine(Call &c, Value *line, ArrayRef<Value *> words, StringRef type) {
  SmallVector<Value *> numbers;
  for (Value *word : words)
    for (unsigned place = 0; place < lanesInLine; ++place)
      numbers.append(numbersIn(c, fromLane(c, word, line, place), type));
  return numbers;
}

Value *addProducts(Call &c, Value *sum, ArrayRef<Value *> row, ArrayRef<Value *> column) {
  for (const auto [a, b] : zip(row, column))
    sum = sum->getType()->isIntegerTy() ? c.CreateAdd(sum, c.CreateMul(a, b))
                                        : c.math(ir::MathFunction::Fma, {a, b, sum});
  return sum;
}

/// The registers that a lane needs for a matrix of that many elements.
unsigned wordsFor(unsigned elements, StringRef type) {
  return elements / ir::warpWidth / inWord(elementBits(type));
}

/// `types` are those of D, A, B and C.
Fragment multiply(Call &c, const MatrixShape &shape, ArrayRef<StringRef> types,
                  const std::array<Fragment, 3> &operands, bool saturates) {
  const auto &[a, b, addend] = operands;
  const unsigned down = shape.m / linesInBlock;
  const unsigned along = wordsFor(linesInBlock * shape.k, types[1]);
  if (down == 0 || along == 0 || a.size() < std::size_t{down} * along ||
      b.size() < wordsFor(shape.k * shape.n, types[2]) ||
      addend.size() != wordsFor(shape.m * shape.n, types[3]) ||
      elementBits(types[1]) != elementBits(types[2]) || addend.empty() ||
      any_of(types, [&](StringRef type) { return type.contains('f') != types[0].contains('f'); }))
    return {};
  SmallVector<SmallVector<Value *>> rows;
  for (unsigned block = 0; block < down; ++block) {
    Fragment words;
    for (unsigned step = 0; step < along; ++step)
      words.push_back(a[block + step * down]);
    rows.push_back(wholeLine(c, lineOf(c), words, types[1]));
  }
  SmallVector<Value *> sums;
  for (Value *word : addend)
    sums.append(numbersIn(c, word, types[3]));
  for (unsigned across = 0; across < shape.n / linesInBlock; ++across)
    for (unsigned side = 0; side < 2; ++side) {
      const SmallVector<Value *> column =
          wholeLine(c, timesPlus(c, placeInLine(c), 2, side),
                    ArrayRef(b).slice(std::size_t{across} * along, along), types[2]);
      for (unsigned block = 0; block < down; ++block) {
        Value *&sum = sums[2 * (block + across * down) + side];
        sum = storedAs(c, addProducts(c, sum, rows[block], column), types[0], saturates);
      }
    }
  return repacked(c, sums);
}

SmallVector<StringRef> typesIn(ArrayRef<StringRef> parts) {
  return filter_to_vector(parts, [](StringRef part) { return elementBits(part) != 0; });
}

bool hasOtherRounding(ArrayRef<StringRef> parts) {
  return any_of(parts, [](StringRef part) { return is_contained({"rz", "rm", "rp"}, part); });
}

Value *access(Call &c, Value *place, Type *type, Value *stored, unsigned alignment) {
  const ir::Instruction made{.op = stored != nullptr ? ir::Op::Store : ir::Op::Load,
                             .anyLane = true,
                             .alignment = static_cast<std::uint16_t>(alignment)};
  return stored != nullptr ? c.primitive(made, c.getVoidTy(), {place, stored})
                           : c.primitive(made, type, {place});
}

/// For each word of the row that the caller names, if it is one of the lanes that name one.
void forRowWords(Call &c, Value *row, std::size_t count,
                 function_ref<void(unsigned index, Value *place, unsigned alignment)> visit) {
  c.onlyIf(c.CreateICmpULT(laneId(c), c.getInt32(linesInBlock * count)), [&] {
    for (unsigned i = 0; i < lanesInLine; ++i)
      visit(i, c.bytesPast(row, 4ULL * i), i == 0 ? 16 : 4);
  });
}

Fragment wordsOf(Call &c, Call::Values values) {
  SmallVector<Value *> pieces;
  for (Value *value : values)
    for (Value *scalar : c.scalars(value))
      pieces.push_back(
          c.CreateBitCast(scalar, c.getIntNTy(scalar->getType()->getScalarSizeInBits())));
  return repacked(c, pieces);
}

/// Words repeat in a fragment that has more than it needs.
Value *resultFrom(Call &c, const Fragment &words) {
  const unsigned wordBits = words.front()->getType()->getIntegerBitWidth();
  return c.assemble(c.type(), [&](Leaf leaf) {
    const unsigned bits = leaf.type->getScalarSizeInBits();
    Value *word = words[leaf.offset * 8 / wordBits % words.size()];
    return c.CreateBitCast(c.field(word, leaf.offset * 8 % wordBits / bits, bits), leaf.type);
  });
}

std::optional<Value *> transferFragment(Call &c, ArrayRef<StringRef> parts, StringRef type) {
  const MatrixShape shape(parts);
  const bool isA = is_contained(parts, "a");
  const bool isB = is_contained(parts, "b");
  const bool stores = is_contained(parts, "store");
  const unsigned bits = elementBits(type);
  const unsigned lines = isB ? shape.n : shape.m;
  const unsigned length = isA || isB ? shape.k : shape.n;
  const unsigned share = isA || isB ? inWord(bits) : 2;
  const bool linesAreRuns = is_contained(parts, isB ? "col" : "row");
  const unsigned pieceBits = std::max(bits, 8U);
  const unsigned down = lines / linesInBlock;
  const unsigned along = length / share / lanesInLine;
  Value *stride = is_contained(parts, "stride") ? c.arguments().back()
                                                : c.getInt32(linesAreRuns ? length : lines);
  const Fragment stored =
      stores ? wordsOf(c, c.arguments().slice(1, wordsFor(lines * length, type))) : Fragment();
  SmallVector<Value *> pieces;
  for (unsigned block = 0; block < down * along; ++block)
    for (unsigned i = 0; i < share; i += pieceBits / bits) {
      Value *line = timesPlus(c, lineOf(c), 1, linesInBlock * (isB ? block / along : block % down));
      Value *at = timesPlus(c, placeInLine(c), share,
                            share * lanesInLine * (isB ? block % along : block / down) + i);
      const auto wide = [&](Value *value) { return c.CreateZExt(value, c.getInt64Ty()); };
      Value *index = c.CreateMul(wide(linesAreRuns ? line : at), wide(stride));
      index = c.CreateAdd(index, wide(linesAreRuns ? at : line));
      Type *piece = c.getIntNTy(pieceBits);
      const unsigned number = pieces.size();
      pieces.push_back(access(
          c, c.CreateGEP(piece, c[0], c.CreateLShr(index, Log2_32(pieceBits / bits))), piece,
          stores ? c.field(stored[number / inWord(bits)], number % inWord(bits), bits) : nullptr,
          pieceBits / 8));
    }
  return stores ? nullptr : resultFrom(c, repacked(c, pieces));
}

/// The name has the types of D and C if the factors are halves, and else that of the factors.
std::optional<Value *> multiplyWmma(Call &c, ArrayRef<StringRef> parts, ArrayRef<StringRef> named) {
  constexpr unsigned wordsOfHalves = 8;
  const MatrixShape shape(parts);
  const bool ofHalves = named.size() == 2;
  const bool saturates = is_contained(parts, "satfinite");
  const StringRef first = named.front();
  if (saturates && first.contains('f'))
    return std::nullopt;
  const StringRef sum = first == "f64" ? first : (first.contains('f') ? "f32" : "s32");
  const StringRef factor = ofHalves ? "f16" : first;
  const std::array types{ofHalves ? first : sum, factor, factor, ofHalves ? named.back() : sum};
  const unsigned inA = ofHalves ? wordsOfHalves : wordsFor(shape.m * shape.k, first);
  const unsigned inB = ofHalves ? wordsOfHalves : wordsFor(shape.k * shape.n, first);
  const Fragment product = multiply(c, shape, types,
                                    {wordsOf(c, c.arguments().take_front(inA)),
                                     wordsOf(c, c.arguments().slice(inA, inB)),
                                     wordsOf(c, c.arguments().drop_front(inA + inB))},
                                    saturates);
  if (product.empty())
    return std::nullopt;
  return resultFrom(c, product);
}

} // namespace

MatrixShape::MatrixShape(ArrayRef<StringRef> parts) {
  for (StringRef part : parts)
    if (part.consume_front("m") && !part.consumeInteger(10, m) && part.consume_front("n") &&
        !part.consumeInteger(10, n) && part.consume_front("k"))
      part.consumeInteger(10, k);
}

unsigned elementBits(StringRef type) {
  return StringSwitch<unsigned>(type)
      .Case("b1", 1)
      .Cases({"s4", "u4"}, 4)
      .Cases({"s8", "u8"}, 8)
      .Cases({"f16", "bf16"}, 16)
      .Cases({"f32", "tf32", "s32"}, 32)
      .Case("f64", 64)
      .Default(0);
}

Fragment multiplyFragments(Call &c, ArrayRef<StringRef> parts,
                           const std::array<Fragment, 3> &operands) {
  const MatrixShape shape(parts);
  const SmallVector<StringRef> types = typesIn(parts);
  if (types.size() != 4 || is_contained(types, "b1") || hasOtherRounding(parts) ||
      shape.n != linesInBlock ||
      any_of(parts, [](StringRef part) { return part.starts_with("sp"); }))
    return {};
  return multiply(c, shape, types, operands, is_contained(parts, "satfinite"));
}

Value *transposed(Call &c, Value *word) {
  SmallVector<Value *> halves;
  for (unsigned side = 0; side < 2; ++side) {
    Value *line = timesPlus(c, placeInLine(c), 2, side);
    SmallVector<Value *> choices;
    for (unsigned place = 0; place < lanesInLine; ++place) {
      Value *pair = fromLane(c, word, line, place);
      choices.append({c.field(pair, 0, 16), c.field(pair, 1, 16)});
    }
    halves.push_back(chosen(c, lineOf(c), choices));
  }
  return c.pack(halves);
}

Fragment loadMatrices(Call &c, Value *row, unsigned count, bool transposes) {
  requireWholeWarp(c);
  SmallVector<AllocaInst *> held;
  for (unsigned i = 0; i < lanesInLine; ++i)
    held.push_back(addVariable(*c.site().getFunction(), c.getInt32(0)));
  forRowWords(c, row, count, [&](unsigned i, Value *place, unsigned alignment) {
    c.CreateStore(access(c, place, c.getInt32Ty(), nullptr, alignment), held[i]);
  });
  Fragment words;
  for (unsigned matrix = 0; matrix < count; ++matrix) {
    Value *source = timesPlus(c, lineOf(c), 1, matrix * linesInBlock);
    SmallVector<Value *> choices;
    for (AllocaInst *variable : held)
      choices.push_back(
          warp(c, ir::WarpOp::ShuffleIndex, c.getInt32(~0U),
               {c.CreateLoad(c.getInt32Ty(), variable), source, c.getInt32(ir::warpWidth - 1)}));
    Value *word = chosen(c, placeInLine(c), choices);
    words.push_back(transposes ? transposed(c, word) : word);
  }
  return words;
}

void storeMatrices(Call &c, Value *row, Fragment words, bool transposes) {
  if (transposes)
    for (Value *&word : words)
      word = transposed(c, word);
  Fragment stored;
  for (unsigned place = 0; place < lanesInLine; ++place) {
    SmallVector<Value *> choices;
    for (Value *word : words)
      choices.push_back(fromLane(c, word, c.CreateAnd(laneId(c), linesInBlock - 1), place));
    stored.push_back(chosen(c, c.CreateLShr(laneId(c), Log2_32(linesInBlock)), choices));
  }
  forRowWords(c, row, words.size(), [&](unsigned i, Value *place, unsigned alignment) {
    access(c, place, nullptr, stored[i], alignment);
  });
}

std::optional<Value *> computeWmma(Call &c) {
  const SmallVector<StringRef> parts = partsOf(c);
  const SmallVector<StringRef> types = typesIn(parts);
  if (parts.front() != "wmma" || types.empty() || types.front() == "b1" || hasOtherRounding(parts))
    return std::nullopt;
  return is_contained(parts, "mma") ? multiplyWmma(c, parts, types)
                                    : transferFragment(c, parts, types.front());
}

} // namespace lockstep::frontend
