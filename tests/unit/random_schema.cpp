#include "tests/unit/random_schema.hpp"

#include <array>
#include <random>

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

}  // namespace

Schema random_schema(unsigned seed) { return Generator(seed).run(); }

}  // namespace coremodels::testing
