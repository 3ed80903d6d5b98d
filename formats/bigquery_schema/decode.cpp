#include <fmt/core.h>

#include <map>
#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "formats/bigquery_schema/bigquery_schema.hpp"
#include "formats/bigquery_schema/vocabulary.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/values.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::bigquery_schema {
namespace {

constexpr std::string_view kTypes =
    "STRING|BYTES|INTEGER|INT64|FLOAT|FLOAT64|NUMERIC|DECIMAL|BIGNUMERIC|BIGDECIMAL|BOOLEAN|BOOL|TIMESTAMP|DATE|TIME|"
    "DATETIME|INTERVAL|GEOGRAPHY|JSON|RANGE|RECORD|STRUCT";
constexpr std::string_view kKeysOfType = "type|maxLength|precision|scale|rangeElementType";
// They move as rows come and go, or repeat the table's name.
constexpr std::string_view kKeysOfState =
    "kind|etag|id|selfLink|creationTime|lastModifiedTime|expirationTime|num*|streamingBuffer|location|tableReference";

bool is_record(const Value& field) { return is_one_of(upper_case(field["type"].text()), {"RECORD", "STRUCT"}); }
bool is_resource(const Value& node) {
  return node["schema"]["fields"].is_array() || node["tableReference"].is_object();
}

const std::string& text_of(const Value& holder, std::string_view key) {
  const Value& value = holder[key];
  if (value.is_string() && !value.text().empty()) return value.text();
  throw InputError(value.is_null() ? holder.where : value.where, fmt::format("A field needs a '{}', as text.", key));
}

const std::vector<Value>& list_of(const Value& holder, std::string_view key) {
  const Value& value = holder[key];
  if (!value.is_null() && !value.is_array()) throw InputError(value.where, fmt::format("'{}' must be a list.", key));
  return value.items();
}

void add_note(const Member& member, Facts& facts) {
  if (!member.value.is_null()) facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
}

class Decoder {
 public:
  Schema decode(const Source& source) {
    RepeatedKeys repeated;
    const Value root = parse_json(source, &repeated);
    schema_.name = stem_of(source.name());
    const bool is_listed = !root.items().empty() && is_resource(root.items().front());
    if (!root.is_array() && !is_resource(root) && !root["fields"].is_array())
      throw InputError(root.where, "A BigQuery schema is a list of fields, a table resource, or a list of those.");
    const std::span<const Value> tables = is_listed ? root.items() : std::span(&root, 1);
    for (const Value& table : tables) declare(table);
    for (TypeId id = 0; id < tables.size(); ++id) read_table(tables[id], schema_.types[id]);
    for (TypeId id = 0; id < tables.size(); ++id) read_keys(tables[id]["tableConstraints"], schema_.types[id]);
    if (is_listed) schema_.facts.emplace_back(Feature::Spelling, true, root.where, std::string(kListed));
    if (!is_listed) schema_.root = 0;
    note_repeated_keys(repeated, schema_);
    return std::move(schema_);
  }

 private:
  void declare(const Value& table) {
    const Value& reference = table["tableReference"];
    Type type;
    type.where = table.where;
    type.path = type.name = reference["tableId"].is_string() ? reference["tableId"].text() : schema_.name;
    type.scope = reference["datasetId"].text();
    if (!type.scope.empty()) type.facts.emplace_back(Feature::Namespace, type.scope, type.where);
    if (!ids_.try_emplace({type.scope, type.name}, schema_.types.size()).second)
      throw InputError(type.where, fmt::format("'{}' is defined a second time.", type.qualified_name()));
    if (!names_.insert(type.name).second) type.path = type.qualified_name();
    schema_.add(std::move(type));
  }

  void read_table(const Value& table, Type& type) {
    if (!is_resource(table)) {
      if (!table.is_array() && !table["fields"].is_array()) throw InputError(table.where, "A table needs a 'schema'.");
      return read_fields(table.is_array() ? table.items() : table["fields"].items(), type);
    }
    Value state = Value::object();
    for (const Member& member : table.members()) {
      if (member.key == "description" && member.value.is_string()) {
        sql::add_description(type.facts, {member.value.text(), member.where});
      } else if (sql::matches_any(member.key, kKeysOfState) ||
                 (member.key == "type" && member.value.is_text("TABLE"))) {
        state.add(member.key, member.value);
      } else if (!is_one_of(member.key, {"schema", "tableConstraints"})) {
        add_note(member, type.facts);
      }
    }
    type.facts.emplace_back(Feature::Spelling, std::move(state), type.where, std::string(kResource));
    read_fields(list_of(table["schema"], "fields"), type);
  }

  void read_fields(const std::vector<Value>& fields, Type& record) {
    const DepthGuard guard(depth_, record.where);
    std::unordered_set<std::string> names;
    for (const Value& field : fields) {
      Element element;
      element.name = text_of(field, "name");
      element.where = field["name"].where;
      if (!names.insert(lower_case(element.name)).second)
        throw InputError(element.where, fmt::format("'{}' already has a field '{}'.", record.path, element.name));
      element.shape = is_record(field) ? read_record(field, record) : read_type(field);
      read_mode(field["mode"], element);
      read_rest(field, element);
      record.elements.push_back(std::move(element));
    }
  }

  Shape read_record(const Value& field, const Type& owner) {
    Type record;
    record.where = field["type"].where;
    record.name = nested_type_name(owner.name, field["name"].text());
    record.scope = owner.scope;
    record.path = owner.path + "." + field["name"].text();
    record.anonymous = true;
    record.facts.emplace_back(Feature::Spelling, Value(), record.where, std::string(sql::native::kMembers));
    Shape shape = Shape::reference(schema_.add(std::move(record)), field["type"].where);
    shape.defines_target = true;
    read_fields(list_of(field, "fields"), schema_.types[shape.target]);
    return shape;
  }

  static Shape read_type(const Value& field) {
    const std::string name = upper_case(text_of(field, "type"));
    const Span where = field["type"].where;
    std::optional<Shape> shape = sql::shape_of(sql_type_of(field), where, sql::kBigQuery);
    if (!shape || !sql::matches_any(name, kTypes)) {
      throw InputError(where,
                       fmt::format("'{}' is no type of BigQuery.{}", name, did_you_mean(name, split(kTypes, '|'))));
    }
    Value keys = Value::object();
    for (const Member& member : field.members()) {
      if (sql::matches_any(member.key, kKeysOfType)) keys.add(member.key, member.value);
    }
    shape->facts.emplace_back(Feature::Spelling, std::move(keys), where, std::string(kTypeKeys));
    return std::move(*shape);
  }

  // A list is empty where it is left out, and holds no null.
  static void read_mode(const Value& given, Element& element) {
    const std::string mode = upper_case(given.text());
    if (!is_one_of(mode, {"", "NULLABLE", "REQUIRED", "REPEATED"}) || !(given.is_null() || given.is_string()))
      throw InputError(given.where, "'mode' must be NULLABLE, REQUIRED or REPEATED.");
    element.required = mode == "REQUIRED";
    if (mode == "REPEATED") element.shape = Shape::list(std::move(element.shape), given.where);
  }

  void read_rest(const Value& field, Element& element) const {
    for (const Member& member : field.members()) {
      if (member.key == "description" && member.value.is_string()) {
        sql::add_description(element.facts, {member.value.text(), member.where});
      } else if (std::optional<Value> constant = constant_of(member, element.shape)) {
        element.facts.emplace_back(Feature::Default, std::move(*constant), member.where);
        element.facts.emplace_back(Feature::Spelling, member.value, member.where, member.key);
      } else if (!sql::matches_any(member.key, kKeysOfType) && !is_one_of(member.key, {"name", "mode", "fields"})) {
        add_note(member, element.facts);
      }
    }
  }

  std::optional<Value> constant_of(const Member& member, const Shape& shape) const {
    if (member.key != kDefault || !member.value.is_string()) return std::nullopt;
    return sql::value_of_text(member.value.text(), shape, schema_, sql::kBigQuery);
  }

  // As the table spells them.
  static Value columns_of(const std::vector<Value>& names, const Type& table) {
    Value columns = Value::array();
    for (const Value& name : names) {
      const Element* column = find_where(
          table.elements, [&](const Element& element) { return lower_case(element.name) == lower_case(name.text()); });
      if (column == nullptr)
        throw InputError(name.where, fmt::format("'{}' has no field '{}' for a key.", table.name, name.text()));
      columns.push(column->name);
    }
    return columns;
  }

  void read_keys(const Value& constraints, Type& table) {
    if (const std::vector<Value>& key = list_of(constraints["primaryKey"], "columns"); !key.empty())
      table.facts.emplace_back(Feature::PrimaryKey, columns_of(key, table), constraints["primaryKey"].where);
    for (const Value& key : list_of(constraints, "foreignKeys")) {
      const Value& other = key["referencedTable"];
      const auto target = ids_.find({other["datasetId"].text(), other["tableId"].text()});
      const std::vector<Value>& pairs = list_of(key, "columnReferences");
      if (target == ids_.end() || pairs.empty()) {
        table.facts.emplace_back(Feature::NativeConstraint, key, key.where, "foreignKeys").explanation = fmt::format(
            "The foreign key is left out: it refers to '{}', which is no table of the file.", other["tableId"].text());
        continue;
      }
      const auto side = [&](std::string_view name, const Type& owner) {
        return columns_of(collect(pairs, [&](const Value& pair) { return pair[name].is_null() ? pair : pair[name]; }),
                          owner);
      };
      table.facts
          .emplace_back(make_foreign_key(side("referencingColumn", table), target->second,
                                         side("referencedColumn", schema_.types[target->second]), key.where))
          .key = key["name"].text();
    }
  }

  Schema schema_;
  std::map<std::pair<std::string, std::string>, TypeId> ids_;  // by dataset and name
  std::unordered_set<std::string> names_;
  int depth_ = 0;
};

}  // namespace

std::string sql_type_of(const Value& field) {
  std::string name = upper_case(field["type"].text());
  if (name == "RANGE") return fmt::format("RANGE<{}>", upper_case(field["rangeElementType"]["type"].text()));
  const bool has_length = name == "STRING" || name == "BYTES";
  const std::string& size = field[has_length ? "maxLength" : "precision"].text();
  if (size.empty() || (!has_length && !sql::matches_any(name, "*NUMERIC|*DECIMAL"))) return name;
  return fmt::format("{}({}{}{})", name, size, field["scale"].text().empty() ? "" : ",", field["scale"].text());
}

// Avro's list of records has the same keys, with no mode and in lower case.
bool recognises(const Source& /*source*/, const Value& tree) {
  const Value& first = tree.items().empty() ? tree : tree.items().front();
  if (first["tableReference"]["tableId"].is_string() || first["kind"].is_text("bigquery#table")) return true;
  if (tree.is_object() && tree.members().size() > 1 && !is_resource(tree)) return false;
  const Value& fields = is_resource(first) ? first["schema"]["fields"] : tree.is_array() ? tree : tree["fields"];
  const auto is_field = [](const Value& field) {
    return field["name"].is_string() && sql::matches_any(upper_case(field["type"].text()), kTypes);
  };
  const auto is_no_avro = [](const Value& field) {
    return !field["type"].is_text("record") || field["mode"].is_string();
  };
  return std::ranges::all_of(fields.items(), is_field) && std::ranges::any_of(fields.items(), is_no_avro) &&
         first["schema"].find("type") == nullptr;
}

Schema decode(const Source& source, DecodeContext& /*context*/) { return Decoder().decode(source); }

}  // namespace coremodels::bigquery_schema
