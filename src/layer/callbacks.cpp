#include "layer/callbacks.h"

#include "layer/state.h"

namespace lockstep::layer {
namespace {

template <class... Arguments>
void callBack(Function registrar, Word object, cl_int status, void *wrapped,
              Arguments... arguments) {
  const std::unique_ptr<Callback> callback(static_cast<Callback *>(wrapped));
  Thread &thread = thisThread();
  thisProcess().transfers.settle(thread);
  thread.begin(trace::Kind::Callback, registrar, std::array{object, wordOf(status)});
  thread.send();
  // What has tripped them in this call so far was the driver.
  thread.tripwires.remove();
  ++thread.callbacks;
  as<void(CL_CALLBACK *)(Arguments..., void *)>(callback->function)(arguments...,
                                                                    as<void *>(callback->data));
  --thread.callbacks;
  thread.begin(trace::Kind::Return, registrar, {});
  thread.send();
}

void CL_CALLBACK onEvent(cl_event event, cl_int status, void *wrapped) {
  callBack(Function::SetEventCallback, wordOf(event), status, wrapped, event, status);
}

void CL_CALLBACK onDestruction(cl_mem memory, void *wrapped) {
  callBack(Function::SetMemObjectDestructorCallback, wordOf(memory), 0, wrapped, memory);
}

} // namespace

std::unique_ptr<Callback> wrapCallback(Function function, Words arguments) {
  const bool isForEvent = function == Function::SetEventCallback;
  if (!isForEvent && function != Function::SetMemObjectDestructorCallback)
    return nullptr;
  const Words given = arguments.last(2);
  if (given[0] == 0)
    return nullptr;
  auto callback = std::make_unique<Callback>(given[0], given[1]);
  given[0] = isForEvent ? wordOf(&onEvent) : wordOf(&onDestruction);
  given[1] = wordOf(callback.get());
  return callback;
}

} // namespace lockstep::layer
