#pragma once

#include "frontend/normalise/emitter.h"
#include "frontend/translate/declarations.h"

#include <llvm/IR/ValueHandle.h>

namespace lockstep::frontend {

/// Stands for the host: makes a parameter or an object of each of a kernel's arguments.
class Arguments {
public:
  /// Emits the values at the emitter's place.
  Arguments(Emitter &emit, const llvm::Function &kernel, const std::vector<std::string> &names,
            Declarations &declarations);

  [[nodiscard]] const std::vector<llvm::Value *> &values() const { return values_; }

  /// After promotion: a struct that is still in memory and is only read becomes a constant object.
  void settleStructs();

private:
  struct Member {
    llvm::WeakVH store;
    std::uint64_t offset = 0;
    bool inArray = false;
  };
  struct Struct {
    llvm::WeakVH copy;
    std::string name;
    ir::ShapeId shape = ir::none;
    std::vector<Member> members;
  };

  llvm::Value *bind(Emitter &emit, const llvm::Argument &argument, const std::string &name,
                    ir::ShapeId shape);
  llvm::Value *scalar(Emitter &emit, llvm::Type *type, const std::string &name, ir::ShapeId shape,
                      bool inArray);
  void fill(Emitter &emit, Struct &whole, ir::ShapeId id, const std::string &name,
            std::uint64_t offset, bool inArray);
  void settle(const Struct &whole);

  Declarations &declarations_;
  std::vector<llvm::Value *> values_;
  std::vector<Struct> structs_;
};

} // namespace lockstep::frontend
