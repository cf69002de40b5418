#include "expressions.h"

namespace lockstep::frontend {
namespace {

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

TEST(Arithmetic, OpenCLIntegerDotProductsMatchTheirDefinitions) {
  const IntegerType word{"int", 32, true};
  const auto dot = [](Wide a, Wide b, bool aSigned) {
    Wide sum = 0;
    for (unsigned at = 0; at < 32; at += 8)
      sum += wrap(a >> at, 8, aSigned) * wrap(b >> at, 8, true);
    return sum;
  };
  check(".cl", word,
        {{"*out = dot(as_uchar4(a), as_char4(b))",
          [&](Wide a, Wide b, Wide) { return dot(a, b, false); }},
         {"*out = dot_acc_sat_4x8packed_ss_int(a, b, c)",
          [&](Wide a, Wide b, Wide c) { return word.saturate(dot(a, b, true) + c); }}});
}

TEST(Arithmetic, WideIntegersKeepBothWords) {
  const std::string make = "unsigned __int128 x = (unsigned __int128)a << 64 | b; ";
  const auto join = [](Wide a, Wide b) { return static_cast<UnsignedWide>(a) << 64U | b; };
  check(
      ".cu", {"unsigned long", 64, false},
      {{make + "*out = x * c >> 64", [&](Wide a, Wide b, Wide c) { return join(a, b) * c >> 64U; }},
       {make + "*out = (x + c) >> 33",
        [&](Wide a, Wide b, Wide c) { return (join(a, b) + c) >> 33U; }},
       {make + "*out = (x - c) >> 64",
        [&](Wide a, Wide b, Wide c) { return (join(a, b) - c) >> 64U; }},
       {make + "*out = x << (c & 127) >> 32",
        [&](Wide a, Wide b, Wide c) { return join(a, b) << (c & 127) >> 32U; }},
       {make + "*out = (__int128)x >> (c & 127)",
        [&](Wide a, Wide b, Wide c) { return static_cast<Wide>(join(a, b)) >> (c & 127); }},
       {make + "*out = (__int128)x < (long)c", [&](Wide a, Wide b, Wide c) {
          return static_cast<Wide>(join(a, b)) < wrap(c, 64, true);
        }}});
}

TEST(Arithmetic, FoldedBitFieldsKeepTheirBits) {
  std::mt19937 random(2);
  std::vector<Case> cases;
  for (int i = 0; i < 200; ++i) {
    Case made{"a", [](Wide a, Wide, Wide) { return a; }};
    for (int step = 0; step < 5; ++step) {
      const unsigned by = 8 * (random() % 4);
      const unsigned mask = (random() % 2 == 0 ? 0xffU : 0xffffU) << by;
      const unsigned kind = random() % 5;
      const std::array forms{std::format("<< {}", by), std::format(">> {}", by),
                             std::format("& {}u", mask), std::format("| (b & {}u)", mask),
                             std::format("| (a & {}u)", mask)};
      made = {
          std::format("({} {})", made.code, forms.at(kind)),
          [=, inner = made.expected](Wide a, Wide b, Wide c) {
            const Wide x = inner(a, b, c);
            return std::array{low(x << by), x >> by, x & mask, x | (b & mask), x | (a & mask)}.at(
                kind);
          }};
    }
    cases.push_back({"*out = " + made.code, made.expected});
  }
  check(".cl", {"uint", 32, false}, cases);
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
        [](Wide a, Wide b, Wide c) { return low((b << 32 | a) >> (c & 31)); }},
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
        [](Wide a, Wide b, Wide) { return low(wrap(a, 32, true) >> std::min<Wide>(b, 32)); }},
       {ptx("mad.hi.u32 %0, %1, %2, %3;"),
        [](Wide a, Wide b, Wide c) { return low((a * b >> 32) + c); }},
       {ptx("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l}; }"),
        [](Wide a, Wide, Wide) { return low(a << 16 | a >> 16); }},
       {ptx("{ .reg .pred p; setp.hs.u32 p, %1, %2; mov.u32 %0, -1; @!p mov.u32 %0, %3; }"),
        [](Wide a, Wide b, Wide c) { return a >= b ? low(-1) : c; }}});
}

} // namespace
} // namespace lockstep::frontend
