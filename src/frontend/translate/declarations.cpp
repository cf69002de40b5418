#include "frontend/translate/declarations.h"

#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"
#include "frontend/source/command_line.h"
#include "frontend/source/device_variables.h"
#include "frontend/translate/initial_value.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <algorithm>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Empty if some of it is an address, which has no bytes here.
std::vector<std::uint8_t> contentsOf(const GlobalVariable &variable, std::uint64_t size) {
  auto *value = const_cast<Constant *>(variable.getInitializer()); // NOLINT: LLVM only reads it.
  std::vector<std::uint8_t> bytes(size);
  if (value->isNullValue())
    return bytes;
  for (std::uint64_t i = 0; i < size; ++i) {
    const Constant *byte = ConstantFoldLoadFromConst(value, Type::getInt8Ty(variable.getContext()),
                                                     APInt(64, i), variable.getDataLayout());
    if (const auto *number = dyn_cast_or_null<ConstantInt>(byte))
      bytes[i] = number->getZExtValue();
    else if (!isa_and_nonnull<UndefValue>(byte))
      return {};
  }
  return bytes;
}

/// Goes from the name and shape of a struct to those of the array at an offset in it.
void narrowToMember(const ir::Kernel &kernel, ir::Object &object, std::uint64_t offset) {
  while (kernel.shapes[object.shape].kind == ir::Shape::Kind::Struct) {
    const std::vector<ir::Shape::Field> &fields = kernel.shapes[object.shape].fields;
    const auto field = std::ranges::find_if(fields, [&](const ir::Shape::Field &candidate) {
      return offset - candidate.byteOffset < kernel.shapes[candidate.shape].bytes;
    });
    if (field == fields.end())
      break;
    object.name += field->name.empty() ? "" : "." + field->name;
    object.shape = field->shape;
    offset -= field->byteOffset;
  }
  if (offset != 0 || kernel.shapes[object.shape].bytes != object.bytes)
    object.shape = ir::none;
}

std::string plainName(const Value &symbol) {
  const std::string name = demangle(symbol.getName());
  const std::size_t qualifier = name.rfind("::");
  return qualifier == std::string::npos ? name : name.substr(qualifier + 2);
}

} // namespace

Declarations::Declarations(ir::Kernel &kernel, const DataLayout &layout)
    : kernel_(kernel), layout_(layout), systemFolders_(systemHeaderFolders()) {}

ir::ObjectId Declarations::addObject(ir::Object object) {
  if (object.space == ir::Space::Global || object.space == ir::Space::Constant)
    if (const unsigned count = ++globalNames_[object.name]; count > 1)
      object.name += "#" + std::to_string(count);
  kernel_.objects.push_back(std::move(object));
  return kernel_.objects.size() - 1;
}

ir::Object Declarations::globalObject(const GlobalVariable &variable) {
  ir::Object object;
  SmallVector<DIGlobalVariableExpression *> described;
  variable.getDebugInfo(described);
  const DIGlobalVariable *source = described.empty() ? nullptr : described.front()->getVariable();
  object.name =
      source && !source->getName().empty() ? source->getName().str() : plainName(variable);
  object.shape = source ? shapeOf(source->getType()) : shapeOf(variable.getValueType());
  if (const std::uint64_t bytes = layout_.getTypeAllocSize(variable.getValueType());
      bytes != 0 || !variable.isDeclaration())
    object.bytes = bytes;
  if (variable.getAddressSpace() == localAddressSpace) {
    object.space = ir::Space::Local;
    if (variable.isDeclaration()) {
      object.origin = ir::Object::Origin::DynamicShared;
      object.bytes.reset();
    }
  } else if (variable.isConstant()) {
    object.space = ir::Space::Constant;
  }
  if (kernel_.purpose == ir::Purpose::Run)
    return object;
  if (object.space == ir::Space::Constant && hasFixedContents(variable))
    object.contents = contentsOf(variable, object.bytes.value_or(0));
  if (object.contents.empty() && startsAsInitialised(variable)) {
    object.contents = contentsOf(variable, object.bytes.value_or(0));
    if (!object.contents.empty())
      assume(object.name +
             ", which the host code never names, starts with its initial value at every launch");
  }
  return object;
}

void Declarations::initialise(ir::ObjectId object, const GlobalVariable &variable) {
  // An object with no contents starts as zeros too, and takes no room until it is touched.
  constexpr std::uint64_t mostListedZeros = 1U << 16;
  if (kernel_.objects[object].space == ir::Space::Local || !variable.hasInitializer() ||
      (variable.getInitializer()->isNullValue() && kernel_.objects[object].bytes > mostListedZeros))
    return;
  InitialValue value =
      initialValueOf(variable, [this](const GlobalValue &target) { return objectOf(target); });
  kernel_.objects[object].contents = std::move(value.bytes);
  kernel_.objects[object].pointers = std::move(value.pointers);
}

ir::Object Declarations::privateObject(const AllocaInst &variable) {
  ir::Object object{.space = ir::Space::Private, .bytes = *variable.getAllocationSize(layout_)};
  const auto *source = cast_or_null<DILocalVariable>(variable.getMetadata(variableMark));
  if (const auto described = descriptions_.find(&variable); described != descriptions_.end()) {
    std::tie(object.name, object.shape) = described->second;
    return object;
  }
  object.name = source ? source->getName() : "temporary";
  object.shape = source ? shapeOf(source->getType()) : ir::none;
  if (const MDNode *member = variable.getMetadata(memberMark); member && source)
    narrowToMember(kernel_, object,
                   mdconst::extract<ConstantInt>(member->getOperand(0))->getZExtValue());
  if (object.shape == ir::none)
    object.shape = shapeOf(variable.getAllocatedType());
  return object;
}

void Declarations::describe(const Value &storage, const std::string &name, ir::ShapeId shape) {
  descriptions_[&storage] = {name, shape};
}

ir::ObjectId Declarations::objectOf(const Value &storage) {
  if (const auto known = objects_.find(&storage); known != objects_.end())
    return known->second;
  ir::Object object;
  if (const auto *global = dyn_cast<GlobalVariable>(&storage)) {
    object = globalObject(*global);
  } else if (const auto *variable = dyn_cast<AllocaInst>(&storage)) {
    object = privateObject(*variable);
  } else {
    object = {.name = demangle(storage.getName()),
              .space = ir::Space::Constant,
              .bytes = 1,
              .shape = integerShape(1, false)};
  }
  if (object.origin == ir::Object::Origin::DynamicShared)
    if (const auto first = std::ranges::find(kernel_.objects, object.origin, &ir::Object::origin);
        first != kernel_.objects.end())
      return objects_[&storage] = first - kernel_.objects.begin();
  const ir::ObjectId id = objects_[&storage] = addObject(std::move(object));
  // The value may point to its own variable, which therefore has its id first.
  if (const auto *global = dyn_cast<GlobalVariable>(&storage);
      global != nullptr && kernel_.purpose == ir::Purpose::Run)
    initialise(id, *global);
  return id;
}

ir::ObjectId Declarations::image(const std::string &name) {
  for (const auto [id, object] : enumerate(kernel_.objects))
    if (object.origin == ir::Object::Origin::Image && object.name == name)
      return id;
  const ir::ShapeId texel = addShape({.kind = ir::Shape::Kind::Vector,
                                      .bytes = ir::imageTexelBytes,
                                      .element = integerShape(4, false)});
  return addObject({.name = name, .origin = ir::Object::Origin::Image, .shape = arrayOf(texel, 0)});
}

std::uint64_t Declarations::parameter(const ir::Parameter &parameter) {
  const auto [entry, isNew] = parameters_.try_emplace(parameter.name, kernel_.parameters.size());
  if (isNew)
    kernel_.parameters.push_back(parameter);
  return entry->second;
}

std::uint64_t Declarations::note(const std::string &text) {
  const auto [entry, isNew] = notes_.try_emplace(text, kernel_.notes.size());
  if (isNew)
    kernel_.notes.push_back(text);
  return entry->second;
}

void Declarations::assume(const std::string &text) {
  if (!is_contained(kernel_.assumptions, text))
    kernel_.assumptions.push_back(text);
}

ir::LocationId Declarations::locationOf(const DILocation *location) {
  if (location == nullptr)
    return ir::none;
  if (const auto known = locations_.find(location); known != locations_.end())
    return known->second;
  const ir::LocationId caller = locationOf(location->getInlinedAt());
  const StringRef file = location->getFilename();
  StringRef function = location->getScope()->getSubprogram()->getName();
  function.consume_front("__clang_ocl_kern_imp_");
  kernel_.locations.push_back(
      {file.str(), location->getLine(), location->getColumn(), function.str(), caller,
       any_of(systemFolders_,
              [&](const std::string &folder) { return file.starts_with(folder); })});
  return locations_[location] = kernel_.locations.size() - 1;
}

} // namespace lockstep::frontend
