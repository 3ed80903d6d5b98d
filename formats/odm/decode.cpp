#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/odm/cdisc.hpp"
#include "formats/odm/mach.hpp"
#include "formats/odm/odm.hpp"

namespace coremodels::odm {
namespace {

// Markdown may open with an HTML comment or a logo too.
bool is_xml(const Source& source) {
  std::string_view text = source.bytes();
  if (lower_case(source.name()).ends_with(".md") && text.find("<ODM") == std::string_view::npos) return false;
  while (trim(text).starts_with("<!--") && text.find("-->") != std::string_view::npos) {
    text.remove_prefix(text.find("-->") + 3);
  }
  return trim(text).starts_with('<');
}

}  // namespace

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  return is_xml(source) ? is_cdisc(source) : !source.fault() && is_mach(source);
}

Schema decode(const Source& source, DecodeContext& /*context*/) {
  if (trim(source.bytes()).empty()) throw InputError({&source, 0}, "The file is empty.");
  return is_xml(source) ? read_cdisc(source) : read_mach(source);
}

}  // namespace coremodels::odm
