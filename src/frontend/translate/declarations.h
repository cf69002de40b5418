#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

namespace llvm {
class AllocaInst;
class DataLayout;
class DILocation;
class DIType;
class DICompositeType;
class GlobalVariable;
class Type;
class Value;
} // namespace llvm

namespace lockstep::frontend {

/// The type of ours that holds a scalar. Integers of odd widths are kept zero-extended.
[[nodiscard]] ir::Type scalarType(const llvm::Type *type);

/// Fills the tables of a kernel: everything but its code.
class Declarations {
public:
  Declarations(ir::Kernel &kernel, const llvm::DataLayout &layout);

  [[nodiscard]] ir::Kernel &kernel() { return kernel_; }

  ir::ShapeId shapeOf(const llvm::DIType *type);
  /// For what has no debug information, and so no names or signs.
  ir::ShapeId shapeOf(llvm::Type *type);
  /// The array of unknown length that a pointer of the given shape points into.
  ir::ShapeId targetOf(ir::ShapeId pointer);
  [[nodiscard]] bool pointsToFunction(ir::ShapeId pointer) const;

  /// Changes the name if that is needed to make it unique.
  ir::ObjectId addObject(ir::Object object);
  /// Of an alloca, a global variable or a function.
  ir::ObjectId objectOf(const llvm::Value &storage);
  /// Whether `objectOf` has been asked for it.
  [[nodiscard]] bool hasObject(const llvm::Value &storage) const {
    return objects_.contains(&storage);
  }
  void describe(const llvm::Value &storage, const std::string &name, ir::ShapeId shape);
  ir::ObjectId image(const std::string &name);

  std::uint64_t parameter(const ir::Parameter &parameter);
  std::uint64_t note(const std::string &text);
  void assume(const std::string &text);
  ir::LocationId locationOf(const llvm::DILocation *location);

private:
  ir::ShapeId addShape(ir::Shape shape);
  ir::ShapeId arrayOf(ir::ShapeId element, std::uint64_t length);
  ir::ShapeId integerShape(std::uint64_t bytes, bool isSigned);
  ir::ShapeId makeShape(const llvm::DIType &type);
  ir::ShapeId arrayShape(const llvm::DICompositeType &type);
  ir::ShapeId recordShape(const llvm::DICompositeType &type);
  ir::Object globalObject(const llvm::GlobalVariable &variable);
  void initialise(ir::ObjectId object, const llvm::GlobalVariable &variable);
  ir::Object privateObject(const llvm::AllocaInst &variable);

  ir::Kernel &kernel_;
  const llvm::DataLayout &layout_;
  std::vector<std::string> systemFolders_;
  llvm::DenseMap<const llvm::DIType *, ir::ShapeId> shapes_;
  llvm::DenseMap<ir::ShapeId, const llvm::DIType *> pointees_;
  llvm::DenseMap<const llvm::Value *, ir::ObjectId> objects_;
  llvm::DenseMap<const llvm::Value *, std::pair<std::string, ir::ShapeId>> descriptions_;
  llvm::DenseMap<const llvm::DILocation *, ir::LocationId> locations_;
  llvm::StringMap<std::uint64_t> parameters_;
  llvm::StringMap<std::uint64_t> notes_;
  llvm::StringMap<unsigned> globalNames_;
};

} // namespace lockstep::frontend
