// Says in the model's terms what a JSON Schema spells as the JSON of its source has it. Only just what the writer gives
// is taken back, so a schema that was edited there is compared and converted as it stands.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/compare/digests.hpp"
#include "core/model/walk.hpp"
#include "core/text/base64.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/jsonschema/source_json.hpp"
#include "formats/jsonschema/vocabulary.hpp"
#include "formats/protobuf/names.hpp"

namespace coremodels::jsonschema {
namespace {

using OtherNames = std::unordered_map<std::string, std::string>;  // by the element's own

const Value& proto_json_of(const Facts& facts) {
  static const Value kNone;
  const Fact* mark = find(facts, Feature::NativeNote, kProtoJson);
  return mark != nullptr ? mark->value : kNone;
}

void erase_mark(Facts& facts) {
  std::erase_if(facts, [](const Fact& fact) { return fact.feature == Feature::NativeNote && fact.key == kProtoJson; });
}

// Null unless it has just one.
const Fact* sole_constraint(const Facts& facts) {
  const bool has_one = std::ranges::count_if(facts, &Fact::is_constraint) == 1;
  return has_one ? find_where(facts, [](const Fact& fact) { return fact.is_constraint(); }) : nullptr;
}

bool is_ruled(const Shape& shape) { return std::ranges::any_of(shape.facts, &Fact::is_constraint); }

void become(Shape& shape, const Scalar& scalar) {
  take(shape.facts, Feature::Pattern);
  shape.kind = Shape::Kind::Scalar;
  shape.scalar = scalar;
  shape.members.clear();
}

// Bytes of one size are base64 text of one length.
void translate_base64(Shape& shape) {
  const Fact* given = shape.is(Primitive::String) ? find(shape.facts, Feature::Pattern) : nullptr;
  if (given == nullptr) return;
  const std::string& pattern = given->value.text();
  constexpr std::string_view kLead = "^[A-Za-z0-9+/]{";
  if (!pattern.starts_with(kLead)) return;
  const std::string_view rest = std::string_view(pattern).substr(kLead.size());
  const std::int64_t size = std::int64_t{parse_integer<int>(rest.substr(0, rest.find('}'))).value_or(0)} * 3 / 4;
  if (size <= 0 || pattern != base64_pattern(size)) return;
  become(shape, {Primitive::Bytes});
  for (const Feature length : {Feature::MinLength, Feature::MaxLength})
    shape.facts.emplace_back(length, size, shape.where);
}

void from_hex(Value& value) {
  for (std::size_t at = 0; at < value.items().size(); ++at) from_hex(value.edit_items()[at]);
  if (!value.text().starts_with("\\x")) return;
  std::string bytes;
  for (std::size_t at = 2; at < value.text().size(); at += 2)
    bytes += static_cast<char>(parse_integer<int>(value.text().substr(at, 2), 16).value_or(0));
  value = to_base64(bytes);
}

void translate_hex(Shape& shape, const std::string& pattern) {
  if (!pattern.starts_with(kHexPattern)) return;
  const std::string count = pattern == std::string(kHexPattern) + "*$" ? "{0,}$" : pattern.substr(kHexPattern.size());
  if (!count.starts_with('{') || !count.ends_with("}$")) return;
  const std::vector<std::string> ends = split(count.substr(1, count.size() - 3), ',');
  const std::optional<int> least = parse_integer<int>(ends.front());
  const std::optional<int> most = parse_integer<int>(ends.back());
  if (ends.size() != 2 || !least || (!most && !ends.back().empty())) return;
  become(shape, {Primitive::Bytes});
  for (Fact& fact : shape.facts) {
    if (fact.feature == Feature::AllowedValues) from_hex(fact.value);
  }
  if (*least > 0) shape.facts.emplace_back(Feature::MinLength, *least, shape.where);
  if (most) shape.facts.emplace_back(Feature::MaxLength, *most, shape.where);
}

// `type: [integer, string]`, or in OpenAPI 3.0 the same as alternatives.
void translate_quoted(Shape& shape, const std::string& pattern) {
  if (!shape.is(Shape::Kind::Union) || shape.members.size() != 2 || std::ranges::any_of(shape.members, is_ruled) ||
      !shape.members[0].is(Shape::Kind::Scalar) || !shape.members[1].is(Primitive::String))
    return;
  const Fact* format = find(shape.facts, Feature::Format);
  const Scalar& given = shape.members[0].scalar;
  const Scalar scalar =
      format != nullptr ? scalar_for(type_name_of(given), format->value.text()).value_or(Scalar{}) : given;
  if (pattern.empty() || pattern != pattern_of_quoted(scalar)) return;
  take(shape.facts, Feature::Format);
  become(shape, scalar);
}

void translate_text(Shape& shape) {
  constexpr int kNanoseconds = 9;
  const auto is_pattern = [](const Fact& fact) { return fact.feature == Feature::Pattern; };
  if (std::count_if(shape.facts.begin(), shape.facts.end(), is_pattern) != 1) return;
  const std::string pattern = find(shape.facts, Feature::Pattern)->value.text();
  if (!shape.is(Primitive::String)) return translate_quoted(shape, pattern);
  // These would count the characters of the spelling.
  if (has(shape.facts, Feature::MinLength) || has(shape.facts, Feature::MaxLength)) return;
  if (pattern == kSecondsPattern) become(shape, Scalar::temporal(Primitive::Duration, false, kNanoseconds));
  if (pattern == kIntervalPattern) become(shape, {Primitive::Duration});
  if (pattern == kShortOffsetPattern) become(shape, Scalar::temporal(Primitive::Time, true));
  translate_hex(shape, pattern);
}

// What `propertyNames` says of text, it says of the map's keys.
void translate_keys(Shape& map) {
  const auto tests_text = [](const Fact& fact) {
    return !fact.is_constraint() || describe(fact.feature).domain == Domain::Text;
  };
  const auto is_plain = [&](const Fact& fact) {
    return map.is(Shape::Kind::Map) && fact.feature == Feature::Condition && fact.key == "propertyNames" &&
           fact.shapes.front().is(Shape::Kind::Any) && std::ranges::all_of(fact.shapes.front().facts, tests_text);
  };
  for (Fact& rule : take_if(map.facts, is_plain))
    append(map.members.front().facts, std::move(rule.shapes.front().facts));
}

// The name that the shape requires, if it says nothing else.
const std::string* required_by(const Shape& shape) {
  const Fact* names = shape.is(Shape::Kind::Any) ? sole_constraint(shape.facts) : nullptr;
  const bool is_one = names != nullptr && names->feature == Feature::RequiredNames && names->value.items().size() == 1;
  return is_one ? &names->value.items().front().text() : nullptr;
}

bool is_unevaluated(const Fact& fact) {
  return fact.feature == Feature::Unevaluated && fact.key == "unevaluatedProperties";
}

// A part of an `allOf` with a keyword for the rest leaves an outer `unevaluatedProperties` no property to judge.
class Evaluation {
 public:
  explicit Evaluation(Schema& schema) : schema_(schema), known_(schema.types.size()) {}

  void erase_idle_rules() {
    std::vector<Facts*> idle;
    std::vector<Facts*> ruled;
    walk(schema_, [&](auto& node) {
      if constexpr (requires { node.facts; }) {
        if (std::ranges::none_of(node.facts, is_unevaluated)) return;
        (parts_evaluate_all(node.facts) ? idle : ruled).push_back(&node.facts);
      }
    });
    const auto refuses_something = [](const Fact& fact) {
      return is_unevaluated(fact) && (!fact.shapes.front().is(Shape::Kind::Any) || is_ruled(fact.shapes.front()));
    };
    // One that takes anything stays, to be reported, while another may refuse the properties beside it.
    const bool has_live_rule =
        std::ranges::any_of(ruled, [&](const Facts* facts) { return std::ranges::any_of(*facts, refuses_something); });
    if (!has_live_rule) idle.insert(idle.end(), ruled.begin(), ruled.end());
    for (Facts* facts : idle) {
      for (Fact& fact : *facts) {
        if (has_live_rule ? refuses_something(fact) : is_unevaluated(fact)) fact.feature = Feature::Spelling;
      }
    }
    if (idle.empty()) return;
    erase_facts(schema_, [](const Fact& fact) {
      return fact.feature == Feature::Spelling && fact.key == "unevaluatedProperties";
    });
  }

 private:
  static bool is_stated(const Shape& rest) { return !rest.is(Shape::Kind::Any) || !rest.facts.empty(); }

  bool parts_evaluate_all(const Facts& facts) {
    return std::ranges::any_of(facts, [&](const Fact& fact) {
      return fact.feature == Feature::AllOf &&
             std::ranges::any_of(fact.shapes, [&](const Shape& part) { return evaluates_all(part); });
    });
  }

  bool evaluates_all(const Facts& facts) {
    return std::ranges::any_of(facts, is_unevaluated) || parts_evaluate_all(facts);
  }

  bool evaluates_all(const Shape& shape) {
    const DepthGuard guard(depth_, shape.where);
    if (evaluates_all(shape.facts) || (shape.is(Shape::Kind::Map) && is_stated(shape.item()))) return true;
    if (!shape.is(Shape::Kind::Reference)) return false;
    if (known_[shape.target]) return *known_[shape.target];
    known_[shape.target] = false;  // a cycle adds nothing
    const Type& type = schema_.types[shape.target];
    const Fact* open = find(type.facts, Feature::OpenContent);
    const bool does = evaluates_all(type.facts) || (open != nullptr && is_stated(open->shapes.front())) ||
                      (type.is(Type::Kind::Alias) && evaluates_all(type.aliased));
    known_[shape.target] = does;
    return does;
  }

  Schema& schema_;
  std::vector<std::optional<bool>> known_;  // by type
  int depth_ = 0;
};

class Translator {
 public:
  explicit Translator(Schema& schema) : schema_(schema) {}

  void run() {
    if (std::ranges::any_of(schema_.types, is_marked)) join_names();
    walk(schema_, translate_text);
    Evaluation(schema_).erase_idle_rules();
    for (Type& type : schema_.types) {
      if (is_marked(type) && type.is(Type::Kind::Alias)) translate_enum(type);
    }
    for (Type& type : schema_.types) {
      if (is_marked(type) && type.is(Type::Kind::Record)) translate_message(type);
      translate_default(type.facts, type.aliased);
      for (Element& element : type.elements) translate_default(element.facts, element.shape);
      if (!type.elements.empty()) translate_tests_of_columns(type);
    }
  }

 private:
  static bool is_marked(const Type& type) { return proto_json_of(type.facts).is_true(); }

  static std::string json_name_of(const Element& field) {
    const Value& given = proto_json_of(field.facts)[kJsonName];
    return given.is_string() ? given.text() : protobuf::camel_case(field.name, false);
  }

  // Those under which a message takes just what it takes under the field's own.
  static OtherNames other_names_in(const Type& message, const Digests& digests) {
    std::unordered_map<std::string, const Shape*> shapes;
    for (const Element& field : message.elements) {
      if (!field.required) shapes.emplace(pattern_of_name(field.name), &field.shape);
    }
    for (const Fact& fact : message.facts) {
      if (fact.feature == Feature::PatternContent) shapes.emplace(fact.key, &fact.shapes.front());
    }
    OtherNames names;
    for (const Element& field : message.elements) {
      const std::string name = json_name_of(field);
      const auto other = shapes.find(pattern_of_name(name));
      if (name != field.name && other != shapes.end() && digests.of(*other->second) == digests.of(field.shape))
        names.emplace(field.name, name);
    }
    return names;
  }

  void join_names() {
    std::vector<OtherNames> names;
    {
      const Digests digests(schema_);
      for (const Type& type : schema_.types)
        names.push_back(is_marked(type) ? other_names_in(type, digests) : OtherNames());
    }
    for (TypeId id = 0; id < names.size(); ++id) {
      if (!names[id].empty()) join_names(schema_.types[id], names[id]);
    }
  }

  static void join_names(Type& message, const OtherNames& names) {
    std::unordered_set<std::string> patterns;
    for (const auto& [own, other] : names) patterns.insert(pattern_of_name(other));
    std::erase_if(message.facts, [&](const Fact& fact) {
      return fact.feature == Feature::PatternContent && patterns.erase(fact.key) > 0;
    });
    // OpenAPI 3.0 has no patterns of names.
    std::erase_if(message.elements,
                  [&](const Element& field) { return patterns.contains(pattern_of_name(field.name)); });
    const auto own_name_in = [&](const Shape& test) -> const std::string* {
      if (!test.is(Shape::Kind::Union) || test.members.size() != 2 || is_ruled(test)) return nullptr;
      const std::string* own = required_by(test.members[0]);
      const std::string* other = required_by(test.members[1]);
      return own != nullptr && other != nullptr && names.contains(*own) && names.at(*own) == *other ? own : nullptr;
    };
    std::unordered_set<std::string> required;
    for (Fact& rule : message.facts) {
      std::erase_if(rule.shapes, [&](const Shape& test) {
        const std::string* name = rule.feature == Feature::AllOf ? own_name_in(test) : nullptr;
        if (name != nullptr) required.insert(*name);
        return name != nullptr;
      });
      walk(rule, [&](Shape& test) {
        if (own_name_in(test) != nullptr) test = Shape(test.members.front());
      });
    }
    std::erase_if(message.facts,
                  [](const Fact& fact) { return fact.feature == Feature::AllOf && fact.shapes.empty(); });
    for (Element& field : message.elements) field.required |= required.contains(field.name);
  }

  void translate_enum(Type& type) {
    const Shape& either = type.aliased;
    if (!either.is(Shape::Kind::Union) || either.members.size() != 2 || either.nullable || is_ruled(either)) return;
    const Shape& names = either.members[0];
    const Type* taxonomy = schema_.taxonomy_of(names);
    if (taxonomy == nullptr || !taxonomy->anonymous || names.nullable || !either.members[1].is(Primitive::Integer))
      return;
    type.kind = Type::Kind::Taxonomy;
    type.terms = taxonomy->terms;
    append(type.facts, names.facts);
    type.aliased = {};
    erase_mark(type.facts);
  }

  void translate_message(Type& message) const {
    erase_mark(message.facts);
    std::erase_if(message.facts, [](const Fact& fact) {
      return fact.feature == Feature::PatternContent && fact.key == kExtensionNames &&
             fact.shapes.front().is(Shape::Kind::Any) && !is_ruled(fact.shapes.front());
    });
    for (Element& field : message.elements) {
      const bool has_presence = proto_json_of(field.facts)[kExplicitPresence].is_true();
      if (proto_json_of(field.facts).find(kJsonName) == nullptr) erase_mark(field.facts);
      const Fact* given = find(field.facts, Feature::Default);
      const std::optional<Value> zero = zero_of(schema_, field.shape);
      if (has_presence || field.required || given == nullptr || !zero ||
          canonical_json(given->value) != canonical_json(*zero))
        continue;
      take(field.facts, Feature::Default);
      field.required = true;
    }
  }

  void translate_default(Facts& facts, const Shape& shape) const {
    for (Fact& fact : facts) {
      if (fact.feature != Feature::Default) continue;
      const Shape* values = &schema_.resolved(shape);
      while (values->is(Shape::Kind::List)) values = &values->item();
      if (schema_.resolved(*values).is(Primitive::Bytes)) from_hex(fact.value);
    }
  }

  // `{required: [a], properties: {a: {not: {type: null}}}}`: the column is set.
  const Element* column_tested_by(const Shape& test) const {
    const Type* record = schema_.record_of(test);
    if (record == nullptr || !record->anonymous || record->elements.size() != 1 || is_ruled(test)) return nullptr;
    const auto says_more = [](const Fact& fact) {
      if (fact.feature != Feature::OpenContent) return fact.is_constraint() && fact.feature != Feature::Untyped;
      return !fact.shapes.front().is(Shape::Kind::Any) || is_ruled(fact.shapes.front());
    };
    const Element& column = record->elements.front();
    const Fact* rule = column.shape.is(Shape::Kind::Any) ? sole_constraint(column.shape.facts) : nullptr;
    if (rule == nullptr || rule->key != "not" || rule->shapes.empty() || !column.required ||
        !has(record->facts, Feature::OpenContent) || std::ranges::any_of(record->facts, says_more))
      return nullptr;
    // OpenAPI 3.0 says null as the one value of an enum.
    const Shape& refused = rule->shapes.front();
    const Fact* listed = sole_constraint(refused.facts);
    const bool is_null =
        refused.is(Shape::Kind::Never) ||
        (listed != nullptr && listed->feature == Feature::AllowedValues && compact_json(listed->value) == "[null]");
    return is_null && refused.nullable ? &column : nullptr;
  }

  // No other format tells a column that is null from one that is absent.
  void translate_tests_of_columns(Type& record) const {
    for (Fact& rule : record.facts) {
      if (rule.feature != Feature::AllOf) continue;
      walk(rule, [&](Shape& test) {
        const Element* column = column_tested_by(test);
        if (column == nullptr) return;
        test = Shape::any(test.where);
        test.facts.emplace_back(Feature::RequiredNames, Value::strings({column->name}), test.where);
      });
    }
  }

  Schema& schema_;
};

}  // namespace

void undo_source_spellings(Schema& schema) { Translator(schema).run(); }

void translate(Schema& schema) {
  undo_source_spellings(schema);
  walk(schema, translate_base64);
  walk(schema, translate_keys);
}

}  // namespace coremodels::jsonschema
