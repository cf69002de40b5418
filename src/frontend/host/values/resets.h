#pragma once

#include "frontend/host/values/machine.h"

namespace lockstep::frontend::host {

/// Says when the contents of a buffer may last have been reset. What happens on any path counts, so
/// a buffer that it calls untouched is so on all.
class Resets {
public:
  /// Grows with each reset.
  using Moment = std::size_t;
  /// The number of a kernel, and that of the part or the variable by which it gets a buffer.
  using Role = std::pair<std::size_t, std::size_t>;

  explicit Resets(Machine &machine);
  Resets(const Resets &) = delete;
  Resets &operator=(const Resets &) = delete;
  ~Resets() = default;

  void note(Expr pointer);
  void noteAll() { all_ = ++now_; }
  /// A launch counts unless the buffer had the same role in its last one.
  void noteLaunch(Expr pointer, Role role);

  [[nodiscard]] Moment now() const { return now_; }
  [[nodiscard]] Moment latestOf(Expr pointer);

private:
  ExprSet buffersIn(Expr pointer);

  Machine &machine_;
  ExprMap<Moment> latest_;
  ExprMap<Role> roles_;
  Moment all_ = 0;
  Moment now_ = 0;
};

} // namespace lockstep::frontend::host
