// The schema as a whole, its enums and its types.
#include "core/text/yaml.hpp"
#include "formats/linkml/keys.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/linkml/writer.hpp"

namespace coremodels::linkml {
namespace {

// An NCName.
std::string schema_name(std::string_view name) {
  std::string legal = to_identifier(name.empty() ? "schema" : name);
  if (legal.size() != name.size()) return legal;
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at] == '-' || name[at] == '.') legal[at] = name[at];
  }
  return legal;
}

// An enum whose values are unknown offline is an alias in the model.
bool is_open_enum(const Type& type) {
  return std::ranges::any_of(
      type.facts, [](const Fact& fact) { return fact.feature == Feature::NativeConstraint && opens_enum(fact.key); });
}

}  // namespace

Value encode(const Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (keeps_layout(schema)) return yaml_text(write_in_layout(schema, tally));
  return yaml_text(Writer(schema, options.style, tally, false).write_schema());
}

Writer::Writer(const Schema& schema, Style style, Tally& tally, bool for_layout)
    : schema_(schema),
      style_(style),
      tally_(tally),
      is_native_(schema.format == kName),
      for_layout_(for_layout),
      name_(schema_name(schema.name)),
      names_(schema, for_layout),
      iris_(schema, name_),
      inheritance_(schema) {}

Value Writer::write_schema() {
  std::vector<Member> classes;
  std::vector<Member> enums;
  std::vector<Member> types;
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    const Type& type = schema_.types[id];
    tally_.keep_named(type, type.name, names_.of(id), type.anonymous);
    if (type.is(Type::Kind::Record)) {
      classes.push_back({names_.of(id), write_class(id)});
    } else if (type.is(Type::Kind::Taxonomy) || (is_native_ && is_open_enum(type))) {
      enums.push_back({names_.of(id), write_enum(id)});
    } else {
      types.push_back({names_.of(id), write_type(id)});
    }
  }
  std::move(helper_classes_.begin(), helper_classes_.end(), std::back_inserter(classes));
  std::move(helper_types_.begin(), helper_types_.end(), std::back_inserter(types));

  Value document = write_header();
  document.add("prefixes", iris_.prefixes());
  document.erase("default_prefix");
  document.add("default_prefix", iris_.default_prefix());
  document.add("default_range", "string");
  document.add("imports", Value::strings({"linkml:types"}));
  if (!classes.empty()) document.add("classes", Value::object(std::move(classes)));
  if (!enums.empty()) document.add("enums", Value::object(std::move(enums)));
  if (!types.empty()) document.add("types", Value::object(std::move(types)));
  return document;
}

Value Writer::write_header() {
  Value header;
  header.add("id", iris_.id());
  if (iris_.id_mapping() != nullptr) tally_.keep(*iris_.id_mapping());
  header.add("name", name_);
  write_metadata(schema_.facts, "", header);
  if (const Fact* version = find(schema_.facts, Feature::Version);
      version != nullptr && !version->value.text().empty()) {
    header.add("version", version->value.text());
    tally_.keep(*version);
  }
  return header;
}

Value Writer::write_enum_head(TypeId id) {
  Value body = Value::object();
  write_metadata(schema_.types[id].facts, "enum_uri", body);
  return body;
}

Value Writer::write_enum(TypeId id) {
  const Type& type = schema_.types[id];
  Value body = write_enum_head(id);
  tally_.keep(type.aliased);
  Value values;
  for (const Term& term : type.terms) {
    tally_.keep(term);
    values.add(term.name, is_python_member(term.name) ? Value() : write_term(term));
  }
  if (!values.is_null()) {
    body.add("permissible_values", loadable(std::move(values)));
  } else if (type.is(Type::Kind::Taxonomy)) {
    tally_.note(type, Cause::EnumNotEnforced, "LinkML takes any text for an enum with no values.");
  }
  return body;
}

Value Writer::write_term(const Term& term) {
  Value body = Value::object();
  write_metadata(term.facts, "meaning", body);
  return body;
}

Value Writer::write_type(TypeId id) {
  const Type& alias = schema_.types[id];
  const Shape& shape = alias.aliased;
  Value body = Value::object();
  tally_.keep(shape);
  if (shape.is(Shape::Kind::Scalar)) body.add("typeof", scalar_type(shape));
  if (shape.is(Shape::Kind::Reference)) body.add("typeof", names_.of(shape.target));
  write_metadata(alias.facts, "", body);
  write_metadata(shape.facts, "", body);
  write_value_constraints(schema_, shape, tally_, body);
  return body;
}

}  // namespace coremodels::linkml
