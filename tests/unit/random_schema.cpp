#include "tests/unit/random_schema.hpp"

#include <array>
#include <random>

#include "core/model/facts/keys.hpp"
#include "core/model/facts/reservation.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "tests/unit/builders.hpp"

namespace coremodels::testing {
namespace {

constexpr std::array kScalars{
    Scalar{},
    Scalar{},
    Scalar{},
    Scalar{Primitive::Boolean},
    Scalar::integer(0),
    Scalar::integer(16),
    Scalar::integer(32),
    Scalar::integer(64),
    Scalar::integer(32, true),
    Scalar::integer(64, true),
    Scalar::floating(0),
    Scalar::floating(32),
    Scalar::floating(64),
    Scalar::decimal(11, 3),
    Scalar{Primitive::Bytes},
    Scalar{Primitive::Uuid},
    Scalar{Primitive::Date},
    Scalar::temporal(Primitive::Time, false),
    Scalar::temporal(Primitive::Timestamp, true),
    Scalar::temporal(Primitive::Timestamp, false),
};
constexpr std::array kRecordNames{"Order", "Depot", "Route"};
constexpr std::array kFieldNames{"alpha", "bravo", "cargo", "delta", "eagle"};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), records_(1 + below(kRecordNames.size())) {}

  Schema run() {
    schema_.name = "fleet";
    for (TypeId id = 0; id < records_; ++id) add_record(schema_, kRecordNames.at(id), {});
    for (TypeId id = 0; id < records_; ++id) fill(schema_.types[id]);
    return std::move(schema_);
  }

 private:
  // The distributions of <random> differ between libraries; the engine does not.
  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  void sometimes(Facts& facts, Feature feature, Value value, std::string key = {}) {
    if (one_in(3)) facts.emplace_back(feature, std::move(value), Span{}, std::move(key));
  }

  void fill(Type& record) {
    for (std::size_t at = 0, count = 1 + below(kFieldNames.size()); at < count; ++at) {
      Element element = field(kFieldNames.at(at));
      element.shape = shape(record.name + pascal_case(element.name));
      element.required = one_in(2);
      element.shape.nullable = !element.required;
      sometimes(element.facts, Feature::Description, "The " + element.name + " of it.");
      sometimes(element.facts, Feature::Mapping, "https://schema.org/" + element.name + record.name, "schema");
      if (element.shape.is(Primitive::Integer)) sometimes(element.facts, Feature::Default, 10);
      if (element.shape.is(Primitive::String)) sometimes(element.facts, Feature::Default, "abcd");
      if (element.shape.is(Primitive::Boolean)) sometimes(element.facts, Feature::Default, true);
      record.elements.push_back(std::move(element));
    }
    sometimes(record.facts, Feature::Description, "One " + record.name + ".");
    const Element& first = record.elements.front();
    if (first.required && (first.shape.is(Primitive::Integer) || first.shape.is(Primitive::String)))
      sometimes(record.facts, Feature::PrimaryKey, Value::strings({first.name}));
    const Element& last = record.elements.back();
    if (&last != &first && last.shape.is(Primitive::Integer))
      sometimes(record.facts, Feature::UniqueKey, Value::strings({last.name}));
  }

  Shape shape(const std::string& name) {
    switch (below(10)) {
      case 0: return taxonomy(name);
      case 1: return Shape::reference(below(records_), {});
      case 2: return Shape::map(scalar(), {});
      case 3:
      case 4: return list();
      default: return scalar();
    }
  }

  Shape scalar() {
    Shape made = Shape::of(kScalars.at(below(kScalars.size())), {});
    made.nullable = false;
    if (made.scalar.is_numeric()) {
      sometimes(made.facts, one_in(3) ? Feature::ExclusiveMinimum : Feature::Minimum, 1 + below(5));
      sometimes(made.facts, one_in(3) ? Feature::ExclusiveMaximum : Feature::Maximum, 50 + below(50));
    }
    if (made.is(Primitive::Integer) && one_in(2)) sometimes(made.facts, Feature::MultipleOf, 5);
    if (made.is(Primitive::String)) {
      sometimes(made.facts, Feature::MinLength, 2 + below(2));
      sometimes(made.facts, Feature::MaxLength, 5 + below(50));
      sometimes(made.facts, Feature::Pattern, "^[a-z]+$");
    }
    return made;
  }

  Shape list() {
    Shape made = Shape::list(one_in(4) ? Shape::reference(below(records_), {}) : scalar(), {});
    made.item().nullable = false;
    sometimes(made.facts, Feature::MinItems, 2 + below(2));
    sometimes(made.facts, Feature::MaxItems, 4 + below(5));
    return made;
  }

  Shape taxonomy(const std::string& name) {
    Type type;
    type.kind = Type::Kind::Taxonomy;
    type.path = type.name = name;
    for (std::size_t at = 0, count = 2 + below(2); at < count; ++at)
      type.terms.push_back({{}, upper_case(name + "_" + kFieldNames.at(at)), {}});
    return Shape::reference(schema_.add(std::move(type)), {});
  }

  std::mt19937 random_;
  std::size_t records_;
  Schema schema_;
};

// With no default, so that a new feature does not compile until it is here.
void add_fact_of(Feature feature, Schema& schema, bool required) {
  using enum Feature;
  Type& record = schema.types.front();
  const auto add = [&](Facts& facts, auto content, const char* key = "") {
    facts.emplace_back(feature, std::move(content), Span{}, key);
  };
  const auto add_field = [&](Shape shape) -> Element& {
    Element& element = record.elements.emplace_back(field("probe"));
    element.shape = std::move(shape);
    element.required = required;
    element.shape.nullable = !required || element.shape.is(Shape::Kind::Any);
    return element;
  };
  const Shape text = Shape::of({}, {});
  const Shape whole = Shape::of(Scalar::integer(32), {});
  const Shape short_text = Shape::text({MaxLength, 3, {}});
  const Shape long_text = Shape::text({MinLength, 9, {}});
  switch (feature) {
    case Description:
    case Label:
    case Comment:
    case Default: return add(add_field(text).facts, Value("Some words"));
    case Examples: return add(add_field(text).facts, Value::strings({"one", "two"}));
    case Aliases: return add(add_field(text).facts, Value::strings({"sonde"}));
    case Deprecated: return add(add_field(text).facts, Value(true));
    case Mapping: return add(add_field(text).facts, Value("https://schema.org/probe"), "schema");
    case Number: return add(add_field(text).facts, Value(77));
    case Generated: return add(add_field(whole).facts, Value(true));
    case NativeNote:
    case NativeConstraint:
    case Unread:
    case Spelling:
    case Mixin: return add(add_field(text).facts, Value("foreign"), "foreign");
    case Ignored: return add(add_field(text).facts, std::vector{short_text}, "foreign");
    case Abstract:
    case Contract: return add(record.facts, Value(true));
    case Owner: return add(record.facts, Value("logistics"));
    case Reserved: return record.facts.push_back(make_reserved({{.first = 90, .last = 99}}, {}));
    case Version: return add(schema.facts, Value("2.3.4"));
    case Namespace: return add(schema.facts, Value("net.fleet"));
    case Import:
    case Service:
    case Extension: return add(schema.facts, Value("foreign"), "foreign");
    case Minimum:
    case ExclusiveMinimum:
    case Maximum:
    case ExclusiveMaximum:
    case MultipleOf: return add(add_field(whole).shape.facts, Value(5));
    case AllowedValues: return add(add_field(whole).shape.facts, Value::array({2, 5}));
    case MinLength:
    case MaxLength: return add(add_field(text).shape.facts, Value(5));
    case Pattern: return add(add_field(text).shape.facts, Value("^[a-z]+$"));
    case Format: return add(add_field(text).shape.facts, Value("email"));
    case NativeType: return add(add_field(text).shape.facts, Value("foreign"), "foreign");
    case Unresolved: return add(add_field(Shape::any({})).shape.facts, Value("foreign"), "foreign");
    case MinItems:
    case MaxItems: return add(add_field(Shape::list(text, {})).shape.facts, Value(3));
    case UniqueItems: return add(add_field(Shape::list(text, {})).shape.facts, Value(true));
    case Untyped: return add(add_field(Shape::list(text, {})).shape.facts, Value());
    case Tuple: return add(add_field(Shape::list(text, {})).shape.facts, std::vector{whole});
    case MinEntries:
    case MaxEntries: return add(add_field(Shape::map(text, {})).shape.facts, Value(3));
    case PatternContent: return add(add_field(Shape::map(text, {})).shape.facts, std::vector{whole}, "^x");
    case RequiredNames: return add(add_field(Shape::map(text, {})).shape.facts, Value::strings({"first"}));
    case OpenContent: return add(record.facts, std::vector{Shape::any({})});
    case Exclusive:
      return add(add_field(Shape::any_of({short_text, Shape::text({Pattern, "^a", {}})}, {})).shape.facts, Value());
    case AllOf: return add(add_field(text).shape.facts, std::vector{short_text});
    case AnyOf: return add(add_field(text).shape.facts, std::vector{short_text, long_text});
    case OneOf: return add(add_field(text).shape.facts, std::vector{short_text, Shape::text({Pattern, "^a", {}})});
    case Condition: return add(add_field(text).shape.facts, std::vector{short_text}, "not");
    case Consequence:
      add_field(text);
      add(record.facts, std::vector{Shape::any({})}, "dependentSchemas");
      record.facts.back().value = "probe";
      record.facts.back().shapes.front().facts.emplace_back(MinEntries, 2, Span{});
      return;
    case Unevaluated:
      return add(add_field(Shape::list(Shape::any({}), {})).shape.facts, std::vector{text}, "unevaluatedItems");
    case Extends:
      return add(record.facts, std::vector{Shape::reference(add_record(schema, "Asset", {field("probe")}), {})});
    case PrimaryKey:
      take(record.facts, PrimaryKey);
      required = true;
      [[fallthrough]];
    case UniqueKey:
    case Cursor: return add(record.facts, Value::strings({add_field(whole).name}));
    case ForeignKey: {
      Type& other = schema.types[add_record(schema, "Asset", {field("code", whole.scalar)})];
      other.elements.front().required = true;
      other.facts.emplace_back(PrimaryKey, Value::strings({"code"}), Span{});
      record.facts.push_back(make_foreign_key(Value::strings({add_field(whole).name}), schema.types.size() - 1,
                                              Value::strings({"code"}), {}));
    }
  }
}

}  // namespace

Schema random_schema(unsigned seed) { return Generator(seed).run(); }

Schema random_schema(unsigned seed, Feature feature) {
  Schema schema = random_schema(seed);
  add_fact_of(feature, schema, seed % 2 == 0);
  return schema;
}

}  // namespace coremodels::testing
