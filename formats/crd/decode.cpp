#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml_stream.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/crd/crd.hpp"
#include "formats/jsonschema/embedded.hpp"

namespace coremodels::crd {
namespace {

bool is_definition(const Value& document) {
  return document["kind"].is_text("CustomResourceDefinition") && document["spec"].is_object();
}

// `kubectl get` gives a list.
std::vector<const Value*> definitions_in(const Value& document) {
  std::vector<const Value*> found;
  if (is_definition(document)) found.push_back(&document);
  for (const Value& item :
       document["kind"].text().ends_with("List") ? std::span(document["items"].items()) : std::span<const Value>()) {
    if (is_definition(item)) found.push_back(&item);
  }
  return found;
}

// Those that reject data become rules: one for each expression, and for each kind of uniqueness.
void read_extensions(Facts& notes, Shape* shape) {
  Facts& rules = shape != nullptr ? shape->facts : notes;
  const auto take_note = [&](std::string_view key) {
    Facts taken =
        take_if(notes, [&](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == key; });
    return taken.empty() ? std::nullopt : std::optional(std::move(taken.front()));
  };
  if (const std::optional<Fact> validations = take_note("x-kubernetes-validations")) {
    for (const Value& rule : validations->value.items())
      rules.emplace_back(Feature::NativeConstraint, rule["rule"], rule.where, "CEL");
  }
  if (const std::optional<Fact> keys = take_note("x-kubernetes-list-map-keys")) {
    std::vector<std::string> names = keys->value.texts();
    std::sort(names.begin(), names.end());
    rules.emplace_back(Feature::NativeConstraint, Value::strings(names), keys->where, "unique by");
  }
  const Fact* list_type = find(notes, Feature::NativeNote, "x-kubernetes-list-type");
  if (list_type != nullptr && list_type->value.is_text("set") && !has(rules, Feature::UniqueItems))
    rules.emplace_back(Feature::UniqueItems, true, list_type->where);
  const std::optional<Fact> either = shape != nullptr ? take_note("x-kubernetes-int-or-string") : std::nullopt;
  if (!either || !either->value.is_true() || !shape->is(Shape::Kind::Any) || has(rules, Feature::AllOf)) return;
  shape->kind = Shape::Kind::Union;
  shape->nullable = false;
  shape->members = {Shape::of(Scalar::integer(0), either->where), Shape::of({}, either->where)};
}

struct Version {
  const Value* spec;
  const Value* own;
  Member schema;  // under the name of its type
};

std::vector<Version> versions_of(const Value& definition) {
  const Value& spec = definition["spec"];
  const Value& kind = spec["names"]["kind"];
  if (!kind.is_string()) throw InputError(spec.where, "The CustomResourceDefinition needs spec.names.kind.");
  std::vector<Version> versions;
  // The form of v1beta1 may have one version, and one schema for all.
  const auto add = [&](const Value& own, const Value& name) {
    if (name.text().empty()) throw InputError(own.where, "A version needs a name.");
    Value schema = (own["schema"].is_object() ? own["schema"] : spec["validation"])["openAPIV3Schema"];
    if (!schema.is_object())
      schema = Value::object({{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}});
    if (schema.where.source == nullptr) schema.where = own.where;
    versions.push_back({&spec, &own, {fmt::format("{}.{}", kind.text(), name.text()), std::move(schema), own.where}});
  };
  for (const Value& version : spec["versions"].items()) add(version, version["name"]);
  if (versions.empty()) add(spec, spec["version"]);
  return versions;
}

void add_notes(const Version& version, Type& type) {
  const Value& spec = *version.spec;
  const Value& own = *version.own;
  const bool is_only = version.own == version.spec;
  const auto note = [&](const std::string& key, const Value& value, Span where) {
    if (!value.is_null())
      type.facts.emplace_back(Feature::NativeNote, value, where.source != nullptr ? where : own.where, key);
  };
  type.scope = spec["group"].text();
  note(kServed, is_only || own["served"].is_true(), own["served"].where);
  note(kStorage, is_only || own["storage"].is_true(), own["storage"].where);
  note(kScope, spec["scope"].is_string() ? spec["scope"] : "Namespaced", spec["scope"].where);
  note(kGroup, spec["group"], spec["group"].where);
  note(kPlural, spec["names"]["plural"], spec["names"]["plural"].where);
  if (own["deprecated"].is_true()) type.facts.emplace_back(Feature::Deprecated, true, own["deprecated"].where);
  for (const Value* holder : {&own, &spec}) {
    for (const Member& member : holder->members()) {
      const bool is_read = is_one_of(member.key, {"name", "schema", "deprecated", "version", "versions", "validation"});
      if (!is_read && find(type.facts, Feature::NativeNote, member.key) == nullptr)
        note(member.key, member.value, member.where);
    }
  }
}

}  // namespace

bool recognises(const Source& /*source*/, const Value& tree) { return !definitions_in(tree).empty(); }

Schema decode(const Source& source, DecodeContext& context) {
  RepeatedKeys repeated;
  const std::vector<Value> documents = parse_documents(source, &repeated);
  Schema schema;
  std::vector<Version> versions;
  for (const Value& document : documents) {
    const std::vector<const Value*> definitions = definitions_in(document);
    for (const Value* definition : definitions)
      std::ranges::move(versions_of(*definition), std::back_inserter(versions));
    if (!definitions.empty()) continue;
    schema.facts.emplace_back(Feature::Unread, Value(), document.where).explanation =
        "The document is no CustomResourceDefinition, and is passed over.";
  }
  if (versions.empty()) throw InputError(documents.front().where, "The file holds no CustomResourceDefinition.");
  schema.name = versions.front().spec == versions.back().spec ? (*versions.front().spec)["names"]["kind"].text()
                                                              : stem_of(source.name());

  jsonschema::EmbeddedSchemas schemas(schema, documents.front(), context, jsonschema::Draft::V7);
  schemas.add_named(collect(versions, [](const Version& version) { return &version.schema; }));
  schemas.finish();
  for (Type& type : schema.types) {
    read_extensions(type.facts, type.is(Type::Kind::Alias) ? &type.aliased : nullptr);
    for (Element& element : type.elements) read_extensions(element.facts, &element.shape);
    walk(type, [](Shape& shape) { read_extensions(shape.facts, &shape); });
  }
  for (const Version& version : versions)
    add_notes(version, schema.types[schemas.read(version.schema.value, "").target]);
  note_repeated_keys(repeated, schema);
  return schema;
}

}  // namespace coremodels::crd
