#include "lowering.h"

#include <algorithm>
#include <bit>
#include <format>
#include <functional>
#include <random>

namespace lockstep::frontend {
namespace {

using ir::Op;
__extension__ using Wide = __int128;

Wide wrap(Wide value, unsigned bits, bool isSigned) {
  const Wide low = value & ((Wide{1} << bits) - 1);
  return isSigned && low >> (bits - 1) != 0 ? low - (Wide{1} << bits) : low;
}

/// Runs a kernel of one block and no loads, up to the value that it stores.
std::uint64_t storedValue(const ir::Kernel &kernel, const std::array<Wide, 3> &arguments) {
  std::vector<Wide> values;
  for (const ir::Instruction &instruction : kernel.instructions) {
    const auto u = [&](int i) { return values.at(instruction.operands.at(i)); };
    const auto s = [&](int i) {
      return wrap(u(i), ir::bitsOf(kernel[instruction.operands.at(i)].type), true);
    };
    const unsigned bits = ir::bitsOf(instruction.type);
    const auto evaluate = [&]() -> Wide {
      switch (instruction.op) {
      case Op::Constant: return instruction.immediate;
      case Op::Parameter: return arguments.at(instruction.immediate);
      case Op::Address: return 0;
      case Op::Add: return u(0) + u(1);
      case Op::Sub: return u(0) - u(1);
      case Op::Mul: return s(0) * s(1);
      case Op::And: return u(0) & u(1);
      case Op::Or: return u(0) | u(1);
      case Op::Xor: return u(0) ^ u(1);
      case Op::Shl: return u(1) < bits ? u(0) << u(1) : 0;
      case Op::LShr: return u(0) >> std::min<Wide>(u(1), bits);
      case Op::AShr: return s(0) >> std::min<Wide>(u(1), bits);
      case Op::UMin: return std::min(u(0), u(1));
      case Op::UMax: return std::max(u(0), u(1));
      case Op::SMin: return std::min(s(0), s(1));
      case Op::SMax: return std::max(s(0), s(1));
      case Op::UMulHigh: return u(0) * u(1) >> bits;
      case Op::SMulHigh: return s(0) * s(1) >> bits;
      case Op::TrailingZeros: return std::countr_zero(static_cast<std::uint32_t>(u(0)));
      case Op::Eq: return u(0) == u(1);
      case Op::Ne: return u(0) != u(1);
      case Op::ULt: return u(0) < u(1);
      case Op::ULe: return u(0) <= u(1);
      case Op::SLt: return s(0) < s(1);
      case Op::SLe: return s(0) <= s(1);
      case Op::Select: return u(0) != 0 ? u(1) : u(2);
      case Op::Trunc:
      case Op::ZExt:
      case Op::Bitcast: return u(0);
      case Op::SExt: return s(0);
      default: throw std::logic_error("an unexpected operation in " + kernel.name);
      }
    };
    if (instruction.op == Op::Store)
      return static_cast<std::uint64_t>(u(1));
    values.push_back(wrap(evaluate(), bits, false));
  }
  throw std::logic_error("no store in " + kernel.name);
}

struct IntegerType {
  std::string name;
  unsigned bits;
  bool isSigned;

  [[nodiscard]] Wide saturate(Wide value) const {
    const Wide limit = Wide{1} << (bits - (isSigned ? 1 : 0));
    return std::clamp(value, isSigned ? -limit : 0, limit - 1);
  }
};

struct Case {
  /// Statements that leave the result in `*out`, from `a`, `b` and `c`.
  std::string code;
  std::function<Wide(Wide, Wide, Wide)> expected;
};

void check(const std::string &extension, const IntegerType &type, const std::vector<Case> &cases) {
  std::string text;
  for (std::size_t i = 0; i < cases.size(); ++i)
    text += std::format("{0} void k{1}({2} long *out, {3} a, {3} b, {3} c) {{ {4}; }}\n",
                        extension == ".cl" ? "kernel" : "__global__", i,
                        extension == ".cl" ? "global" : "", type.name, cases[i].code);
  const auto program = compileText(text, extension);
  std::mt19937_64 random(1);
  const auto pick = [&] {
    const Wide nearPower = (Wide{1} << random() % (type.bits + 1)) + random() % 3 - 1;
    return wrap(random() % 2 == 0 ? nearPower : random(), type.bits, type.isSigned);
  };
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const ir::Kernel kernel = program->lower(i);
    for (int run = 0; run < 500; ++run) {
      const std::array in{pick(), pick(), pick()};
      ASSERT_EQ(storedValue(kernel, in),
                static_cast<std::uint64_t>(cases[i].expected(in[0], in[1], in[2])))
          << std::format("{} on {} {}, {}, {}", cases[i].code, type.name, in[0], in[1], in[2]);
    }
  }
}

const std::vector<IntegerType> types{
    {"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
    {"int", 32, true}, {"uint", 32, false}, {"long", 64, true}};

TEST(Arithmetic, OpenCLIntegerFunctionsMatchTheirDefinitions) {
  for (const IntegerType &t : types) {
    std::vector<Case> cases{
        {"*out = add_sat(a, b)", [&](Wide a, Wide b, Wide) { return t.saturate(a + b); }},
        {"*out = sub_sat(a, b)", [&](Wide a, Wide b, Wide) { return t.saturate(a - b); }},
        {"*out = mad_sat(a, b, c)", [&](Wide a, Wide b, Wide c) { return t.saturate(a * b + c); }},
        {"*out = hadd(a, b)", [](Wide a, Wide b, Wide) { return (a + b) >> 1; }},
        {"*out = rhadd(a, b)", [](Wide a, Wide b, Wide) { return (a + b + 1) >> 1; }},
        {"*out = abs_diff(a, b)", [](Wide a, Wide b, Wide) { return a > b ? a - b : b - a; }},
        {"*out = mul_hi(a, b)", [&](Wide a, Wide b, Wide) { return a * b >> t.bits; }},
        {"*out = clamp(a, b, c)",
         [](Wide a, Wide b, Wide c) { return std::min(std::max(a, b), c); }},
        {std::format("*out = select(({0}2)a, ({0}2)b, ({0}2)c).y", t.name),
         [&](Wide a, Wide b, Wide c) { return wrap(c, t.bits, true) < 0 ? b : a; }},
        {"*out = rotate(a, b)", [&](Wide a, Wide b, Wide) {
           const Wide bits = wrap(a, t.bits, false);
           const Wide by = b & (t.bits - 1);
           return wrap(bits << by | bits >> (t.bits - by), t.bits, t.isSigned);
         }}};
    for (const IntegerType &to : types)
      cases.push_back({std::format("*out = convert_{}_sat(a)", to.name),
                       [&](Wide a, Wide, Wide) { return to.saturate(a); }});
    check(".cl", t, cases);
  }
}

TEST(Arithmetic, PromotedMemoryKeepsItsBytes) {
  check(".cl", {"uint", 32, false},
        {{"union { uint w[2]; uchar b[8]; long l; } u; u.w[0] = a; u.w[1] = b; u.b[2] = c; *out = "
          "u.l",
          [](Wide a, Wide b, Wide c) { return (a & 0xff00ffff) | (c & 0xff) << 16 | b << 32; }},
         {"float f = as_float(a); *out = ((ushort *)&f)[1]",
          [](Wide a, Wide, Wide) { return a >> 16; }},
         {"*out = as_uchar8((uint2)(a, b)).s5", [](Wide, Wide b, Wide) { return b >> 8 & 0xff; }},
         {"*out = shuffle2((uint2)(a, b), (uint2)(7, 8), (uint2)(c, 0)).x",
          [](Wide a, Wide b, Wide c) { return std::array<Wide, 4>{a, b, 7, 8}[c & 3]; }},
         {"uint w; __builtin_memset(&w, a, 4); *out = w",
          [](Wide a, Wide, Wide) { return (a & 0xff) * 0x01010101; }}});
}

TEST(Arithmetic, CudaIntrinsicsAndPtxMatchTheirDefinitions) {
  const auto ptx = [](const std::string &code) {
    return std::format(R"(unsigned r; asm("{}" : "=r"(r) : "r"(a), "r"(b), "r"(c)); *out = r)",
                       code);
  };
  const auto low = [](Wide value) { return wrap(value, 32, false); };
  check(
      ".cu", {"unsigned", 32, false},
      {{"*out = __mul24(a, b)",
        [](Wide a, Wide b, Wide) { return wrap(wrap(a, 24, true) * wrap(b, 24, true), 32, true); }},
       {"*out = __ffs(a)",
        [](Wide a, Wide, Wide) {
          return a == 0 ? 0 : std::countr_zero(static_cast<unsigned>(a)) + 1;
        }},
       {"*out = __byte_perm(a, b, 0x7401)",
        [](Wide a, Wide b, Wide) {
          return (a >> 8 & 0xff) | (a & 0xff) << 8 | (b & 0xff) << 16 | (b & 0xff000000);
        }},
       {"*out = __funnelshift_r(a, b, c)",
        [&](Wide a, Wide b, Wide c) { return low((b << 32 | a) >> (c & 31)); }},
       {"unsigned r; *out = __builtin_sub_overflow(a, b, &r)",
        [](Wide a, Wide b, Wide) { return a < b; }},
       {"int r; *out = __builtin_ssub_overflow(a, b, &r)",
        [](Wide a, Wide b, Wide) {
          const Wide exact = wrap(a, 32, true) - wrap(b, 32, true);
          return exact != wrap(exact, 32, true);
        }},
       {"struct { int x : 3, y : 20; char z; } s = {}; s.x = a; s.y = b; *out = s.y",
        [](Wide, Wide b, Wide) { return wrap(b, 20, true); }},
       {ptx("bfe.u32 %0, %1, %2, %3;"),
        [](Wide a, Wide b, Wide c) {
          return a >> std::min<Wide>(b & 0xff, 32) &
                 ((Wide{1} << std::min<Wide>(c & 0xff, 32)) - 1);
        }},
       {ptx("shr.s32 %0, %1, %2;"),
        [&](Wide a, Wide b, Wide) { return low(wrap(a, 32, true) >> std::min<Wide>(b, 32)); }},
       {ptx("mad.hi.u32 %0, %1, %2, %3;"),
        [&](Wide a, Wide b, Wide c) { return low((a * b >> 32) + c); }},
       {ptx("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l}; }"),
        [&](Wide a, Wide, Wide) { return low(a << 16 | a >> 16); }},
       {ptx("{ .reg .pred p; setp.hs.u32 p, %1, %2; mov.u32 %0, -1; @!p mov.u32 %0, %3; }"),
        [&](Wide a, Wide b, Wide c) { return a >= b ? low(-1) : c; }}});
}

} // namespace
} // namespace lockstep::frontend
