#include "reduce/finding.h"

#include "launch/contents.h"
#include "reduce/host_program.h"
#include "reduce/latitude.h"
#include "reduce/shrink.h"
#include "support/files.h"
#include "support/json_text.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <format>

namespace lockstep::reduce {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using launch::Contents;

constexpr unsigned schema = 1;
constexpr std::uint64_t mostListedValues = 1024;

std::string kernelName(bool isCuda) { return isCuda ? "kernel.cu" : "kernel.cl"; }

std::string dataName(std::string_view data) {
  return std::format("data-{:.16}.bin", digestOf(data));
}

void write(const fs::path &file, std::string_view contents) {
  if (!replaceFile(file, contents))
    throw InputError(std::format("cannot write {}", file.string()));
}

/// Gives it as it is there. A data file is named for its contents, so none is ever changed.
launch::TestFile writeLaunch(const launch::TestFile &file, const fs::path &folder) {
  launch::TestFile saved = file;
  saved.path = folder / kernelName(file.api == launch::Api::Cuda);
  saved.sourceFile.clear();
  launch::Test &test = saved.tests.front();
  for (launch::Operands *operands : {&test.arguments, &test.variables})
    for (std::vector<launch::Operand> *list : {&operands->inputs, &operands->outputs})
      for (launch::Operand &operand : *list) {
        if (operand.contents.kind != Contents::Kind::File &&
            operand.contents.values.size() <= mostListedValues)
          continue;
        const std::string data =
            launch::dataFileOf("", operand, file.api, launch::wholeDataOf(operand, file));
        operand.contents = {.kind = Contents::Kind::File, .file = dataName(data)};
        write(folder / operand.contents.file, data);
      }
  write(saved.path, launch::textOf(saved));
  return saved;
}

void removeUnusedData(const launch::TestFile &saved, const fs::path &folder) {
  const std::string text = launch::textOf(saved);
  std::error_code ignored;
  for (const fs::directory_entry &entry : fs::directory_iterator(folder, ignored))
    if (const std::string name = entry.path().filename();
        name.starts_with("data-") && !text.contains(name) &&
        name == dataName(readFile(entry.path()).value_or("")))
      fs::remove(entry.path(), ignored);
}

Json recordIn(const fs::path &folder) {
  const fs::path file = folder / recordName;
  const std::optional<std::string> text = readFile(file);
  if (!text)
    throw InputError(std::format("{} is no finding: it has no {}", folder.string(), recordName));
  Json record;
  naming(file.string() + " is damaged", [&] { record = parseJson<Json>(*text); });
  return record;
}

void keepEdits(const fs::path &folder) {
  Json record = isPresent(folder / recordName) ? recordIn(folder) : Json();
  if (!record.contains("digests") || !record["digests"].is_object())
    return;
  for (const char *name : {"kernel.cl", "kernel.cu", "main.c", "report.txt"})
    if (const std::optional<std::string> text = readFile(folder / name);
        text && record["digests"][name] != digestOf(*text))
      write(folder / std::format("edited-{:.8}-{}", digestOf(*text), name), *text);
}

std::string indented(std::string_view text) {
  std::string block;
  for (const std::string_view line : split(trim(text), '\n'))
    block += std::format("    {}\n", line);
  return block;
}

std::string evidenceOf(const Observation &seen) {
  std::string text;
  for (const run::OutputResult &output : seen.result.outputs) {
    if (output.differing != 0)
      text += std::format("{} of the {} values of {} differ:\n", output.differing, output.count,
                          output.name);
    for (const run::Difference &difference : output.firstDifferences)
      text += std::format("    {}: expected {}, actual {}\n", difference.element,
                          difference.expected, difference.found);
  }
  if (text.empty())
    text = "The kernel is valid, but " +
           (seen.result.fault ? seen.result.message : "the driver does not build it") + ".\n";
  return trim(seen.output).empty() ? text
                                   : text + "\nThe driver printed:\n" + indented(seen.output);
}

std::string reportOf(const Finding &finding, const launch::TestFile &saved, const Observation &seen,
                     const HostProgram &host) {
  const DeviceIdentity &device = finding.device;
  const std::string_view setting = finding.isOptimised ? "with" : "without";
  return std::format(
      "{}\n\n"
      "Device:    {}\nPlatform:  {} ({})\nDriver:    {} {}\nOptions:   {}\nFound by:  Lockstep {}, "
      "{}\n"
      "\n{}\nIt fails {} optimisation{}.\n"
      "Lockstep's simulator gave the expected values, and saw no race, barrier divergence, access\n"
      "out of bounds, uninitialised value or undefined arithmetic in this launch.\n{}\n"
      "To reproduce it:\n    {}\nor, with Lockstep:\n    lockstep run {} --device {}\n\nThe "
      "kernel:\n{}",
      finding.symptom.text(), device.name, device.platform, device.api, device.driver,
      device.driverVersion, host.options.empty() ? "none" : host.options, LOCKSTEP_VERSION,
      finding.origin, evidenceOf(seen),
      finding.failsEitherWay == true ? "both with and without" : setting,
      finding.failsEitherWay == false ? " only" : "",
      finding.doubt.empty()
          ? ""
          : std::format("The driver may be within its rights, since {}.\n", finding.doubt),
      host.command, fs::path(saved.path).filename().string(), device.driver,
      indented(saved.source));
}

} // namespace

DeviceIdentity DeviceIdentity::of(const device::Device &device) {
  const device::DeviceInfo &info = device.info;
  return {device.driver.name, info.name, info.platform, info.driverVersion,
          std::format("{} {}", info.api == launch::Api::Cuda ? "CUDA" : "OpenCL",
                      device::textOf(info.version))};
}

void to_json(Json &json, const DeviceIdentity &device) {
  json = {{"driver", device.driver},
          {"name", device.name},
          {"platform", device.platform},
          {"driver_version", device.driverVersion},
          {"api", device.api}};
}

void from_json(const Json &json, DeviceIdentity &device) {
  device = {json.at("driver"), json.at("name"), json.at("platform"), json.at("driver_version"),
            json.at("api")};
}

bool Finding::explains(const Symptom &other, const Traits &otherTraits) const {
  // One with no traits would else take in every other.
  return symptom == other &&
         (symptom.isTelling ||
          (traits.empty() ? otherTraits.empty() : std::ranges::includes(otherTraits, traits)));
}

Json recordOf(const Finding &finding) {
  return {{"kind", symptomNames.at(std::to_underlying(finding.symptom.kind))},
          {"detail", finding.symptom.detail},
          {"detail_names_a_place", finding.symptom.isTelling},
          {"traits", finding.traits},
          {"doubt", finding.doubt},
          {"device", finding.device},
          {"origin", finding.origin},
          {"optimised", finding.isOptimised},
          {"fails_either_way", finding.failsEitherWay ? Json(*finding.failsEitherWay) : Json()},
          {"control_options", finding.controlOptions},
          {"reduced", finding.isReduced},
          {"lines", finding.lines},
          {"reduction_seconds", finding.reductionSeconds},
          {"found_at", finding.foundAt}};
}

void save(Finding &finding, const Answer &answer, const Observation &seen) {
  const launch::TestFile &file = answer.file;
  finding.traits = traitsOf(answer.outline, file.source);
  // A compiler must not crash, whatever the kernel computes.
  const bool isOfCompiler =
      finding.symptom.kind == Symptom::Kind::Crash && finding.symptom.isTelling;
  finding.doubt = isOfCompiler ? "" : latitudeIn(file, answer.outline).value_or("");
  keepEdits(finding.folder);
  const fs::path original = finding.folder / "original";
  if (finding.foundAt == 0)
    finding.foundAt = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  if (std::error_code seenLater; !isPresent(finding.folder / recordName)) {
    fs::create_directories(original, seenLater);
    std::ignore = writeLaunch(file, original);
  }
  finding.lines = linesOf(file.source);
  finding.isOptimised = !std::ranges::contains(file.options, noOptimisation(file.api));
  const launch::TestFile saved = writeLaunch(file, finding.folder);
  const HostProgram host = hostProgramOf(saved, finding.device.name);
  write(finding.folder / "main.c", host.text);
  write(finding.folder / "report.txt", reportOf(finding, saved, seen, host));
  Json record = {{"schema", schema}};
  record.update(recordOf(finding));
  for (const fs::path &written : {fs::path(saved.path).filename(), {"main.c"}, {"report.txt"}})
    record["digests"][written] = digestOf(readFile(finding.folder / written).value_or(""));
  // It comes last, since a folder without it is no finding.
  write(finding.folder / recordName,
        record.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  removeUnusedData(saved, finding.folder);
}

Finding loadFinding(const fs::path &folder) {
  const fs::path file = folder / recordName;
  const Json record = recordIn(folder);
  try {
    if (record.at("schema") != schema)
      throw InputError(std::format("{} is from a later release of Lockstep", file.string()));
    const auto *const kind = std::ranges::find(symptomNames, record.at("kind").get<std::string>());
    if (kind == symptomNames.end())
      throw InputError(
          std::format("{}: its kind is none of {}", file.string(), join(symptomNames, ", ")));
    const Json &eitherWay = record.at("fails_either_way");
    return {.folder = folder,
            .device = record.at("device"),
            .symptom = {static_cast<Symptom::Kind>(kind - symptomNames.begin()),
                        record.at("detail"), record.at("detail_names_a_place")},
            .origin = record.at("origin"),
            .controlOptions = record.at("control_options"),
            .traits = record.at("traits"),
            .doubt = record.value("doubt", ""),
            .isReduced = record.at("reduced"),
            .failsEitherWay =
                eitherWay.is_null() ? std::nullopt : std::optional(eitherWay.get<bool>()),
            .isOptimised = record.at("optimised"),
            .lines = wholeNumberIn(record, "lines"),
            .reductionSeconds = record.at("reduction_seconds"),
            .foundAt = static_cast<std::int64_t>(wholeNumberIn(record, "found_at"))};
  } catch (const Json::exception &error) {
    throw InputError(std::format("{} is damaged: {}", file.string(), error.what()));
  }
}

launch::TestFile launchOf(const Finding &finding) {
  return launch::readTestFile(finding.folder / kernelName(finding.device.api.starts_with("CUDA")));
}

} // namespace lockstep::reduce
