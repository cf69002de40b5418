#include "device/serve.h"

#include "device/memory_guard.h"
#include "device/messages.h"
#include "device/process.h"
#include "support/error.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

namespace lockstep::device {
namespace {

using namespace messages;

/// Drivers' destructors may crash or hang, and nobody is left to hear of it.
void quitUnless(bool clientIsThere) {
  if (!clientIsThere)
    std::_Exit(EXIT_SUCCESS);
}

class Server {
public:
  Server(const Loader &load, const std::function<Footprint()> &inspect)
      : load_(load), inspect_(inspect) {
    send(Done{});
  }

  void answerNext() {
    Header header{};
    quitUnless(client_.read(header));
    launch::Bytes bytes(lengthAfter(header));
    quitUnless(client_.read(bytes));
    Request request = decodeRequest(bytes);
    for (const ProgramId program : request.released)
      programs_.erase(program);
    try {
      std::visit([this](auto &what) { answer(what); }, request.what);
    } catch (const Failure &failure) {
      send(failure.fault);
    } catch (const InputError &error) {
      send(Refused{error.what()});
    }
  }

private:
  struct Place {
    std::shared_ptr<Library> library;
    std::size_t index = 0;
    std::shared_ptr<Session> session;
  };

  void send(const Reply &reply) {
    // What was printed must reach the client before the reply does.
    std::fflush(stdout);
    const std::scoped_lock lock(sending_);
    quitUnless(client_.write(encode(reply)));
  }

  void answer(const Load &request) {
    isSimulator_ = std::ranges::contains(request.drivers, Driver::Kind::Simulator, &Driver::kind);
    Trace trace;
    if (request.tracesCalls)
      trace = [this](const char *call) { send(Calling{call}); };
    for (const Driver &driver : request.drivers)
      libraries_.push_back(load_(driver, trace));
    send(Done{});
  }

  void answer(const List & /*request*/) {
    std::vector<DeviceInfo> all;
    places_.clear();
    for (const std::shared_ptr<Library> &library : libraries_) {
      const std::vector<DeviceInfo> devices = library->devices();
      for (std::size_t index = 0; index < devices.size(); ++index)
        places_.push_back({.library = library, .index = index});
      all.append_range(devices);
    }
    send(std::move(all));
  }

  void answer(const Inspect & /*request*/) { send(inspect_ ? inspect_() : Footprint{}); }

  void answer(const Open &request) {
    if (request.place >= places_.size())
      throw Failure({.cause = Fault::Cause::Garbage, .detail = "a device has gone from its list"});
    Place &place = places_[request.place];
    place.session = place.library->open(place.index);
    send(Done{});
  }

  auto withinMemoryLimit(Stage stage, const auto &work) {
    const std::jthread guard = guardMemory(stage, [this](const Fault &fault) {
      send(fault);
      std::_Exit(EXIT_FAILURE);
    });
    return work();
  }

  void answer(const Compile &request) {
    Build build = withinMemoryLimit(Stage::Build, [&] {
      return places_.at(request.place).session->build(request.source, request.wanted);
    });
    const bool isAccepted = build.program != nullptr;
    if (isAccepted)
      programs_[request.program] = build.program;
    send(Compiled{.isAccepted = isAccepted, .build = std::move(build)});
  }

  void answer(Run &request) {
    const std::vector<launch::Argument *> arguments = argumentsOf(request.job);
    // An output takes the place of its input, which halves the memory.
    std::vector<std::unique_ptr<std::byte[]>> storage; // NOLINT(*-avoid-c-arrays)
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const auto [input, output] = request.sizes.at(index);
      storage.push_back(std::make_unique_for_overwrite<std::byte[]>( // NOLINT(*-avoid-c-arrays)
          std::max(input, output)));
      quitUnless(client_.read({storage.back().get(), input}));
      arguments[index]->input = {storage.back().get(), input};
      arguments[index]->output = {storage.back().get(), output};
    }
    const auto run = [&] { return programs_.at(request.program)->run(request.job); };
    // A driver has limits of its own, and its launches are too short to start a thread for each.
    send(isSimulator_ ? withinMemoryLimit(Stage::Launch, run) : run());
    for (const launch::Argument *argument : arguments)
      quitUnless(client_.write(argument->output));
  }

  Client client_;
  bool isSimulator_ = false;
  std::mutex sending_;
  const Loader &load_;
  const std::function<Footprint()> &inspect_;
  std::vector<std::shared_ptr<Library>> libraries_;
  std::vector<Place> places_;
  std::map<ProgramId, std::shared_ptr<Program>> programs_;
};

} // namespace

void serve(const Loader &load, const std::function<Footprint()> &inspect) {
  // It is never destroyed: see quitUnless.
  std::optional<Server> server;
  try {
    server.emplace(load, inspect);
    while (true)
      server->answerNext();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    std::_Exit(2);
  }
}

} // namespace lockstep::device
