#pragma once

#include "lowering.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <functional>
#include <random>

namespace lockstep::frontend {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

inline Wide wrap(Wide value, unsigned bits, bool isSigned) {
  const Wide low = value & ((Wide{1} << bits) - 1);
  return isSigned && low >> (bits - 1) != 0 ? low - (Wide{1} << bits) : low;
}

inline Wide reversed(Wide value, unsigned bits) {
  Wide result = 0;
  for (unsigned i = 0; i < bits; ++i)
    result = result << 1 | (value >> i & 1);
  return result;
}

/// Runs a kernel of one block and no loads, up to the value that it stores. The only
/// comparison of floats that it knows is the test for a NaN.
inline std::uint64_t storedValue(const ir::Kernel &kernel, const std::array<Wide, 3> &arguments) {
  using ir::Op;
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
      case Op::UMulHigh: return static_cast<Wide>(static_cast<UnsignedWide>(u(0)) * u(1) >> bits);
      case Op::SMulHigh: return s(0) * s(1) >> bits;
      case Op::TrailingZeros: return std::countr_zero(static_cast<std::uint32_t>(u(0)));
      case Op::LeadingZeros: return std::countl_zero(static_cast<std::uint32_t>(u(0)));
      case Op::PopCount: return std::popcount(static_cast<std::uint64_t>(u(0)));
      case Op::BitReverse: return reversed(u(0), bits);
      case Op::FCompare: return std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(u(0))));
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

inline void check(const std::string &extension, const IntegerType &type,
                  const std::vector<Case> &cases) {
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

/// Code that runs one piece of PTX on `a`, `b` and `c`.
inline std::string ptx(const std::string &code) {
  return std::format(R"(unsigned r; asm("{}" : "=r"(r) : "r"(a), "r"(b), "r"(c)); *out = r)", code);
}

inline Wide low(Wide value) { return wrap(value, 32, false); }

} // namespace lockstep::frontend
