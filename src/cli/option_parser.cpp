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

} // namespace lockstep::cli
