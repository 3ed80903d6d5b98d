#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/text/yaml.hpp"
#include "core/transform/accounting.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/common/semantic/prefixes.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odcs/versions.hpp"
#include "formats/odcs/vocabulary.hpp"
#include "formats/odcs/writer.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::odcs {

void lower(Schema& schema, const EncodeOptions& /*options*/, Tally& tally) {
  if (schema.format == kName) return;
  lowering::reduce_to_records(schema, tally);
  const auto offers_record = [&](const Shape& shape) {
    return shape.is(Shape::Kind::Union) && schema.reaches_record(shape);
  };
  lowering::wrap_nested(schema, tally,
                        [&](const Shape& /*container*/, const Shape& inner) { return offers_record(inner); });
  lowering::split_unions(schema, tally, offers_record);
}

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  return yaml_text(Writer(schema, options, tally).write_contract());
}

Writer::Writer(const Schema& schema, const EncodeOptions& options, Tally& tally)
    : schema_(schema), tally_(tally), is_native_(schema.format == kName) {
  const Fact* own = is_native_ ? find(schema.facts, Feature::Spelling, kApiVersion) : nullptr;
  version_ = own != nullptr ? own->value.text() : fmt::format("v{}", kVersions.front());
  if (!options.version.empty()) version_ = "v" + options.version;
  changes_version_ = own != nullptr && !own->value.is_text(version_);
  is_3_2_ = version_ >= "v3.2";
  name_objects();
  give_ids();
  if (is_native_) return;
  const Fact* origin = schema.format == "sql" ? sql::native::find(schema.facts, sql::native::kDialect) : nullptr;
  if (origin != nullptr) dialect_ = &sql::dialect_of(origin->value.text());

  // A key is a table's, so a named record with one is an object of the contract.
  std::vector<TypeId> tables;
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    for (const Fact& fact : schema.types[id].facts) {
      const bool is_key = fact.feature == Feature::PrimaryKey || fact.feature == Feature::UniqueKey || is_link(fact);
      if (is_key && !schema.types[id].anonymous) tables.push_back(id);
      if (is_link(fact)) tables.push_back(fact.shapes.front().target);
    }
  }
  inlining_.emplace(schema, schema.root, tables);
}

void Writer::name_objects() {
  if (!is_native_) {
    names_ = NameScope().claim_all(requests_for_flat_types(schema_, "_"));
    return;
  }
  for (const Type& type : schema_.types) names_.push_back(type.name);
}

Value Writer::finish(keyed::Writer& out) const {
  if (!changes_version_) return out.finish();
  return out.finish([this](std::string_view key, const Value& value) { return adapt_to_version(key, value, is_3_2_); });
}

Value Writer::write_contract() {
  const Facts& facts = schema_.facts;
  keyed::Writer out(facts, is_native_, tally_);
  out.put(kApiVersion, version_);
  out.put("kind", "DataContract");
  out.put("id", schema_.name);
  out.put("name", schema_.name);
  out.put_fact("name", find(facts, Feature::Label));
  out.put("version", "1.0.0");
  if (const Fact* version = find(facts, Feature::Version); version != nullptr && version->value.is_string()) {
    out.put_fact("version", version);
  }
  if (!is_native_ || !is_3_2_) out.put("status", "draft");
  keyed::Writer description(facts, is_native_, tally_, "description.");
  description.put_fact("purpose", find(facts, Feature::Description));
  out.put("description", description.finish());

  const auto add_object = [&](TypeId id) { out.push("schema", write_object(id)); };
  if (inlining_) inlining_->for_each_standalone(add_object);
  for (TypeId id = 0; is_native_ && id < schema_.types.size(); ++id) {
    if (!schema_.types[id].anonymous) add_object(id);
  }
  fill_annotations(facts, out, false);
  if (is_native_) out.state(statement(kSqlDialect));
  if (dialect_ != &sql::kStandard)
    out.push("customProperties", Value::object({{"property", kSqlDialect}, {"value", dialect_->name}}));
  return finish(out);
}

Value Writer::write_object(TypeId id) {
  const Type& type = schema_.types[id];
  tally_.keep_named(type, type.name, names_[id], type.anonymous);
  keyed::Writer out(type.facts, is_native_, tally_);
  if (const auto ids = ids_.find(&type); ids != ids_.end()) out.put("id", ids->second.object);
  out.put("name", names_[id]);
  if (!out.has_layout()) out.put("logicalType", "object");
  if (schema_.format == "sql" && type.is(Type::Kind::Record)) {
    out.put("physicalName", type.name);
    out.put("physicalType", "table");
  }
  fill_texts(type.facts, find(type.facts, Feature::Description), type.name, out);
  fill_annotations(type.facts, out);
  if (type.is(Type::Kind::Taxonomy)) {
    tally_.note(type, Cause::Wrapped, "The enum is written as an object with the single property 'value'.");
    const Shape reference = Shape::reference(id, type.where);
    keyed::Writer value(reference.facts, false, tally_);
    value.put("name", "value");
    value.put("logicalType", "string");
    value.put("required", true);
    fill_values({reference, &type}, value);
    out.push("properties", value.finish());
    return finish(out);
  }
  PropertyKeys keys = take_property_keys(type);
  if (!type.elements.empty()) out.hold_place_for("properties");
  fill_object_keys(id, keys, out);
  fill_properties(type, keys, out);
  return finish(out);
}

void Writer::fill_properties(const Type& record, const PropertyKeys& keys, keyed::Writer& out) {
  const std::vector<const Fact*> descriptions = keyed::give_up_choices(record, tally_);
  for (std::size_t at = 0; at < descriptions.size(); ++at) {
    out.push("properties", write_property(record, record.elements[at], descriptions[at], keys));
  }
}

Value Writer::write_property(const Type& record, const Element& element, const Fact* description,
                             const PropertyKeys& keys) {
  tally_.keep(element);
  account_for_presence(schema_, element, tally_);
  keyed::Writer out(element.facts, is_native_, tally_);
  if (const auto ids = ids_.find(&record); ids != ids_.end() && ids->second.properties.contains(element.name)) {
    out.put("id", ids->second.properties.at(element.name));
  }
  out.put("name", element.name);
  Site site = enter(element.shape);
  if (const Fact* column =
          dialect_ != &sql::kStandard ? sql::native::find(element.facts, sql::native::kColumn) : nullptr) {
    const sql::native::ColumnSpelling spelling{column->value};
    if (spelling.type() != nullptr && !spelling.is_serial()) site.column_type = spelling.type()->text();
  }
  if (description == nullptr && site.target != nullptr) description = find(site.target->facts, Feature::Description);
  fill_texts(element.facts, description, element.name, out);
  fill_type(site, out);
  // The null that a JSON column holds is a value to its table.
  const bool is_json_column = element.shape.is(Shape::Kind::Any) && !schema_.tells_absent_from_null;
  if (element.always_has_value() || (element.required && is_json_column)) {
    out.put("required", true);
    out.state(statement("required"));
  } else if (element.required && schema_.tells_absent_from_null) {
    tally_.note(element, Cause::AbsentAsNull, "The value may be null, which ODCS does not tell from an absent one.");
  }
  fill_property_keys(record, element, keys, out);
  out.put_fact("examples", find(element.facts, Feature::Examples));
  fill_annotations(element.facts, out);
  fill_nested(site, out);
  return finish(out);
}

Value Writer::write_item(const Shape& shape, const char* name) {
  keyed::Writer out(shape.facts, is_native_, tally_);
  if (name != nullptr) out.put("name", name);
  const Site site = enter(shape);
  const Fact* description = find(shape.facts, Feature::Description);
  if (description == nullptr && site.target != nullptr) description = find(site.target->facts, Feature::Description);
  fill_texts(shape.facts, description, site.target != nullptr ? site.target->name : "", out);
  fill_type(site, out);
  out.put("required", !shape.nullable);
  if (!shape.nullable) out.state(statement("required"));
  out.put_fact("examples", find(shape.facts, Feature::Examples));
  // An item has no meaning beside its type's.
  const bool speaks_for_type = !is_native_ && name == nullptr && site.target != nullptr && shape.facts.empty();
  fill_annotations(speaks_for_type ? site.target->facts : shape.facts, out);
  fill_nested(site, out);
  return finish(out);
}

void Writer::fill_texts(const Facts& facts, const Fact* description, std::string_view name, keyed::Writer& out) {
  if (const Fact* label = find(facts, Feature::Label)) {
    if (is_native_ || !label->value.is_text(name)) out.put("businessName", label->value);
    tally_.keep(*label);
  }
  out.put_fact("description", description);
}

bool Writer::fill_synonyms(const Fact& aliases, keyed::Writer& out) {
  if (!(out.has_layout() && !changes_version_ ? out.source_has("synonyms") : is_3_2_)) return false;
  tally_.keep(aliases);
  for (const Value& alias : aliases.value.items()) {
    if (out.state(statement("synonym", alias))) out.push("synonyms", Value::object({{"synonym", alias}}));
  }
  return true;
}

void Writer::fill_annotations(const Facts& facts, keyed::Writer& out, bool takes_synonyms) {
  for (const Fact* mapping : semantic::iri_mappings(facts)) {
    tally_.keep(*mapping);
    if (!out.state(statement("mapping", mapping->value))) continue;
    out.push("authoritativeDefinitions", Value::object({{"url", mapping->value}, {"type", kOntology}}));
  }
  for (const CustomProperty& known : kCustomProperties) {
    const Fact* fact = find(facts, known.feature);
    if (fact == nullptr || (fact->feature == Feature::Aliases && takes_synonyms && fill_synonyms(*fact, out))) continue;
    tally_.keep(*fact);
    if (!out.state(statement(known.name, fact->value))) continue;
    out.push("customProperties", Value::object({{"property", known.name}, {"value", fact->value}}));
  }
}

}  // namespace coremodels::odcs
