#include "connectors/dbt/schema_file.hpp"

#include <map>

#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/entry.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::dbt {
namespace {

// The tables of a source stand under it, as do the versions of a model.
class Sections {
 public:
  Value& add_entry(const Value& resource) {
    Value& section = document_.slot(resource["kind"].text() + "s");
    if (!resource["source"].is_null()) {
      Value& source = parent_in(section, resource["kind"], resource["source"]);
      for (const char* key : {"database", "schema"}) {
        if (!resource[key].is_null()) source.slot(key) = resource[key];
      }
      return add(source.slot("tables"), "name", resource["name"]);
    }
    if (resource["version"].is_null()) return add(section, "name", resource["name"]);
    Value& model = parent_in(section, resource["kind"], resource["name"]);
    if (!resource["latestVersion"].is_null()) model.slot("latest_version") = resource["latestVersion"];
    return add(model.slot("versions"), "v", resource["version"]);
  }

  const Value& document() const { return document_; }

 private:
  static Value& add(Value& list, const char* key, const Value& name) {
    return list.edit_items().emplace_back(Value::object({{key, name}}));
  }

  Value& parent_in(Value& section, const Value& kind, const Value& name) {
    const auto [entry, is_new] = parents_.try_emplace({kind.text(), name.text()}, section.items().size());
    return is_new ? add(section, "name", name) : section.edit_items()[entry->second];
  }

  Value document_ = Value::object({{"version", 2}});
  std::map<std::pair<std::string, std::string>, std::size_t> parents_;
};

}  // namespace

Value write_schema_file(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  Sections sections;
  EntryWriter writer(schema, options.vendor, tally);
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    const Type& type = schema.types[id];
    const Fact* resource = find(type.facts, Feature::Spelling, kResource);
    if (resource == nullptr) continue;
    const Value& metadata = resource->value;
    if (!metadata["package"].is_null()) {
      tally.note(type, Cause::TypeDropped, "It belongs to an installed package, which describes it.");
      continue;
    }
    tally.keep_named(type, type.name, options.vendor == kVendor ? type.name : metadata["name"].text(), type.anonymous);
    Value& entry = sections.add_entry(metadata);
    const Value& table = metadata["table"];
    if (!metadata["source"].is_null() && !table.is_text(metadata["name"].text())) entry.add("identifier", table);
    if (metadata["kind"].is_text("model") && metadata["access"].is_text("public"))
      entry.slot("config").add("access", "public");
    writer.fill(id, entry);
  }
  return yaml_text(sections.document());
}

}  // namespace coremodels::dbt
