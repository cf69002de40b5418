#include "device/worker_pool.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace lockstep::device {
namespace {

class WorkerPool final : public Session, public std::enable_shared_from_this<WorkerPool> {
public:
  /// The sole use of one worker.
  class Turn {
  public:
    explicit Turn(WorkerPool &pool) : pool_(pool) {
      std::unique_lock lock(pool.mutex_);
      pool.freed_.wait(lock, [&] { return std::ranges::contains(pool.isBusy_, false); });
      worker = std::ranges::find(pool.isBusy_, false) - pool.isBusy_.begin();
      pool.isBusy_[worker] = true;
    }
    Turn(const Turn &) = delete;
    Turn &operator=(const Turn &) = delete;
    ~Turn() {
      const std::scoped_lock lock(pool_.mutex_);
      pool_.isBusy_[worker] = false;
      pool_.freed_.notify_one();
    }

    [[nodiscard]] Session &session() const {
      std::shared_ptr<Session> &opened = pool_.sessions_[worker];
      if (opened == nullptr)
        opened = loadInWorker({pool_.driver_}, pool_.options_)->open(pool_.place_);
      return *opened;
    }

    std::size_t worker = 0;

  private:
    WorkerPool &pool_;
  };

  WorkerPool(Driver driver, std::size_t place, WorkerOptions options, std::size_t count)
      : driver_(std::move(driver)), place_(place), options_(std::move(options)), sessions_(count),
        isBusy_(count) {
    sessions_.front() = loadInWorker({driver_}, options_)->open(place_);
  }

  Build build(const launch::Source &source, Wanted wanted) override;
  [[nodiscard]] std::size_t size() const { return sessions_.size(); }

private:
  const Driver driver_;
  const std::size_t place_;
  const WorkerOptions options_;
  std::vector<std::shared_ptr<Session>> sessions_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<bool> isBusy_;
};

class PooledProgram final : public Program {
public:
  PooledProgram(std::shared_ptr<WorkerPool> pool, launch::Source source, Wanted wanted)
      : builds(pool->size()), pool_(std::move(pool)), source_(std::move(source)),
        wanted_{.times = wanted.times} {}

  Results run(const launch::Job &job) override {
    const WorkerPool::Turn turn(*pool_);
    std::shared_ptr<Program> &program = builds[turn.worker];
    if (program == nullptr)
      program = turn.session().build(source_, wanted_).program;
    if (program == nullptr)
      throw Failure(rejectedOnRebuild());
    return program->run(job);
  }

  /// One for each worker, used only in that worker's turn.
  std::vector<std::shared_ptr<Program>> builds;

private:
  std::shared_ptr<WorkerPool> pool_;
  launch::Source source_;
  Wanted wanted_;
};

Build WorkerPool::build(const launch::Source &source, Wanted wanted) {
  const Turn turn(*this);
  Build build = turn.session().build(source, wanted);
  if (build.program != nullptr) {
    auto pooled = std::make_shared<PooledProgram>(shared_from_this(), source, wanted);
    pooled->builds[turn.worker] = std::move(build.program);
    build.program = std::move(pooled);
  }
  return build;
}

} // namespace

std::shared_ptr<Session> openInWorkers(const Driver &driver, std::size_t place,
                                       const WorkerOptions &options, std::size_t count) {
  return std::make_shared<WorkerPool>(driver, place, options, count);
}

} // namespace lockstep::device
