#include "frontend/builtins/call.h"
#include "frontend/builtins/expand.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// The scopes of the functions below, and what the table of built-ins calls them.
constexpr std::array scopes{
    std::pair{"cooperative_groups::__v1::", ""}, std::pair{"cuda::std::__4::", ""},
    std::pair{"cuda::__4::pipeline<(cuda::std::__4::thread_scope)10>::", "pipeline::"}};
/// Most of these rest on memory that the driver sets up. The conversions of the narrowest floats
/// are long, and branch on data, which only a run can afford.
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
                                 "pipeline::producer_commit",
                                 "pipeline::consumer_wait",
                                 "__nv_cvt_double_to_fp8",
                                 "__nv_cvt_double_to_fp6",
                                 "__nv_cvt_double_to_fp4",
                                 "__nv_cvt_fp8_to_halfraw"};

std::string builtinName(StringRef symbol) {
  const std::string signature = demangle(symbol);
  for (const auto &[scope, replacement] : scopes)
    if (StringRef rest = signature; rest.consume_front(scope))
      return replacement + rest.split('(').first.str();
  return signature.starts_with("__nv_") ? signature.substr(0, signature.find('(')) : "";
}

} // namespace

void interceptLibrary(Module &module, ir::Purpose purpose) {
  for (Function &function : module) {
    // Demangling every symbol would be slow.
    if (function.isDeclaration() || none_of(intercepted, [&](StringRef name) {
          return function.getName().contains(name.substr(name.rfind(':') + 1));
        }))
      continue;
    if (const std::string name = builtinName(function.getName());
        is_contained(intercepted, name) &&
        (purpose == ir::Purpose::Proof || !name.starts_with("__nv_cvt"))) {
      function.deleteBody();
      function.setComdat(nullptr);
      function.addFnAttr(builtinAttribute, name);
    }
  }
}

} // namespace lockstep::frontend
