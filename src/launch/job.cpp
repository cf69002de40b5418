#include "launch/job.h"

#include "support/error.h"

#include <algorithm>
#include <bit>
#include <format>

namespace lockstep::launch {
namespace {

void validate(const Argument &argument) {
  using enum Argument::Kind;
  if (argument.kind == Value && argument.input.empty())
    throw InputError("a value has no bytes");
  if (argument.kind == Value || argument.kind == Null || argument.kind == Sampler) {
    if (!argument.output.empty())
      throw InputError("only a buffer or an image can be read back");
    return;
  }
  if (argument.bytes == 0)
    throw InputError("its size is 0 bytes");
  if (std::max(argument.input.size(), argument.output.size()) > argument.bytes)
    throw InputError(std::format("its data exceeds its {} bytes", argument.bytes));
  for (const Cell &cell : argument.cells)
    if (cell.byteOffset < 0 || cell.bytes > sizeof cell.bits ||
        static_cast<std::uint64_t>(cell.byteOffset) + cell.bytes > argument.bytes)
      throw InputError(std::format("an element lies outside its {} bytes", argument.bytes));
}

} // namespace

std::span<const std::byte> contentsOf(const Argument &argument, Bytes &storage) {
  const std::span input = argument.input;
  if (input.size() == argument.bytes && argument.cells.empty())
    return input;
  storage.assign(argument.bytes, std::byte{});
  std::ranges::copy(input, storage.begin());
  for (std::size_t done = input.size(); done != 0 && done < storage.size(); done *= 2)
    std::copy_n(storage.begin(), std::min(done, storage.size() - done), storage.begin() + done);
  static_assert(std::endian::native == std::endian::little);
  for (const Cell &cell : argument.cells)
    std::ranges::copy(std::as_bytes(std::span(&cell.bits, 1)).first(cell.bytes),
                      storage.begin() + cell.byteOffset);
  return storage;
}

void validate(const Job &job) {
  if (job.dimensions < 1 || job.dimensions > job.global.size())
    throw InputError(std::format("a launch has 1 to 3 dimensions, not {}", job.dimensions));
  if (std::ranges::contains(job.global, 0) || (job.local && std::ranges::contains(*job.local, 0)))
    throw InputError("a launch has a size of 0");
  for (std::size_t index = 0; index < job.arguments.size(); ++index) {
    try {
      validate(job.arguments[index]);
      if (const std::optional<std::size_t> owner = job.arguments[index].sameAs;
          owner && (*owner >= job.arguments.size() || job.arguments[*owner].sameAs ||
                    job.arguments[*owner].kind != Argument::Kind::Buffer))
        throw InputError("the argument whose buffer it is to share has none");
    } catch (const InputError &error) {
      throw InputError(std::format("argument {}: {}", index, error.what()));
    }
  }
  for (const Variable &variable : job.variables)
    naming(variable.name, [&] { validate(variable.memory); });
}

} // namespace lockstep::launch
