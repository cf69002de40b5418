#include "layer/notes.h"

#include "layer/driver.h"

#include <chrono>
#include <filesystem>

namespace lockstep::layer {
namespace {

using trace::behind;
using trace::Builder;
using trace::Note;
using trace::Type;

constexpr Word smallestPage = 4096;

void addSource(Builder &record, Words arguments) {
  const auto *const lengths = as<const std::size_t *>(arguments[3]);
  std::string source;
  for (Word part = 0; part < arguments[1]; ++part) {
    const char *const text = as<const char **>(arguments[2])[part];
    source.append(text,
                  lengths == nullptr || lengths[part] == 0 ? std::strlen(text) : lengths[part]);
  }
  record.addText(behind(2), source);
}

void addHeaderNames(Builder &record, Words arguments) {
  std::string names;
  for (const char *name : std::span(as<const char **>(arguments[6]), arguments[4]))
    names.append(name).push_back('\0');
  record.addText(behind(6), names);
}

/// What decides the meaning of a source, beside its options.
void addSurroundings(Builder &record, Words arguments) {
  std::error_code gone;
  record.addText(Note::Folder, std::filesystem::current_path(gone).native());
  const std::vector devices =
      arguments[1] != 0 ? std::vector{*as<const cl_device_id *>(arguments[2])}
                        : askList<cl_device_id>(driver.clGetProgramInfo,
                                                as<cl_program>(arguments[0]), CL_PROGRAM_DEVICES);
  if (devices.empty())
    return;
  const std::string version = askText(driver.clGetDeviceInfo, devices[0], CL_DEVICE_VERSION);
  std::string names = askText(driver.clGetDeviceInfo, devices[0], CL_DEVICE_EXTENSIONS);
  if (version >= "OpenCL 3")
    for (const cl_name_version &feature :
         askList<cl_name_version>(driver.clGetDeviceInfo, devices[0], CL_DEVICE_OPENCL_C_FEATURES))
      names.append(" ").append(static_cast<const char *>(feature.name));
  record.addText(Note::Name, askText(driver.clGetDeviceInfo, devices[0], CL_DEVICE_NAME));
  record.addText(Note::Version, version);
  record.addText(Note::Extensions, names);
}

/// So that a binary can be traced back to its source.
void addHashOfBinary(Builder &record, Word binaries, Word bytes) {
  if (const Word first = binaries == 0 ? 0 : *as<const Word *>(binaries); first != 0 && bytes != 0)
    record.addValue(Note::Facts, hashOf(bytesAt(first, bytes)));
}

launch::Sampler factsOf(cl_sampler sampler) {
  const auto property = [&](cl_uint name) {
    return ask<cl_uint>(driver.clGetSamplerInfo, sampler, name);
  };
  return {property(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE, property(CL_SAMPLER_ADDRESSING_MODE),
          property(CL_SAMPLER_FILTER_MODE)};
}

void addSizes(Builder &record, Function function, Words arguments) {
  const trace::Signature &signature = signatureOf(function);
  const Word count = function == Function::EnqueueNDRangeKernel ? arguments[2] : 3;
  for (std::size_t place = 0; place < arguments.size(); ++place)
    if (signature.parameters[place] == Type::Sizes && function != Function::EnqueueSVMMigrateMem)
      record.add(behind(place), bytesAt(arguments[place], count * sizeof(std::size_t)));
}

} // namespace

void addNotesOnEntry(Builder &record, Function function, Words arguments) {
  const trace::Signature &signature = signatureOf(function);
  for (std::size_t place = 1; place < signature.count; ++place) {
    const Type type = signature.parameters[place];
    if (elementOf(type) != Type::Other)
      record.add(behind(place), bytesAt(arguments[place], arguments[place - 1] * sizeof(Word)));
    else if (type == Type::Text && arguments[place] != 0)
      record.addText(behind(place), as<const char *>(arguments[place]));
  }
  if (function == Function::BuildProgram || function == Function::CompileProgram)
    record.addValue(
        Note::Time,
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
  // It may be an object that has been released. The size may be too large for the value.
  if (function == Function::SetKernelArg && arguments[2] == sizeof(Word) &&
      arguments[3] % smallestPage <= smallestPage - sizeof(Word))
    record.add(behind(3), bytesAt(arguments[3], sizeof(Word)));
}

void addNotesOnSuccess(Builder &record, Function function, Words arguments, Word result) {
  const trace::Signature &signature = signatureOf(function);
  if (signature.enqueues)
    addSizes(record, function, arguments);
  if (signature.queries) {
    const Words answer = arguments.last(3);
    record.add(Note::Answer, bytesAt(answer[1], std::min<Word>(answer[0], sizeof(Word))));
  }
  if (signature.result == Type::Sampler)
    record.addValue(Note::Facts, factsOf(as<cl_sampler>(result)));
  if (signature.result == Type::Queue)
    record.addValue(Note::Facts, ask<cl_command_queue_properties>(driver.clGetCommandQueueInfo,
                                                                  as<cl_command_queue>(result),
                                                                  CL_QUEUE_PROPERTIES));
  switch (function) {
    using enum Function;
  case SetKernelArg: return record.add(behind(3), bytesAt(arguments[3], arguments[2]));
  case CreateProgramWithSource: return addSource(record, arguments);
  case CreateProgramWithBinary:
    return addHashOfBinary(record, arguments[4], *as<const std::size_t *>(arguments[3]));
  case CompileProgram: addHeaderNames(record, arguments); [[fallthrough]];
  case BuildProgram: return addSurroundings(record, arguments);
  case GetProgramInfo:
    if (arguments[1] == CL_PROGRAM_BINARIES && arguments[3] != 0)
      for (const std::size_t bytes : askList<std::size_t>(
               driver.clGetProgramInfo, as<cl_program>(arguments[0]), CL_PROGRAM_BINARY_SIZES))
        return addHashOfBinary(record, arguments[3], bytes);
    return;
  default: return;
  }
}

bool readWhole(cl_command_queue queue, cl_mem memory, const trace::MemoryFacts &facts, void *into) {
  constexpr std::array<std::size_t, 3> origin{};
  const auto [width, height, depth] = facts.image.size;
  const std::array<std::size_t, 3> region = {width, height, depth};
  return (facts.pixelBytes == 0
              ? driver.clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, facts.bytes, into, 0, nullptr,
                                           nullptr)
              : driver.clEnqueueReadImage(queue, memory, CL_TRUE, origin.data(), region.data(), 0,
                                          0, into, 0, nullptr, nullptr)) == CL_SUCCESS;
}

trace::MemoryFacts factsOf(cl_mem memory) {
  const auto property = [&](cl_uint name) {
    return ask<Word>(driver.clGetMemObjectInfo, memory, name);
  };
  trace::MemoryFacts facts = {.bytes = property(CL_MEM_SIZE), .flags = property(CL_MEM_FLAGS)};
  const auto type = ask<cl_mem_object_type>(driver.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  facts.parent = property(CL_MEM_ASSOCIATED_MEMOBJECT);
  if ((facts.flags & CL_MEM_USE_HOST_PTR) != 0) {
    facts.host = property(CL_MEM_HOST_PTR);
    facts.hostBytes = facts.bytes;
  }
  if (type == CL_MEM_OBJECT_BUFFER) {
    facts.offset = property(CL_MEM_OFFSET);
    return facts;
  }
  facts.image.type = type;
  if (type == CL_MEM_OBJECT_PIPE)
    return {.image = facts.image};
  const auto length = [&](cl_uint name) {
    return std::max<Word>(ask<Word>(driver.clGetImageInfo, memory, name), 1);
  };
  const auto format = ask<cl_image_format>(driver.clGetImageInfo, memory, CL_IMAGE_FORMAT);
  facts.image = {
      type,
      format.image_channel_order,
      format.image_channel_data_type,
      {length(CL_IMAGE_WIDTH),
       length(type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
       length(type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)}};
  facts.pixelBytes = length(CL_IMAGE_ELEMENT_SIZE);
  facts.bytes = facts.pixelBytes * facts.image.size[0] * facts.image.size[1] * facts.image.size[2];
  return facts;
}

} // namespace lockstep::layer
