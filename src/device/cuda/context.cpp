#include "device/cuda/context.h"

namespace lockstep::device::cuda {

Context::Context(std::shared_ptr<const DriverApi> api, CUdevice device)
    : api_(std::move(api)), device_(device) {
  api_->call(Stage::Context, api_->retainContext, &context_, device_);
}

Context::~Context() {
  release([this] {
    for (CUstream stream : idleStreams_)
      api_->release(api_->destroyStream, stream);
  });
  api_->release(api_->releaseContext, device_);
}

Context::Scope::Scope(const Context &context, Stage stage) : api_(context.api()) {
  api_.call(stage, api_.pushContext, context.context_);
}

Context::Scope::~Scope() {
  CUcontext popped = nullptr;
  api_.release(api_.popContext, &popped);
}

Context::Stream::Stream(Context &context) : context_(context) {
  if (const std::scoped_lock lock(context.mutex_); !context.idleStreams_.empty()) {
    stream_ = context.idleStreams_.back();
    context.idleStreams_.pop_back();
    return;
  }
  context.api().call(Stage::Launch, context.api().createStream, &stream_, CU_STREAM_NON_BLOCKING);
}

Context::Stream::~Stream() {
  const DriverApi &api = context_.api();
  if (!api.release(api.awaitStream, stream_)) {
    api.release(api.destroyStream, stream_);
    return;
  }
  const std::scoped_lock lock(context_.mutex_);
  context_.idleStreams_.push_back(stream_);
}

void Context::Stream::await() const {
  context_.api().call(Stage::Launch, context_.api().awaitStream, stream_);
}

} // namespace lockstep::device::cuda
