// What the OpenCL loader calls.

#include "layer/call.h"
#include "layer/driver.h"
#include "layer/one_device.h"
#include "layer/state.h"
#include "layer/variant.h"
#include "support/environment.h"
#include "trace/variant.h"

#include <CL/cl_layer.h>

#include <cstring>

namespace lockstep::layer {
namespace {

template <class Result, class... Parameters>
Word invoke(Word target, Words words) {
  return [&]<std::size_t... Places>(std::index_sequence<Places...>) -> Word {
    const auto function = as<Result(CL_API_CALL *)(Parameters...)>(target);
    if constexpr (std::is_void_v<Result>)
      return function(as<Parameters>(words[Places])...), 0;
    else
      return wordOf(function(as<Parameters>(words[Places])...));
  }(std::index_sequence_for<Parameters...>());
}

template <Function Which, auto Slot, class Result, class... Parameters>
Result CL_API_CALL intercept(Parameters... given) {
  std::array<Word, sizeof...(Parameters)> words = {wordOf(given)...};
  return as<Result>(perform(Which, words, wordOf(driver.*Slot), invoke<Result, Parameters...>));
}

template <Function Which, auto Slot, class Result, class... Parameters>
void install(Result(CL_API_CALL *&entry)(Parameters...)) {
  if (entry != nullptr)
    entry = intercept<Which, Slot, Result, Parameters...>;
}

cl_icd_dispatch table;

[[gnu::destructor]] void onExit() { noteExit(); }

} // namespace
} // namespace lockstep::layer

using namespace lockstep;

// NOLINTBEGIN(readability-identifier-naming): the names are the header's.
[[gnu::visibility("default")]] cl_int CL_API_CALL
clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void *param_value,
               std::size_t *param_value_size_ret) {
  constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  constexpr auto name = std::to_array("Lockstep");
  const std::span<const std::byte> answer = param_name == CL_LAYER_NAME
                                                ? std::as_bytes(std::span<const char>(name))
                                                : std::as_bytes(std::span(&version, 1));
  if ((param_name != CL_LAYER_NAME && param_name != CL_LAYER_API_VERSION) ||
      (param_value != nullptr && param_value_size < answer.size()))
    return CL_INVALID_VALUE;
  if (param_value != nullptr)
    std::memcpy(param_value, answer.data(), answer.size());
  if (param_value_size_ret != nullptr)
    *param_value_size_ret = answer.size();
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int CL_API_CALL
clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
            const cl_icd_dispatch **layer_dispatch_ret) {
  // A second loader in the process would lead this copy's calls to its own drivers.
  static std::atomic_flag isInUse;
  const bool runsVariant = !environmentVariable(trace::variantVariable).empty();
  if (target_dispatch == nullptr || num_entries_ret == nullptr || layer_dispatch_ret == nullptr ||
      (environmentVariable(trace::folderVariable).empty() && !runsVariant) ||
      isInUse.test_and_set())
    return CL_INVALID_VALUE;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof(cl_icd_dispatch) / sizeof(void *));
  std::memcpy(&layer::driver, target_dispatch, *num_entries_ret * sizeof(void *));
  layer::offerOneDevice(layer::driver);
  layer::table = layer::driver;
  *layer_dispatch_ret = &layer::table;
  if (runsVariant) {
    layer::installVariant(layer::table);
    return CL_SUCCESS;
  }
#define LOCKSTEP_INSTALL(name)                                                                     \
  layer::install<trace::Function::name, &cl_icd_dispatch::cl##name>(layer::table.cl##name);
  LOCKSTEP_TRACED_FUNCTIONS(LOCKSTEP_INSTALL)
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
