#include "device/worker.h"

#include "device/connection.h"
#include "support/files.h"

#include <algorithm>
#include <format>
#include <mutex>
#include <set>
#include <utility>

namespace lockstep::device {
namespace {

using namespace messages;

std::filesystem::path programFor(const std::vector<Driver> &drivers, const WorkerOptions &options) {
  if (!options.program.empty())
    return options.program;
  const bool isSimulator = std::ranges::contains(drivers, Driver::Kind::Simulator, &Driver::kind);
  const std::string name = isSimulator ? "lockstep-engine" : "lockstep-worker";
  const std::vector<std::filesystem::path> places = placesOf(name);
  if (const auto found = std::ranges::find_if(places, isPresent); found != places.end())
    return *found;
  throw Failure(
      {.cause = Fault::Cause::NoWorker,
       .detail = std::format("{} is missing", places.empty() ? name : places.front().string())});
}

/// Remembers what its objects stand for, and sets that up again in each new process.
class Worker final : public Library, public std::enable_shared_from_this<Worker> {
public:
  Worker(std::vector<Driver> drivers, WorkerOptions options)
      : drivers_(std::move(drivers)), options_(std::move(options)) {
    load();
  }

  std::vector<DeviceInfo> devices() override {
    const std::scoped_lock lock(asking_);
    return list();
  }

  std::shared_ptr<Session> open(std::size_t place) override;

  Footprint footprint() override {
    const std::scoped_lock lock(asking_);
    load();
    return ask<Footprint>(Stage::Enumerate, Inspect{});
  }

  Compiled compile(Compile &request) {
    const std::scoped_lock lock(asking_);
    request.program = nextProgram_++;
    return build(request);
  }

  Results run(const Compile &program, const launch::Job &job) {
    launch::validate(job);
    const std::scoped_lock lock(asking_);
    load();
    if (!state_->programs.contains(program.program) && !build(program).isAccepted)
      throw Failure(rejectedOnRebuild());
    return ask<Results>(Stage::Launch, Run{.program = program.program, .job = job});
  }

  /// Never waits for the worker.
  void release(ProgramId program) {
    const std::scoped_lock lock(releasing_);
    released_.push_back(program);
  }

private:
  /// What the present process holds.
  struct State {
    Connection connection;
    std::optional<std::vector<DeviceInfo>> devices;
    std::set<std::size_t> sessions;
    std::set<ProgramId> programs;
  };

  template <class Answer>
  Answer ask(Stage stage, decltype(Request::what) what) {
    Request request = {.what = std::move(what)};
    {
      const std::scoped_lock lock(releasing_);
      request.released.swap(released_);
    }
    for (const ProgramId program : request.released)
      state_->programs.erase(program);
    return state_->connection.ask<Answer>(stage, std::move(request));
  }

  // Each of these first makes the steps before it, where those are due.

  void load() {
    if (state_ && state_->connection.isUsable())
      return;
    state_.emplace(Connection(programFor(drivers_, options_), options_));
    ask<Done>(Stage::Load, Load{.drivers = drivers_, .tracesCalls = options_.tracesCalls});
  }

  const std::vector<DeviceInfo> &list() {
    load();
    if (!state_->devices)
      state_->devices = ask<std::vector<DeviceInfo>>(Stage::Enumerate, List{});
    return *state_->devices;
  }

  void openSession(std::size_t place) {
    list();
    if (state_->sessions.contains(place))
      return;
    ask<Done>(Stage::Context, Open{place});
    state_->sessions.insert(place);
  }

  Compiled build(const Compile &request) {
    openSession(request.place);
    auto compiled = ask<Compiled>(Stage::Build, request);
    if (compiled.isAccepted)
      state_->programs.insert(request.program);
    return compiled;
  }

  const std::vector<Driver> drivers_;
  const WorkerOptions options_;
  std::mutex asking_;
  std::optional<State> state_;
  ProgramId nextProgram_ = 0;
  std::mutex releasing_;
  std::vector<ProgramId> released_;
};

class RemoteProgram final : public Program {
public:
  RemoteProgram(std::shared_ptr<Worker> worker, Compile request)
      : worker_(std::move(worker)), request_(std::move(request)) {}
  ~RemoteProgram() override { worker_->release(request_.program); }

  Results run(const launch::Job &job) override { return worker_->run(request_, job); }

private:
  std::shared_ptr<Worker> worker_;
  Compile request_;
};

class RemoteSession final : public Session {
public:
  RemoteSession(std::shared_ptr<Worker> worker, std::size_t place)
      : worker_(std::move(worker)), place_(place) {}

  Build build(const launch::Source &source, Wanted wanted) override {
    Compile request = {.place = place_, .source = source, .wanted = wanted};
    Compiled compiled = worker_->compile(request);
    if (compiled.isAccepted)
      compiled.build.program = std::make_shared<RemoteProgram>(worker_, std::move(request));
    return std::move(compiled.build);
  }

private:
  std::shared_ptr<Worker> worker_;
  std::size_t place_;
};

std::shared_ptr<Session> Worker::open(std::size_t place) {
  const std::scoped_lock lock(asking_);
  openSession(place);
  return std::make_shared<RemoteSession>(shared_from_this(), place);
}

} // namespace

std::shared_ptr<Library> loadInWorker(std::vector<Driver> drivers, WorkerOptions options) {
  return std::make_shared<Worker>(std::move(drivers), std::move(options));
}

} // namespace lockstep::device
