#include "core/transform/lowering/circles.hpp"

#include <fmt/core.h>

namespace coremodels::lowering {
namespace {

void add_references_in_place(Facts& facts, std::vector<Shape*>& found);

void add_references_in_place(Shape& shape, std::vector<Shape*>& found) {
  if (shape.is(Shape::Kind::Reference)) found.push_back(&shape);
  if (shape.is(Shape::Kind::Union)) {
    for (Shape& branch : shape.members) add_references_in_place(branch, found);
  }
  add_references_in_place(shape.facts, found);
}

void add_references_in_place(Facts& facts, std::vector<Shape*>& found) {
  for (Fact& fact : facts) {
    if (fact.feature != Feature::AllOf && fact.feature != Feature::AnyOf && fact.feature != Feature::OneOf) continue;
    for (Shape& part : fact.shapes) add_references_in_place(part, found);
  }
}

}  // namespace

void cut_circular_definitions(Schema& schema, Tally& tally) {
  enum class State : std::uint8_t { Unseen, Open, Done };
  std::vector<State> states(schema.types.size());
  std::vector<std::pair<TypeId, std::vector<Shape*>>> path;  // each with the references that are still to follow
  const auto enter = [&](TypeId id) {
    if (states[id] != State::Unseen) return;
    states[id] = State::Open;
    std::vector<Shape*>& references = path.emplace_back(id, std::vector<Shape*>()).second;
    add_references_in_place(schema.types[id].aliased, references);
    add_references_in_place(schema.types[id].facts, references);
  };
  for (TypeId first = 0; first < states.size(); ++first) {
    for (enter(first); !path.empty();) {
      auto& [id, references] = path.back();
      if (references.empty()) {
        states[id] = State::Done;
        path.pop_back();
        continue;
      }
      Shape& reference = *references.back();
      references.pop_back();
      if (states[reference.target] != State::Open) {
        enter(reference.target);
        continue;
      }
      tally.note(schema.types[id], Cause::ConditionDropped,
                 fmt::format("It is not held to '{}', since that leads back to it and a validator would never end.",
                             schema.types[reference.target].name));
      reference.kind = Shape::Kind::Any;
      reference.nullable = true;
    }
  }
}

}  // namespace coremodels::lowering
