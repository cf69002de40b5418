#include "generate/build/builder.h"

#include <utility>

namespace lockstep::generate {
namespace {

using Kind = Statement::Kind;

/// Of the jumps that leave or repeat the loop or the switch that is being taken away.
void dropJumps(Block &block, std::string_view jump) {
  std::erase_if(block, [&](const Statement &statement) {
    return statement.kind == Kind::Jump && statement.text == jump;
  });
  for (Statement &statement : block)
    if (statement.kind == Kind::If || statement.kind == Kind::Scope ||
        (statement.kind == Kind::Switch && jump == "continue"))
      for (Block &inner : statement.blocks)
        dropJumps(inner, jump);
}

/// Keeps what a compound statement holds, to run once.
void lift(Statement &statement) {
  Block all;
  if (statement.kind == Kind::For)
    all = std::exchange(statement.blocks.front(), {});
  for (Block &block : statement.blocks) {
    if (statement.kind != Kind::If)
      dropJumps(block, "break");
    if (statement.kind != Kind::If && statement.kind != Kind::Switch)
      dropJumps(block, "continue");
    all.append_range(block);
  }
  statement = {.kind = Kind::Scope, .blocks = {std::move(all)}};
}

struct Pruner {
  void visit(Block &block, bool isDead) {
    std::erase_if(block, [&](const Statement &statement) {
      return isDead && statement.kind != Kind::Declare &&
             random.percent(statement.blocks.empty() ? leaf : compound);
    });
    for (Statement &statement : block) {
      for (Block &inner : statement.blocks | std::views::drop(statement.kind == Kind::For ? 2 : 0))
        visit(inner, isDead || statement.isDead);
      if (isDead && !statement.blocks.empty() && statement.kind != Kind::Scope &&
          random.percent(lifting))
        lift(statement);
    }
  }

  Random &random;
  unsigned leaf;
  unsigned compound;
  unsigned lifting;
};

} // namespace

void prune(Kernel &kernel, Random &random) {
  const auto chance = [&] { return random.pick({0U, 30U, 60U, 100U}); };
  Pruner pruner = {random, chance(), chance() / 2, chance()};
  for (Function &function : kernel.functions)
    pruner.visit(function.body, false);
}

} // namespace lockstep::generate
