#include "report/templates.h"

#include "report/source_text.h"

#include <inja/inja.hpp>

namespace lockstep::report {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): #embed gives their lengths.
constexpr char head[] = {
#embed "templates/head.html"
    , 0};
constexpr char kernels[] = {
#embed "templates/kernels.html"
    , 0};
constexpr char campaign[] = {
#embed "templates/campaign.html"
    , 0};
constexpr char junit[] = {
#embed "templates/junit.xml"
    , 0};
// NOLINTEND(modernize-avoid-c-arrays)

/// Neither HTML nor XML can hold control characters, or bytes that are not UTF-8.
void makePrintable(inja::json &value) {
  if (value.is_string())
    value = printable(value.get_ref<const std::string &>());
  else if (value.is_structured())
    std::ranges::for_each(value, makePrintable);
}

} // namespace

std::string fillTemplate(Template which, const Json &data) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  // This also drops the spaces that follow a block on its line.
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.set_search_included_templates_in_files(false);
  environment.include_template("head.html", environment.parse(head));
  inja::json shown = data;
  shown["version"] = LOCKSTEP_VERSION;
  makePrintable(shown);
  constexpr std::array<const char *, 3> texts = {kernels, campaign, junit};
  return environment.render(texts.at(std::to_underlying(which)), shown);
}

} // namespace lockstep::report
