#include "frontend/source/driver_options.h"

#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::frontend {
namespace {

/// Lists of names, with a space between them.
using Names = std::string_view;

constexpr Names extensions =
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
    "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
    "cl_khr_fp16 cl_khr_fp64 cl_khr_3d_image_writes cl_khr_depth_images "
    "cl_khr_integer_dot_product cl_khr_extended_bit_ops cl_khr_subgroups cl_khr_subgroup_ballot "
    "cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote "
    "cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative";

constexpr Names features =
    "__opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device __opencl_c_fp64 "
    "__opencl_c_generic_address_space __opencl_c_images __opencl_c_int64 "
    "__opencl_c_integer_dot_product_input_4x8bit "
    "__opencl_c_integer_dot_product_input_4x8bit_packed "
    "__opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_subgroups "
    "__opencl_c_work_group_collective_functions";

/// These only allow what the simulator never does, or ask for what it always does.
constexpr Names idleInOpenCL =
    "-g -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
    "-cl-strict-aliasing -cl-no-subgroup-ifp -cl-mad-enable -cl-no-signed-zeros "
    "-cl-unsafe-math-optimizations -cl-finite-math-only -cl-kernel-arg-info";
constexpr Names idleInCuda =
    "-G --device-debug -lineinfo --generate-line-info -use_fast_math --use_fast_math -restrict "
    "--restrict -dc --device-c -dw --device-w -ewp --extensible-whole-program -dlto "
    "--dlink-time-opt -extra-device-vectorization --extra-device-vectorization -device-int128 "
    "--device-int128 -minimal --minimal -err-no --display-error-number -no-err-no "
    "--no-display-error-number -no-source-include --no-source-include -no-cache --no-cache "
    "-Wreorder --Wreorder -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets";
constexpr Names idleInCudaWithValue =
    "-ftz --ftz -fmad --fmad -prec-div --prec-div -prec-sqrt --prec-sqrt -rdc "
    "--relocatable-device-code -maxrregcount --maxrregcount -dopt --dopt -Ofc --Ofast-compile "
    "-Xptxas --ptxas-options -diag-suppress --diag-suppress -diag-warn --diag-warn "
    "-builtin-move-forward --builtin-move-forward -builtin-initializer-list "
    "--builtin-initializer-list -modify-stack-limit --modify-stack-limit -brief-diag "
    "--brief-diagnostics -jtd --jump-table-density -split-compile --split-compile";

constexpr std::string_view undefinedArithmetic =
    "signed-integer-overflow,integer-divide-by-zero,shift-base,shift-exponent,float-cast-overflow";

bool isAmong(std::string_view word, Names names) {
  return std::ranges::contains(split(names, ' '), word);
}

std::vector<std::string> listOf(Names names) {
  return std::ranges::to<std::vector<std::string>>(split(names, ' '));
}

class Reader {
public:
  explicit Reader(const std::vector<std::string> &words) : words_(words) {
    result_.compile.purpose = ir::Purpose::Run;
  }

  DriverOptions openCL() {
    result_.compile.language = ir::Language::OpenCL;
    flags() = {"-D__OPENCL_VERSION__=300", "-cl-ext=-all,+" + join(openCLExtensions(), ",+") +
                                               ",+" + join(openCLFeatures(), ",+")};

    bool isUniform = false;
    while (advance()) {
      if (word_.starts_with("-cl-std=")) {
        result_.standard = word_.substr(word_.find('=') + 1);
        if (!isAmong(result_.standard, "CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CLC++ CLC++1.0 CLC++2021"))
          throw InputError(std::format("'{}' names no version of OpenCL C", word_));
      } else if (word_ == "-cl-fast-relaxed-math") {
        flags().emplace_back("-D__FAST_RELAXED_MATH__=1");
      } else if (word_ == "-cl-uniform-work-group-size") {
        isUniform = true;
      } else if (isAmong(word_, "-w -Werror -cl-single-precision-constant") ||
                 word_.starts_with("-cl-ext=")) {
        flags().emplace_back(word_);
      } else if (!isAmong(word_, idleInOpenCL)) {
        readCommonOption();
      }
    }
    result_.allowsPartialGroups = !isUniform && !result_.standard.starts_with("CL1");
    return result_;
  }

  DriverOptions cuda() {
    result_.compile.language = ir::Language::Cuda;
    while (advance()) {
      if (const auto arch = valueOf("-arch --gpu-architecture"))
        result_.compile.arch =
            arch->starts_with("compute_") ? "sm" + arch->substr(arch->find('_')) : *arch;
      else if (const auto standard = valueOf("-std --std"))
        flags().push_back("-std=" + *standard);
      else if (const auto macro = valueOf("--define-macro"))
        flags().push_back("-D" + *macro);
      else if (const auto undefined = valueOf("--undefine-macro"))
        flags().push_back("-U" + *undefined);
      else if (const auto folder = valueOf("--include-path"))
        flags().push_back("-I" + *folder);
      else if (const auto header = valueOf("-include --pre-include"))
        flags().insert(flags().end(), {"-include", *header});
      else if (isAmong(word_, "-w --disable-warnings"))
        flags().emplace_back("-w");
      else if (valueOf("-Werror --warning-as-error"))
        flags().emplace_back("-Werror");
      else if (isAmong(word_, "-default-device --device-as-default-execution-space"))
        result_.defaultsToDevice = true;
      else if (!isAmong(word_, idleInCuda) && !valueOf(idleInCudaWithValue))
        readCommonOption();
    }
    return result_;
  }

  DriverOptions lenient(launch::Api api) {
    CompileOptions &compile = result_.compile;
    compile.language = api == launch::Api::Cuda ? ir::Language::Cuda : ir::Language::OpenCL;
    compile.ignoreLaunches = result_.isLenient = true;
    while (advance()) {
      if (const auto arch = valueOf("-arch"))
        compile.arch = *arch;
      else if (const auto root = valueOf("--project-root"))
        compile.projectRoot = *root;
      else if (const auto part = valueOf("--after"))
        compile.preceding.push_back(*part);
      else if (word_ == "--gpuverify")
        compile.gpuverify = true;
      else if (word_ == "--ignore-invariants")
        compile.ignoreInvariants = true;
      else if (word_ == "--ignore-contracts")
        compile.ignoreContracts = true;
      else if (word_ != "--lenient")
        flags().emplace_back(word_);
    }
    return result_;
  }

private:
  std::vector<std::string> &flags() { return result_.compile.flags; }

  bool advance() {
    if (next_ == words_.size())
      return false;
    word_ = words_[next_++];
    return true;
  }

  std::string takeValue() {
    if (next_ == words_.size())
      throw InputError(std::format("the build option '{}' lacks its value", word_));
    return words_[next_++];
  }

  /// What follows `=` or comes as the next word, if the option in hand has one of these names.
  std::optional<std::string> valueOf(Names names) {
    const std::size_t equals = word_.find('=');
    if (!isAmong(word_.substr(0, equals), names))
      return std::nullopt;
    return equals == std::string_view::npos ? takeValue() : std::string(word_.substr(equals + 1));
  }

  void checkArithmetic() {
    result_.compile.checksArithmetic = true;
    for (const std::string_view option : {"-fsanitize=", "-fsanitize-trap="})
      flags().push_back(std::format("{}{}", option, undefinedArithmetic));
    flags().insert(flags().end(), {"-Werror=return-type", "-Werror=uninitialized",
                                   "-Werror=unsequenced", "-Werror=excess-initializers"});
  }

  void readCommonOption() {
    if (word_ == launch::checkArithmeticOption)
      return checkArithmetic();
    const std::string name(word_.substr(0, 2));
    if (!isAmong(name, "-D -U -I"))
      throw InputError(std::format("unknown build option '{}'", word_));
    const std::string value = word_ == name ? takeValue() : std::string(word_.substr(2));
    flags().insert(flags().end(), {name, value});
  }

  const std::vector<std::string> &words_;
  std::size_t next_ = 0;
  std::string_view word_;
  DriverOptions result_;
};

} // namespace

DriverOptions readDriverOptions(const launch::Source &source) {
  Reader reader(source.options);
  DriverOptions options = std::ranges::contains(source.options, "--lenient")
                              ? reader.lenient(source.api)
                          : source.api == launch::Api::OpenCL ? reader.openCL()
                                                              : reader.cuda();
  for (const std::string &kernel : source.kernels)
    if (kernel.contains('<'))
      options.compile.instances.push_back(kernel);
  return options;
}

std::vector<std::string> openCLExtensions() { return listOf(extensions); }

std::vector<std::string> openCLFeatures() { return listOf(features); }

} // namespace lockstep::frontend
