#include "fuzz/campaign.h"

#include "fuzz/journal.h"
#include "fuzz/triage.h"
#include "generate/print.h"
#include "reduce/reduce.h"
#include "run/requirements.h"

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <unordered_set>

namespace lockstep::fuzz {
namespace {

using reduce::Observation;
using reduce::Symptom;

constexpr std::size_t batchSize = 8;
/// Of the kernels that look tedious, one in this many is run all the same.
constexpr std::uint64_t tediousSample = 7;

/// What all threads know of one device.
struct Subject {
  device::Device device;
  reduce::DeviceIdentity identity;
  std::unordered_set<std::uint64_t> done;
  KnownFaults known;
  std::vector<reduce::Finding> unfinished;
};

/// A specimen on its way through one device.
struct Test {
  const Specimen *specimen = nullptr;
  Entry *entry = nullptr;
  std::vector<Symptom> symptoms;
};

class Campaign {
public:
  Campaign(const Settings &settings, const std::vector<device::Device> &devices)
      : settings_(settings), journal_(settings.folder, settings.seeds), schedule_(settings),
        triage_(settings, schedule_) {
    for (const device::Device &device : devices)
      subjects_.emplace_back(device, reduce::DeviceIdentity::of(device));
    readJournals(settings.folder, [&](const Entry &entry) {
      for (Subject &subject : subjects_)
        if (subject.identity == entry.device && (entry.outcome != Outcome::Avoided || steers()))
          subject.done.insert(entry.seed);
    });
    for (const reduce::Finding &finding : findingsIn(settings.folder))
      for (Subject &subject : subjects_)
        if (subject.identity == finding.device)
          adopt(finding, subject);
  }

  void run() {
    schedule_.inEachJob([&] {
      std::map<launch::Api, reduce::Oracle> oracles;
      std::vector<Station> stations;
      stations.reserve(subjects_.size());
      for (Subject &subject : subjects_)
        stations.push_back(
            {{subject.device, settings_.timeout}, oracles[subject.device.info.api], subject.known});
      if (!hasResumed_.test_and_set())
        for (auto [subject, station] : std::views::zip(subjects_, stations))
          for (const reduce::Finding &finding : subject.unfinished)
            if (!schedule_.mustStop())
              triage_.resume(finding, station);
      const auto isDue = [&](std::uint64_t seed) {
        return std::ranges::any_of(subjects_,
                                   [&](const Subject &each) { return !each.done.contains(seed); });
      };
      for (std::vector<std::uint64_t> seeds; !(seeds = schedule_.take(batchSize, isDue)).empty();)
        testSeeds(seeds, stations);
    });
  }

private:
  /// A given count is a promise that each of those seeds is tested.
  [[nodiscard]] bool steers() const { return !settings_.seeds.count; }

  void adopt(const reduce::Finding &finding, Subject &subject) const {
    subject.known.add(finding);
    const std::size_t digits = finding.origin.find_first_of("0123456789");
    if (!finding.isReduced && finding.origin.starts_with("fuzz") && digits != std::string::npos &&
        settings_.seeds.shard.owns(std::strtoull(&finding.origin[digits], nullptr, 10)))
      subject.unfinished.push_back(finding);
  }

  void testSeeds(const std::vector<std::uint64_t> &seeds, std::vector<Station> &stations) {
    std::map<std::pair<launch::Api, std::uint64_t>, Specimen> specimens;
    for (auto [subject, station] : std::views::zip(subjects_, stations)) {
      const launch::Api api = subject.device.info.api;
      std::deque<Entry> entries;
      // Those that need a later version of the language are built apart.
      std::map<std::optional<unsigned>, std::vector<Test>> batches;
      for (const std::uint64_t seed : seeds) {
        if (subject.done.contains(seed))
          continue;
        Entry &entry = entries.emplace_back(subject.identity, seed, Outcome::Skipped);
        generate::Kernel kernel = generate::generateKernel(seed, settings_.seeds.wishes);
        const launch::Requirements needs = generate::requirementsOf(kernel, api);
        if (run::unmetNeed(needs, subject.device.info))
          continue;
        if (!specimens.contains({api, seed}))
          specimens.emplace(std::pair(api, seed),
                            specimenOf(std::move(kernel), api, station.oracle));
        const Specimen &specimen = specimens.at({api, seed});
        if (admit(specimen, subject, entry))
          batches[needs.leastLanguage].push_back({&specimen, &entry});
      }
      for (std::vector<Test> &batch : batches | std::views::values)
        testBatch(batch, station);
      // The rest may not have had all their runs, so the next campaign takes them again.
      if (settings_.isInterrupted())
        std::erase_if(entries, [](const Entry &entry) { return entry.findings.empty(); });
      journal_.add({entries.begin(), entries.end()});
      schedule_.report(
          std::ranges::count_if(
              entries, [](const Entry &entry) { return entry.outcome <= Outcome::Unconfirmed; }),
          findings());
    }
  }

  /// Says whether the device is to run it, and else sets the outcome.
  bool admit(const Specimen &specimen, const Subject &subject, Entry &entry) {
    if (!specimen.answer) {
      schedule_.announce(whyRejected(specimen));
      entry.outcome = Outcome::Rejected;
    } else if (subject.device.driver.kind == device::Driver::Kind::Simulator) {
      entry.outcome = Outcome::Passed;
    } else if (steers() && entry.seed % tediousSample != 0 &&
               subject.known.areTedious(specimen.traits)) {
      entry.outcome = Outcome::Avoided;
    }
    return entry.outcome == Outcome::Skipped;
  }

  void testBatch(std::vector<Test> &batch, Station &station) {
    const launch::Api api = station.target.device().info.api;
    const auto specimens =
        batch | std::views::transform(&Test::specimen) | std::ranges::to<std::vector>();
    const launch::TestFile whole = batchOf(specimens, api);
    for (const std::vector<std::string> &options :
         {std::vector<std::string>(), {reduce::noOptimisation(api)}}) {
      if (settings_.isInterrupted())
        return;
      const std::vector<Observation> all = station.target.test(reduce::withOptions(whole, options));
      for (auto [test, seen] : std::views::zip(batch, all)) {
        if (seen.hasRun() && test.entry->outcome == Outcome::Skipped)
          test.entry->outcome = Outcome::Passed;
        if (seen.symptom && !settings_.isInterrupted())
          examine(test, reduce::withOptions(test.specimen->answer->file, options), seen, station);
      }
    }
    for (const Test &test : batch)
      station.known.noteTest(test.specimen->traits, test.symptoms);
  }

  /// Runs a kernel that has failed in a batch by itself, until two runs agree.
  void examine(Test &test, const launch::TestFile &alone, Observation seen, Station &station) {
    const bool isOwn = seen.result.launchSeconds ||
                       (seen.result.fault && seen.result.fault->stage == device::Stage::Launch);
    if (!isOwn)
      seen = station.target.observe(alone);
    if (!seen.symptom || std::ranges::contains(test.symptoms, *seen.symptom))
      return;
    // One that is known needs no second proof, which is dear for a crash and for a time-out.
    const bool isKnown =
        (seen.symptom->isTelling || seen.symptom->kind == Symptom::Kind::Timeout) &&
        station.known.explain(*seen.symptom, test.specimen->traits);
    const std::optional<Observation> confirmed =
        isKnown ? seen : reduce::confirm(alone, *seen.symptom, station.target);
    if (!confirmed) {
      if (test.entry->outcome == Outcome::Passed)
        test.entry->outcome = Outcome::Unconfirmed;
      return;
    }
    test.symptoms.push_back(*confirmed->symptom);
    test.entry->outcome = Outcome::Failed;
    test.entry->findings.push_back(triage_.file(*test.specimen, alone, *confirmed, station));
  }

  [[nodiscard]] std::size_t findings() const {
    std::size_t count = 0;
    for (const Subject &subject : subjects_)
      count += subject.known.size();
    return count;
  }

  const Settings &settings_;
  Journal journal_;
  Schedule schedule_;
  Triage triage_;
  std::deque<Subject> subjects_;
  std::atomic_flag hasResumed_;
};

} // namespace

void runCampaign(const Settings &settings, const std::vector<device::Device> &devices) {
  Campaign(settings, devices).run();
}

} // namespace lockstep::fuzz
