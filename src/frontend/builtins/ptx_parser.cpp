#include "frontend/builtins/ptx_parser.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

std::string withoutComments(StringRef text) {
  std::string code;
  while (!text.empty()) {
    // What `%=` becomes, to make a label unique.
    if (text.consume_front("${:uid}"))
      continue;
    // Assembly without operands keeps an escaped percent sign.
    if (text.starts_with("%%"))
      text = text.drop_front();
    if (text.consume_front("//")) {
      text = text.split('\n').second;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else {
      code += text.front();
      text = text.drop_front();
      continue;
    }
    code += ' ';
  }
  return code;
}

std::string takeWord(StringRef &text) {
  const StringRef word =
      text.take_until([](char c) { return isSpace(c) || StringRef("{[$%").contains(c); });
  text = text.drop_front(word.size()).ltrim();
  return word.str();
}

} // namespace

SmallVector<StringRef> PtxStatement::modifiers() const {
  SmallVector<StringRef> parts;
  StringRef(name).split('.').second.split(parts, '.', -1, false);
  replace(parts, StringRef("shared::cta"), StringRef("shared"));
  return parts;
}

bool PtxStatement::has(StringRef modifier) const { return is_contained(modifiers(), modifier); }

std::vector<std::string> splitPtxList(StringRef text) {
  std::vector<std::string> items;
  int depth = 0;
  for (const char c : text) {
    if (isSpace(c))
      continue;
    if (items.empty())
      items.emplace_back();
    depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
    if (c == ',' && depth == 0)
      items.emplace_back();
    else
      items.back() += c;
  }
  return items;
}

std::vector<PtxStatement> parsePtx(StringRef text) {
  const std::string code = withoutComments(text);
  std::vector<PtxStatement> statements;
  for (StringRef rest = StringRef(code).ltrim(); !rest.empty(); rest = rest.ltrim()) {
    if (rest.front() == '{' || rest.front() == '}') {
      statements.push_back({.name = rest.take_front().str()});
      rest = rest.drop_front();
      continue;
    }
    const StringRef label =
        rest.take_while([](char c) { return isAlnum(c) || StringRef("_$%").contains(c); });
    if (StringRef after = rest.drop_front(label.size()).ltrim(); after.consume_front(":")) {
      statements.push_back({.name = label.str(), .isLabel = true});
      rest = after;
      continue;
    }
    StringRef line;
    std::tie(line, rest) = rest.split(';');
    if (line.empty())
      continue;
    PtxStatement &statement = statements.emplace_back();
    if (line.consume_front("@")) {
      line = line.ltrim();
      statement.guard = line.take_until(isSpace);
      line = line.drop_front(statement.guard.size()).ltrim();
    }
    statement.name = takeWord(line);
    // A declaration may have spaces between its parts, as in `.reg .pred p`.
    while (line.starts_with("."))
      statement.name += takeWord(line);
    statement.operands = splitPtxList(line);
  }
  return statements;
}

} // namespace lockstep::frontend
