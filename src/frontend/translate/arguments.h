#pragma once

#include "frontend/normalise/emitter.h"
#include "frontend/translate/declarations.h"

#include <llvm/IR/ValueHandle.h>

#include <map>

namespace lockstep::frontend {

/// Stands for the host: makes a parameter or an object of each of a kernel's arguments.
class Arguments {
public:
  /// A scalar argument, or a scalar in a struct.
  struct Part {
    std::string name;
    llvm::Type *type = nullptr;
    /// Until the function is simplified.
    llvm::Value *value = nullptr;
    llvm::StoreInst *store = nullptr;
  };

  /// Emits the values at the emitter's place.
  Arguments(Emitter &emit, const llvm::Function &kernel, const std::vector<std::string> &names,
            Declarations &declarations);

  [[nodiscard]] const std::vector<llvm::Value *> &values() const { return values_; }

  /// Null if no scalar starts at that byte of that argument.
  [[nodiscard]] const Part *partAt(std::size_t argument, std::uint64_t offset) const;
  /// Passes the kernel another value there, before anything is called.
  void replace(std::size_t argument, std::uint64_t offset, llvm::Value *value);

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
  std::map<std::pair<std::size_t, std::uint64_t>, Part> parts_;
};

} // namespace lockstep::frontend
