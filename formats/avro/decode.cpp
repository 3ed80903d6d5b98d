#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/json_comments.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/unicode.hpp"
#include "formats/avro/avro.hpp"
#include "formats/avro/defaults.hpp"
#include "formats/avro/idl.hpp"
#include "formats/avro/message.hpp"
#include "formats/avro/protocol.hpp"
#include "formats/avro/types.hpp"
#include "formats/common/repeated_keys.hpp"

namespace coremodels::avro {
namespace {

using Keys = std::vector<std::string_view>;

const Value& need(const Value& object, std::string_view key, Value::Kind kind, std::string_view owner) {
  const Value* value = object.find(key);
  if (value == nullptr) throw InputError(object.where, fmt::format("{} needs the key '{}'.", owner, key));
  if (value->kind() != kind) {
    throw InputError(value->where,
                     fmt::format("'{}' must be {}, not {}.", key, describe(kind), describe(value->kind())));
  }
  return *value;
}

// An IRI, or IRIs by the prefix of their standard.
bool is_mapping(const Value& value) {
  const auto names_iri = [](const Member& member) { return !member.key.empty() && member.value.is_string(); };
  return value.is_string() || (!value.members().empty() && std::ranges::all_of(value.members(), names_iri));
}

// Every key that is not in `understood` becomes a fact.
void read_attributes(const Value& object, const Keys& understood, Facts& facts) {
  for (const Member& member : object.members()) {
    if (std::find(understood.begin(), understood.end(), member.key) != understood.end()) continue;
    if (member.key == "doc" && member.value.is_string()) {
      facts.emplace_back(Feature::Description, member.value, member.where);
    } else if (member.key == "aliases" && member.value.is_array()) {
      facts.emplace_back(Feature::Aliases, member.value, member.where);
    } else if (member.key == "x-maps-to" && is_mapping(member.value)) {
      if (member.value.is_string()) facts.emplace_back(Feature::Mapping, member.value, member.where);
      for (const Member& iri : member.value.members())
        facts.emplace_back(Feature::Mapping, iri.value, iri.where, iri.key);
    } else {
      facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
    }
  }
}

std::optional<Scalar> read_decimal(const Value& object, std::optional<std::int64_t> size) {
  constexpr std::int64_t kMostDigits = 100'000;
  const std::int64_t precision = object["precision"].integer().value_or(0);
  const std::int64_t scale = object.find("scale") != nullptr ? object["scale"].integer().value_or(-1) : 0;
  const auto most =
      size ? static_cast<std::int64_t>(std::log10(2) * (8 * static_cast<double>(*size) - 1)) : kMostDigits;
  if (precision < 1 || precision > std::min(most, kMostDigits) || scale < 0 || scale > precision) return std::nullopt;
  return Scalar::decimal(static_cast<int>(precision), static_cast<int>(scale));
}

// A logical type that is unknown or invalid leaves the underlying type, as the specification says.
Shape read_scalar(const Value& object, std::string_view base, std::optional<std::int64_t> size, Keys& understood) {
  const std::string& logical = object["logicalType"].text();
  std::optional<Scalar> scalar;
  if (logical == "decimal" && is_one_of(base, {"bytes", "fixed"})) {
    scalar = read_decimal(object, size);
  } else if (logical == "uuid" && size == 16) {
    scalar = {Primitive::Uuid};
  } else if (const AvroScalar* row = find_scalar(base, logical); row != nullptr && size.value_or(12) == 12) {
    scalar = row->scalar;
  }
  Shape shape = Shape::of(scalar.value_or(find_scalar(size ? "bytes" : base, "")->scalar), object.where);
  if (!logical.empty()) understood.emplace_back("logicalType");
  if (!logical.empty() && !scalar) {
    shape.facts.emplace_back(Feature::NativeType, logical, object["logicalType"].where, "logicalType");
  }
  if (shape.scalar.precision > 0) understood.insert(understood.end(), {"precision", "scale"});
  if (shape.scalar.precision > 0 && object.find("scale") == nullptr) {
    shape.facts.emplace_back(Feature::Spelling, Value(), object.where, "no scale");
  }
  return shape;
}

class Decoder {
 public:
  explicit Decoder(DecodeContext& context) : context_(context) {}

  Schema decode(const Source& source) {
    if (lower_case(source.name()).ends_with(".avdl") || is_idl(source)) return decode_protocol(parse_idl(source));
    Value root = parse_commented_json(source, &repeated_);
    return is_protocol(root) ? decode_protocol(std::move(root)) : decode(root);
  }

  Schema decode(const Value& root) {
    schema_.name = stem_of(root.where.source->name());
    read_top_level(root, "");
    return finish();
  }

 private:
  Schema decode_protocol(Value root) {
    const Protocol protocol(std::move(root), context_, repeated_);
    schema_.name = protocol.name;
    // A type may be used before its definition.
    for (const Protocol::Definition& definition : protocol.definitions)
      ahead_[definition.node] = declare(*definition.node, definition.space);
    for (const Protocol::Definition& definition : protocol.types) {
      import_depth_ = definition.is_imported ? 1 : 0;
      const Shape shape = read(*definition.node, definition.space);
      Type* type = shape.is(Shape::Kind::Reference) ? &schema_.types[shape.target] : nullptr;
      if (type != nullptr && !type->scope.empty() && !has(type->facts, Feature::Namespace))
        type->facts.emplace_back(Feature::Namespace, type->scope, type->where);
    }
    import_depth_ = 0;
    for (const Protocol::Definition& message : protocol.messages) read_message(message);
    const Value& own = protocol.files.front();
    if (own.find("protocol") == nullptr && own.find("schema") != nullptr) read_top_level(own["schema"], protocol.space);
    read_attributes(own, {"protocol", "namespace", "types", "messages", "imports", "schema"}, schema_.facts);
    return finish();
  }

  void read_message(const Protocol::Definition& definition) {
    const Value& node = *definition.node;
    if (node.find("response") == nullptr) throw InputError(node.where, "A message needs the key 'response'.");
    Type request{.scope = definition.space};
    read_fields(need(node, "request", Value::Kind::Array, "A message"), request);
    Message message{definition.name, std::move(request.elements), read(node["response"], definition.space),
                    node["errors"].is_array() ? read(node["errors"], definition.space) : Shape::any_of({}, node.where),
                    node["one-way"].is_true()};
    schema_.facts.push_back(std::move(message).to_fact(node.where));
  }

  void read_top_level(const Value& root, const std::string& space) {
    Shape shape = read(root, space);
    const bool lists_types =
        root.is_array() && !shape.nullable &&
        std::ranges::all_of(shape.members, [](const Shape& branch) { return branch.is(Shape::Kind::Reference); });
    if (lists_types) {
      schema_.facts.emplace_back(Feature::Spelling, std::move(shape.members), root.where, kTopLevel);
    } else if (shape.is(Shape::Kind::Reference) && !shape.nullable) {
      schema_.root = shape.target;
    } else {
      Type alias;
      alias.kind = Type::Kind::Alias;
      alias.path = alias.name = schema_.name;
      alias.where = root.where;
      alias.aliased = std::move(shape);
      schema_.root = schema_.add(std::move(alias));
    }
  }

  Schema finish() {
    read_defaults();
    note_repeated_keys(repeated_, schema_);
    return std::move(schema_);
  }

  Shape read(const Value& node, const std::string& space) {
    const DepthGuard guard(depth_, node.where);
    if (node.is_array()) return read_union(node, space);
    if (node.is_string()) return read_name(node, space);
    if (!node.is_object()) {
      throw InputError(node.where,
                       fmt::format("A type is a name, an object or a union, not {}.{}", describe(node.kind()),
                                   node.is_null() ? " Write \"null\" in quotes." : ""));
    }
    if (node.find("type") == nullptr) throw InputError(node.where, "A type needs the key 'type'.");
    const std::string& kind = node["type"].text();
    if (is_one_of(kind, {"record", "error", "enum", "fixed"})) return read_named(node, space);

    Keys understood{"type"};
    Shape shape;
    if (kind == "array" || kind == "map") {
      const std::string_view key = understood.emplace_back(kind == "array" ? "items" : "values");
      if (node.find(key) == nullptr) throw InputError(node.where, fmt::format("The {} needs the key '{}'.", kind, key));
      shape = (kind == "array" ? Shape::list : Shape::map)(read(node[key], space), node.where);
    } else if (is_primitive_name(kind) && kind != "null") {
      shape = read_scalar(node, kind, std::nullopt, understood);
    } else {
      shape = read(node["type"], space);
    }
    read_attributes(node, understood, shape.facts);
    return shape;
  }

  Shape read_name(const Value& node, const std::string& space) {
    const std::string& name = node.text();
    if (name == "null") return Shape::null(node.where);
    if (is_primitive_name(name)) return Shape::of(find_scalar(name, "")->scalar, node.where);
    const bool is_full = name.find('.') != std::string::npos || space.empty();
    const std::string full = is_full ? name.substr(name.starts_with('.') ? 1 : 0) : space + "." + name;
    if (!defined_.contains(full) && !defined_.contains(name)) read_sibling(full, *node.where.source);
    for (const std::string& candidate : {full, name}) {
      if (const auto found = defined_.find(candidate); found != defined_.end()) {
        return Shape::reference(found->second, node.where);
      }
    }
    if (is_one_of(name, {"record", "enum", "fixed", "array", "map"})) {
      throw InputError(node.where,
                       fmt::format(R"('{0}' needs an object of its own: "type": {{"type": "{0}", ...}}.)", name));
    }
    std::vector<std::string> known{"null", "boolean", "int", "long", "float", "double", "bytes", "string"};
    for (const Type& type : schema_.types) known.push_back(type.scope == space ? type.name : type.qualified_name());
    throw InputError(node.where,
                     fmt::format("The type '{}' is not defined before this use.{}", name, did_you_mean(name, known)));
  }

  // Avro has no imports, but build tools let one file use a type that is named as the file beside it.
  void read_sibling(const std::string& full_name, const Source& user) {
    for (const std::string& stem :
         {full_name, full_name.substr(full_name.rfind('.') + 1), replace_all(full_name, ".", "/")}) {
      const Source* source = context_.open_import(stem + ".avsc", &user);
      if (source == nullptr || source == &user || !siblings_.insert(source).second) continue;
      const DepthGuard inside(import_depth_, {source, 0});
      read(parse_commented_json(*source, &repeated_), "");
      return;
    }
  }

  Shape read_union(const Value& node, const std::string& space) {
    Shape whole = Shape::any_of({}, node.where);
    std::unordered_set<std::string> seen;
    for (const Value& item : node.items()) {
      if (item.is_array()) throw InputError(item.where, "A union cannot hold a union directly.");
      Shape branch = read(item, space);
      const std::string slot = branch.is(Shape::Kind::Reference) ? schema_.types[branch.target].qualified_name()
                                                                 : std::string(union_slot(branch, Style::Exact));
      if (!seen.insert(slot).second)
        throw InputError(item.where, fmt::format("The union already has a branch of '{}'.", slot));
      if (!branch.is(Shape::Kind::Never)) {
        whole.members.push_back(std::move(branch));
        continue;
      }
      whole.nullable = true;
      whole.facts.emplace_back(Feature::Spelling, whole.members.size(), item.where, "null");
      for (const Fact& attribute : branch.facts) {
        whole.facts.emplace_back(Feature::Unread, attribute.value, attribute.where, attribute.key);
      }
    }
    if (!whole.nullable || whole.members.size() != 1) return whole;
    Shape only = std::move(whole.members.front());
    only.nullable = true;
    append(only.facts, std::move(whole.facts));
    return only;
  }

  TypeId declare(const Value& node, const std::string& space) {
    const Value& name = need(node, "name", Value::Kind::String, "The " + node["type"].text());
    const TypeId id = schema_.add({});
    Type& type = schema_.types[id];
    const std::size_t dot = name.text().rfind('.');
    type.name = name.text().substr(dot + 1);
    type.scope = node["namespace"].is_string() ? node["namespace"].text() : space;
    if (dot != std::string::npos) type.scope = name.text().substr(0, dot);
    type.path = type.name;
    type.where = node.where;
    if (!defined_.try_emplace(type.qualified_name(), id).second) {
      throw InputError(name.where, fmt::format("The type '{}' is defined twice. Use its name alone the second time.",
                                               type.qualified_name()));
    }
    if (type.scope != space && !type.scope.empty()) type.facts.emplace_back(Feature::Namespace, type.scope, name.where);
    return id;
  }

  Shape read_named(const Value& node, const std::string& space) {
    const std::string& kind = node["type"].text();
    const TypeId id = ahead_.contains(&node) ? ahead_.at(&node) : declare(node, space);
    Type& type = schema_.types[id];
    type.imported = import_depth_ > 0;
    Keys understood{"type", "name", "namespace"};
    if (kind == "enum") {
      read_symbols(need(node, understood.emplace_back("symbols"), Value::Kind::Array, "The enum"), type);
    } else if (kind == "fixed") {
      read_fixed(node, type, understood);
    } else {
      read_fields(need(node, understood.emplace_back("fields"), Value::Kind::Array, "The record"), type);
      if (kind == "error") type.facts.emplace_back(Feature::NativeNote, kind, node["type"].where, "type");
    }
    read_attributes(node, understood, type.facts);
    Shape shape = Shape::reference(id, node.where);
    shape.defines_target = true;
    return shape;
  }

  static void read_symbols(const Value& symbols, Type& type) {
    type.kind = Type::Kind::Taxonomy;
    if (symbols.items().empty()) throw InputError(symbols.where, "An enum needs at least one symbol.");
    std::unordered_set<std::string_view> seen;
    for (const Value& symbol : symbols.items()) {
      if (!symbol.is_string()) throw InputError(symbol.where, "An enum's symbol must be a string.");
      if (!seen.insert(symbol.text()).second) {
        throw InputError(symbol.where, fmt::format("The symbol '{}' is listed twice.", symbol.text()));
      }
      Term& term = type.terms.emplace_back();
      term.name = symbol.text();
      term.where = symbol.where;
    }
  }

  static void read_fixed(const Value& node, Type& type, Keys& understood) {
    const Value& size = need(node, understood.emplace_back("size"), Value::Kind::Number, "The fixed");
    if (size.integer().value_or(-1) < 0 || size.integer() > INT32_MAX) {
      throw InputError(size.where, "'size' must be a whole number from 0 to 2147483647.");
    }
    type.kind = Type::Kind::Alias;
    type.aliased = read_scalar(node, "fixed", size.integer(), understood);
    type.aliased.facts.emplace_back(Feature::Spelling, size, size.where, std::string(kFixedSize));
    if (!type.aliased.is(Primitive::Bytes)) return;
    for (const Feature length : {Feature::MinLength, Feature::MaxLength}) {
      type.aliased.facts.emplace_back(length, size, size.where);
    }
  }

  void read_fields(const Value& fields, Type& record) {
    std::unordered_set<std::string_view> seen;
    for (const Value& field : fields.items()) {
      if (!field.is_object()) throw InputError(field.where, "A field must be an object with a name and a type.");
      const Value& name = need(field, "name", Value::Kind::String, "A field");
      if (!seen.insert(name.text()).second) {
        throw InputError(name.where, fmt::format("The field '{}' is declared twice.", name.text()));
      }
      if (field.find("type") == nullptr) {
        throw InputError(field.where, fmt::format("The field '{}' needs the key 'type'.", name.text()));
      }
      Element element;
      element.name = name.text();
      element.where = name.where;
      element.shape = read(field["type"], record.scope);
      const Value* given = field.find("default");
      // Every Avro field is written, but null with the default null is how Avro says "optional".
      element.required = !element.shape.nullable || given == nullptr || !given->is_null();
      if (given != nullptr) element.facts.emplace_back(Feature::Spelling, *given, given->where, "default");
      read_attributes(field, {"name", "type", "default"}, element.facts);
      record.elements.push_back(std::move(element));
    }
  }

  // Last, because a default may be of a record that is still open where it stands.
  void read_defaults() {
    for (Type& record : schema_.types) {
      for (Element& field : record.elements) {
        const Fact* spelled = find(field.facts, Feature::Spelling, "default");
        if (spelled == nullptr) continue;
        const Span where = spelled->where;
        if (std::optional<Value> value = default_from_avro(schema_, field.shape, spelled->value)) {
          field.facts.emplace_back(Feature::Default, std::move(*value), where);
          continue;
        }
        std::string explanation =
            fmt::format("The default {} is no {}, so it is passed over.", abbreviate(compact_json(spelled->value), 40),
                        schema_.describe(field.shape));
        const bool is_not_finite =
            field.shape.is(Primitive::Float) && is_one_of(spelled->value.text(), {"NaN", "Infinity", "-Infinity"});
        take(field.facts, Feature::Spelling);
        field.facts.emplace_back(Feature::Unread, Value(), where, is_not_finite ? kNotFinite : "").explanation =
            std::move(explanation);
      }
    }
  }

  DecodeContext& context_;
  Schema schema_;
  RepeatedKeys repeated_;
  std::unordered_map<std::string, TypeId> defined_;
  std::unordered_map<const Value*, TypeId> ahead_;
  std::unordered_set<const Source*> siblings_;
  int depth_ = 0;
  int import_depth_ = 0;
};

bool is_commented_schema(const Source& source) {
  if (!trim(source.text()).starts_with('/')) return false;
  try {
    const Value tree = parse_commented_json(source);
    return !tree.is_null() && recognises(source, tree);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool recognises(const Source& source, const Value& tree) {
  if (tree.is_null()) return is_idl(source) || is_commented_schema(source);
  if (const std::string name = lower_case(source.name()); name.ends_with(".yaml") || name.ends_with(".yml"))
    return false;
  if (is_protocol(tree)) return true;
  // A list of columns has names beside types that Avro gives none.
  const auto is_branch = [](const Value& branch) {
    const std::string& type = (branch.is_string() ? branch : branch["type"]).text();
    const bool is_named = branch.is_object() && is_one_of(type, {"record", "error", "enum", "fixed"});
    const bool is_unnamed =
        is_primitive_name(type) || branch.find("items") != nullptr || branch.find("values") != nullptr;
    return !type.empty() && branch["mode"].is_null() && (is_named || (is_unnamed && branch["name"].is_null()));
  };
  if (tree.is_array()) return std::ranges::any_of(tree.items(), is_branch);
  const std::string& type = tree["type"].text();
  return is_one_of(type, {"record", "error", "enum", "fixed", "int", "long", "float", "double", "bytes"}) ||
         (type == "map" && tree.find("values") != nullptr) || is_primitive_name(tree.text()) ||
         (type == "array" && (tree["items"].is_string() || tree["items"]["fields"].is_array()));
}

Schema decode(const Source& source, DecodeContext& context) { return Decoder(context).decode(source); }

Schema decode_tree(const Value& root, DecodeContext& context) { return Decoder(context).decode(root); }

}  // namespace coremodels::avro
