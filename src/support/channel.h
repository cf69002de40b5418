#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lockstep {

/// One end of a connection between two processes that carries whole messages both ways.
class Channel {
public:
  /// Takes over a connected stream socket.
  explicit Channel(int socket) : descriptor_(socket) {}
  Channel(Channel &&other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Channel &operator=(Channel &&) = delete;
  ~Channel() { close(); }

  /// Both ends stay open across `exec`.
  [[nodiscard]] static std::pair<Channel, Channel> makePair();

  /// A message to a process that has ended is dropped; `receive` is what tells of the end.
  void send(std::string_view message) const;
  /// Waits for a message. Empty once the other end has gone.
  [[nodiscard]] std::optional<std::string> receive() const;

  void close();
  [[nodiscard]] int descriptor() const { return descriptor_; }

private:
  int descriptor_;
};

} // namespace lockstep
