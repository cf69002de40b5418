#include "report/doctor.h"

#include "support/text.h"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace lockstep::report {
namespace {

using device::DeviceInfo;
using doctor::Problem;

std::string sizeText(std::uint64_t bytes) {
  constexpr std::array units = {"bytes", "KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit)
    size /= 1024;
  return std::format("{:.4g} {}", size, units[unit]);
}

std::string summaryOf(const DeviceInfo &info) {
  const std::string api = info.api == launch::Api::Cuda
                              ? std::format("CUDA {}, compute capability {}", textOf(info.version),
                                            textOf(info.capability))
                              : "OpenCL " + textOf(info.version);
  return std::format("{}, {}, driver {}, {}", nameOf(info.type), api, info.driverVersion,
                     sizeText(info.globalBytes));
}

class Writer {
public:
  Writer(const TextReport &text, bool isVerbose) : text_(text), isVerbose_(isVerbose) {}

  void add(const doctor::DriverReport &entry) {
    const std::string_view state = stateOf(entry);
    Style style = entry.isBroken() ? Style::Bad : Style::Doubtful;
    style = state == "working" ? Style::Good : style;
    const device::Driver &driver = entry.driver;
    lines += std::format(
        "{} {} ({})\n", text_.paint(Style::Strong, driver.name + ":"), text_.paint(style, state),
        printable(driver.origin.ends_with(".icd") ? driver.origin : driver.library));
    for (const doctor::DeviceReport &device : entry.devices)
      add(device);
    for (const Problem &problem : entry.problems)
      add(problem, "  ");
    lines += '\n';
  }

  void add(const Problem &problem, std::string_view indent) {
    lines += std::format("{}{} {}\n", indent,
                         problem.isWarning() ? text_.paint(Style::Doubtful, "warning:")
                                             : text_.paint(Style::Bad, "error:"),
                         printable(problem.message));
    constexpr std::size_t mostLines = 4;
    if (problem.fault && !problem.isWarning()) {
      const std::vector<std::string_view> printed = split(problem.fault->output, '\n');
      for (const std::string_view line :
           printed | std::views::drop(printed.size() - std::min(printed.size(), mostLines)))
        lines += text_.remark("it printed", trim(line));
    }
    lines += text_.remark("help", problem.advice);
  }

  std::string lines;

private:
  void add(const doctor::DeviceReport &device) {
    const DeviceInfo &info = device.info;
    lines += std::format("  device {}: {} ({})\n", device.index,
                         text_.paint(Style::Strong, info.name), printable(summaryOf(info)));
    lines += text_.remark("passed", join(device.passed, ", "));
    if (isVerbose_) {
      lines += text_.remark("vendor", std::format("{} ({:#x})", info.vendor, info.vendorId));
      lines += text_.remark("platform", info.platform);
      lines += text_.remark(
          "limits", std::format("local-memory {}, constant-memory {}, buffer {}, group-size {}",
                                sizeText(info.localBytes), sizeText(info.constantBytes),
                                sizeText(info.largestBufferBytes), info.largestGroup));
      lines += text_.remark("OpenCL C",
                            join(info.languages | std::views::transform(device::textOf), ", "));
      lines += text_.remark("extensions", join(info.extensions, " "));
      lines += text_.remark("features", join(info.features, " "));
    }
    for (const Problem &problem : device.problems)
      add(problem, "  ");
  }

  const TextReport &text_;
  bool isVerbose_;
};

std::string conclusionOf(const Diagnosis &diagnosis, const TextReport &text) {
  const auto &[report, answer, requirements] = diagnosis;
  std::vector<std::string> indices;
  indices.reserve(answer.usable.size());
  for (const doctor::Answer::Usable &usable : answer.usable)
    indices.push_back(std::to_string(usable.device().index));
  const std::string what =
      requirements ? std::format("a program that requires '{}'", *requirements) : "OpenCL programs";
  std::string line =
      indices.empty() ? text.paint(Style::Bad, std::format("This machine cannot run {}.", what))
                      : text.paint(Style::Good,
                                   std::format("This machine can run {}, on device{} {}.", what,
                                               indices.size() > 1 ? "s" : "", join(indices, ", ")));
  if (const auto broken = std::ranges::count_if(report.drivers, &doctor::DriverReport::isBroken))
    line += std::format(" {} {} broken.", countOf(broken, "driver"), broken == 1 ? "is" : "are");
  if (!report.loaderIsSafe && std::ranges::any_of(answer.usable, [](const auto &usable) {
        return usable.device().info.api == launch::Api::OpenCL;
      }))
    line += " A program that loads all drivers, as most do, may fail until the above is mended.";
  if (report.isCached)
    line += " (From the cache; --no-cache tests again.)";
  line += '\n';
  if (requirements)
    for (const std::string &reason : answer.reasons)
      line += text.remark("because", reason);
  return line;
}

} // namespace

std::string_view stateOf(const doctor::DriverReport &driver) {
  if (driver.isBroken())
    return "broken";
  if (driver.devices.empty())
    return "no device";
  return std::ranges::any_of(driver.devices, &doctor::DeviceReport::isHealthy) ? "working"
                                                                               : "untested";
}

std::string textOf(const Diagnosis &diagnosis, bool isVerbose, const TextReport &text) {
  Writer writer(text, isVerbose);
  for (const doctor::DriverReport &driver : diagnosis.report.drivers)
    writer.add(driver);
  for (const Problem &problem : diagnosis.report.problems)
    writer.add(problem, "");
  return writer.lines + (diagnosis.report.problems.empty() ? "" : "\n") +
         conclusionOf(diagnosis, text);
}

} // namespace lockstep::report
