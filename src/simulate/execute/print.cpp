#include "simulate/execute/print.h"

#include "simulate/execute/port.h"
#include "simulate/library/format_text.h"

#include <format>

namespace lockstep::simulate {
namespace {

std::vector<PrintedValue> valuesOf(Group &group, const Step &step, Lane lane) {
  const ir::Kernel &kernel = group.run.kernel;
  const std::vector<ir::ValueId> &operands = kernel[step.source].operands;
  std::vector<PrintedValue> values;
  for (std::size_t next = 1; next < operands.size();) {
    PrintedValue &value = values.emplace_back(kernel[operands[next + 1]].type);
    for (Bits count = kernel[operands[next++]].immediate; count > 0; --count) {
      const Register held = group.run.program.operand(step, next++);
      value.lanes.push_back(group.registers[held][lane]);
      value.isKnown &= !group.isInvented(step, held, lane);
    }
  }
  return values;
}

} // namespace

void print(Group &group, const Step &step, const Lanes &lanes) {
  Run &run = group.run;
  Port port(group, step, Party::Action::Read, 0);
  for (const Lane lane : lanes) {
    const StringReader stringAt = [&](Bits pointer,
                                      std::size_t bytes) -> std::optional<std::string> {
      std::string text;
      while (text.size() < bytes) {
        const Word word = port.read(run.pointers.moved(pointer, text.size()), 1);
        run.log.noteUse(word.taint(), group.thread(lane), step.source);
        if (isDoubtful(word.taint()))
          return std::nullopt;
        if (word.bits == 0)
          break;
        text += static_cast<char>(word.bits);
      }
      run.log.spend(text.size());
      return text;
    };
    const std::optional<std::string> format = stringAt(port.aim(lane), maxPrintedBytes + 1);
    appendPrinted(run.log.printed(),
                  format ? formatText(*format, valuesOf(group, step, lane), run.kernel.language,
                                      stringAt, maxPrintedBytes)
                         : "<printf: not computed>\n");
    if (run.log.hasEnded())
      return;
  }
}

void appendPrinted(std::string &printed, std::string_view more) {
  if (printed.size() > maxPrintedBytes)
    return;
  printed += more;
  if (printed.size() <= maxPrintedBytes)
    return;
  printed.resize(maxPrintedBytes);
  printed += std::format("\n<printf: text past {} bytes is left out>\n", maxPrintedBytes);
}

} // namespace lockstep::simulate
