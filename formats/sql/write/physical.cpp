#include "formats/sql/write/physical.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/calendar.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odcs/types.hpp"
#include "formats/odcs/vocabulary.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

using NewNames = std::map<std::string, std::string>;  // by the old

// All are renamed together, so two may swap their names. One that would clash keeps its own.
template <class Things>
NewNames take_physical_names(const Things& things, Tally& tally) {
  const auto physical_name_of = [](const auto& thing) {
    const Fact* physical = find(thing.facts, Feature::NativeNote, "physicalName");
    const Fact* kind = find(thing.facts, Feature::NativeNote, "physicalType");
    const bool is_of_table = kind == nullptr || !matches_any(lower_case(kind->value.text()), "topic|file");
    return physical != nullptr && !physical->value.text().empty() && is_of_table ? physical : nullptr;
  };
  std::set<std::string> taken;
  for (const auto* thing : things) {
    if (physical_name_of(*thing) == nullptr) taken.insert(thing->name);
  }
  NewNames names;
  for (const auto* thing : things) {
    const Fact* physical = physical_name_of(*thing);
    if (physical == nullptr) continue;
    const std::string& whole = physical->value.text();
    // A table's may start with its database and schema.
    constexpr bool kIsTable = requires { thing->scope; };
    const std::string name = whole.substr(kIsTable && !whole.ends_with('.') ? whole.rfind('.') + 1 : 0);
    if (!taken.insert(name).second) return {};
    names[thing->name] = name;
  }
  for (auto* thing : things) {
    const Fact* physical = physical_name_of(*thing);
    if (physical == nullptr) continue;
    const std::string& name = names.at(thing->name);
    if (physical->value.text() == name) tally.settle(*physical);
    if (name != thing->name)
      tally.note(*thing, Cause::NameChanged, fmt::format("'{}' goes by its physical name, '{}'.", thing->name, name));
    thing->name = name;
  }
  return names;
}

void use_physical_names(Schema& contract, Tally& tally) {
  std::vector<Type*> objects;
  std::vector<NewNames> columns;
  for (Type& type : contract.types) {
    if (!type.anonymous) objects.push_back(&type);
    columns.push_back(take_physical_names(collect(type.elements, [](Element& one) { return &one; }), tally));
  }
  take_physical_names(objects, tally);
  const auto rename = [&](Value& names, TypeId owner) {
    for (std::size_t at = 0; at < names.items().size(); ++at) {
      const auto found = columns[owner].find(names.items()[at].text());
      if (found != columns[owner].end()) names.edit_items()[at] = found->second;
    }
  };
  for (TypeId id = 0; id < columns.size(); ++id) {
    for (Fact& fact : contract.types[id].facts) {
      const ForeignKey key(fact);
      if (is_key(fact.feature)) rename(fact.feature == Feature::ForeignKey ? key.edit_from() : fact.value, id);
      if (fact.feature == Feature::ForeignKey && key.has_target()) rename(key.edit_to(), key.target());
    }
  }
}

// `char(2)`: a name in lower case, and at most one number. None for any other spelling.
struct StatedType {
  static std::optional<StatedType> parse(std::string_view physical) {
    const std::string text = lower_case(trim(physical));
    const std::size_t open = text.find('(');
    if (open == std::string::npos) return StatedType{text};
    const auto size = parse_integer(trim(std::string_view(text).substr(open + 1, text.size() - open - 2)));
    if (!size || !text.ends_with(')')) return std::nullopt;
    return StatedType{std::string(trim(text.substr(0, open))), size};
  }

  // Whether each server that has the name takes the number too.
  bool is_sound() const {
    constexpr std::int64_t kLongestPadded = 255;
    if (!size) return true;
    if (name == "timestamp") return *size >= 0 && *size <= 6;
    const std::int64_t most = name == "varchar"                             ? 4000
                              : matches_any(name, "bit|varbit|bit varying") ? 64
                              : is_sized()                                  ? kLongestPadded
                                                                            : 0;
    return *size >= 1 && *size <= most;
  }
  bool is_sized() const { return matches_any(name, "char|character|nchar|varchar|binary"); }
  std::string text() const { return upper_case(name) + (size ? fmt::format("({})", *size) : ""); }

  std::string name;
  std::optional<std::int64_t> size{};
};

bool says_just(const Shape& shape, const Shape& type) {
  const auto is_implied = [&](const Fact& fact) {
    const Fact* same = find(type.facts, fact.feature, fact.key);
    return !fact.is_constraint() || (same != nullptr && (fact.feature == Feature::NativeType ||
                                                         canonical_json(same->value) == canonical_json(fact.value)));
  };
  return shape.is(Shape::Kind::Scalar) && type.is(Shape::Kind::Scalar) && shape.scalar == type.scalar &&
         std::ranges::all_of(shape.facts, is_implied);
}

class PhysicalTypes {
 public:
  PhysicalTypes(Schema& contract, const Dialect& dialect) : contract_(contract), dialect_(dialect) {}

  void run() {
    for (TypeId id = 0; id < contract_.types.size(); ++id) {
      for (const Fact& fact : contract_.types[id].facts) survey(id, fact);
    }
    for (TypeId id = 0; id < contract_.types.size(); ++id) {
      for (Element& column : contract_.types[id].elements) state(column, {id, column.name});
    }
  }

 private:
  using ColumnId = std::pair<TypeId, std::string>;

  void survey(TypeId id, const Fact& fact) {
    for (const Value& name : key_parts(fact)) keyed_.emplace(id, name.text());
    if (fact.feature != Feature::ForeignKey || !ForeignKey(fact).has_target()) return;
    for (const Value& name : key_parts(fact)) linked_.emplace(id, name.text());
    for (const Value& name : ForeignKey(fact).to().items()) linked_.emplace(ForeignKey(fact).target(), name.text());
  }

  void state(Element& column, const ColumnId& id) const {
    const std::optional<odcs::TypeKeys> keys = odcs::recall(contract_, column.shape);
    const std::optional<StatedType> stated = keys ? StatedType::parse(keys->physical) : std::nullopt;
    const std::optional<Shape> type = stated ? shape_of(stated->text(), {}, dialect_) : std::nullopt;
    // Both ends of a foreign key must have one type, which the usual choice sees to.
    if (!type || !stated->is_sound() || linked_.contains(id)) return;
    // With no server named, a common name such as TEXT does not mean this server's type of that name.
    const bool is_meant =
        keys->dialect == &dialect_ ||
        (keys->dialect == &kStandard && (stated->name.starts_with("char") || has(type->facts, Feature::NativeType)));
    const bool is_there = matches_any(stated->name, dialect_.types.stated) ||
                          (matches_any(stated->name, dialect_.types.stated_loose) && !keyed_.contains(id));
    if (!is_meant || !is_there) return;
    const auto say = [&](std::string_view key) {
      column.facts.emplace_back(Feature::Spelling, stated->text(), column.where, std::string(key));
    };
    const Shape& shape = column.shape;
    if (type->is(Shape::Kind::Any)) {
      if (shape.is(Shape::Kind::Any) || (shape.is(Shape::Kind::Map) && !contract_.reaches_record(shape)))
        say(kStatedName);
    } else if (stated->is_sized()) {
      const bool is_as_long =
          greatest_count(shape.facts, Feature::MaxLength) == greatest_count(type->facts, Feature::MaxLength);
      if (shape.is(type->scalar.kind) && is_as_long) say(kStatedName);
    } else if (says_just(shape, *type) && !has(column.facts, Feature::Default)) {
      say(kStatedType);
    }
  }

  Schema& contract_;
  const Dialect& dialect_;
  std::set<ColumnId> keyed_;
  std::set<ColumnId> linked_;
};

}  // namespace

void use_physical_model(Schema& contract, const Target& target, Tally& tally) {
  use_physical_names(contract, tally);
  if (target.style == Style::Exact) PhysicalTypes(contract, target.dialect).run();
}

std::vector<std::string> enforce_bounds_in_time(const Layout& layout, const Column& column) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kTests{
      {{"minimum", ">="}, {"exclusiveMinimum", ">"}, {"maximum", "<="}, {"exclusiveMaximum", "<"}}};
  const Shape& shape = *column.shape;
  const bool is_moment = shape.is(Primitive::Date) || shape.is(Primitive::Time) || shape.is(Primitive::Timestamp);
  if (layout.schema.format != odcs::kName || !layout.can_check(column) || !is_moment ||
      column.type.holds.kind != shape.scalar.kind)
    return {};
  const auto option = [&](std::string_view key) {
    return find(shape.facts, Feature::NativeConstraint, fmt::format("{}{}", odcs::kOptionsPrefix, key));
  };
  std::vector<std::string> conditions;
  for (const auto& [key, test] : kTests) {
    const Fact* bound = option(key);
    // In 3.0 a flag makes a bound exclusive, and stays in the ledger.
    if (bound == nullptr || !bound->value.is_string()) continue;
    const std::string& text = bound->value.text();
    const std::optional<Moment> moment = shape.is(Primitive::Time) ? parse_time(text) : parse_timestamp(text);
    if (moment && moment->has_offset != shape.scalar.zoned) continue;
    const std::optional<std::string> literal = default_literal(bound->value, column, layout);
    if (!literal) continue;
    layout.tally.keep(*bound);
    conditions.push_back(fmt::format("{} {} {}", column.name, test, *literal));
  }
  return conditions;
}

}  // namespace coremodels::sql
