#include "frontend/translate/arguments.h"

#include "ir/image.h"
#include "support/error.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <format>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Twice what CUDA allows for all the arguments of a kernel.
constexpr std::uint64_t maxStructBytes = 65536;

std::string laneName(std::uint64_t lane, std::uint64_t lanes) {
  return lanes <= 4 ? std::format(".{}", "xyzw"[lane]) : std::format(".s{:x}", lane);
}

Type *llvmType(Emitter &emit, ir::Type type) {
  switch (type) {
  case ir::Type::F16: return emit.getHalfTy();
  case ir::Type::F32: return emit.getFloatTy();
  case ir::Type::F64: return emit.getDoubleTy();
  case ir::Type::Pointer: return emit.getPtrTy();
  default: return emit.getIntNTy(ir::bitsOf(type));
  }
}

ir::Space spaceOf(const Type *pointer) {
  switch (pointer->getPointerAddressSpace()) {
  case 2: return ir::Space::Constant;
  case 3: return ir::Space::Local;
  default: return ir::Space::Global;
  }
}

ir::Argument::Kind kindOf(const Argument &argument) {
  using enum ir::Argument::Kind;
  if (const auto *opaque = dyn_cast<TargetExtType>(argument.getType()))
    return opaque->getName() == "spirv.Sampler" ? Sampler : Image;
  return argument.getType()->isPointerTy() && !argument.hasPointeeInMemoryValueAttr() ? Pointer
                                                                                      : Value;
}

std::uint32_t imageTypeOf(const Argument &argument) {
  using enum ir::ImageType;
  const auto *image = dyn_cast<TargetExtType>(argument.getType());
  if (image == nullptr || image->getName() != "spirv.Image")
    return 0;
  // The parameters are those of SPIR-V's OpTypeImage.
  const bool isArray = image->getIntParameter(2) != 0;
  switch (image->getIntParameter(0)) {
  case 0: return std::to_underlying(isArray ? LineArray : Line);
  case 1: return std::to_underlying(isArray ? PlaneArray : Plane);
  case 2: return std::to_underlying(Volume);
  default: return std::to_underlying(Buffer);
  }
}

/// Gathers the loads through a pointer. False if anything but `allowed` may write through it.
bool isOnlyRead(Value &pointer, const SmallPtrSetImpl<Value *> &allowed,
                SmallPtrSetImpl<Value *> &seen, std::vector<LoadInst *> &loads) {
  if (!seen.insert(&pointer).second)
    return true;
  return all_of(pointer.uses(), [&](const Use &use) {
    User *user = use.getUser();
    if (auto *load = dyn_cast<LoadInst>(user)) {
      loads.push_back(load);
      return true;
    }
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
      return isOnlyRead(*user, allowed, seen, loads);
    return allowed.contains(user) || isa<ICmpInst>(user);
  });
}

} // namespace

Arguments::Arguments(Emitter &emit, const Function &kernel, const std::vector<std::string> &names,
                     Declarations &declarations)
    : declarations_(declarations) {
  const DISubprogram *source = kernel.getSubprogram();
  if (source == nullptr || names.size() != kernel.arg_size())
    throw InputError("the kernel's arguments have a form that cannot be read");
  const auto types = source->getType()->getTypeArray();
  for (const Argument &argument : kernel.args()) {
    const unsigned i = argument.getArgNo();
    const bool isNamed = !names[i].empty() && count(names, names[i]) == 1;
    values_.push_back(bind(emit, argument,
                           isNamed ? names[i] : std::format("{}#{}", names[i], i + 1),
                           declarations.shapeOf(types[i + 1])));
  }
}

Value *Arguments::scalar(Emitter &emit, Type *type, const std::string &name, ir::ShapeId shape,
                         bool inArray) {
  // An object of its own could equal no function.
  if (declarations_.pointsToFunction(shape) && type->isPointerTy())
    return emit.CreateIntToPtr(scalar(emit, emit.getInt64Ty(), name, shape, inArray), type);
  if (type->isPointerTy())
    return emit.primitive(ir::Op::Address, type, {},
                          declarations_.addObject({.name = name,
                                                   .space = spaceOf(type),
                                                   .origin = ir::Object::Origin::Argument,
                                                   .shape = declarations_.targetOf(shape)}));
  if (scalarType(type) == ir::Type::Pointer)
    return emit.primitive({.op = ir::Op::Address, .immediate = declarations_.image(name)}, type, {},
                          name);
  const bool isSigned = declarations_.kernel().shapes[shape].isSigned;
  // The elements of arrays are listed only if they are used.
  if (!inArray)
    declarations_.parameter({name, scalarType(type), isSigned});
  return emit.primitive({.op = ir::Op::Parameter, .immediate = isSigned}, type, {}, name);
}

Value *Arguments::bind(Emitter &emit, const Argument &argument, const std::string &name,
                       ir::ShapeId shape) {
  Type *record = argument.getPointeeInMemoryValueType();
  ir::Argument &listed = declarations_.kernel().arguments.emplace_back(
      name, kindOf(argument), emit.layout().getTypeAllocSize(record ? record : argument.getType()));
  listed.imageType = imageTypeOf(argument);
  if (record != nullptr) {
    if (emit.layout().getTypeAllocSize(record) > maxStructBytes)
      throw InputError(std::format("the argument '{}' is larger than the limit of {} bytes", name,
                                   maxStructBytes));
    AllocaInst *copy = emit.CreateAlloca(record);
    copy->setMetadata(argumentMark, MDNode::get(emit.getContext(), {}));
    fill(emit, structs_.emplace_back(copy, name, shape), shape, name, 0, false);
    return emit.reinterpret(copy, argument.getType());
  }
  if (const auto *vector = dyn_cast<FixedVectorType>(argument.getType())) {
    const ir::ShapeId element = declarations_.kernel().shapes[shape].element;
    unsigned lane = 0;
    return emit.assemble(argument.getType(), [&](Leaf leaf) {
      listed.parts.emplace_back(name + laneName(lane, vector->getNumElements()),
                                lane * emit.layout().getTypeAllocSize(leaf.type));
      ++lane;
      return scalar(emit, leaf.type, listed.parts.back().name, element, false);
    });
  }
  listed.parts.emplace_back(name);
  Value *value = scalar(emit, argument.getType(), name, shape, false);
  parts_[{values_.size(), 0}] = {name, value->getType(), value};
  return value;
}

const Arguments::Part *Arguments::partAt(std::size_t argument, std::uint64_t offset) const {
  const auto found = parts_.find({argument, offset});
  return found == parts_.end() ? nullptr : &found->second;
}

void Arguments::replace(std::size_t argument, std::uint64_t offset, Value *value) {
  StoreInst *store = parts_.at({argument, offset}).store;
  if (store == nullptr) {
    values_[argument] = value;
    return;
  }
  store->moveBefore(store->getParent()->getTerminator()->getIterator());
  store->setOperand(0, value);
}

void Arguments::fill(Emitter &emit, Struct &whole, ir::ShapeId id, const std::string &name,
                     std::uint64_t offset, bool inArray) {
  const ir::Shape shape = declarations_.kernel().shapes[id];
  const auto bytesOf = [&](ir::ShapeId part) { return declarations_.kernel().shapes[part].bytes; };
  if (shape.kind == ir::Shape::Kind::Scalar) {
    Value *value = scalar(emit, llvmType(emit, shape.scalar), name, id, inArray);
    declarations_.kernel().arguments.back().parts.emplace_back(name, offset);
    StoreInst *store = emit.CreateAlignedStore(value, emit.bytesPast(whole.copy, offset), Align());
    whole.members.push_back({store, offset, inArray});
    parts_[{values_.size(), offset}] = {name, value->getType(), value, store};
  } else if (shape.kind == ir::Shape::Kind::Struct) {
    std::vector<bool> covered(shape.bytes + 1);
    for (const ir::Shape::Field &field : shape.fields)
      if (!covered[field.byteOffset]) {
        std::fill_n(covered.begin() + static_cast<std::ptrdiff_t>(field.byteOffset),
                    bytesOf(field.shape), true);
        fill(emit, whole, field.shape, field.name.empty() ? name : name + "." + field.name,
             offset + field.byteOffset, inArray);
      }
  } else if (const std::uint64_t stride = bytesOf(shape.element); stride != 0) {
    const bool isArray = shape.kind == ir::Shape::Kind::Array;
    const std::uint64_t length = shape.bytes / stride;
    for (std::uint64_t i = 0; i < length; ++i)
      fill(emit, whole, shape.element,
           name + (isArray ? std::format("[{}]", i) : laneName(i, length)), offset + i * stride,
           inArray || isArray);
  }
}

void Arguments::settleStructs() {
  for (const Struct &whole : structs_)
    if (whole.copy != nullptr)
      settle(whole);
}

void Arguments::settle(const Struct &whole) {
  auto *copy = cast<AllocaInst>(whole.copy);
  const DataLayout &layout = copy->getDataLayout();
  SmallPtrSet<Value *, 16> stores;
  DenseMap<std::uint64_t, Value *> named;
  for (const Member &member : whole.members) {
    stores.insert(member.store);
    if (!member.inArray)
      named[member.offset] = cast<StoreInst>(member.store)->getValueOperand();
  }
  SmallPtrSet<Value *, 16> seen;
  std::vector<LoadInst *> loads;
  bool isConstant = isOnlyRead(*copy, stores, seen, loads);
  std::vector<std::pair<LoadInst *, Value *>> known;
  for (LoadInst *load : loads) {
    APInt offset(64, 0);
    const Value *base =
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
    Value *value =
        base == copy && !offset.isNegative() ? named.lookup(offset.getZExtValue()) : nullptr;
    if (value != nullptr &&
        layout.getTypeStoreSize(value->getType()) == layout.getTypeStoreSize(load->getType()))
      known.emplace_back(load, value);
    else if (load->getType()->isPointerTy())
      isConstant = false; // Memory of arbitrary contents would lose what the pointers point to.
  }
  if (!isConstant) {
    declarations_.describe(*copy, whole.name, whole.shape);
    return;
  }
  for (const auto &[load, value] : known)
    replaceAndErase(*load, Emitter(load).reinterpret(value, load->getType()));
  for (Value *store : stores)
    cast<StoreInst>(store)->eraseFromParent();
  const ir::ObjectId object = declarations_.addObject({.name = whole.name,
                                                       .space = ir::Space::Constant,
                                                       .origin = ir::Object::Origin::Argument,
                                                       .bytes = *copy->getAllocationSize(layout),
                                                       .shape = whole.shape});
  replaceAndErase(*copy, Emitter(copy).primitive(ir::Op::Address, copy->getType(), {}, object));
}

} // namespace lockstep::frontend
