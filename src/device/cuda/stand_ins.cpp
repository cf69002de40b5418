#include "device/cuda/stand_ins.h"

#include "support/text.h"

#include <array>
#include <utility>

namespace lockstep::device::cuda {
namespace {

/// The types are those that libcu++ chooses under NVRTC.
constexpr std::string_view types = R"(#pragma once
#if __has_include(<cuda/std/cstdint>)
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
#include <type_traits>
#endif
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef long long intptr_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long long uint64_t;
typedef unsigned long long uintptr_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef long ssize_t;
)";

constexpr auto constants = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"CHAR_BIT", "8"},
    {"SCHAR_MIN", "(-128)"},
    {"SCHAR_MAX", "127"},
    {"UCHAR_MAX", "255"},
    {"SHRT_MIN", "(-32768)"},
    {"SHRT_MAX", "32767"},
    {"USHRT_MAX", "65535"},
    {"INT_MIN", "(-2147483647 - 1)"},
    {"INT_MAX", "2147483647"},
    {"UINT_MAX", "4294967295U"},
    {"LLONG_MIN", "(-9223372036854775807LL - 1)"},
    {"LLONG_MAX", "9223372036854775807LL"},
    {"ULLONG_MAX", "18446744073709551615ULL"},
    {"INT32_MIN", "INT_MIN"},
    {"INT32_MAX", "INT_MAX"},
    {"UINT32_MAX", "UINT_MAX"},
    {"INT64_MIN", "LLONG_MIN"},
    {"INT64_MAX", "LLONG_MAX"},
    {"UINT64_MAX", "ULLONG_MAX"},
    {"FLT_MIN", "1.17549435082228750797e-38f"},
    {"FLT_MAX", "3.40282346638528859812e+38f"},
    {"FLT_EPSILON", "1.1920928955078125e-7f"},
    {"DBL_MIN", "2.22507385850720138309e-308"},
    {"DBL_MAX", "1.79769313486231570815e+308"},
    {"DBL_EPSILON", "2.22044604925031308085e-16"},
    {"INFINITY", "__int_as_float(0x7f800000)"},
    {"NAN", "__int_as_float(0x7fc00000)"},
    {"HUGE_VALF", "INFINITY"},
    {"HUGE_VAL", "((double)INFINITY)"},
    {"M_E", "2.7182818284590452354"},
    {"M_LOG2E", "1.4426950408889634074"},
    {"M_LOG10E", "0.43429448190325182765"},
    {"M_LN2", "0.69314718055994530942"},
    {"M_LN10", "2.30258509299404568402"},
    {"M_PI", "3.14159265358979323846"},
    {"M_PI_2", "1.57079632679489661923"},
    {"M_PI_4", "0.78539816339744830962"},
    {"M_1_PI", "0.31830988618379067154"},
    {"M_2_PI", "0.63661977236758134308"},
    {"M_2_SQRTPI", "1.12837916709551257390"},
    {"M_SQRT2", "1.41421356237309504880"},
    {"M_SQRT1_2", "0.70710678118654752440"},
});

constexpr std::string_view alsoInStd =
    "size_t ptrdiff_t int8_t int16_t int32_t int64_t intptr_t uint8_t uint16_t uint32_t uint64_t "
    "uintptr_t printf memcpy memset malloc free min max abs fabs fmin fmax fmod fma floor ceil "
    "round trunc rint sqrt cbrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin "
    "acos atan atan2 sinh cosh tanh erf erfc copysign isnan isinf isfinite signbit";

/// The prelude has all that device code can use of these.
constexpr std::string_view empty =
    "assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h malloc.h math.h memory.h omp.h "
    "pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h "
    "unistd.h dirent.h sys/stat.h sys/time.h sys/types.h cassert cctype cerrno cfloat cinttypes "
    "climits cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime algorithm atomic bitset "
    "chrono condition_variable deque exception filesystem fstream functional initializer_list "
    "iomanip iostream iterator list map memory mutex new numeric optional ostream queue random "
    "set sstream stack stdexcept string string_view thread typeinfo unordered_map unordered_set "
    "vector cuda.h cuda_profiler_api.h cuda_gl_interop.h strings.h windows.h Windows.h io.h";

/// Host libraries, and the device types that come with them.
constexpr std::string_view libraries = "cublas_v2.h cublasLt.h cusparse.h";
constexpr std::string_view libraryTypes =
    "#include <cuComplex.h>\n#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n";

constexpr std::string_view inLibcudacxx = "array complex limits tuple type_traits utility";

/// All of CUB would bring in its device-wide algorithms, which are host code.
constexpr std::string_view partsOfCub =
    "block/block_adjacent_difference block/block_discontinuity block/block_exchange "
    "block/block_histogram block/block_load block/block_merge_sort block/block_radix_sort "
    "block/block_reduce block/block_scan block/block_shuffle block/block_store warp/warp_exchange "
    "warp/warp_load warp/warp_merge_sort warp/warp_reduce warp/warp_scan warp/warp_store";

std::string prelude() {
  std::string text(types);
  for (const auto &[name, value] : constants)
    text.append("#ifndef ")
        .append(name)
        .append("\n#define ")
        .append(name)
        .append(" ")
        .append(value)
        .append("\n#endif\n");
  for (const std::string_view name : split(alsoInStd, ' '))
    text.append("namespace std { using ::").append(name).append("; }\n");
  return text;
}

} // namespace

std::vector<Header> standIns() {
  std::vector<Header> headers = {{std::string(preludeName), prelude()}, {"cub/cub.cuh", ""}};
  for (const std::string_view part : split(partsOfCub, ' '))
    headers.back().text.append("#include <cub/").append(part).append(".cuh>\n");
  for (const std::string_view name : split(empty, ' '))
    headers.emplace_back(std::string(name), "\n");
  for (const std::string_view name : split(libraries, ' '))
    headers.emplace_back(std::string(name), std::string(libraryTypes));
  for (const std::string_view name : split(inLibcudacxx, ' '))
    headers.emplace_back(std::string(name),
                         "#pragma once\n#include <cuda/std/" + std::string(name) +
                             ">\nnamespace std { using namespace ::cuda::std; }\n");
  return headers;
}

} // namespace lockstep::device::cuda
