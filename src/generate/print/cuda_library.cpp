#include "generate/print/cuda_library.h"

#include <array>
#include <format>
#include <ranges>

namespace lockstep::generate {
namespace {

struct Definition {
  std::string_view name;
  /// Of a function that is a template over its operands' type `T`. Empty for a whole definition.
  std::string_view parameters;
  std::string_view body;
};

/// OpenCL's functions, on CUDA's intrinsics where there are any. Each comes after those it uses.
constexpr auto definitions = std::to_array<Definition>({
    {"vector", "", "template <class T, int N> struct ls_vector { T s[N]; };"},
    {"is_signed", "", "template <class T> constexpr bool ls_is_signed = (T)-1 < (T)0;"},
    {"mask", "",
     "template <class T> constexpr unsigned long long ls_mask = ~0ULL >> (64 - 8 * sizeof(T));"},
    {"most", "", "template <class T> constexpr T ls_most = (T)(ls_mask<T> >> ls_is_signed<T>);"},
    {"least", "", "template <class T> constexpr T ls_least = (T)~ls_most<T>;"},
    {"saturate", "__int128 a",
     "return a < ls_least<T> ? ls_least<T> : a > ls_most<T> ? ls_most<T> : (T)a;"},
    {"min", "T a, T b", "return min(+a, +b);"},
    {"max", "T a, T b", "return max(+a, +b);"},
    {"clamp", "T a, T low, T high", "return min(max(+a, +low), +high);"},
    {"abs", "T a",
     "if constexpr (sizeof(T) < 4) return abs(+a); else return ls_is_signed<T> && a <= 0 ? "
     "(T)(0ULL - a) : a;"},
    {"abs_diff", "T a, T b",
     "if constexpr (sizeof(T) == 8) return a > b ? 0ULL + a - b : 0ULL + b - a; else return "
     "ls_is_signed<T> ? __sad(a, b, 0) : __usad(a, b, 0);"},
    {"hadd", "T a, T b",
     "if constexpr (sizeof(T) == 8) return (a >> 1) + (b >> 1) + (a & b & 1); else return "
     "ls_is_signed<T> ? (T)__hadd((int)a, (int)b) : (T)__uhadd(a, b);"},
    {"rhadd", "T a, T b",
     "if constexpr (sizeof(T) == 8) return (a >> 1) + (b >> 1) + ((a | b) & 1); else return "
     "ls_is_signed<T> ? (T)__rhadd(a, b) : (T)__urhadd(a, b);"},
    {"add_sat", "T a, T b", "return ls_saturate<T>((unsigned __int128)a + b);"},
    {"sub_sat", "T a, T b", "return ls_saturate<T>((unsigned __int128)a - b);"},
    {"mul_hi", "T a, T b",
     "if constexpr (sizeof(T) == 8) return ls_is_signed<T> ? (T)__mul64hi(a, b) : (T)__umul64hi(a, "
     "b); else if constexpr (sizeof(T) == 4) return ls_is_signed<T> ? (T)__mulhi(a, b) : "
     "(T)__umulhi(a, b); else return (long long)a * b >> 8 * sizeof(T);"},
    {"mad_hi", "T a, T b, T c", "return ls_mul_hi<T>(a, b) + c;"},
    {"mad_sat", "T a, T b, T c",
     "if constexpr (sizeof(T) == 8 && !ls_is_signed<T>) return __umul64hi(a, b) != 0 ? ls_most<T> "
     ": ls_add_sat<T>(a * b, c); else return ls_saturate<T>((unsigned __int128)a * b + c);"},
    {"rotate", "T a, T b",
     "const unsigned long long u = a & ls_mask<T>, n = b & (8 * sizeof(T) - 1); if constexpr "
     "(sizeof(T) == 4) return __funnelshift_l(a, a, b); else return u << n | u >> (-n & (8 * "
     "sizeof(T) - 1));"},
    {"bitselect", "T a, T b, T c", "return (a & ~c) | (b & c);"},
    {"clz", "T a",
     "return sizeof(T) == 8 ? __clzll(a) : __clz(a & ls_mask<T>) - 32 + 8 * (int)sizeof(T);"},
    {"popcount", "T a", "return sizeof(T) == 8 ? __popcll(a) : __popc(a & ls_mask<T>);"},
    {"mul24", "T a, T b", "return ls_is_signed<T> ? (T)__mul24(a, b) : (T)__umul24(a, b);"},
    {"mad24", "T a, T b, T c", "return ls_mul24<T>(a, b) + c;"},
    {"upsample", "unsigned long long high, unsigned long long low",
     "return high << 4 * sizeof(T) | low;"},
    {"truncate", "",
     "template <class T, class F> __device__ T ls_truncate(F a) { return a != a ? 0 : a <= "
     "(F)ls_least<T> ? ls_least<T> : a >= (F)ls_most<T> ? ls_most<T> : (T)a; }"},
    {"thread", "",
     "__device__ inline unsigned ls_thread() { return (threadIdx.z * blockDim.y + threadIdx.y) * "
     "blockDim.x + threadIdx.x; }"},
    {"threads", "",
     "__device__ inline unsigned ls_threads() { return blockDim.x * blockDim.y * blockDim.z; }"},
    {"get_sub_group_local_id", "void", "return ls_thread() % 32;"},
    {"get_sub_group_size", "void", "return min(32U, ls_threads() - ls_thread() / 32 * 32);"},
    {"lanes", "",
     "__device__ inline unsigned ls_lanes() { return ~0U >> (32 - "
     "ls_get_sub_group_size<unsigned>()); }"},
    {"sub_group_shuffle", "T a, unsigned lane", "return __shfl_sync(ls_lanes(), a, lane);"},
    {"sub_group_broadcast", "T a, unsigned lane", "return __shfl_sync(ls_lanes(), a, lane);"},
    {"sub_group_any", "T a", "return __any_sync(ls_lanes(), a);"},
    {"sub_group_all", "T a", "return __ballot_sync(ls_lanes(), !a) == 0;"},
    {"add", "T a, T b", "return a + b;"},
    {"sub_group_scan_inclusive", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_sub_group_scan_inclusive(T a) { for "
     "(unsigned d = 1; d < 32; d *= 2) { const T b = __shfl_up_sync(ls_lanes(), a, d); if "
     "(ls_thread() % 32 >= d) a = F(a, b); } return a; }"},
    {"sub_group_scan_exclusive", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_sub_group_scan_exclusive(T a) { a = "
     "__shfl_up_sync(ls_lanes(), ls_sub_group_scan_inclusive<T, F>(a), 1); return ls_thread() % 32 "
     "== 0 ? 0 : a; }"},
    {"sub_group_reduce", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_sub_group_reduce(T a) { return "
     "__shfl_sync(ls_lanes(), ls_sub_group_scan_inclusive<T, F>(a), "
     "ls_get_sub_group_size<unsigned>() - 1); }"},
    {"work_group_any", "T a", "return __syncthreads_or(a);"},
    {"work_group_all", "T a", "return __syncthreads_count(a) == ls_threads();"},
    {"fold", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_fold(T a, unsigned count) { __shared__ T "
     "all[256]; all[ls_thread()] = a; __syncthreads(); T r = F(1, 2) == 3 ? 0 : F(1, 2) == 1 ? "
     "ls_most<T> : ls_least<T>; for (unsigned i = 0; i < count; ++i) r = F(r, all[i]); "
     "__syncthreads(); return r; }"},
    {"work_group_reduce", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_work_group_reduce(T a) { return ls_fold<T, "
     "F>(a, ls_threads()); }"},
    {"work_group_scan_inclusive", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_work_group_scan_inclusive(T a) { return "
     "ls_fold<T, F>(a, ls_thread() + 1); }"},
    {"work_group_scan_exclusive", "",
     "template <class T, T (*F)(T, T)> __device__ T ls_work_group_scan_exclusive(T a) { return "
     "ls_fold<T, F>(a, ls_thread()); }"},
});

bool uses(std::string_view text, std::string_view name) {
  return text.contains(std::format("ls_{}<", name)) || text.contains(std::format("ls_{}(", name));
}

} // namespace

std::string cudaDefinitionsOf(const std::set<std::string> &names) {
  std::string text;
  for (const auto &[name, parameters, body] : definitions | std::views::reverse) {
    if (!names.contains(std::string(name)) && !uses(text, name))
      continue;
    text.insert(0, parameters.empty()
                       ? std::format("{}\n", body)
                       : std::format("template <class T> __device__ T ls_{}({}) {{ {} }}\n", name,
                                     parameters, body));
  }
  return text;
}

} // namespace lockstep::generate
