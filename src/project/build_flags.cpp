#include "project/build_flags.h"

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <span>
#include <utility>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;

constexpr unsigned mostLists = 1000;
constexpr std::size_t mostListedBytes = std::size_t{16} << 20U;
constexpr unsigned defaultArchitecture = 80;

enum class Role : std::uint8_t {
  Define,
  Undefine,
  Folder,
  SystemFolder,
  Include,
  Standard,
  OpenCLStandard,
  Architecture,
  Language,
  OptionsFile,
  HostOptions,
  Idle,
};

struct Option {
  std::string_view name;
  Role role;
  /// Its value may follow with nothing between.
  bool joins = false;
};

constexpr auto options = std::to_array<Option>({
    {"-D", Role::Define, true},
    {"--define-macro", Role::Define},
    {"-U", Role::Undefine, true},
    {"--undefine-macro", Role::Undefine},
    {"-I", Role::Folder, true},
    {"--include-path", Role::Folder},
    {"--include-directory", Role::Folder},
    {"-iquote", Role::Folder, true},
    {"-isystem", Role::SystemFolder, true},
    {"--system-include", Role::SystemFolder},
    {"-idirafter", Role::SystemFolder, true},
    {"-include", Role::Include},
    {"--include", Role::Include},
    {"--pre-include", Role::Include},
    {"-std", Role::Standard},
    {"--std", Role::Standard},
    {"-cl-std", Role::OpenCLStandard},
    {"-arch", Role::Architecture},
    {"--gpu-architecture", Role::Architecture},
    {"-gencode", Role::Architecture},
    {"--generate-code", Role::Architecture},
    {"--cuda-gpu-arch", Role::Architecture},
    {"--offload-arch", Role::Architecture},
    {"-x", Role::Language, true},
    {"--x", Role::Language},
    {"--options-file", Role::OptionsFile},
    {"-optf", Role::OptionsFile},
    {"-Xcompiler", Role::HostOptions},
    {"--compiler-options", Role::HostOptions},
    // Their values must not be taken for flags.
    {"-Xclang", Role::Idle},
    {"-Xptxas", Role::Idle},
    {"--ptxas-options", Role::Idle},
    {"-Xlinker", Role::Idle},
    {"-Xnvlink", Role::Idle},
    {"-Xcudafe", Role::Idle},
    {"-Xfatbin", Role::Idle},
    {"-mllvm", Role::Idle},
});

/// Flags without a value, and what each means to the front end.
constexpr auto switches = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"-funsigned-char", "-fno-signed-char"},
    {"-fshort-enums", "-fshort-enums"},
    {"-fwrapv", "-fwrapv"},
    {"-fms-extensions", "-fms-extensions"},
    {"-cl-single-precision-constant", "-cl-single-precision-constant"},
    {"-cl-fast-relaxed-math", "-D__FAST_RELAXED_MATH__=1"},
});

/// nvcc splits a value at each comma that is not escaped or in quotes or brackets.
std::vector<std::string> itemsOf(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    quoted ^= list[i] == '"';
    depth += static_cast<int>(list[i] == '(') - static_cast<int>(list[i] == ')');
    if (list.substr(i).starts_with("\\,"))
      items.back() += list[++i];
    else if (list[i] == ',' && depth == 0 && !quoted)
      items.emplace_back();
    else
      items.back() += list[i];
  }
  std::erase(items, "");
  return items;
}

unsigned numberOf(const std::string &architecture) {
  unsigned number = 0;
  std::from_chars(&architecture[3], std::to_address(architecture.end()), number);
  return number;
}

class FlagReader {
public:
  FlagReader(fs::path folder, bool isNvcc) : folder_(std::move(folder)), isNvcc_(isNvcc) {}

  BuildFlags result;

  void read(std::span<const std::string> words) {
    while (!words.empty()) {
      const std::string &word = words.front();
      words = words.subspan(1);
      const auto *const option = std::ranges::find_if(options, [&](const Option &known) {
        return word.starts_with(known.name) &&
               (known.joins || word.size() == known.name.size() || word[known.name.size()] == '=');
      });
      if (option == options.end()) {
        readSwitch(word);
        continue;
      }
      std::string value = word.substr(option->name.size());
      if (value.starts_with('=')) {
        value.erase(0, 1);
      } else if (value.empty() && !words.empty()) {
        value = words.front();
        words = words.subspan(1);
      }
      if (value.empty())
        throw InputError(std::format("'{}' needs a value", word));
      const bool isList = isNvcc_ || option->role >= Role::OptionsFile;
      for (const std::string &item : isList ? itemsOf(value) : std::vector{value})
        apply(*option, item);
    }
  }

private:
  void readSwitch(const std::string &word) {
    const auto *const known =
        std::ranges::find(switches, word, [](const auto &entry) { return entry.first; });
    if (known != switches.end())
      result.flags.emplace_back(known->second);
    else if (word.starts_with('@'))
      readResponseFile(word.substr(1));
    else
      result.others.push_back(word);
  }

  void apply(const Option &option, const std::string &value) {
    switch (option.role) {
    case Role::Define: result.flags.push_back("-D" + value); break;
    case Role::Undefine: result.flags.push_back("-U" + value); break;
    case Role::Folder:
    case Role::SystemFolder: addFolder(pathOf(value), option.role == Role::SystemFolder); break;
    case Role::Include:
      // Like any header, it may be on the include path instead.
      result.flags.insert(result.flags.end(),
                          {"-include", isPresent(folder_ / value) || value.starts_with('-')
                                           ? pathOf(value)
                                           : value});
      break;
    case Role::Standard:
      if (value.contains("++"))
        result.flags.push_back("-std=" + value);
      break;
    case Role::OpenCLStandard: result.flags.push_back("-cl-std=" + value); break;
    case Role::Architecture: addArchitecture(value); break;
    case Role::Language: result.isCuda = value == "cu" || value == "cuda"; break;
    case Role::OptionsFile: readResponseFile(value); break;
    case Role::HostOptions:
      // nvcc preprocesses device code with the host's compiler too.
      readList(value);
      break;
    case Role::Idle: result.others.emplace_back(option.name); break;
    }
  }

  /// Clang's headers for CUDA need the toolkit that comes with Lockstep, so that is not replaced.
  void addFolder(const std::string &folder, bool isSystem) {
    if (isPresent(fs::path(folder) / "cuda_runtime_api.h"))
      result.flags.insert(result.flags.end(), {"-idirafter", folder});
    else if (isSystem)
      result.flags.insert(result.flags.end(), {"-isystem", folder});
    else
      result.flags.push_back("-I" + folder);
  }

  /// In `arch=compute_80,code=sm_86` it is the first that decides what the source means.
  void addArchitecture(std::string_view value) {
    value = value.substr(0, value.find(','));
    if (value.starts_with("arch="))
      value.remove_prefix(5);
    if (!value.starts_with("sm_") && !value.starts_with("compute_"))
      return;
    std::string name = "sm" + std::string(value.substr(value.find('_')));
    if (!std::ranges::contains(result.architectures, name))
      result.architectures.push_back(std::move(name));
  }

  void readResponseFile(const std::string &name) {
    const std::optional<std::string> text = readFile(folder_ / name);
    if (!text)
      throw InputError(std::format("cannot read the response file '{}'", pathOf(name)));
    readList(withoutByteOrderMark(*text));
  }

  void readList(std::string_view text) {
    if (++lists_ > mostLists)
      throw InputError("a response file includes itself, or there are over a thousand");
    listedBytes_ += text.size();
    if (listedBytes_ > mostListedBytes)
      throw InputError("a response file includes itself, or they hold over 16 MiB");
    read(shellWords(text));
  }

  /// Never begins with a dash, so it cannot be taken for a flag.
  [[nodiscard]] std::string pathOf(const std::string &name) const {
    const std::string path = (folder_ / name).string();
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
  }

  fs::path folder_;
  bool isNvcc_;
  unsigned lists_ = 0;
  std::size_t listedBytes_ = 0;
};

} // namespace

std::string BuildFlags::architecture() const {
  if (architectures.empty())
    return {};
  return std::ranges::min(architectures, {}, [](const std::string &name) {
    const unsigned number = numberOf(name);
    return number >= defaultArchitecture ? std::pair(0, number)
                                         : std::pair(1, defaultArchitecture - number);
  });
}

std::vector<std::string> shellWords(std::string_view line) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && trim(line.substr(i, 1)).empty()) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    const bool escapes =
        letter == '\\' && i + 1 < line.size() &&
        (quote == 0 ? line[i + 1] != ','
                    : quote == '"' && std::string_view("\"\\$`").contains(line[i + 1]));
    if (escapes)
      words.back() += line[++i];
    else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)
      quote = quote == 0 ? letter : '\0';
    else
      words.back() += letter;
  }
  if (quote != 0)
    throw InputError("a quote is not closed");
  return words;
}

BuildFlags readBuildFlags(const std::vector<std::string> &words, const fs::path &folder) {
  const bool isNvcc = std::ranges::any_of(
      words, [](const std::string &word) { return fs::path(word).stem() == "nvcc"; });
  FlagReader reader(folder, isNvcc);
  reader.read(words);
  return std::move(reader.result);
}

} // namespace lockstep::project
