#include "frontend/builtins/cuda_fragments.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

constexpr StringLiteral wholeWarpNote = "matrix";
constexpr unsigned rowsInMatrix = 8;
constexpr unsigned bytesInRow = 16;

void accessBytes(Call &c, Value *start, unsigned bytes, bool stores) {
  const std::uint16_t step = std::min(bytes, 8U);
  Type *type = c.getIntNTy(8U * step);
  const ir::Instruction access{
      .op = stores ? Op::Store : Op::Load, .anyLane = true, .alignment = step};
  for (unsigned offset = 0; offset < bytes; offset += step) {
    Value *place = c.bytesPast(start, offset);
    if (stores)
      c.primitive(access, c.getVoidTy(), {place, fragmentValue(c, type)});
    else
      c.primitive(access, type, {place});
  }
}

/// A matrix in memory, as rows or as columns.
struct Lines {
  unsigned count = 0;
  unsigned length = 0;
  unsigned elementBits = 0;
};

Lines linesOf(ArrayRef<StringRef> parts) {
  const auto [m, n, k] = MatrixShape(parts);
  unsigned bits = 0;
  for (const StringRef part : parts)
    bits += elementBits(part);
  Lines lines{is_contained(parts, "b") ? k : m, is_contained(parts, "a") ? k : n, bits};
  if (is_contained(parts, "col"))
    std::swap(lines.count, lines.length);
  return lines;
}

unsigned matrixCount(ArrayRef<StringRef> parts) {
  return is_contained(parts, "x4") ? 4 : (is_contained(parts, "x2") ? 2 : 1);
}

/// The lanes of a warp have to agree on the index of a broadcast, so this makes a 32-bit value one.
void requireAgreement(Call &c, Value *value) {
  if (!isa<Constant>(value))
    c.primitive({.op = Op::Collective,
                 .scope = ir::Scope::Warp,
                 .immediate = ir::Collective{.kind = ir::Collective::Kind::Broadcast}.packed()},
                c.getInt32Ty(), {c.getInt32(0), value});
}

void requireOnePlace(Call &c, Value *start, Value *stride) {
  Value *offset = c.primitive(Op::PointerOffset, c.getInt64Ty(), {start});
  requireAgreement(c, c.primitive(Op::PointerBase, c.getInt32Ty(), {start}));
  requireAgreement(c, c.field(offset, 0, 32));
  requireAgreement(c, c.field(offset, 1, 32));
  if (stride != nullptr)
    requireAgreement(c, stride);
}

Value *resultOf(Call &c) { return c.type()->isVoidTy() ? nullptr : fragmentValue(c, c.type()); }

} // namespace

void requireWholeWarp(Call &c) {
  // Lanes that pass one such instruction together pass the rest of its block together.
  for (const Instruction &earlier :
       reverse(make_range(c.GetInsertBlock()->begin(), c.GetInsertPoint())))
    if (const auto known = asPrimitive(&earlier); known && known->note == wholeWarpNote)
      return;
  c.primitive({.op = Op::Warp, .pure = true, .immediate = std::to_underlying(ir::WarpOp::Ballot)},
              c.getInt32Ty(), {c.getInt32(~0U), c.getFalse()}, wholeWarpNote);
}

Value *fragmentValue(Call &c, Type *type) {
  return c.assemble(type, [&](Leaf leaf) {
    return c.opaque(false, "an element of a matrix fragment", leaf.type, {});
  });
}

void accessMatrixRows(Call &c, ArrayRef<StringRef> parts, Value *row, bool stores) {
  requireWholeWarp(c);
  const auto access = [&] { accessBytes(c, row, bytesInRow, stores); };
  if (const unsigned rows = rowsInMatrix * matrixCount(parts); rows < ir::warpWidth)
    c.onlyIf(c.CreateICmpULT(laneId(c), c.getInt32(rows)), access);
  else
    access();
}

/// Which lane touches which element is not specified, so each takes an equal piece of one line.
void accessFragment(Call &c, ArrayRef<StringRef> parts, Value *start, Value *stride) {
  const Lines lines = linesOf(parts);
  const unsigned bytesInLane = lines.count * lines.length * lines.elementBits / 8 / ir::warpWidth;
  if (bytesInLane == 0 || ir::warpWidth % lines.count != 0)
    throw Unmodelled{"a wmma fragment of this shape"};
  requireWholeWarp(c);
  requireOnePlace(c, start, stride);
  const unsigned lanesInLine = ir::warpWidth / lines.count;
  Value *lane = c.CreateZExt(laneId(c), c.getInt64Ty());
  Value *step = stride ? c.CreateZExt(stride, c.getInt64Ty()) : c.getInt64(lines.length);
  step = lines.elementBits < 8 ? c.CreateLShr(step, Log2_32(8 / lines.elementBits))
                               : c.CreateMul(step, c.getInt64(lines.elementBits / 8));
  Value *line = c.CreatePtrAdd(start, c.CreateMul(c.CreateLShr(lane, Log2_32(lanesInLine)), step));
  Value *piece = c.CreateGEP(ArrayType::get(c.getInt8Ty(), bytesInLane), line,
                             c.CreateAnd(lane, lanesInLine - 1));
  accessBytes(c, piece, bytesInLane, is_contained(parts, "store"));
}

void addCudaMatrices(BuiltinTable &table) {
  table.add("llvm.nvvm.wmma.* llvm.nvvm.mma.*", [](Call &c) {
    const SmallVector<StringRef> parts = partsOf(c);
    const bool multiplies = is_contained(parts, "mma");
    Value *stride = is_contained(parts, "stride") ? c.arguments().back() : nullptr;
    requireWholeWarp(c);
    if (c.isForRun()) {
      if (!multiplies)
        requireOnePlace(c, c[0], stride);
      if (const std::optional<Value *> result = computeWmma(c))
        return *result;
    }
    if (!multiplies)
      accessFragment(c, parts, c[0], stride);
    return resultOf(c);
  });
  table.add("llvm.nvvm.ldmatrix.sync.aligned.m8n8.* llvm.nvvm.stmatrix.sync.aligned.m8n8.*",
            [](Call &c) {
              accessMatrixRows(c, partsOf(c), c[0], c.type()->isVoidTy());
              return resultOf(c);
            });
}

} // namespace lockstep::frontend
