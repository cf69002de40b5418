#include "cli/gpuverify_json.h"

#include "cli/compiler_flags.h"
#include "cli/launch_sizes.h"
#include "cli/option_values.h"
#include "support/error.h"
#include "support/json_text.h"
#include "support/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <format>
#include <fstream>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::uintmax_t mostMegabytes = 256;

json parseFile(const std::string &path) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  if (error)
    throw InputError("cannot read it: " + error.message());
  if (bytes > mostMegabytes << 20U)
    throw InputError(std::format("it is larger than the limit of {} MiB", mostMegabytes));
  std::ifstream file(path);
  if (!file)
    throw InputError("cannot read it: " + std::generic_category().message(errno));
  return parseJson(std::string(std::istreambuf_iterator(file), {}));
}

/// A mistyped field would silently stand for another launch, so none is passed over.
void checkFields(const json &object, const std::vector<std::string_view> &known) {
  if (!object.is_object())
    throw InputError(std::format("an object is expected, not this {}", object.type_name()));
  for (const auto &field : object.items())
    if (!std::ranges::contains(known, field.key()))
      throw InputError(
          std::format("no field is named '{}' (fields: {})", field.key(), join(known, ", ")));
}

bool has(const json &object, const std::string &name) {
  return object.contains(name) && !object[name].is_null();
}

const json &field(const json &object, const std::string &name) {
  if (!has(object, name))
    throw InputError(std::format("'{}' is missing", name));
  return object[name];
}

std::string textOf(const json &object, const std::string &name) {
  const json &value = field(object, name);
  if (!value.is_string() || value.get_ref<const std::string &>().contains('\0'))
    throw InputError(std::format("'{}' must be a string of text", name));
  return value;
}

std::string nameOf(const json &object, const std::string &name) {
  std::string text = textOf(object, name);
  if (text.empty())
    throw InputError(std::format("'{}' is empty", name));
  return text;
}

const json &listOf(const json &object, const std::string &name) {
  const json &value = field(object, name);
  if (!value.is_array())
    throw InputError(std::format("'{}' must be a list", name));
  return value;
}

class EntryReader {
public:
  EntryReader(const json &entry, const launch::Family &common) : entry_(entry), common_(common) {}

  JsonLaunch read(const fs::path &folder) && {
    checkFields(entry_, {"language", "endianness", "kernel_file", "entry_point", "global_size",
                         "local_size", "global_offset", "compiler_flags", "kernel_arguments",
                         "host_api_calls"});
    if (textOf(entry_, "language") != "OpenCL")
      throw InputError("'language' must be \"OpenCL\"");
    if (has(entry_, "endianness") && textOf(entry_, "endianness") != "little")
      throw InputError("'endianness' must be \"little\"; no other device is modelled");
    const std::string path = (folder / nameOf(entry_, "kernel_file")).string();
    invocation_.kernel = nameOf(entry_, "entry_point");
    invocation_.kernelMustExist = true;
    readSizes();
    if (has(entry_, "compiler_flags"))
      readFlags(textOf(entry_, "compiler_flags"));
    if (has(entry_, "kernel_arguments"))
      readArguments(listOf(entry_, "kernel_arguments"));

    std::string identity = path + '\0' + invocation_.kernel;
    for (const auto &[name, value] : details_)
      identity += std::format("{0}{1}{0}{2}", '\0', name, value);
    if (has(entry_, "host_api_calls"))
      for (const json &call : listOf(entry_, "host_api_calls"))
        readHostCall(call);
    return {.source = {.path = path, .invocation = invocation_},
            .listing = {.file = path, .name = invocation_.kernel, .details = std::move(details_)},
            .identity = std::move(identity)};
  }

private:
  void readSizes() {
    LaunchSizes sizes;
    const std::size_t dimensions = listOf(entry_, "global_size").size();
    const auto read = [&](const std::string &name, auto set) {
      if (!has(entry_, name))
        return;
      const json &list = listOf(entry_, name);
      if (list.size() != dimensions)
        throw InputError(std::format("'{}' and 'global_size' differ in length", name));
      details_.emplace_back(name, list.dump());
      naming(name, [&] { (sizes.*set)(list.dump()); });
    };
    read("global_size", &LaunchSizes::setGlobalSize);
    read("local_size", &LaunchSizes::setBlock);
    read("global_offset", &LaunchSizes::setOffset);
    naming("global_size", [&] { sizes.applyTo(invocation_.launch.emplace(common_)); });
    invocation_.assumptions = sizes.assumptions(ir::Language::OpenCL);
  }

  void readFlags(const std::string &line) {
    if (trim(line).empty())
      return;
    details_.emplace_back("compiler_flags", line);
    naming("compiler_flags", [&] {
      CompilerFlags flags = sortCompilerFlags(line);
      invocation_.flags = std::move(flags.kept);
      // Each driver has flags of its own.
      if (!flags.unknown.empty())
        invocation_.notes.push_back("compiled without the flags " + join(flags.unknown, " "));
    });
  }

  void readArguments(const json &list) {
    std::vector<bool> isArray;
    for (const json &argument : list) {
      const std::string name = std::format("argument {}", isArray.size());
      naming(name, [&] {
        checkFields(argument, {"type", "value", "size", "address_space", "flags", "data"});
        const std::string type = textOf(argument, "type");
        isArray.push_back(type == "array" || type == "image");
        if (!isArray.back() && type != "scalar" && type != "sampler")
          throw InputError("'type' must be scalar, array, image or sampler");
        if (const char *other = isArray.back() ? "value" : "size"; has(argument, other))
          throw InputError(std::format("'{}' does not go with the type {}", other, type));
        details_.emplace_back(name,
                              type + (isArray.back() ? readArray(argument) : readScalar(argument)));
      });
    }
    invocation_.arguments.isArray = std::move(isArray);
  }

  /// This and the next give what is known of the argument, to follow its type.
  std::string readScalar(const json &argument) {
    auto &value = invocation_.arguments.scalars.emplace_back();
    if (!has(argument, "value"))
      return {};
    value = textOf(argument, "value");
    if (!isHexadecimal(*value))
      throw InputError(std::format("'{}' is not hexadecimal, as \"0x1f\" is", *value));
    return " " + *value;
  }

  std::string readArray(const json &argument) {
    auto &bytes = invocation_.arguments.arrayBytes.emplace_back();
    if (!has(argument, "size"))
      return {};
    bytes = parseBytes(argument["size"].dump());
    return " of " + countOf(*bytes, "byte");
  }

  /// No verdict depends on these, so whatever they hold is shown.
  void readHostCall(const json &call) {
    const auto shown = [&](const std::string &name) -> std::string {
      if (!has(call, name))
        return "?";
      return call[name].is_string() ? call[name].get<std::string>() : call[name].dump();
    };
    details_.emplace_back(shown("function_name"),
                          shown("compilation_unit") + ":" + shown("line_number"));
  }

  const json &entry_;
  const launch::Family &common_;
  protocol::Invocation invocation_;
  std::vector<verify::NamedValue> details_;
};

} // namespace

std::vector<std::expected<JsonLaunch, std::string>> readJsonLaunches(const std::string &path,
                                                                     const launch::Family &common) {
  const json document = parseFile(path);
  if (!document.is_array())
    throw InputError(std::format("a list of launches, [{{...}}], is expected, not this {}",
                                 document.type_name()));
  if (document.empty())
    throw InputError("its list of launches is empty");
  std::vector<std::expected<JsonLaunch, std::string>> entries;
  for (const json &item : document) {
    try {
      JsonLaunch entry = EntryReader(item, common).read(fs::path(path).parent_path());
      entry.listing.launchFile = path;
      entry.listing.entry = entries.size();
      entries.emplace_back(std::move(entry));
    } catch (const InputError &error) {
      entries.emplace_back(std::unexpect, error.what());
    }
  }
  return entries;
}

} // namespace lockstep::cli
