// What passes between processes. The first byte says which kind of message the rest is.
#include "harness.h"

#include "device/messages.h"
#include "protocol/messages.h"
#include "trace/variant.h"

#include <cereal/details/helpers.hpp>

using namespace lockstep;
using parsers::mayRefuse;
using parsers::require;
namespace worker = device::messages;

namespace {

enum class Kind : std::uint8_t { Request, Reply, Engine, Sightings };

std::string bodyOf(const auto &message) {
  const launch::Bytes bytes = worker::encode(message);
  return std::string(reinterpret_cast<const char *>(bytes.data()), bytes.size())
      .substr(sizeof(worker::Header));
}

worker::Request requestIn(std::string_view body) {
  return worker::decodeRequest(std::as_bytes(std::span(body)));
}

worker::Reply replyIn(std::string_view body) {
  worker::Reply reply = worker::decodeReply(std::as_bytes(std::span(body)));
  if (const auto *const fault = std::get_if<device::Fault>(&reply))
    require(!fault->describe().empty());
  return reply;
}

/// What is read once is written and read again to the same.
template <class Refusal>
void checkRoundTrip(std::string_view body, const auto &read, const auto &write) {
  std::string written;
  mayRefuse<Refusal>([&] { written = write(read(body)); });
  require(written.empty() || write(read(written)) == written);
}

} // namespace

std::vector<std::string> parsers::seeds() {
  std::vector<std::string> all;
  const auto add = [&](Kind kind, const std::string &body) {
    all.push_back(static_cast<char>(kind) + body);
  };
  const launch::Job job = {.kernel = "k", .arguments = {{.cells = {{}}}}, .variables = {{"v"}}};
  for (const worker::Request &request : std::vector<worker::Request>{
           {{1, 2}, worker::Load{{{.name = "pocl"}}}},
           {{}, worker::Compile{.source = {.text = "kernel", .options = {"-DN"}}}},
           {{}, worker::Run{.job = job, .sizes = {{4, 4}}}}})
    add(Kind::Request, bodyOf(request));
  for (const worker::Reply &reply : std::vector<worker::Reply>{
           worker::Calling{"clFinish"}, device::Fault{.detail = "CL_OUT_OF_RESOURCES"},
           std::vector<device::DeviceInfo>{{.name = "cpu", .extensions = {"cl_khr_fp64"}}},
           worker::Compiled{true, {.log = "log", .kernels = {{"k"}}, .outline = {.nodes = {{}}}}},
           device::Results{.printed = "1", .uses = {{.reads = {{0, 4}}}}},
           device::Footprint{{"a.so"}, {"HOME"}}})
    add(Kind::Reply, bodyOf(reply));
  const verify::KernelResult result = {
      .name = "k", .defects = {{.sites = {{.stack = {{}}}}, .replay = launch::Test()}}};
  for (const protocol::Message &message : std::vector<protocol::Message>{
           protocol::Request{.files = {{.path = "k.cl"}}, .rules = {{.launches = {{}}}}}, result,
           protocol::FileRecord{{.selected = {{}}}, {{.scalars = {"n"}}}, {{.result = result}}},
           protocol::HostPlaces{{{.module = "app"}}}})
    add(Kind::Engine, protocol::encode(message));
  add(Kind::Sightings, trace::encode({.kernel = "k", .data = "1234"}) + trace::encode({}));
  return all;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  if (size == 0)
    return 0;
  const std::string_view body(reinterpret_cast<const char *>(data) + 1, size - 1);
  switch (static_cast<Kind>(*data % 4)) {
  case Kind::Request:
    checkRoundTrip<device::Failure>(body, requestIn, bodyOf<worker::Request>);
    break;
  case Kind::Reply: checkRoundTrip<device::Failure>(body, replyIn, bodyOf<worker::Reply>); break;
  case Kind::Engine:
    checkRoundTrip<cereal::Exception>(body, protocol::decode, protocol::encode);
    break;
  case Kind::Sightings:
    std::string whole;
    for (const trace::Sighting &sighting : trace::decodeSightings(body))
      whole += trace::encode(sighting);
    require(body.starts_with(whole));
  }
  return 0;
}
