#include "ir/print.h"
#include "ir/validate.h"
#include "lowering.h"
#include "support/error.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <format>
#include <random>

namespace lockstep::frontend {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string simple = "kernel void k(global int *p, int n) { p[n] = 1; }\n";

auto rejects(const std::string &cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

TEST(Compiler, NamesTheCauseOfAnUnusableFile) {
  EXPECT_THAT([] { std::ignore = compile("absent.cl", {}); }, rejects("No such file"));
  EXPECT_THAT([] { compileText(" \n", ".cl"); }, rejects("empty"));
  EXPECT_THAT([] { compileText({"\177ELF\0", 5}, ".cl"); }, rejects("binary"));
  EXPECT_THAT([] { compileText({"\xFF\xFEk\0", 4}, ".cl"); }, rejects("UTF-16"));
  EXPECT_THAT([] { compileText(simple, ".txt"); }, rejects("language"));
  EXPECT_THAT([] { compileText("kernel void k() { x = 1; }", ".cl"); },
              rejects(":1:19: error: use of undeclared identifier 'x'"));
}

TEST(Compiler, ReadsFilesAsPeopleSaveThem) {
  const std::string saved =
      "\xEF\xBB\xBF" + simple.substr(0, simple.size() - 1) + " // caf\xE9\r\n";
  EXPECT_EQ(ir::print(compileText(saved, ".CL")->lower(0)),
            ir::print(compileText(simple, ".cl")->lower(0)));
}

TEST(Compiler, KeepsOptionsWithinAnExpression) {
  for (const char *text : {"1); p[0] = (1", "n) || (1", "n > 0; }", "n // x", "n /* x", "n = 1",
                           "n++", "n\n#define x", "n, 1", "", "<% n", "'"})
    EXPECT_THAT([&] { compileText(simple, ".cl", {.assumptions = {text}}); },
                rejects("is not an expression"))
        << text;
  EXPECT_THAT([] { compileText(simple, ".cl", {.assumptions = {"n >"}}); }, rejects("--assume:"));
}

TEST(Compiler, LowersKernelsInAnyOrderAndAgain) {
  const std::string text = "int f(int n) { return n + 1; }\n"
                           "kernel void a(global int *p) { *p = f(*p); }\n"
                           "kernel void b(global int *p) { a(p + f(2)); }\n";
  const auto program = compileText(text, ".cl");
  const std::string second = ir::print(program->lower(1));
  EXPECT_EQ(ir::print(program->lower(0)), ir::print(compileText(text, ".cl")->lower(0)));
  EXPECT_EQ(ir::print(program->lower(1)), second);
}

TEST(Compiler, RefusesAKernelThatGrowsTooLarge) {
  std::string text = "void f0(global int *p) {";
  for (int i = 0; i < 500; ++i)
    text += "*p = 0;";
  text += "}\n";
  for (int i = 1; i <= 30; ++i)
    text += std::format("void f{0}(global int *p) {{ f{1}(p); f{1}(p); }}\n", i, i - 1);
  const auto program = compileText(text + "kernel void k(global int *p) { f30(p); }", ".cl");
  EXPECT_THAT([&] { std::ignore = program->lower(0); }, rejects("too large"));
}

/// Statements with every kind of jump, each marked by one barrier, which must not be copied or
/// lost.
class RandomCode {
public:
  std::string statement(int depth, bool inLoop) {
    const auto inner = [&](bool loop) {
      std::string first = statement(depth - 1, loop);
      return "{" + first + statement(depth - 1, loop) + "}";
    };
    const std::string test = random_() % 2 == 0 ? "x < p[y]" : "x++ < 9 && (p[x] || y > 2)";
    switch (depth == 0 ? random_() % 3 : 3 + random_() % 5) {
    case 0: return "barrier(CLK_LOCAL_MEM_FENCE); y += x;";
    case 1: return "if (" + test + (inLoop ? ") continue;" : ") return;");
    case 2: return "if (" + test + (inLoop ? ") break;" : ") goto end;");
    case 3: return "while (" + test + ")" + inner(true);
    case 4: return "do " + inner(true) + " while (" + test + ");";
    case 5: return "for (int i = 0; i < y; x += ++i)" + inner(true);
    case 6: return "switch (p[x]) { case 1: x = y; case 2: " + inner(inLoop) + "case 5: ++y; }";
    default:
      std::string first = inner(inLoop);
      return "if (" + test + ")" + first + "else" + inner(inLoop);
    }
  }

private:
  std::mt19937 random_{1};
};

TEST(Compiler, RandomControlFlowKeepsItsLoopsAndBarriers) {
  RandomCode code;
  for (int run = 0; run < 60; ++run) {
    const std::string body = code.statement(3, false);
    const auto occurrences = [&](const std::string &word) {
      std::size_t count = 0;
      for (auto at = body.find(word); at != std::string::npos; at = body.find(word, at + 1))
        ++count;
      return count;
    };
    const ir::Kernel kernel =
        compileText("kernel void k(global int *p, int x, int y) {" + body + "end: p[x] = y; }",
                    ".cl")
            ->lower(0);
    EXPECT_EQ(kernel.loops.size(), occurrences("while") + occurrences("for")) << body;
    EXPECT_EQ(std::ranges::count(kernel.instructions, ir::Op::Barrier, &ir::Instruction::op),
              occurrences("barrier"))
        << body;
  }
}

TEST(Validate, FindsBrokenRules) {
  const ir::Kernel good =
      compileText("kernel void k(global int *p) { int i = 0; while (p[i]) ++i; *p = i; }", ".cl")
          ->lower(0);
  const auto expectFault = [&](const std::string &fault, const auto &damage) {
    ir::Kernel kernel = good;
    damage(kernel);
    EXPECT_THAT([&] { ir::validate(kernel); }, ThrowsMessage<std::logic_error>(HasSubstr(fault)));
  };
  const ir::ValueId counter = good.blocks[good.loops[0].header].begin;
  expectFault("leaves its loop",
              [&](ir::Kernel &k) { k.instructions.back().operands[1] = counter; });
  expectFault("wrong types",
              [](ir::Kernel &k) { std::ranges::reverse(k.instructions.back().operands); });
  expectFault("each predecessor",
              [&](ir::Kernel &k) { k.instructions[counter].operands.pop_back(); });
  expectFault("wrong loop", [](ir::Kernel &k) { k.loops.clear(); });
  expectFault("name is taken", [](ir::Kernel &k) { k.objects.push_back(k.objects[0]); });
}

} // namespace
} // namespace lockstep::frontend
