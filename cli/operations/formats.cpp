#include "cli/operations/formats.hpp"

#include "core/report/markdown.hpp"
#include "core/text/strings.hpp"
#include "core/transform/ledger.hpp"
#include "formats/registry.hpp"

namespace coremodels {

Report list_formats() {
  Report report;
  report.markdown = markdown::table_head({"Format", "Read", "Written", "Vendors or versions", "Holds"});
  for (const Format& format : all_formats()) {
    std::vector<std::string> vendors;
    for (const Vendor& vendor : format.vendors) vendors.emplace_back(vendor.name);
    const std::vector<std::string> versions(format.versions.begin(), format.versions.end());
    const bool is_read = format.decode != nullptr;
    const bool is_written = format.encode != nullptr;
    report.markdown += markdown::row({std::string(format.name), is_read ? "yes" : "no", is_written ? "yes" : "no",
                                      join(vendors.empty() ? versions : vendors, ", "), std::string(format.holds)});
    report.json.slot("formats").push(Value::object({
        {"name", format.name},
        {"aliases", format.alias.empty() ? Value::array() : Value::array({format.alias})},
        {"read", is_read},
        {"write", is_written},
        {"extensions", Value::strings({format.extensions.begin(), format.extensions.end()})},
        {"vendors", Value::strings(vendors)},
        {"versions", Value::strings(versions)},
        {"holds", Value::strings(split(replace_all(format.holds, ", ", ","), ','))},
    }));
  }
  for (const CauseInfo& cause : all_causes()) {
    report.json.slot("ledgerCodes").push(Value::object({{"code", cause.code}, {"kind", name_of(cause.kind)}}));
  }
  return report;
}

}  // namespace coremodels
