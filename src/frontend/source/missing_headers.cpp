#include "frontend/source/missing_headers.h"

#include "support/files.h"
#include "support/project_files.h"
#include "support/text.h"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/LexDiagnostic.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <array>

namespace lockstep::frontend {
namespace {

/// What the headers of NVIDIA's libraries and of PyTorch give to device code.
struct Library {
  /// How the names of its headers begin.
  std::string_view prefix;
  std::string_view headers;
  std::string_view declarations;
};

constexpr auto libraries = std::to_array<Library>({
    {"cublas", "cuComplex.h cuda_fp16.h cuda_bf16.h library_types.h"},
    {"cusparse", "cuComplex.h cuda_fp16.h library_types.h"},
    {"cusolver", "cuComplex.h cuda_fp16.h cuda_bf16.h library_types.h"},
    {"cufft", "cuComplex.h library_types.h",
     "typedef float cufftReal; typedef double cufftDoubleReal; typedef cuComplex cufftComplex; "
     "typedef cuDoubleComplex cufftDoubleComplex;"},
    {"nccl", "cuda_fp16.h cuda_bf16.h"},
    {"cudnn_frontend", "cuda_fp16.h cuda_bf16.h"},
    {"ATen/", "cuda_fp16.h cuda_bf16.h"},
    {"c10/", "cuda_fp16.h cuda_bf16.h"},
    {"torch/", "cuda_fp16.h cuda_bf16.h"},
});

void addOnce(std::vector<std::string> &list, std::string text) {
  if (!std::ranges::contains(list, text))
    list.push_back(std::move(text));
}

class HeaderSupplier : public clang::PPCallbacks {
public:
  HeaderSupplier(clang::Preprocessor &preprocessor, const CompileOptions &options, bool mayBeAbsent,
                 Compilation &result)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()),
        project_(options.projectRoot), inputs_(*options.inputs), mayBeAbsent_(mayBeAbsent),
        result_(result) {}

  /// The next call, which is told the place, deals with it.
  bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

  void InclusionDirective(clang::SourceLocation hash, const clang::Token & /*keyword*/,
                          llvm::StringRef spelling, bool /*isAngled*/, clang::CharSourceRange range,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*folder*/,
                          llvm::StringRef /*relativePath*/, const clang::Module * /*module*/,
                          bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (file)
      return;
    const std::string name = spelling.str();
    // One that an option names is in no file.
    const clang::OptionalFileEntryRef includer =
        sources_.getFileEntryRefForID(sources_.getFileID(hash));
    std::vector<std::string> found;
    if (includer && !sources_.isInSystemHeader(hash)) {
      inputs_.searches[name] = project_.endingIn(name);
      found = nearestTo(includer->getName().str(), inputs_.searches[name]);
    }
    // Which of several is taken depends on whether they are alike.
    if (inputs_.searches.contains(name) && inputs_.searches[name].size() > 1)
      for (const std::string &candidate : inputs_.searches[name])
        inputs_.see(candidate, readFile(candidate).transform(digestOf).value_or(Inputs::unsteady));
    if (found.size() == 1 && enter(found.front(), hash)) {
      addOnce(result_.assumptions, name + " is " + found.front());
    } else if (includer && mayBeAbsent_ && found.size() < 2) {
      replace(name, hash);
    } else if (found.size() < 2) {
      preprocessor_.Diag(range.getBegin(), clang::diag::err_pp_file_not_found) << name << range;
    } else {
      clang::DiagnosticsEngine &diagnostics = preprocessor_.getDiagnostics();
      diagnostics.Report(range.getBegin(),
                         diagnostics.getCustomDiagID(
                             clang::DiagnosticsEngine::Fatal,
                             "'%0' is not on the include path, and could be %1; name its folder "
                             "with -I, or in lockstep.toml with: flags = [\"-I\", \"FOLDER\"]"))
          << name << join(found, " or ");
    }
  }

private:
  bool enter(const std::string &path, clang::SourceLocation hash) {
    const clang::OptionalFileEntryRef file = sources_.getFileManager().getOptionalFileRef(path);
    if (!file)
      return false;
    bool isFirst = false;
    if (++entered_ > mostEntered)
      preprocessor_.Diag(hash, clang::diag::err_pp_include_too_deep);
    else if (preprocessor_.getHeaderSearchInfo().ShouldEnterIncludeFile(preprocessor_, *file, false,
                                                                        false, nullptr, isFirst))
      preprocessor_.EnterSourceFile(sources_.createFileID(*file, hash, clang::SrcMgr::C_User),
                                    nullptr, hash, isFirst);
    return true;
  }

  void replace(const std::string &name, clang::SourceLocation hash) {
    addOnce(result_.missingHeaders, name);
    const auto *const library = std::ranges::find_if(
        libraries, [&](const Library &known) { return name.starts_with(known.prefix); });
    if (library == libraries.end()) {
      addOnce(result_.assumptions, name + ", which was not found, is empty");
      return;
    }
    const std::vector<std::string_view> headers = split(library->headers, ' ');
    addOnce(result_.assumptions,
            name + ", which was not found, gives device code only " + join(headers, ", ") +
                (library->declarations.empty() ? "" : " and its number types"));
    const std::string text =
        "#include <" + join(headers, ">\n#include <") + ">\n" + std::string(library->declarations);
    preprocessor_.EnterSourceFile(
        sources_.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, name),
                              clang::SrcMgr::C_System, 0, 0, hash),
        nullptr, hash);
  }

  /// Ends a header that includes itself.
  static constexpr unsigned mostEntered = 10'000;

  clang::Preprocessor &preprocessor_;
  clang::SourceManager &sources_;
  ProjectFiles project_;
  Inputs &inputs_;
  bool mayBeAbsent_;
  Compilation &result_;
  unsigned entered_ = 0;
};

} // namespace

void supplyMissingHeaders(clang::Preprocessor &preprocessor, const CompileOptions &options,
                          bool mayBeAbsent, Compilation &result) {
  preprocessor.addPPCallbacks(
      std::make_unique<HeaderSupplier>(preprocessor, options, mayBeAbsent, result));
}

} // namespace lockstep::frontend
