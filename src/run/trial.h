#pragma once

#include "run/binding.h"
#include "run/run.h"

#include <deque>

namespace lockstep::run {

/// One test as a job, with the data that the job views.
class Trial {
public:
  /// Throws launch::LineError.
  Trial(const launch::TestFile &file, const launch::Test &test,
        const std::vector<device::KernelInfo> &kernels, const Options &options);

  [[nodiscard]] const launch::Job &job() const { return job_; }
  /// Once the job has run, and `result.printed` is set. Gives away the outputs.
  void judge(TestResult &result) &&;

private:
  struct Slot {
    Binding binding;
    launch::Bytes input;
    launch::Bytes expected;
    launch::Bytes output;
    bool isPoisoned = false;
  };

  [[nodiscard]] launch::Argument sharing(const launch::Operand &operand) const;
  launch::Argument prepare(Binding binding, bool isVariable);
  void prepareOutput(Slot &slot, bool startsEmpty) const;
  [[nodiscard]] OutputResult inspect(Slot &slot) const;

  const launch::TestFile &file_;
  const launch::Test &test_;
  std::size_t mostListed_;
  std::deque<Slot> slots_;
  launch::Job job_;
};

} // namespace lockstep::run
