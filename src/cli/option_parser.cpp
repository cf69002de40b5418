#include "cli/option_parser.h"

#include "cli/option_values.h"
#include "support/error.h"
#include "support/text.h"

namespace lockstep::cli {

void addValue(CLI::App &parser, const std::string &names, const std::string &placeholder,
              const std::string &help, Reader read) {
  const auto readNamed = [name = std::string(split(names, ',').front()),
                          read = std::move(read)](const std::string &value) {
    naming(name, [&] {
      if (trim(value).empty())
        throw InputError("the value is empty");
      read(value);
    });
  };
  parser.add_option_function<std::string>(names, readNamed, help)
      ->type_name(placeholder)
      ->trigger_on_parse();
}

void beginGroup(CLI::App &parser, const std::string &title) {
  parser.option_defaults()->group(title);
}

std::vector<const CLI::Option *> shownOptions(const CLI::App &parser) {
  return parser.get_options([](const CLI::Option *option) { return !option->get_group().empty(); });
}

std::vector<std::string> namesOf(const CLI::Option &option) {
  std::vector<std::string> names;
  for (const std::string &name : option.get_snames())
    names.push_back("-" + name);
  for (const std::string &name : option.get_lnames())
    names.push_back("--" + name);
  return names;
}

std::string placeholderOf(const CLI::Option &option) {
  if (option.get_items_expected_max() == 0)
    return {};
  for (const std::string &text : {option.get_option_text(), option.get_type_name()})
    if (!text.empty())
      return text;
  return option.get_name();
}

} // namespace lockstep::cli
