#include "formats/sql/sql.hpp"

#include "formats/sql/domains.hpp"
#include "formats/sql/write/script.hpp"

namespace coremodels::sql {
namespace {

Target target_for(const EncodeOptions& options) {
  return {.dialect = dialect_of(options.vendor),
          .style = options.style,
          .nested = options.nested,
          .has_package = !options.package.empty()};
}

}  // namespace

const Format& format() {
  static constexpr auto kExtensions = std::to_array<std::string_view>({".sql", ".ddl"});
  static const auto kVendors = [] {
    std::vector<Vendor> vendors;
    for (const Dialect* row : listed_dialects()) vendors.push_back({row->name, row->title});
    return vendors;
  }();
  static const Format kFormat{
      .name = kName,
      .title = "SQL",
      .extensions = kExtensions,
      .vendors = kVendors,
      .holds =
          "tables, keys, enums, arrays, nested records, JSON columns, bounds, lengths, patterns, defaults, "
          "descriptions, mappings",
      .recognises = recognises,
      .decode = decode,
      .lower = [](Schema& schema, const EncodeOptions& options,
                  Tally& tally) { lower(schema, target_for(options), tally); },
      .encode = [](const Schema& schema, const EncodeOptions& options,
                   Tally& tally) { return Value(encode(schema, target_for(options), tally)); },
      .reads_bytes = true,
      .evolution = &kEvolution,
      .domains = &kDomains,
      .idiom = {.types = Case::Snake, .fields = Case::Snake, .has_packages = true, .follow = follow_names},
  };
  return kFormat;
}

}  // namespace coremodels::sql
