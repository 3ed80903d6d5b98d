#include "core/transform/lowering/nested.hpp"

#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

// The records that have a key, or that a key refers to: they are rows in their own right.
std::vector<bool> find_entities(const Schema& schema) {
  std::vector<bool> is_entity(schema.types.size());
  for (TypeId id = 0; id < is_entity.size(); ++id) {
    for (const Fact& fact : schema.types[id].facts) {
      if (fact.feature == Feature::ForeignKey) is_entity[ForeignKey(fact).target()] = true;
      if (fact.feature == Feature::PrimaryKey || fact.feature == Feature::UniqueKey) is_entity[id] = true;
    }
  }
  return is_entity;
}

// The root, and the types that no other uses. Of a cycle that nothing leads into, the first.
std::vector<TypeId> outermost_types(const Schema& schema) {
  std::vector<bool> is_used(schema.types.size());
  for (TypeId id = 0; id < is_used.size(); ++id) {
    for (const TypeId target : references_of(schema.types[id])) is_used[target] = is_used[target] || target != id;
  }
  std::vector<TypeId> outermost;
  std::vector<bool> is_reached(is_used.size());
  for (const bool takes_any : {false, true}) {
    for (TypeId id = 0; id < is_used.size(); ++id) {
      if (takes_any ? is_reached[id] || !schema.types[id].is(Type::Kind::Record) : is_used[id] && schema.root != id)
        continue;
      outermost.push_back(id);
      for (std::vector<TypeId> open{id}; !open.empty();) {
        const TypeId next = open.back();
        open.pop_back();
        if (is_reached[next]) continue;
        is_reached[next] = true;
        std::ranges::copy(references_of(schema.types[next]), std::back_inserter(open));
      }
    }
  }
  return outermost;
}

void turn_into_json(const Schema& schema, Element& element, Tally& tally) {
  Shape& shape = element.shape;
  tally.note(element, Cause::JsonValue, "It is one JSON column, as --nested asks.");
  tally.note(shape, Cause::TypeApproximated,
             fmt::format("The {} is JSON, whose content is not checked.", abbreviate(schema.describe(shape), 80)));
  if (shape.is_container()) {
    shape.item() = Shape::any(shape.item().where);
    return;
  }
  Shape json =
      shape.is(Shape::Kind::Union) ? Shape::any(shape.where) : Shape::map(Shape::any(shape.where), shape.where);
  json.id = shape.id;
  json.nullable = shape.nullable;
  shape = std::move(json);
}

void store_as_json(Schema& schema, Tally& tally) {
  std::vector<TypeId> tables = outermost_types(schema);
  const std::vector<bool> is_entity = find_entities(schema);
  for (TypeId id = 0; id < is_entity.size(); ++id) {
    if (is_entity[id] && !schema.types[id].anonymous) tables.push_back(id);
    for (Element& element : schema.types[id].elements) {
      if (schema.reaches_record(element.shape)) turn_into_json(schema, element, tally);
    }
  }
  const std::vector<bool> kept = reachable_from(schema, std::move(tables), false);
  for (TypeId id = 0; id < kept.size(); ++id) {
    if (kept[id]) continue;
    const Type& type = schema.types[id];
    tally.settle(type);
    for (const Term& term : type.terms) tally.settle(term);
    if (type.is(Type::Kind::Taxonomy))
      tally.note(type, Cause::EnumNotEnforced, "The enum is used only inside JSON, where it is not enforced.");
    for (const Element& element : type.elements)
      tally.replace(element, Cause::JsonValue, "The field is inside a JSON column, and is not declared.");
  }
  keep_only(schema, kept);
}

// A record that holds itself, has a key, or would make its parent too wide is left where it is.
class Spreader {
 public:
  Spreader(Schema& schema, Tally& tally)
      : schema_(schema),
        tally_(tally),
        is_entity_(find_entities(schema)),
        progress_(schema.types.size()),
        is_spread_(schema.types.size()) {}

  void run() {
    std::vector<TypeId> tables = outermost_types(schema_);
    for (const TypeId id : tables) flatten(id, 0);
    for (TypeId id = 0; id < progress_.size(); ++id) flatten(id, 0);
    for (TypeId id = 0; id < progress_.size(); ++id) {
      if (!is_spread_[id]) tables.push_back(id);
    }
    const std::vector<bool> kept = reachable_from(schema_, std::move(tables), false);
    for (TypeId id = 0; id < kept.size(); ++id) {
      if (kept[id]) continue;
      const Type& record = schema_.types[id];
      tally_.settle(record);
      if (!record.anonymous)
        tally_.note(record, Cause::TypeInlined, "The record is no table: its fields are columns wherever it is used.");
    }
    keep_only(schema_, kept);
  }

 private:
  enum class Progress : std::uint8_t { Unseen, Open, Done };
  static constexpr int kDeepest = 32;
  static constexpr std::size_t kMostColumns = 500;

  void flatten(TypeId id, int depth) {
    if (progress_[id] != Progress::Unseen || depth > kDeepest) return;
    progress_[id] = Progress::Open;
    Type& parent = schema_.types[id];
    NameScope names({.identity = fold_case_and_accents});
    for (const Element& element : parent.elements) names.reserve(element.name);
    for (const Choice& choice : parent.choices) names.reserve(choice.name);
    std::size_t width = parent.elements.size();
    std::vector<Element> columns;
    for (Element& element : parent.elements) {
      const Type* record = schema_.record_of(element.shape);
      if (record != nullptr) flatten(element.shape.target, depth + 1);
      if (record == nullptr || progress_[element.shape.target] != Progress::Done || is_entity_[element.shape.target] ||
          record->elements.empty() || width + record->elements.size() > kMostColumns) {
        columns.push_back(std::move(element));
        continue;
      }
      width += record->elements.size() - 1;
      is_spread_[element.shape.target] = true;
      std::ranges::move(spread(parent, element, names), std::back_inserter(columns));
    }
    parent.elements = std::move(columns);
    progress_[id] = Progress::Done;
  }

  std::vector<Element> spread(Type& parent, const Element& holder, NameScope& names) {
    const Type& record = schema_.types[holder.shape.target];
    tally_.replace(holder, Cause::Reshaped,
                   fmt::format("Its fields are columns of {} whose names start with '{}_'.", parent.name, holder.name));
    std::unordered_map<std::string, std::string> choices{{"", ""}};
    for (Choice choice : record.choices) {
      choice.name = choices[choice.name] = names.claim(holder.name + "_" + choice.name);
      choice.invented = true;
      if (!holder.always_has_value() && std::exchange(choice.required, false))
        tally_.note(choice, Cause::RequiredNotEnforced, "None may be set, since the record may be absent.");
      parent.choices.push_back(std::move(choice));
    }
    std::unordered_map<std::string, std::string> spelled;
    std::vector<Element> columns = record.elements;
    for (Element& column : columns) {
      std::string name = names.claim(holder.name + "_" + column.name);
      spelled[column.name] = name;
      column.name = std::move(name);
      column.choice = choices[column.choice];
    }
    if (!holder.always_has_value()) make_optional(holder, columns);
    if (!holder.choice.empty()) join_choice(parent, holder, columns);
    move_keys(parent, holder, columns);
    for (Fact key : record.facts) {
      if (key.feature != Feature::ForeignKey) continue;
      for (Value& name : ForeignKey(key).edit_from().edit_items()) name = spelled[name.text()];
      parent.facts.push_back(std::move(key));
    }
    return columns;
  }

  void make_optional(const Element& holder, std::vector<Element>& columns) {
    if (std::ranges::none_of(columns, &Element::always_has_value))
      tally_.note(holder, Cause::AbsentAsEmpty, "An absent record is not told from one whose fields are all absent.");
    for (Element& column : columns) {
      if (column.always_has_value() && columns.size() > 1)
        tally_.note(column, Cause::RequiredNotEnforced, "Its column takes null, since the record may be absent.");
      column.required = false;
      // It would fill in a record that is absent.
      if (!take(column.facts, Feature::Default).empty() || !take(column.facts, Feature::Generated).empty())
        tally_.note(column, Cause::DefaultDropped, "Its column has no default, since the record may be absent.");
    }
  }

  // One column that always has a value in the record tells whether that is there.
  void join_choice(Type& parent, const Element& holder, std::vector<Element>& columns) {
    const std::vector<Element>& fields = schema_.types[holder.shape.target].elements;
    const auto telling = std::ranges::find_if(fields, &Element::always_has_value);
    if (telling != fields.end()) {
      columns[static_cast<std::size_t>(telling - fields.begin())].choice = holder.choice;
      return;
    }
    tally_.note(holder, Cause::ExclusivityDropped, "Its columns may be set beside another alternative.");
    for (Choice& choice : parent.choices) choice.required &= choice.name != holder.choice;
  }

  static void move_keys(Type& parent, const Element& holder, const std::vector<Element>& columns) {
    const auto is_holder = [&](const Value& name) { return name.is_text(holder.name); };
    std::erase_if(parent.facts, [&](const Fact& key) {
      return key.feature == Feature::ForeignKey && std::ranges::any_of(key_parts(key), is_holder);
    });
    for (Fact& key : parent.facts) {
      if (std::ranges::none_of(key_parts(key), is_holder)) continue;
      Value parts = Value::array();
      for (const Value& name : key_parts(key)) {
        if (!is_holder(name)) parts.push(name);
        for (const Element& column : columns) {
          if (is_holder(name)) parts.push(column.name);
        }
      }
      key.value = std::move(parts);
    }
  }

  Schema& schema_;
  Tally& tally_;
  std::vector<bool> is_entity_;
  std::vector<Progress> progress_;
  std::vector<bool> is_spread_;
};

}  // namespace

bool has_nested_records(const Schema& schema) {
  bool is_found = false;
  for (const Type& type : schema.types) {
    for (const Element& element : type.elements) is_found |= schema.reaches_record(schema.resolved(element.shape));
  }
  return is_found || std::ranges::any_of(schema.types, [&](const Type& type) {
           return type.is(Type::Kind::Alias) && schema.reaches_record(type.aliased);
         });
}

void arrange_nested(Schema& schema, Tally& tally, Nested wanted) {
  if (wanted == Nested::Json) store_as_json(schema, tally);
  if (wanted != Nested::Flatten) return;
  split_unions(schema, tally, [&](const Shape& shape) { return schema.reaches_record(shape); });
  Spreader(schema, tally).run();
}

}  // namespace coremodels::lowering
