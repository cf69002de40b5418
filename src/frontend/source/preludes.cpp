#include "frontend/source/preludes.h"

#include <array>

namespace lockstep::frontend {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): only a built-in array takes its length from #embed.
constexpr char annotations[] = {
#embed "../prelude/annotations.h"
    , 0};
constexpr char noContracts[] = {
#embed "../prelude/no_contracts.h"
    , 0};
constexpr char onlyCandidates[] = {
#embed "../prelude/only_candidates.h"
    , 0};
constexpr char cuda[] = {
#embed "../prelude/lockstep_cuda.h"
    , 0};
constexpr char openCL[] = {
#embed "../prelude/lockstep_opencl.h"
    , 0};
constexpr char cacheHints[] = {
#embed "../prelude/cache_hints.h"
    , 0};
constexpr char groupCopies[] = {
#embed "../prelude/group_copies.h"
    , 0};
constexpr char gpuverifyCuda[] = {
#embed "../prelude/gpuverify_cuda.h"
    , 0};
constexpr char gpuverifyOpenCL[] = {
#embed "../prelude/gpuverify_opencl.h"
    , 0};
constexpr char gpuverifyTextures[] = {
#embed "../prelude/gpuverify_textures.h"
    , 0};
constexpr char gpuverifyVectors[] = {
#embed "../prelude/gpuverify_vectors.h"
    , 0};
constexpr char gpuverifyGroups[] = {
#embed "../prelude/gpuverify_groups.h"
    , 0};
constexpr char gpuverifyRandom[] = {
#embed "../prelude/gpuverify_random.h"
    , 0};
constexpr char publicAnnotations[] = {
#embed "../../../include/lockstep/annotations.h"
    , 0};
// NOLINTEND(modernize-avoid-c-arrays)

constexpr std::array all{
    Prelude{"annotations.h", annotations},
    Prelude{"no_contracts.h", noContracts},
    Prelude{"only_candidates.h", onlyCandidates},
    Prelude{"lockstep_cuda.h", cuda},
    Prelude{"lockstep_opencl.h", openCL},
    Prelude{"cache_hints.h", cacheHints},
    Prelude{"include/cooperative_groups/memcpy_async.h", groupCopies},
    Prelude{"gpuverify_cuda.h", gpuverifyCuda},
    Prelude{"gpuverify_opencl.h", gpuverifyOpenCL},
    Prelude{"gpuverify_textures.h", gpuverifyTextures},
    Prelude{"gpuverify_vectors.h", gpuverifyVectors},
    Prelude{"gpuverify_groups.h", gpuverifyGroups},
    Prelude{"gpuverify_random.h", gpuverifyRandom},
    Prelude{"include/lockstep/annotations.h", publicAnnotations},
};

} // namespace

std::span<const Prelude> preludes() { return all; }

std::string preludePath(std::string_view name) { return "/<lockstep>/" + std::string(name); }

} // namespace lockstep::frontend
