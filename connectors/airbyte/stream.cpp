#include "connectors/airbyte/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "connectors/airbyte/airbyte.hpp"
#include "connectors/airbyte/mappers.hpp"
#include "core/compare/digests.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/jsonschema/reader.hpp"

namespace coremodels::airbyte {
namespace {

struct AirbyteType {
  std::string_view well_known;  // in WellKnownTypes.json
  std::string_view annotation;  // as `airbyte_type`
  Scalar scalar;
};

constexpr auto kTypes = std::to_array<AirbyteType>({
    {"String", "", {Primitive::String}},
    {"BinaryData", "", {Primitive::Bytes}},
    {"Boolean", "", {Primitive::Boolean}},
    {"Date", "date", {Primitive::Date}},
    {"Number", "number", Scalar::floating(0)},
    {"Integer", "integer", Scalar::integer(0)},
    {"", "big_integer", Scalar::integer(0)},
    {"", "big_number", {Primitive::Decimal}},
    {"TimestampWithTimezone", "timestamp_with_timezone", Scalar::temporal(Primitive::Timestamp, true)},
    {"TimestampWithoutTimezone", "timestamp_without_timezone", Scalar::temporal(Primitive::Timestamp, false)},
    {"TimeWithTimezone", "time_with_timezone", Scalar::temporal(Primitive::Time, true)},
    {"TimeWithoutTimezone", "time_without_timezone", Scalar::temporal(Primitive::Time, false)},
});

std::optional<Scalar> well_known_type(std::string_view reference) {
  for (const AirbyteType& type : kTypes) {
    if (reference == fmt::format("WellKnownTypes.json#/definitions/{}", type.well_known)) return type.scalar;
  }
  return std::nullopt;
}

// The annotation refines a type of its own kind. On any other it stays a fact, so that neither can change unseen.
void apply_airbyte_type(Shape& shape, const Value& schema) {
  const Value& annotation = schema["airbyte_type"];
  if (annotation.text().empty()) return;
  const auto* type = find_where(kTypes, [&](const AirbyteType& row) { return row.annotation == annotation.text(); });
  const bool refines = type != nullptr && jsonschema::type_name_of(shape.scalar) != "boolean" &&
                       type->scalar.is_numeric() == shape.scalar.is_numeric();
  if (!refines) {
    shape.facts.emplace_back(Feature::NativeType, annotation, annotation.where);
  } else if (!shape.is(Primitive::Integer)) {
    shape.scalar = type->scalar;
  }
}

// The stream's record at the root of a normalised schema of its own. A schema that names no field gives an empty one.
Schema read_fields(const Value& json_schema, const std::string& name) {
  static const Value anything = Value::object();
  if (!json_schema.is_null() && !json_schema.is_object()) {
    throw InputError(json_schema.where,
                     fmt::format("A stream's schema must be an object, not {}.", describe(json_schema.kind())));
  }
  Schema schema;
  const jsonschema::Dialect dialect{.lenient = true, .built_in = well_known_type, .refine = apply_airbyte_type};
  schema.root = jsonschema::Reader(schema, json_schema.is_null() ? anything : json_schema, nullptr, dialect)
                    .read_document({name, name});
  Tally unreported(1, kVendor);
  lowering::normalise(schema, unreported);
  if (schema.types[*schema.root].is(Type::Kind::Record)) return schema;

  // Alternatives or a map: a record that has to match them gathers their fields and rules.
  Type record;
  record.facts.emplace_back(Feature::OpenContent, std::vector{Shape::any({})}, Span{});
  record.facts.emplace_back(Feature::AllOf, std::vector{Shape::reference(*schema.root, {})}, Span{});
  schema.root = schema.add(std::move(record));
  lowering::normalise(schema, unreported);
  return schema;
}

// A name for a top-level field, and a list of names for a nested one. Null for no path.
Value field_path(const Value& path) {
  if (path.is_array() && path.items().size() == 1) return field_path(path.items().front());
  const bool is_path =
      path.is_array() ? std::ranges::all_of(path.items(), &Value::is_string) : path.is_string() || path.is_null();
  if (!is_path) throw InputError(path.where, "A key or cursor must name its fields with strings.");
  return path.text().empty() && path.items().empty() ? Value() : path;
}

Value key_of(const Value& paths) {
  Value key;
  for (const Value& path : paths.is_array() ? paths.items() : std::vector{paths}) {
    if (Value field = field_path(path); !field.is_null()) key.push(std::move(field));
  }
  return key;
}

Value cursor_of(const Value& path) {
  Value field = field_path(path);
  return field.is_null() ? field : Value::array({std::move(field)});
}

// The configured one rules. The source's own is kept beside it where it differs, so that neither can move unseen.
void add_choice_of_fields(Feature feature, const Value& configured, const Value& from_source, Type& stream) {
  const Value& ruling = configured.is_null() ? from_source : configured;
  if (!ruling.is_null()) stream.facts.emplace_back(feature, ruling, stream.where);
  if (!from_source.is_null() && members_of(from_source) != members_of(ruling)) {
    stream.facts.emplace_back(feature, from_source, stream.where, "source-defined");
  }
}

void apply_settings(const Entry& entry, Type& stream) {
  add_choice_of_fields(Feature::PrimaryKey, key_of(member(entry.settings, "primary_key")),
                       key_of(member(entry.stream, "source_defined_primary_key")), stream);
  add_choice_of_fields(Feature::Cursor, cursor_of(member(entry.settings, "cursor_field")),
                       cursor_of(member(entry.stream, "default_cursor_field")), stream);
  if (!has(stream.facts, Feature::Cursor) && member(entry.stream, "source_defined_cursor").is_true()) {
    stream.facts.emplace_back(Feature::Cursor, Value(), stream.where, "source-defined");
  }
  if (entry.settings["fieldSelectionEnabled"].is_true()) {
    std::unordered_set<std::string> selected;
    for (const Value& field : entry.settings["selectedFields"].items()) {
      if (!field["fieldPath"].items().empty()) selected.insert(field["fieldPath"].items().front().text());
    }
    std::erase_if(stream.elements, [&](const Element& field) { return !selected.contains(field.name); });
  }
  add_mappers(entry.settings, stream);
}

Value metadata_of(const Entry& entry) {
  Value metadata = Value::object();
  const auto copy = [&](const Value& from, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (const Value& value = member(from, key); !value.is_null()) metadata.add(key, value);
    }
  };
  copy(entry.stream,
       {"name", "namespace", "supported_sync_modes", "source_defined_cursor", "is_resumable", "is_file_based"});
  copy(entry.settings, {"sync_mode", "destination_sync_mode", "alias_name"});
  copy(entry.connection, {"prefix", "namespace_definition", "namespace_format"});
  return metadata;
}

}  // namespace

Estate read_stream(const Entry& entry, NativeTypes& native_types) {
  const Value& name = entry.stream["name"];
  const Value& space = entry.stream["namespace"];
  if (!name.is_string()) throw InputError(entry.stream.where, "A stream must be an object with a string 'name'.");
  if (!space.is_string() && !space.is_null()) throw InputError(space.where, "A stream's 'namespace' must be a string.");
  const Value& json_schema = member(entry.stream, "json_schema");
  Schema own = read_fields(json_schema, name.text());
  Type& stream = own.types[own.root.value()];
  const bool declares_fields = !stream.elements.empty();
  stream.name = name.text();
  stream.scope = space.text();
  stream.where = name.where;
  stream.anonymous = false;
  apply_settings(entry, stream);
  native_types.add(json_schema, stream, own);
  stream.facts.emplace_back(Feature::Mixin, metadata_of(entry), stream.where, kVendor);
  apply_mappers(stream);
  const std::string subject = field_subject(space.text().empty() ? "" : subject_part(space.text()), name.text());
  const TypeId root = own.root.value();
  Estate estate;
  estate.datasets.push_back({Graft(std::move(own), estate.schema).copy_type(root, subject), declares_fields});
  return estate;
}

}  // namespace coremodels::airbyte
