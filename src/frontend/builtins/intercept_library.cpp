#include "frontend/builtins/call.h"
#include "frontend/builtins/expand.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr std::array libraries{"cooperative_groups::__v1::", "cuda::std::__4::"};
/// Most of these rest on memory that the driver sets up. The conversions of the narrowest floats
/// are long, and branch on data.
constexpr std::array intercepted{"grid_group::is_valid",
                                 "details::grid::sync",
                                 "details::grid::barrier_arrive",
                                 "details::grid::barrier_wait",
                                 "details::multi_grid::get_intrinsic_handle",
                                 "details::get_scratch_ptr",
                                 "details::sync_warps",
                                 "details::sync_warps_reset",
                                 "details::sync_warps_arrive",
                                 "details::sync_warps_wait",
                                 "details::sync_warps_wait_for_specific_warp",
                                 "details::sync_warps_last_releases",
                                 "details::sync_warps_release",
                                 "__cccl_thread_sleep_for",
                                 "__nv_cvt_double_to_fp8",
                                 "__nv_cvt_double_to_fp6",
                                 "__nv_cvt_double_to_fp4",
                                 "__nv_cvt_fp8_to_halfraw"};

} // namespace

void interceptLibrary(Module &module) {
  for (Function &function : module) {
    const StringRef symbol = function.getName();
    if (function.isDeclaration() || none_of(intercepted, [&](StringRef name) {
          return symbol.contains(name.substr(name.rfind(':') + 1));
        }))
      continue;
    const std::string signature = demangle(symbol);
    StringRef name = StringRef(signature).split('(').first;
    const bool isLibrarys = name.starts_with("__nv_") || any_of(libraries, [&](StringRef library) {
                              return name.consume_front(library);
                            });
    if (isLibrarys && is_contained(intercepted, name)) {
      function.deleteBody();
      function.setComdat(nullptr);
      function.addFnAttr(builtinAttribute, name);
    }
  }
}

} // namespace lockstep::frontend
