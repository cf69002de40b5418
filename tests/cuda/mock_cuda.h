#pragma once

/// Controls of a CUDA driver with one GPU, whose every kernel is
/// `add(int *data, int amount) { data[thread] += amount; }`.
namespace mock_cuda {

/// The call that comes after `calls` more fails. None does if that is negative.
void failAfter(int calls);
/// Whether the call that was to fail has been made.
[[nodiscard]] bool hasFailed();
/// Contexts, modules, buffers, streams and events that have not been released.
[[nodiscard]] int liveObjects();
/// Calls that were made with no context, or on an object that does not exist.
[[nodiscard]] int misuses();
[[nodiscard]] int modulesLoaded();

} // namespace mock_cuda
