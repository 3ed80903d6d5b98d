#include "formats/openapi/defaults.hpp"

#include <set>

#include "core/compare/side.hpp"
#include "core/model/walk.hpp"

namespace coremodels::openapi {
namespace {

std::set<Facts*> find_invalid_defaults(Estate& estate) {
  comparison::Side side(estate, usual_bearing);
  std::set<Facts*> holders;
  const auto check = [&](Facts& facts, const Shape& shape) {
    const Fact* given = find(facts, Feature::Default);
    if (given != nullptr && side.fit(comparison::Conjunction{&shape}, given->value) == comparison::Fit::No)
      holders.insert(&facts);
  };
  for (TypeId id = 0; id < estate.schema.types.size(); ++id) {
    Type& type = estate.schema.types[id];
    check(type.facts, side.reference_to(id));
    for (Element& field : type.elements) check(field.facts, field.shape);
    walk(type, [&](Shape& shape) { check(shape.facts, shape); });
  }
  return holders;
}

}  // namespace

void drop_invalid_defaults(Schema& schema) {
  Estate estate{std::move(schema)};
  // No writer carries what is unread, so the ledger has each.
  for (Facts* holder : find_invalid_defaults(estate)) {
    for (Fact& fact : *holder) {
      if (fact.feature == Feature::Default) fact.feature = Feature::Unread;
    }
  }
  schema = std::move(estate.schema);
}

}  // namespace coremodels::openapi
