#include "core/transform/plan/execute.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/text/strings.hpp"

namespace coremodels {

void account_for_step(const Step& step, Tally& tally) {
  const Entry& source = step.source();
  if (step.kind() == Operation::Kind::Drop) {
    const std::string& reason = step.operation->how;
    if (reason.empty() && !source.is_element()) return;
    tally.note(source.node(), source.is_element() ? Cause::FieldDropped : Cause::TypeDropped,
               reason.empty() ? "The plan drops the field." : reason);
  } else if (step.transform != nullptr && !is_identity(*step.transform)) {
    for (const Entry* part : step.sources) {
      if (part != &source) tally.settle(part->node());
      tally.note(part->node(), Cause::FieldTransformed,
                 fmt::format("Its values reach '{}' through the transform '{}'.", join(step.names, "', '"),
                             step.transform->name));
    }
  } else if (step.names.front() != source.name() && (source.is_element() || !source.type->anonymous)) {
    tally.note(source.node(), Cause::NameChanged,
               fmt::format("The plan maps '{}' to '{}'.", source.name(), step.names.front()));
  }
}

void tidy_after_plan(Schema& schema, const std::vector<TypeId>& enums_as_text, Tally& tally) {
  for (Type& type : schema.types) {
    if (type.choices.empty()) continue;
    std::unordered_set<std::string_view> used;
    for (const Element& element : type.elements) used.insert(element.choice);
    std::erase_if(type.choices, [&](const Choice& choice) {
      if (!used.contains(choice.name)) tally.settle(choice);
      return !used.contains(choice.name);
    });
  }
  const std::unordered_set<TypeId> as_text(enums_as_text.begin(), enums_as_text.end());
  for (const TypeId id : enums_as_text) schema.types[id].anonymous = true;
  walk(schema, [&](Shape& shape) {
    if (!shape.is(Shape::Kind::Reference) || !as_text.contains(shape.target)) return;
    shape.kind = Shape::Kind::Scalar;
    shape.defines_target = false;
    tally.note(shape, Cause::EnumNotEnforced, "The plan makes the enum plain text.");
  });
}

}  // namespace coremodels
