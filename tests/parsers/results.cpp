// Stored results: a campaign's journal, the record of a finding, a baseline, and the CSV of `emi`.
#include "harness.h"

#include "emi/table.h"
#include "fuzz/journal.h"
#include "project/baseline.h"
#include "support/files.h"

#include <nlohmann/json.hpp>

using namespace lockstep;
using parsers::mayRefuse;
using parsers::require;
using parsers::scratchFile;

namespace {

constexpr const char *journalName = "journal-1-of-1.jsonl";

std::string textOf(const reduce::Finding &finding) {
  nlohmann::ordered_json record = reduce::recordOf(finding);
  record["schema"] = 1;
  return record.dump();
}

std::string textOf(const std::vector<emi::Row> &rows) {
  std::string text(emi::tableHeader);
  for (const emi::Row &row : rows)
    text += emi::lineOf(row);
  return text;
}

std::string rewrittenBaseline(std::string_view text) {
  const std::filesystem::path file = scratchFile("baseline.json", text);
  project::Baseline baseline(file, true);
  verify::KernelResult result = {
      .file = file, .name = "k", .verdict = verify::Verdict::Defect, .defects = {{}}};
  baseline.review(result, false);
  std::ignore = baseline.write({});
  return readFile(file).value();
}

/// What is read once is written and read again to the same.
void checkRoundTrip(std::string_view text, const auto &read) {
  std::string written;
  mayRefuse([&] { written = textOf(read(text)); });
  require(written.empty() || textOf(read(written)) == written);
}

} // namespace

std::vector<std::string> parsers::seeds() {
  const reduce::DeviceIdentity device = {"pocl", "cpu", "PoCL", "7.0", "OpenCL 3.0"};
  const std::filesystem::path journal = scratchFile(journalName, "");
  fuzz::Journal(journal.parent_path(), {})
      .add({{device, 1}, {device, 2, fuzz::Outcome::Failed, {"pocl-crash-2"}}, {{"sim"}, 1}});
  return {readFile(journal).value(), fuzz::kernelsOf(journal.parent_path()),
          rewrittenBaseline(R"({"format": "lockstep-baseline", "schema": 1, "findings": []})"),
          textOf({.device = device, .controlOptions = {"-O0"}, .traits = {"loop"}, .lines = 9}),
          textOf({{"stencil", {true, false, 17}, emi::Result::BadDiff}, {"scan"}})};
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char *>(data), size);
  mayRefuse([&] {
    fuzz::readJournals(scratchFile(journalName, text).parent_path(), [](const fuzz::Entry &entry) {
      require(entry.outcome <= fuzz::Outcome::Rejected);
    });
  });
  mayRefuse(
      [&] { std::ignore = fuzz::kernelsOf(scratchFile("campaign.json", text).parent_path()); });
  std::string baseline;
  mayRefuse([&] { baseline = rewrittenBaseline(text); });
  require(baseline.empty() || rewrittenBaseline(baseline) == baseline);
  checkRoundTrip(text, [](std::string_view record) {
    return reduce::loadFinding(scratchFile(reduce::recordName, record).parent_path());
  });
  // A line near the limit of its length may pass that when it is written with blanks.
  checkRoundTrip(text.substr(0, 4000), [](std::string_view table) {
    return emi::readTables({scratchFile("results.csv", table)});
  });
  return 0;
}
