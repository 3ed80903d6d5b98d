// Avro's schema resolution, as a pairing and weights: an error is what stops a reader.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/audit/evolution.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/avro.hpp"
#include "formats/avro/defaults.hpp"
#include "formats/avro/message.hpp"
#include "formats/avro/types.hpp"

namespace coremodels::avro {
namespace {

using Kind = Change::Kind;

constexpr const char* kLogicalType = "logicalType";
constexpr const char* kStandsAlone = "stands alone";

bool reads(const Scalar& reader, const Scalar& writer) {
  constexpr std::array kPromotions{Scalar::integer(32), Scalar::integer(64), Scalar::floating(32),
                                   Scalar::floating(64)};
  if (reader.is_numeric() && writer.is_numeric())
    return std::find(kPromotions.begin(), kPromotions.end(), reader) >=
           std::find(kPromotions.begin(), kPromotions.end(), writer);
  return reader.is_numeric() == writer.is_numeric();  // string and bytes read each other
}

// Resolution sees the underlying type. The logical one says what its bytes mean.
void lay_bare(Shape& shape) {
  if (!shape.is(Shape::Kind::Scalar)) return;
  const std::optional<std::int64_t> size = fixed_size(shape);
  const Scalar underlying = find_scalar(size ? "bytes" : union_slot(shape, Style::Exact), "")->scalar;
  std::erase_if(shape.facts, [](const Fact& fact) {
    return fact.feature == Feature::MinLength || fact.feature == Feature::MaxLength;
  });
  for (Fact& fact : shape.facts) {
    if (fact.feature == Feature::NativeType)
      fact = Fact(Feature::NativeNote, fact.value, fact.where, "unknown logical type");
  }
  if (shape.scalar != underlying)
    shape.facts.emplace_back(Feature::NativeNote, describe(shape.scalar), shape.where, kLogicalType);
  if (size) shape.facts.emplace_back(Feature::NativeType, fmt::format("fixed({})", *size), shape.where);
  shape.scalar = underlying;
}

// Makes the root the type of the data as a whole. False for a collection of types that no one of them reaches.
bool find_top_level(Estate& estate) {
  Schema& schema = estate.schema;
  if (const Fact* list = find(schema.facts, Feature::Spelling, kTopLevel)) {
    Type top{.kind = Type::Kind::Alias,
             .name = schema.name,
             .path = subject_part(schema.name),
             .aliased = Shape::any_of(list->shapes, list->where)};
    top.where = list->where;
    schema.root = schema.add(std::move(top));
  }
  if (!schema.root) return false;
  Type& root = schema.types[*schema.root];
  root.anonymous = root.is(Type::Kind::Alias) && !fixed_size(root.aliased);
  const std::vector<bool> reached = reachable_from(schema, {*schema.root}, false);
  return std::all_of(estate.datasets.begin(), estate.datasets.end(),
                     [&](const Dataset& dataset) { return reached[dataset.type]; });
}

void mark_those_that_stand_alone(Schema& schema) {
  std::vector<bool> is_used(schema.types.size());
  for (TypeId id = 0; id < is_used.size(); ++id) {
    for (const TypeId target :
         schema.root == id && schema.types[id].anonymous ? std::vector<TypeId>() : references_of(schema.types[id]))
      is_used[target] = is_used[target] || target != id;
  }
  for (TypeId id = 0; id < is_used.size(); ++id) {
    if (!is_used[id]) schema.types[id].facts.emplace_back(Feature::Spelling, Value(), Span{}, kStandsAlone);
  }
}

// A message's request and response are resolved as records are.
void add_messages(Estate& estate) {
  for (const Fact& fact : take(estate.schema.facts, Feature::Service)) {
    Message message = Message::from(fact);
    Type type{.name = message.name, .path = message.name + "()", .elements = std::move(message.request)};
    type.where = fact.where;
    type.elements.push_back(Element::invent("(response)", std::move(message.response), true, fact));
    type.elements.push_back(Element::invent("(errors)", std::move(message.errors), true, fact));
    if (message.is_one_way) type.facts.emplace_back(Feature::NativeConstraint, true, fact.where, "one-way");
    type.facts.emplace_back(Feature::Spelling, Value(), Span{}, kStandsAlone);
    estate.datasets.push_back({estate.schema.add(std::move(type))});
  }
}

// A schema states a namespace where it changes, and a protocol with each of its types.
void state_namespaces(Schema& schema) {
  for (Type& type : schema.types) {
    if (!type.scope.empty() && !has(type.facts, Feature::Namespace))
      type.facts.emplace_back(Feature::Namespace, type.scope, type.where);
  }
}

void normalise(Estate& before, Estate& after) {
  const bool had_top_level = find_top_level(before);
  if (!find_top_level(after) || !had_top_level) {
    mark_those_that_stand_alone(before.schema);
    before.schema.root = after.schema.root = std::nullopt;
  }
  for (Estate* side : {&before, &after}) {
    if (!side->schema.root) state_namespaces(side->schema);
    add_messages(*side);
    // A top level with no name is compared as the root, and is no type that could come or go.
    std::erase_if(side->datasets, [&](const Dataset& dataset) {
      return side->schema.root == dataset.type && side->type_of(dataset).anonymous;
    });
    walk(side->schema, lay_bare);
    walk(side->schema, [&](Element& field) {
      field.required = true;
      // Readers of the old schema already live with a wrong default, while one in the new can still be mended.
      if (side == &before ? has(field.facts, Feature::Unread)
                          : find(field.facts, Feature::Unread, kNotFinite) != nullptr)
        field.facts.emplace_back(Feature::Default, Value(), Span{});
    });
  }
}

bool has_default(const Element* field) { return has(field->facts, Feature::Default); }

bool has_default(const Type* symbols) {
  const Fact* fallback = symbols != nullptr ? find(symbols->facts, Feature::NativeNote, "default") : nullptr;
  return fallback != nullptr && std::any_of(symbols->terms.begin(), symbols->terms.end(),
                                            [&](const Term& term) { return fallback->value.is_text(term.name); });
}

// More digits leave the value of the bytes as it is, and another scale or unit does not.
bool means_another_value(const Change& change) {
  if (change.fact.before == nullptr || change.fact.after == nullptr || change.fact.after->key != kLogicalType)
    return false;
  const Scalar was = parse_scalar(change.fact.before->value.text()).value_or(Scalar{});
  const Scalar now = parse_scalar(change.fact.after->value.text()).value_or(Scalar{});
  return was.kind != Primitive::Decimal || now.kind != Primitive::Decimal || was.scale != now.scale;
}

// The directions in which a reader fails, and what would mend it.
struct Failure {
  Effect effect;
  std::string_view remedy{};
};

Failure failure_of(const Change& change) {
  constexpr std::string_view kAlias = "Keep the name, or list it under 'aliases'.";
  constexpr std::string_view kNewField = "Add a new field with a default instead.";
  switch (change.kind) {
    case Kind::DatasetRemoved:
      return {{find(change.type.before->facts, Feature::Spelling, kStandsAlone) != nullptr}, kAlias};
    case Kind::FieldAdded:
      return {{!has_default(change.element.after)},
              has(change.element.after->facts, Feature::Unread)
                  ? "Its default is not of its type; correct it."
                  : "Give it a default, or list its old name under 'aliases'."};
    case Kind::FieldRemoved:
      return {{false, !has_default(change.element.before)},
              "Give it a default, and remove it once all readers have that."};
    case Kind::FieldRenamed:
      return {change.effect & Effect{!has_default(change.element.after), !has_default(change.element.before)}, kAlias};
    case Kind::TypeRenamed: return {change.effect, kAlias};
    case Kind::EnumNarrowed:
      return {change.effect & Effect{!has_default(change.type.after), true},
              "Keep the symbols, or give the enum a default."};
    case Kind::EnumWidened:
      return {{false, !has_default(change.type.before)},
              "Give the enum a default, and add symbols once all readers have that."};
    case Kind::NowRequired: return {change.effect, "Keep null in the union."};
    case Kind::NowOptional:
    case Kind::TypeWidened: return {change.effect, "Update all readers before any writer."};
    case Kind::TypeNarrowed: return {change.effect, "Avro promotes only to a wider type; keep the old one."};
    case Kind::ConstraintTightened: return {};  // a default that is gone
    case Kind::NoteChanged: return {means_another_value(change) ? kEither : Effect{}, kNewField};
    default: return {change.effect, kNewField};
  }
}

// Each is reported by the code of what it means to a reader.
void rename_kind(Change& change, Effect stopped) {
  const bool is_of_top_level = change.kind == Kind::TypeChanged && change.field.empty() && change.part.empty();
  const Type* named = stopped.tightens ? change.type.before : change.type.after;
  if (is_of_top_level && named != nullptr) {
    change.kind = stopped.tightens ? Kind::DatasetRemoved : Kind::DatasetAdded;
    change.dataset = named->path;
  } else if (change.kind == Kind::NoteChanged || change.feature == Feature::NativeType ||
             change.kind == Kind::EnumRemoved) {
    change.kind = Kind::TypeChanged;
  }
}

std::optional<Severity> weigh(Change& change, Compatibility mode, Severity usual) {
  const Element* field = change.element.after;
  // The default is as wrong as it was.
  if (change.feature == Feature::Default && field != nullptr && has(field->facts, Feature::Unread) &&
      has(change.element.before->facts, Feature::Unread))
    return std::nullopt;
  const Failure failure = failure_of(change);
  const Effect stopped = failure.effect & change.reached & breaking_in(mode);
  if (!stopped.any()) {
    const bool is_logical =
        change.kind == Kind::NoteChanged &&
        (change.fact.after != nullptr ? change.fact.after : change.fact.before)->key == kLogicalType;
    if (change.kind == Kind::ConstraintTightened) {
      change.kind = Kind::DefinitionChanged;
      change.detail.clear();
    }
    if (change.kind == Kind::FieldAdded) return Severity::Info;
    return is_logical                         ? Severity::Warning
           : change.kind == Kind::NotCompared ? usual
                                              : std::max(usual, Severity::Warning);
  }
  const std::string_view who = change.kind == Kind::NoteChanged ? "The same bytes now read as another value."
                               : stopped == kEither ? "A reader of either schema cannot read the other's data."
                               : stopped.tightens   ? "A reader of the new schema cannot read old data."
                                                    : "A reader of the old schema cannot read new data.";
  change.detail = trim(fmt::format("{} {} {}", change.detail, who, failure.remedy));
  rename_kind(change, stopped);
  return Severity::Error;
}

// An attribute of `null` is passed over, and no reader looks at one.
Bearing bearing_of(const Fact& fact) {
  return std::min(usual_bearing(fact), fact.feature == Feature::Unread ? Bearing::Note : Bearing::Missing);
}

}  // namespace

const Evolution kEvolution{
    .pairing = {.is_nominal = true, .follows_aliases = true, .reads = reads},
    .bearing_of = bearing_of,
    .normalise = normalise,
    .weigh = weigh,
    .has_json_data = false,
};

}  // namespace coremodels::avro
