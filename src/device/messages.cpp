#include "device/messages.h"

#include "device/fields.h"

#include <bit>

// NOLINTBEGIN(misc-use-internal-linkage): cereal finds these through the archive's namespace.
namespace lockstep::device {

LOCKSTEP_FIELDS(Checks, kinds, tolerateBenignRaces, racesBetweenGroups, lockStepWidth,
                strictOverflow)
LOCKSTEP_FIELDS(launch::Cell, byteOffset, bytes, bits)
LOCKSTEP_FIELDS(launch::Source, api, name, text, options, kernels)
LOCKSTEP_FIELDS(launch::Image, type, channelOrder, channelType, size)
LOCKSTEP_FIELDS(launch::Sampler, normalisedCoordinates, addressing, filter)
LOCKSTEP_FIELDS(launch::Argument, kind, bytes, input, cells, isUninitialised, isSharedVirtual,
                output, image, sampler, sameAs, isUnknown)
LOCKSTEP_FIELDS(launch::Range, begin, end)
LOCKSTEP_FIELDS(launch::Use, mayRead, mayWrite, steers, reads, writes)
LOCKSTEP_FIELDS(launch::Variable, name, memory)
LOCKSTEP_FIELDS(launch::Simulation, checks, threads, groups, interleaves, subGroupSize,
                stepsAfterDefect, survey, orderSeed, mostSteps)
LOCKSTEP_FIELDS(launch::Job, kernel, dimensions, global, local, offset, sharedBytes, arguments,
                variables, simulation)

LOCKSTEP_FIELDS(Results, printed, seconds, findings, uses, isRepeatable, variables)
LOCKSTEP_FIELDS(Parameter, name, type, kind)
LOCKSTEP_FIELDS(KernelInfo, name, parameters, requiredGroup, largestGroup, groupMultiple,
                localBytes, privateBytes, constantBytes, registers)
LOCKSTEP_FIELDS(launch::Type, scalar, lanes)
LOCKSTEP_FIELDS(launch::Span, begin, end)
LOCKSTEP_FIELDS(launch::ElementLayout::Field, offset, scalar)
LOCKSTEP_FIELDS(launch::ElementLayout, bytes, fields)
LOCKSTEP_FIELDS(launch::Node, kind, role, span, parent, name, type, isArray, isReadOnly, isPlace,
                isKernel, involvesMacro, list, layout)
LOCKSTEP_FIELDS(launch::Outline, nodes, flattened)
LOCKSTEP_FIELDS(Wanted, kernels, binary, times, outline)
LOCKSTEP_FIELDS(Build, program, log, kernels, binary, outline)

LOCKSTEP_FIELDS(messages::Load, drivers, tracesCalls)
LOCKSTEP_FIELDS(messages::Open, place)
LOCKSTEP_FIELDS(messages::Compile, place, program, source, wanted)
LOCKSTEP_FIELDS(messages::Run::Sizes, input, output)
LOCKSTEP_FIELDS(messages::Run, program, job, sizes)
LOCKSTEP_FIELDS(messages::Request, released, what)
LOCKSTEP_FIELDS(messages::Calling, call)
LOCKSTEP_FIELDS(messages::Refused, message)
LOCKSTEP_FIELDS(messages::Compiled, isAccepted, build)

template <class Absent>
concept StaysBehind =
    std::is_empty_v<Absent> || std::same_as<Absent, std::span<const std::byte>> ||
    std::same_as<Absent, std::span<std::byte>> || std::same_as<Absent, std::shared_ptr<Program>>;

void serialize(Archive auto & /*archive*/, StaysBehind auto & /*absent*/) {}

} // namespace lockstep::device
// NOLINTEND(misc-use-internal-linkage)

namespace lockstep::device::messages {
namespace {

struct Heading {
  /// Changes with the messages, so that a client and a worker of two releases refuse each other.
  std::uint64_t mark = std::bit_cast<std::uint64_t>(std::to_array("LOCKST2"));
  std::uint64_t length = 0;
};

[[noreturn]] void refuse() {
  throw Failure({.cause = Fault::Cause::Garbage, .detail = "its process sent a damaged message"});
}

launch::Bytes encodeAny(const auto &message) {
  Writer writer;
  writer.bytes.resize(sizeof(Header));
  writer(message);
  const Heading heading = {.length = writer.bytes.size() - sizeof(Header)};
  std::ranges::copy(std::bit_cast<Header>(heading), writer.bytes.begin());
  return std::move(writer.bytes);
}

template <class Message>
Message decode(std::span<const std::byte> bytes) try {
  Message message;
  Reader reader(bytes);
  reader(message);
  return message;
} catch (const cereal::Exception &) {
  refuse();
}

} // namespace

std::vector<launch::Argument *> argumentsOf(launch::Job &job) {
  std::vector<launch::Argument *> all;
  all.reserve(job.arguments.size() + job.variables.size());
  for (launch::Argument &argument : job.arguments)
    all.push_back(&argument);
  for (launch::Variable &variable : job.variables)
    all.push_back(&variable.memory);
  return all;
}

launch::Bytes encode(const Request &request) { return encodeAny(request); }
launch::Bytes encode(const Reply &reply) { return encodeAny(reply); }

std::size_t lengthAfter(const Header &header) {
  constexpr std::uint64_t longest = std::uint64_t{1} << 30U;
  const auto heading = std::bit_cast<Heading>(header);
  if (heading.mark != Heading().mark || heading.length > longest)
    refuse();
  return heading.length;
}

Request decodeRequest(std::span<const std::byte> bytes) { return decode<Request>(bytes); }

Reply decodeReply(std::span<const std::byte> bytes) {
  auto reply = decode<Reply>(bytes);
  if (const auto *fault = std::get_if<Fault>(&reply);
      fault && fault->cause > Fault::Cause::NoWorker)
    refuse();
  return reply;
}

} // namespace lockstep::device::messages
