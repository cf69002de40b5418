#include "watch/kernels/driver_macros.h"

#include "device/choose.h"
#include "launch/syntax.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::watch {
namespace {

using Options = std::vector<std::string>;
using Names = std::set<std::string>;

/// The names of the kernels that start with `m_`, without that.
Names kernelsOf(const std::string &text, const Options &options, device::Session &session) {
  const device::Build built =
      session.build({.text = text + "kernel void none(global int *p) {}\n", .options = options},
                    {.kernels = true});
  if (!built.program)
    throw InputError("the macros that the driver predefines could not be found out");
  Names names;
  for (const device::KernelInfo &kernel : built.kernels)
    if (kernel.name.starts_with("m_"))
      names.insert(kernel.name.substr(2));
  return names;
}

Names definedAmong(const Names &macros, const Options &options, device::Session &session) {
  std::string text;
  for (const std::string &macro : macros)
    text += std::format("#ifdef {0}\nkernel void m_{0}(global int *p) {{}}\n#endif\n", macro);
  return kernelsOf(text, options, session);
}

std::string valueOf(const std::string &macro, const Options &options, device::Session &session) {
  return join(kernelsOf(std::format("#define PASTE(x) m_##x\n#define NAME(x) PASTE(x)\n"
                                    "kernel void NAME({})(global int *p) {{}}\n",
                                    macro),
                        options, session),
              "");
}

/// Those that a condition names, also by way of the source's own macros.
Names testedIn(const std::vector<Directive> &directives) {
  Names tested;
  std::multimap<std::string, std::string> parts;
  for (const Directive &directive : directives) {
    const std::vector<std::string> names = directive.names();
    if (directive.name.starts_with("if") || directive.name.starts_with("elif"))
      tested.insert_range(names);
    else if (directive.name == "define")
      for (const std::string &name : names | std::views::drop(1))
        parts.emplace(names.front(), name);
  }
  for (std::size_t known = 0; std::exchange(known, tested.size()) != tested.size();)
    for (const auto &[macro, part] : parts)
      // Drivers also have macros for built-in functions, which the bodies of others are full of.
      if (tested.contains(macro) && part.starts_with("__") && part.ends_with("__"))
        tested.insert(part);
  tested.erase("defined");
  return tested;
}

} // namespace

device::Session &DriverMacros::sessionOf(const Build &build) {
  std::shared_ptr<device::Session> &session = sessions_[build.device + build.version];
  if (!session) {
    const device::Choice choice =
        device::choose({"all"}, launch::Api::OpenCL, {.timeout = device::Seconds(seconds_)});
    const auto found = std::ranges::find_if(choice.devices, [&](const device::Device &each) {
      return trim(each.info.name) == trim(build.device);
    });
    if (found == choice.devices.end())
      throw InputError(std::format(
          "its source may test a macro of the driver's, and no driver here has the device {}",
          build.device));
    session = found->open();
  }
  return *session;
}

Options DriverMacros::optionsFor(const Build &build, const std::vector<Directive> &directives,
                                 Options options, device::Session &simulator) {
  Names tested = testedIn(directives);
  const Options given = launch::splitOptions(build.options);
  Options ofDriver;
  std::ranges::copy_if(given, std::back_inserter(ofDriver),
                       [](const std::string &option) { return option.starts_with("-cl-"); });
  // What the host defines is the same for both.
  std::erase_if(options, [&](const std::string &option) {
    if (option.starts_with("-D") || option.starts_with("-U"))
      tested.erase(option.substr(2, option.find_first_of("=(") - 2));
    return !option.starts_with("-cl-");
  });
  std::map<std::string, std::string> &known =
      known_[std::format("{:?}{:?}{}{}", build.device, build.version, ofDriver, options)];
  Names fresh = tested;
  std::erase_if(fresh, [&](const std::string &macro) { return known.contains(macro); });

  if (!fresh.empty()) {
    device::Session &driver = sessionOf(build);
    const Names real = definedAmong(fresh, ofDriver, driver);
    const Names simulated = definedAmong(fresh, options, simulator);
    for (const std::string &macro : fresh) {
      std::string option;
      if (real.contains(macro) && !simulated.contains(macro))
        option = std::format("-D{}={}", macro, valueOf(macro, ofDriver, driver));
      else if (!real.contains(macro) && simulated.contains(macro))
        option = "-U" + macro;
      Options changed = options;
      changed.push_back(option);
      if (option.starts_with("-U") && !definedAmong({macro}, changed, simulator).empty())
        throw InputError(
            std::format("its source tests {}, which Clang defines and the driver does not", macro));
      known[macro] = option;
    }
  }
  Options needed;
  for (const std::string &macro : tested)
    if (!known.at(macro).empty())
      needed.push_back(known.at(macro));
  return needed;
}

} // namespace lockstep::watch
