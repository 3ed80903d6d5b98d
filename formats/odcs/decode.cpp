#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odcs/reading.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

void check_kind(const Value& root) {
  const Value* kind = root.find("kind");
  if (kind != nullptr && lower_case(kind->text()) != "datacontract") {
    throw InputError(kind->where, "'kind' must be DataContract.");
  }
  if (kind == nullptr && root.find(kApiVersion) == nullptr) {
    throw InputError(root.where, "An ODCS contract needs the keys 'apiVersion' and 'kind'.");
  }
  if (const Value* tables = root.find("dataset"); tables != nullptr && root.find("schema") == nullptr) {
    throw InputError(tables->where,
                     "'dataset' is the layout of ODCS 2. Only 3.0 to 3.2 are read, which have 'schema'.");
  }
}

// Physical types are those of the contract's servers, if these are all of one kind.
const sql::Dialect* dialect_of(const Value& root) {
  std::unordered_set<const sql::Dialect*> dialects;
  for (const Value& server : root["servers"].items()) dialects.insert(&sql::dialect_known_as(server["type"].text()));
  dialects.erase(&sql::kStandard);
  for (const Value& entry : root["customProperties"].items()) {
    if (dialects.empty() && entry["property"].is_text(kSqlDialect))
      return &sql::dialect_known_as(entry["value"].text());
  }
  return dialects.size() == 1 ? *dialects.begin() : &sql::kStandard;
}

void read_annotations(keyed::Reader& keys, Facts& facts) {
  keys.take_text_as(Feature::Label, "businessName", facts);
  keys.take_text_as(Feature::Description, "description", facts);
  read_synonyms(keys, facts);
  read_definitions(keys, facts);
}

// Tools spell out the defaults, which say nothing.
void pass_over_defaults(keyed::Reader& keys, const std::string& name) {
  for (const char* flag : {"partitioned", "criticalDataElement", "primaryKey", "unique"}) {
    if (keyed::as_flag(keys.peek(flag)) == false) keys.take_flag(flag);
  }
  for (const char* position : {"partitionKeyPosition", "primaryKeyPosition"}) {
    if (keys.peek(position).integer() == -1) keys.pass_over(position);
  }
  if (keys.peek("physicalName").is_text(name)) keys.pass_over("physicalName");
}

// Each property's place in the primary key, from 1; 0 for the others. Those that state none come last.
std::vector<std::size_t> key_ranks(const std::vector<Value>& properties) {
  std::vector<std::pair<std::int64_t, std::size_t>> parts;
  for (std::size_t at = 0; at < properties.size(); ++at) {
    const Value stated = keyed::as_number(properties[at]["primaryKeyPosition"]).value_or(Value());
    const std::int64_t position = stated.integer().value_or(-1);
    if (keyed::as_flag(properties[at]["primaryKey"]) == true)
      parts.emplace_back(position < 0 ? INT64_MAX : position, at);
  }
  std::sort(parts.begin(), parts.end());
  std::vector<std::size_t> ranks(properties.size());
  for (std::size_t rank = 0; rank < parts.size(); ++rank) ranks[parts[rank].second] = rank + 1;
  return ranks;
}

// A flag that other keys may imply.
bool read_flag(keyed::Reader& keys, std::string_view key, bool is_implied) {
  if (keys.take_flag(key)) return true;
  if (is_implied) keys.stands_for(key, true);
  return is_implied;
}

class Decoder {
 public:
  Schema decode(const Source& source) {
    RepeatedKeys repeated;
    const Value root = parse_json_or_yaml(source, &repeated);
    keyed::Reader keys(root, "An ODCS contract");
    check_kind(root);
    read_header(keys, stem_of(source.name()));
    dialect_ = dialect_of(root);
    keys.take("schema", Value::Kind::Array);
    const std::vector<Value>& objects = root["schema"].items();
    for (const Value& object : objects) objects_.try_emplace(object["name"].text(), schema_.add({}));
    for (TypeId id = 0; id < objects.size(); ++id) read_object(objects[id], id);
    resolve_relationships(schema_, relationships_);
    keys.finish(schema_.facts);
    note_repeated_keys(repeated, schema_);
    return std::move(schema_);
  }

 private:
  // What a type that is defined in place is called.
  struct Place {
    std::string name;
    std::string path;
  };

  // A property or an item, as far as they are alike.
  struct Content {
    Shape shape;
    Rules rules;
  };

  void read_header(keyed::Reader& keys, const std::string& file_name) {
    Facts& facts = schema_.facts;
    keys.take_text("kind");
    if (const auto version = keys.take_text(kApiVersion); version && version->text().starts_with("v3.")) {
      facts.emplace_back(Feature::Spelling, *version, version->where, std::string(kApiVersion));
    }
    const std::optional<Value> name = keys.take_text("name");
    schema_.name = name && !name->text().empty() ? name->text() : file_name;
    if (!name || name->text().empty()) keys.stands_for("name", schema_.name);
    if (const std::optional<Value> id = keys.take_text("id"); id && !id->is_text(schema_.name)) {
      facts.emplace_back(Feature::NativeNote, *id, id->where, "id");
    }
    keys.take_text_as(Feature::Version, "version", facts);
    if (keys.peek("description").is_object()) {
      keyed::Reader description(*keys.take("description", Value::Kind::Object), "The description", "description.");
      description.take_text_as(Feature::Description, "purpose", facts);
      description.finish(facts);
    } else {
      keys.take_text_as(Feature::Description, "description", facts);
    }
    read_definitions(keys, facts);
    read_custom_properties(keys, facts);
    if (!keys.peek("slaProperties").is_array()) return;
    // One by one, so that a promise about a field which a plan drops does not take the others with it.
    for (const Value& promise : keys.take_entries("slaProperties")) {
      keyed::note_entry(Feature::NativeNote, "slaProperties", promise, facts);
    }
  }

  void read_object(const Value& node, TypeId id) {
    keyed::Reader keys(node, "An object of 'schema'");
    const Value name = keys.need_text("name");
    Type& record = schema_.types[id];
    record.path = record.name = name.text();
    record.where = name.where;
    for (const char* key : {"logicalType", "physicalType"}) {
      if (is_one_of(lower_case(keys.peek(key).text()), {"object", "table"})) keys.pass_over(key);
    }
    pass_over_defaults(keys, record.name);
    read_annotations(keys, record.facts);
    read_custom_properties(keys, record.facts);
    read_properties(keys, id, {});
    read_object_rules(keys, record);
    for (const Value& entry : keys.take_entries("relationships")) relationships_.push_back({&entry, id, std::nullopt});
    keys.finish(record.facts);
  }

  void read_properties(keyed::Reader& owner, TypeId id, const std::unordered_set<std::string>& required) {
    owner.take("properties", Value::Kind::Array);
    const std::vector<Value>& properties = owner.peek("properties").items();
    const auto requests = collect<NameRequest>(properties, [](const Value& property) {
      return NameRequest{keyed::Reader(property, "A property").need_text("name").text()};
    });
    const std::vector<std::string> names = NameScope().claim_all(requests);
    const std::vector<std::size_t> ranks = key_ranks(properties);
    std::vector<Value> key(static_cast<std::size_t>(std::ranges::count_if(ranks, std::identity())));
    for (std::size_t at = 0; at < properties.size(); ++at) {
      read_property(properties[at], id, names[at], ranks[at], required.contains(names[at]));
      if (ranks[at] > 0) (key[ranks[at] - 1] = names[at]).where = properties[at]["primaryKey"].where;
    }
    if (!key.empty()) schema_.types[id].facts.emplace_back(Feature::PrimaryKey, Value::array(key), key.front().where);
  }

  void read_property(const Value& node, TypeId owner, const std::string& name, std::size_t key_rank, bool is_listed) {
    keyed::Reader keys(node, "A property");
    Type& record = schema_.types[owner];
    Element element;
    element.name = name;
    const Value spelled = keys.need_text("name");
    element.where = spelled.where;
    if (!spelled.is_text(name)) {
      element.facts.emplace_back(Feature::NativeNote, spelled, spelled.where, "name").explanation =
          fmt::format("The property '{}' is declared again, so this one is read as '{}'.", spelled.text(), name);
    }
    pass_over_defaults(keys, name);
    Content content =
        read_content(keys, {nested_type_name(record.name, name), record.path + "." + name}, element.facts);
    element.shape = std::move(content.shape);

    if (keys.take_flag("primaryKey")) keys.stands_for("primaryKeyPosition", key_rank);
    const bool key_decides = key_rank > 0 && keys.peek("required").is_null();
    element.required = read_flag(keys, "required", is_listed || content.rules.is_required || key_decides);
    element.shape.nullable = element.shape.is(Shape::Kind::Any) && !element.required;
    if (read_flag(keys, "unique", content.rules.is_unique)) {
      record.facts.emplace_back(Feature::UniqueKey, Value::strings({name}), element.where);
    }
    for (const Value& entry : keys.take_entries("relationships")) {
      relationships_.push_back({&entry, owner, record.elements.size()});
    }
    keys.finish(element.facts);
    record.elements.push_back(std::move(element));
  }

  // An item may be null only where it says so.
  Shape read_item(const Value& node, const Place& place) {
    keyed::Reader keys(node, "An item");
    Facts facts;
    if (is_one_of(keys.peek("name").text(), {"items", "item", "element", "key", "value"})) keys.pass_over("name");
    pass_over_defaults(keys, "");
    Content content = read_content(keys, place, facts);
    Shape& shape = content.shape;
    if (content.rules.is_unique) facts.emplace_back(Feature::Unread, Value(), node.where, "duplicateValues");
    const bool is_stated = keyed::as_flag(keys.peek("required")).has_value();
    const bool takes_null = is_stated ? !keys.take_flag("required") : shape.is(Shape::Kind::Any);
    shape.nullable = takes_null && !content.rules.is_required;
    if (!is_stated) keys.stands_for("required", !shape.nullable);
    keys.finish(facts);
    append(shape.facts, std::move(facts));
    return std::move(shape);
  }

  Content read_content(keyed::Reader& keys, const Place& place, Facts& facts) {
    const DepthGuard guard(depth_, keys.where());
    read_annotations(keys, facts);
    if (const Value& examples = keys.peek("examples"); !examples.items().empty()) {
      facts.emplace_back(Feature::Examples, *keys.take("examples", Value::Kind::Array), examples.where);
    }
    const TypeKeys type = read_type_keys(keys, *dialect_);
    Shape shape = shape_of(type, keys.where());
    const std::unordered_set<std::string> required = read_options(keys, type, shape);
    if (std::optional<Shape> nested = read_structure(keys, type, place, required)) {
      // What the type's name only came near is now spelled out.
      std::erase_if(shape.facts, [&](const Fact& fact) {
        return fact.feature == Feature::NativeType && (fact.key != "physicalType" || !nested->defines_target);
      });
      nested->facts = std::move(shape.facts);
      shape = std::move(*nested);
    }
    Rules rules = read_property_rules(keys, shape, type, facts);
    if (type.states_nothing() && (!rules.terms.empty() || has(rules.constraints, Feature::AllowedValues))) {
      take(shape.facts, Feature::NativeType);  // the values give the type
      if (shape.is(Shape::Kind::Scalar)) shape.kind = Shape::Kind::Any;
    }
    if (!rules.terms.empty()) {
      Shape reference = define(Type::Kind::Taxonomy, place, shape.where);
      schema_.types[reference.target].terms = std::move(rules.terms);
      reference.facts = std::move(shape.facts);
      shape = std::move(reference);
    }
    append(shape.facts, std::move(rules.constraints));
    remember(type, shape);
    return {std::move(shape), std::move(rules)};
  }

  std::optional<Shape> read_structure(keyed::Reader& keys, const TypeKeys& type, const Place& place,
                                      const std::unordered_set<std::string>& required) {
    const Place inside{nested_type_name(place.name, "item"), place.path};
    if (const Value* item = keys.take("items", Value::Kind::Object); item != nullptr && !item->members().empty()) {
      return Shape::list(read_item(*item, inside), keys.where());
    }
    if (const Value* entry = keys.take("map", Value::Kind::Object)) return read_map(*entry, place, keys.where());
    if (const Value* listed = keys.take("properties", Value::Kind::Array);
        listed != nullptr && !listed->items().empty()) {
      const bool is_list = type.logical == "array";  // invalid, but plain enough
      Shape record = define(Type::Kind::Record, is_list ? inside : place, keys.where());
      read_properties(keys, record.target, required);
      return is_list ? Shape::list(std::move(record), keys.where()) : record;
    }
    // As a database names a column's composite type, an object may name another of the contract.
    const auto named = type.logical == "object" ? objects_.find(type.physical) : objects_.end();
    if (named == objects_.end() || type.physical.empty()) return std::nullopt;
    return Shape::reference(named->second, keys.where());
  }

  Shape read_map(const Value& entry, const Place& place, Span where) {
    if (!entry["key"].is_object() || !entry["value"].is_object()) {
      throw InputError(entry.where, "'map' needs the objects 'key' and 'value'.");
    }
    Shape key = read_item(entry["key"], {nested_type_name(place.name, "key"), place.path});
    Shape map =
        Shape::map(read_item(entry["value"], {nested_type_name(place.name, "value"), place.path + ".*"}), where);
    if (key.is(Primitive::String) || key.is(Primitive::Integer) || key.is(Primitive::Boolean)) {
      map.members.front() = std::move(key);
      return map;
    }
    // The model's keys are text, whole numbers or booleans.
    Shape& text = map.members.front();
    text.facts.emplace_back(Feature::NativeType, entry["key"], key.where, "key");
    return map;
  }

  Shape define(Type::Kind kind, const Place& place, Span where) {
    Type type;
    type.kind = kind;
    type.name = place.name;
    type.path = place.path;
    type.where = where;
    type.anonymous = true;
    Shape reference = Shape::reference(schema_.add(std::move(type)), where);
    reference.defines_target = true;
    return reference;
  }

  Schema schema_;
  const sql::Dialect* dialect_ = &sql::kStandard;
  std::unordered_map<std::string, TypeId> objects_;
  std::vector<PendingRelationship> relationships_;
  int depth_ = 0;
};

}  // namespace

bool recognises(const Source& /*source*/, const Value& tree) {
  return lower_case(tree["kind"].text()) == "datacontract" ||
         (tree.find("kind") == nullptr && tree[kApiVersion].text().starts_with("v3.") && tree["schema"].is_array());
}

Schema decode(const Source& source, DecodeContext& /*context*/) { return Decoder().decode(source); }

}  // namespace coremodels::odcs
