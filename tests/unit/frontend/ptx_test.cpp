#include "expressions.h"

namespace lockstep::frontend {
namespace {

const IntegerType word{"unsigned", 32, false};

Wide bit(Wide value, Wide index) { return value >> index & 1; }

/// The word whose bits a function of their positions gives.
Wide byBit(const std::function<Wide(int)> &get) {
  Wide result = 0;
  for (int i = 0; i < 32; ++i)
    result |= get(i) << i;
  return result;
}

/// The word whose lanes a function of the lanes of two others gives.
Wide byLane(Wide a, Wide b, unsigned bits, bool isSigned,
            const std::function<Wide(Wide, Wide)> &get) {
  Wide result = 0;
  for (unsigned at = 0; at < 32; at += bits)
    result |= wrap(get(wrap(a >> at, bits, isSigned), wrap(b >> at, bits, isSigned)), bits, false)
              << at;
  return result;
}

Wide permuted(Wide a, Wide b, Wide c) {
  return byBit([&](int i) {
    const Wide selector = c >> (i / 8 * 4);
    return bit(b << 32 | a, (selector & 7) * 8 + ((selector & 8) != 0 ? 7 : i % 8));
  });
}

Wide nthSet(Wide mask, Wide base, Wide offset) {
  if (offset == 0)
    return bit(mask, base) != 0 ? base : low(-1);
  const int step = offset > 0 ? 1 : -1;
  for (Wide at = base; at >= 0 && at < 32; at += step) {
    offset -= step * bit(mask, at);
    if (offset == 0)
      return at;
  }
  return low(-1);
}

TEST(Ptx, BitInstructionsMatchTheirDefinitions) {
  std::vector<Case> cases{
      {ptx("prmt.b32 %0, %1, %2, %3;"), permuted},
      {ptx("prmt.b32 %0, %1, %2, 0x5c90;"),
       [](Wide a, Wide b, Wide) { return permuted(a, b, 0x5c90); }},
      {"*out = __byte_perm(a, b, c)",
       [](Wide a, Wide b, Wide c) { return permuted(a, b, c & 0x7777); }},
      {"*out = __fns(a, b & 31, (int)(c & 15) - 8)",
       [](Wide a, Wide b, Wide c) { return nthSet(a, b & 31, (c & 15) - 8); }},
      {ptx("bfe.s32 %0, %1, %2, %3;"),
       [](Wide a, Wide b, Wide c) {
         const Wide last = std::min<Wide>((b & 255) + (c & 255) - 1, 31);
         return (c & 255) == 0
                    ? 0
                    : byBit([&](int i) { return bit(a, std::min((b & 255) + i, last)); });
       }},
      {ptx("bfi.b32 %0, %1, %2, %3, 9;"),
       [](Wide a, Wide b, Wide c) {
         return byBit([&](int i) {
           const Wide from = i - (c & 255);
           return from >= 0 && from < 9 ? bit(a, from) : bit(b, i);
         });
       }},
      {ptx("bfind.u32 %0, %1;"),
       [](Wide a, Wide, Wide) { return low(std::bit_width(static_cast<unsigned>(a)) - 1); }},
      {"*out = __funnelshift_lc(a, b, c)",
       [](Wide a, Wide b, Wide c) { return low((b << 32 | a) << std::min<Wide>(c, 32) >> 32); }},
      {"*out = __funnelshift_rc(a, b, c)",
       [](Wide a, Wide b, Wide c) { return low((b << 32 | a) >> std::min<Wide>(c, 32)); }},
      {ptx("{ .reg .pred p, q, t; setp.ne.u32 t, %3, 0; setp.lt.or.s32 p|q, %1, %2, !t; selp.u32 "
           "%0, 1, 0, q; }"),
       [](Wide a, Wide b, Wide c) { return wrap(a, 32, true) >= wrap(b, 32, true) || c == 0; }}};
  for (const int table : {0x00, 0x1a, 0x80, 0x96, 0xca, 0xea, 0xff})
    cases.push_back(
        {ptx(std::format("lop3.b32 %0, %1, %2, %3, {};", table)), [=](Wide a, Wide b, Wide c) {
           return byBit(
               [&](int i) { return bit(table, 4 * bit(a, i) + 2 * bit(b, i) + bit(c, i)); });
         }});
  check(".cu", word, cases);
}

TEST(Ptx, PackedIntegerInstructionsMatchTheirDefinitions) {
  const auto lanes = [](const std::string &name, unsigned bits, bool isSigned,
                        const std::function<Wide(Wide, Wide)> &get) {
    return Case{"*out = " + name + "(a, b)",
                [=](Wide a, Wide b, Wide) { return byLane(a, b, bits, isSigned, get); }};
  };
  check(".cu", word,
        {lanes("__vsub4", 8, false, std::minus()),
         lanes("__vsubss4", 8, true,
               [](Wide a, Wide b) { return std::clamp<Wide>(a - b, -128, 127); }),
         lanes("__vaddus2", 16, false, [](Wide a, Wide b) { return std::min<Wide>(a + b, 65535); }),
         lanes("__vabsdiffu4", 8, false, [](Wide a, Wide b) { return a > b ? a - b : b - a; }),
         lanes("__vavgs4", 8, true,
               [](Wide a, Wide b) { return (a + b + (a + b < 0 ? -1 : 1)) / 2; }),
         lanes("__vminu4", 8, false, [](Wide a, Wide b) { return std::min(a, b); }),
         lanes("__vsetlts2", 16, true, std::less()),
         {ptx("dp4a.u32.s32 %0, %1, %2, %3;"),
          [](Wide a, Wide b, Wide c) {
            for (unsigned at = 0; at < 32; at += 8)
              c += wrap(a >> at, 8, false) * wrap(b >> at, 8, true);
            return low(c);
          }},
         {ptx("dp2a.hi.s32.u32 %0, %1, %2, %3;"), [](Wide a, Wide b, Wide c) {
            return low(c + wrap(a, 16, true) * (b >> 16 & 255) +
                       wrap(a >> 16, 16, true) * (b >> 24));
          }}});
}

TEST(Ptx, BfloatsRoundToNearestEven) {
  const auto rounded = [](Wide bits) -> Wide {
    if ((bits & 0x7fffffff) > 0x7f800000)
      return 0x7fff;
    const Wide rest = bits & 0xffff;
    return (bits >> 16) + (rest > 0x8000 || (rest == 0x8000 && bit(bits, 16) != 0) ? 1 : 0);
  };
  check(".cu", word, {{ptx("cvt.rn.bf16x2.f32 %0, %1, %2;"), [&](Wide a, Wide b, Wide) {
                         return rounded(a) << 16 | rounded(b);
                       }}});
}

} // namespace
} // namespace lockstep::frontend
