#pragma once

#include "device/messages.h"
#include "device/process.h"

namespace lockstep::device {

/// One worker process, from its start to its end. For one thread at a time.
class Connection {
public:
  Connection(const std::filesystem::path &program, WorkerOptions options);

  /// Sends a request and waits for its reply. A job's outputs are written too.
  /// Throws InputError, or Failure at `stage`, after which this may no longer be `isUsable`.
  template <class Answer>
  Answer ask(Stage stage, messages::Request request) {
    messages::Reply reply = exchange(stage, request, messages::Reply(Answer{}).index());
    return std::get<Answer>(std::move(reply));
  }

  [[nodiscard]] bool isUsable() const { return process_ != nullptr; }

private:
  messages::Reply exchange(Stage stage, messages::Request &request, std::size_t expected);
  messages::Reply converse(messages::Request &request, std::size_t expected);
  messages::Reply receive();
  void startClock(Stage stage);
  void check(Process::Transfer transfer);
  [[nodiscard]] std::string lastOutput();

  WorkerOptions options_;
  std::unique_ptr<Process> process_;
  Deadline deadline_;
  Seconds allowed_{};
  std::string call_;
  std::string chatter_;
};

} // namespace lockstep::device
