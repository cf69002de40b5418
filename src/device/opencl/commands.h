#pragma once

#include "device/opencl/context.h"

#include <list>

namespace lockstep::device::opencl {

/// The commands of one launch, on a queue that it has to itself, and the memory that they use.
/// Nothing blocks until `finish`.
class Commands {
public:
  Commands(Context &context, bool isTimed);
  Commands(const Commands &) = delete;
  Commands &operator=(const Commands &) = delete;
  /// Waits for what is still under way, which may be using the caller's memory.
  ~Commands();

  /// Makes and fills the argument's memory.
  void bind(cl_kernel kernel, cl_uint index, const launch::Argument &argument);
  /// Passes the buffer of an argument that is bound already.
  void bindAgain(cl_kernel kernel, cl_uint index, const launch::Argument &owner);
  void launch(cl_kernel kernel, const launch::Job &job);
  /// Reads the outputs and waits. Gives the kernel's time if that was asked for.
  std::optional<double> finish();

private:
  struct SharedMemoryReleaser {
    const Context *context;
    void operator()(void *memory) const;
  };

  /// Members that are in use by another come first, so that they are released after it.
  struct Bound {
    const launch::Argument *argument = nullptr;
    launch::Bytes contents;
    Handle<cl_mem> buffer;
    Handle<cl_mem> image;
    Handle<cl_sampler> sampler;
    std::unique_ptr<void, SharedMemoryReleaser> shared;
  };

  /// Supplies the last three arguments, which are for events.
  void enqueue(auto entry, auto... arguments);
  void fillBuffer(Bound &bound);
  void fillShared(Bound &bound);
  void fillImage(Bound &bound);
  void read(Bound &bound);
  void wait();

  Context &context_;
  const Api &api_;
  bool isTimed_;
  Handle<cl_command_queue> queue_;
  std::list<Bound> bound_;
  std::vector<Handle<cl_event>> events_;
  cl_event kernelEvent_ = nullptr;
};

} // namespace lockstep::device::opencl
