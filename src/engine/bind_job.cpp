#include "engine/bind_job.h"

#include "simulate/library/image.h"
#include "support/text.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <limits>
#include <ranges>

namespace lockstep::engine {
namespace {

using Kind = launch::Argument::Kind;
using launch::Dim3;

constexpr std::uint64_t preferredGroup = 256;
/// A witness that was found with no limit on the block is replayed by its groups.
constexpr std::uint64_t largestChosenGroup = 1 << 16;
constexpr unsigned mostThreadBits = 36;
constexpr unsigned mostGroupBits = 31;
constexpr unsigned mostBufferBits = 46;

/// Exact below 2^64, and large above.
long double volumeOf(const Dim3 &sizes) {
  return std::ranges::fold_left(sizes, 1.0L, std::multiplies());
}

std::string textOf(const Dim3 &sizes) {
  return std::format("{},{},{}", sizes[0], sizes[1], sizes[2]);
}

/// The largest that divides the global size, widest along x.
Dim3 chooseBlock(const Dim3 &global) {
  Dim3 block;
  std::uint64_t room = preferredGroup;
  for (auto [size, total] : std::views::zip(block, global)) {
    size = room;
    while (total % size != 0)
      --size;
    room /= size;
  }
  return block;
}

void bindSizes(const launch::Job &job, const ir::Kernel &kernel, bool allowsPartialGroups,
               launch::Launch &launch) {
  const std::vector<Dim3> &chosen = job.simulation.groups;
  launch.block = job.local.value_or(kernel.requiredBlock.value_or(chooseBlock(job.global)));
  if (kernel.requiredBlock && launch.block != *kernel.requiredBlock)
    throw InputError(std::format("the kernel requires a local size of {}, not {}",
                                 textOf(*kernel.requiredBlock), textOf(launch.block)));
  if (const std::uint64_t most = chosen.empty() ? largestGroup : largestChosenGroup;
      volumeOf(launch.block) > most)
    throw InputError(
        std::format("a group of {} has more than {} threads", textOf(launch.block), most));
  for (auto [groups, size, total, offset] :
       std::views::zip(launch.grid, launch.block, job.global, job.offset)) {
    if (total % size != 0 && !allowsPartialGroups)
      throw InputError(std::format(
          "the global size {} is no multiple of the local size {}{}", textOf(job.global),
          textOf(launch.block),
          kernel.language == ir::Language::Cuda
              ? ""
              : ", which only OpenCL C 2.0 and later allow, without -cl-uniform-work-group-size"));
    if (offset != 0 && kernel.language == ir::Language::Cuda)
      throw InputError("CUDA has no global offset");
    if (offset > std::numeric_limits<std::uint64_t>::max() - total)
      throw InputError("the global offset takes the ids past 64 bits");
    groups = total / size + (total % size != 0 ? 1 : 0);
  }
  if (chosen.empty() && (volumeOf(job.global) > std::uint64_t{1} << mostThreadBits ||
                         volumeOf(launch.grid) > std::uint64_t{1} << mostGroupBits))
    throw InputError(std::format("the simulator runs at most 2^{} threads in 2^{} groups, and the "
                                 "global size is {}",
                                 mostThreadBits, mostGroupBits, textOf(job.global)));
  for (const Dim3 &group : chosen)
    if (!std::ranges::equal(group, launch.grid, std::less()))
      throw InputError(std::format("the group {} lies outside the grid of {}", textOf(group),
                                   textOf(launch.grid)));
}

std::string_view nameOf(Kind kind) {
  switch (kind) {
  case Kind::Value: return "a value";
  case Kind::Buffer: return "a buffer";
  case Kind::Null: return "a null pointer";
  case Kind::Local: return "local memory";
  case Kind::Image: return "an image";
  case Kind::Sampler: break;
  }
  return "a sampler";
}

class ArgumentBinder {
public:
  ArgumentBinder(const ir::Kernel &kernel, BoundJob &bound) : kernel_(kernel), bound_(bound) {
    for (const ir::Parameter &parameter : kernel.parameters)
      widths_[parameter.name] = ir::bytesOf(parameter.type);
    for (ir::ObjectId id = 0; id < kernel.objects.size(); ++id)
      if (kernel.objects[id].origin == ir::Object::Origin::Argument ||
          kernel.objects[id].origin == ir::Object::Origin::Image)
        objects_.try_emplace(kernel.objects[id].name, id);
  }

  void bind(const launch::Argument &given, const ir::Argument &argument, Kind wanted) {
    if (given.kind != wanted && (given.kind != Kind::Null || wanted != Kind::Buffer))
      throw InputError(std::format("it takes {}, not {}", nameOf(wanted), nameOf(given.kind)));
    if (given.bytes > std::uint64_t{1} << mostBufferBits)
      throw InputError(
          std::format("the simulator's buffers have at most 2^{} bytes", mostBufferBits));
    if (wanted == Kind::Value)
      return bindValue(given, argument);
    if (wanted == Kind::Sampler) {
      bound_.launch.scalars[argument.name] = simulate::samplerBits(given.sampler);
      return;
    }
    if (wanted == Kind::Image)
      describeImage(argument.name, given);
    // No pointer leads to the object of an argument that shares another's.
    bindMemory(argument.name, given.sameAs ? launch::Argument{.kind = Kind::Null} : given);
  }

private:
  void describeImage(const std::string &name, const launch::Argument &given) {
    const std::uint64_t bytes = simulate::Image(name, given.image).bytes();
    if (given.bytes != bytes)
      throw InputError(std::format("an image of this format and size has {}, not {}",
                                   countOf(bytes, "byte"), given.bytes));
    bound_.options.images[name] = given.image;
  }

  void bindMemory(const std::string &name, const launch::Argument &given) {
    if (const auto object = objects_.find(name); object != objects_.end())
      bound_.options.device->memory[object->second] = given;
  }

  void bindValue(const launch::Argument &given, const ir::Argument &argument) {
    if (given.input.size() != argument.bytes)
      throw InputError(std::format("it has {}, but the value has {}",
                                   countOf(argument.bytes, "byte"), given.input.size()));
    for (const auto &[name, offset] : argument.parts) {
      const auto bitsOf = [&](std::size_t bytes) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &given.input[offset], std::min(bytes, given.input.size() - offset));
        return bits;
      };
      if (const auto width = widths_.find(name); width != widths_.end())
        bound_.launch.scalars[name] = bitsOf(width->second);
      else if (name != argument.name && objects_.contains(name) && bitsOf(sizeof(void *)) != 0)
        throw InputError(std::format("its member '{}' is a pointer, which can only be null", name));
      else if (name != argument.name)
        bindMemory(name, {.kind = Kind::Null});
    }
    // A struct whose arrays are indexed is read from memory.
    bindMemory(argument.name,
               {.kind = Kind::Buffer, .bytes = argument.bytes, .input = given.input});
  }

  const ir::Kernel &kernel_;
  BoundJob &bound_;
  std::map<std::string, unsigned> widths_;
  std::map<std::string, ir::ObjectId> objects_;
};

} // namespace

BoundJob bindJob(const launch::Job &job, const ir::Kernel &kernel,
                 const std::vector<frontend::Formal> &formals, bool allowsPartialGroups) {
  constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  const launch::Simulation &simulation = job.simulation;
  BoundJob bound = {
      .launch = {.globalOffset = job.offset,
                 .dimensions = job.dimensions,
                 .sharedBytes = job.sharedBytes,
                 .subGroupSize = simulation.subGroupSize},
      .options = {.checks = simulation.checks,
                  .groups = simulation.groups,
                  .interleaves = simulation.interleaves,
                  .orderSeed = simulation.orderSeed,
                  .maxSteps = simulation.mostSteps == 0 ? unlimited : simulation.mostSteps,
                  .stepsAfterFinding =
                      simulation.stepsAfterDefect == 0 ? unlimited : simulation.stepsAfterDefect,
                  .maxTouchedBytes = simulate::memoryBudget(),
                  .device = {{.globalSize = job.global, .threads = simulation.threads}}}};
  bindSizes(job, kernel, allowsPartialGroups, bound.launch);
  if (job.arguments.size() != formals.size())
    throw InputError(std::format("the launch has {}, but the kernel '{}' takes {}",
                                 countOf(job.arguments.size(), "argument"), kernel.name,
                                 formals.size()));
  ArgumentBinder binder(kernel, bound);
  for (std::size_t i = 0; i < formals.size(); ++i)
    naming(std::format("argument {} ({} {})", i, formals[i].type, formals[i].name),
           [&] { binder.bind(job.arguments[i], kernel.arguments.at(i), formals[i].kind); });
  return bound;
}

} // namespace lockstep::engine
