#pragma once

#include "support/inputs.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace lockstep::frontend {

/// The real file system, which enters in `inputs` all that it is asked about. It leaves out the
/// headers that come with the compiler, and opens no pipe or device.
[[nodiscard]] llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchedFiles(Inputs &inputs);

} // namespace lockstep::frontend
