// The keys of a data contract that the model keeps as notes, and that a consumer depends on.
#include "core/audit/evolution.hpp"

#include <map>

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odcs/types.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

// A baseline may have been stored when less was known of the server's types. What is spelled alike is one type.
void read_types_alike(Schema& before, const Schema& after) {
  std::map<std::pair<std::string_view, std::string_view>, const Shape*> shapes;
  for (const Type& type : after.types) {
    for (const Element& element : type.elements) shapes[{type.path, element.name}] = &element.shape;
  }
  for (Type& type : before.types) {
    for (Element& element : type.elements) {
      const auto found = shapes.find({type.path, element.name});
      if (found != shapes.end() && element.where.source == nullptr) read_again(element.shape, *found->second);
    }
  }
}

// `physicalName` is what a query names, and an option such as a vector's `dimensions` is part of the type. Another
// one, or none, breaks in both directions.
void normalise(Estate& before, Estate& after) {
  read_types_alike(before.schema, after.schema);
  for (Estate* side : {&before, &after}) {
    walk(side->schema, [](Fact& fact) {
      if (fact.feature == Feature::NativeNote && (fact.key == "physicalName" || fact.key.starts_with(kOptionsPrefix)))
        fact.feature = Feature::NativeType;
    });
  }
}

Bearing bearing_of(const Fact& fact) {
  const bool is_a_promise = fact.feature == Feature::NativeNote &&
                            is_one_of(fact.key, {"quality", "servers", "slaProperties", "physicalType", "status"});
  return is_a_promise ? Bearing::Definition : usual_bearing(fact);
}

}  // namespace

const Evolution kEvolution{.bearing_of = bearing_of, .normalise = normalise};

}  // namespace coremodels::odcs
