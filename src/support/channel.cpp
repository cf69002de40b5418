#include "support/channel.h"

#include "support/transfer.h"

#include <array>
#include <bit>
#include <cerrno>
#include <span>
#include <system_error>

#include <sys/socket.h>
#include <unistd.h>

namespace lockstep {
namespace {

using Length = std::array<char, sizeof(std::size_t)>;

} // namespace

std::pair<Channel, Channel> Channel::makePair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot connect to a child process");
  return {Channel(ends[0]), Channel(ends[1])};
}

void Channel::send(std::string_view message) const {
  const auto length = std::bit_cast<Length>(message.size());
  const std::string frame = std::string(length.begin(), length.end()).append(message);
  transfer(std::span(frame), [this](std::span<const char> rest) {
    return ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
  });
}

std::optional<std::string> Channel::receive() const {
  const auto step = [this](std::span<char> rest) {
    return read(descriptor_, rest.data(), rest.size());
  };
  Length length{};
  if (!transfer(std::span<char>(length), step))
    return std::nullopt;
  std::string message(std::bit_cast<std::size_t>(length), '\0');
  if (!transfer(std::span(message), step))
    return std::nullopt;
  return message;
}

void Channel::close() {
  if (descriptor_ >= 0)
    ::close(std::exchange(descriptor_, -1));
}

} // namespace lockstep
