#include "layer/call.h"

#include "layer/callbacks.h"
#include "layer/driver.h"
#include "layer/extensions.h"
#include "layer/notes.h"
#include "layer/state.h"

namespace lockstep::layer {
namespace {

using trace::Kind;
using trace::Note;
using trace::Type;

class Call {
public:
  Call(Function function, Words arguments, Thread &thread, Site site)
      : function_(function), signature_(signatureOf(function)), arguments_(arguments),
        process_(thisProcess()), thread_(thread), site_(site) {}

  void enter(const char *name) {
    thread_.tripwires.report(thread_);
    if (mayEndTransfers(function_, arguments_))
      process_.transfers.settle(thread_);
    trace::Builder &record = thread_.begin(Kind::Enter, function_, arguments_, site_.number);
    addNotesOnEntry(record, function_, arguments_);
    if (trace::blocks(function_, arguments_)) {
      record.addValue(Note::Facts, thread_.id);
      thread_.tripwires.remove();
    }
    if (name != nullptr)
      record.addText(Note::Name, name);
    thread_.send();

    // Once the driver has the call, another thread may be given the same address.
    if (signature_.releases)
      process_.kernels.follow(function_, arguments_, 0);
    if (trace::changesKernel(function_))
      process_.kernels.jostle(thread_, arguments_[0]);
    if ((function_ == Function::EnqueueNDRangeKernel || function_ == Function::EnqueueTask) &&
        thread_.callbacks == 0)
      capture_ = process_.kernels.capture(function_, arguments_);
  }

  void make(Word target, Invoker invoke) {
    cl_int ownStatus = CL_SUCCESS;
    const bool givesStatus =
        signature_.count != 0 && signature_.parameters[signature_.count - 1] == Type::NewStatus;
    if (givesStatus && arguments_.back() == 0)
      arguments_.back() = wordOf(&ownStatus);
    if (function_ == Function::CreateKernelsInProgram && arguments_[3] == 0)
      arguments_[3] = wordOf(&kernelCount_);
    std::unique_ptr<Callback> callback = wrapCallback(function_, arguments_);

    Word doomed = site_.identity;
    isInjected_ = process_.doomedSite.load(std::memory_order_relaxed) == doomed &&
                  process_.doomedSite.compare_exchange_strong(doomed, 0);
    if (!isInjected_)
      result_ = invoke(target, arguments_);
    else if (givesStatus)
      *as<cl_int *>(arguments_.back()) = trace::injectedError;
    else if (signature_.result == Type::Status)
      result_ = wordOf(trace::injectedError);

    if (givesStatus)
      status_ = *as<cl_int *>(arguments_.back());
    else if (signature_.result == Type::Status)
      status_ = as<cl_int>(result_);
    else if (function_ == Function::SVMAlloc && result_ == 0)
      status_ = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (status_ == CL_SUCCESS)
      std::ignore = callback.release();
  }

  Word leave() {
    const bool succeeded = status_ == CL_SUCCESS;
    const std::optional<std::size_t> eventPlace =
        succeeded && signature_.enqueues ? signature_.find(Type::NewEvent) : std::nullopt;
    const Word event =
        eventPlace && arguments_[*eventPlace] != 0 ? *as<Word *>(arguments_[*eventPlace]) : 0;
    if (succeeded)
      announceKernels();
    trace::Builder &record = thread_.begin(
        Kind::Leave, function_, std::array{wordOf(status_), result_, event, wordOf(isInjected_)});
    record.addText(Note::Capture, capture_);
    if (succeeded) {
      addNotesOnSuccess(record, function_, arguments_, result_);
      followMemory(record);
      if (!signature_.releases)
        process_.kernels.follow(function_, arguments_, result_);
    }
    thread_.send();
    // After the record, so that what is seen of the transfer comes after it.
    if (pending_)
      guard(*pending_);
    thread_.tripwires.reset();
    const bool looksUp = function_ == Function::GetExtensionFunctionAddress ||
                         function_ == Function::GetExtensionFunctionAddressForPlatform;
    return looksUp ? standInFor(as<const char *>(arguments_.back()), result_) : result_;
  }

private:
  void announceKernel(cl_kernel kernel) {
    const std::string name = askText(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    const Word program = ask<Word>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    const Word arguments = ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    process_.kernels.addKernel(thread_, wordOf(kernel), program, name,
                               function_ == Function::CloneKernel ? arguments_[0] : 0);
    thread_.begin(Kind::Kernel, function_, std::array{wordOf(kernel), program, arguments})
        .addText(Note::Name, name);
    thread_.send();
  }

  void announceKernels() {
    if (signature_.result == Type::Kernel)
      announceKernel(as<cl_kernel>(result_));
    else if (function_ == Function::CreateKernelsInProgram && arguments_[2] != 0)
      for (cl_kernel kernel :
           std::span(as<cl_kernel *>(arguments_[2]),
                     std::min<Word>(*as<cl_uint *>(arguments_[3]), arguments_[1])))
        announceKernel(kernel);
  }

  void followMemory(trace::Builder &record) {
    if (signature_.result == Type::Memory) {
      const trace::MemoryFacts facts = factsOf(as<cl_mem>(result_));
      record.addValue(Note::Facts, facts);
      process_.kernels.addMemory(result_, facts);
      if (facts.host != 0)
        process_.transfers.shareWithDevice(facts.host, facts.hostBytes);
    } else if (function_ == Function::SVMAlloc) {
      process_.transfers.shareWithDevice(result_, arguments_[2]);
    } else if (std::optional host = hostMemoryOf(function_, arguments_, result_)) {
      host->transfer = process_.transfers.nextNumber();
      record.addValue(Note::Host, *host);
      if (!trace::blocks(function_, arguments_) && host->sureEnd > host->begin)
        pending_ = host;
    }
  }

  void guard(const trace::HostMemory &host) {
    const bool isSource = !trace::deliversToHost(function_);
    process_.transfers.add(host, isSource);
    // A callback's thread may be the one on which the driver makes the copy.
    if (!isSource && thread_.callbacks == 0)
      thread_.tripwires.lay(host, site_.identity);
  }

  Function function_;
  const trace::Signature &signature_;
  Words arguments_;
  Process &process_;
  Thread &thread_;
  Site site_;
  Word result_ = 0;
  cl_int status_ = CL_SUCCESS;
  bool isInjected_ = false;
  cl_uint kernelCount_ = 0;
  std::string capture_;
  std::optional<trace::HostMemory> pending_;
};

} // namespace

Word perform(Function function, Words arguments, Word target, Invoker invoke, const char *name) {
  Thread &thread = thisThread();
  Call call(function, arguments, thread, thread.stacks.siteOfCall(thread, function));
  call.enter(name);
  call.make(target, invoke);
  return call.leave();
}

} // namespace lockstep::layer
