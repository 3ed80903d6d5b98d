#include "core/transform/lowering/renaming.hpp"

#include "core/model/walk.hpp"
#include "formats/jsonschema/jsonschema.hpp"

namespace coremodels::jsonschema {

void follow_names(Schema& schema, const Renaming& renaming) {
  schema.is_excerpt = true;  // so that definitions and references are written afresh
  walk(schema, [&](auto& node) {
    if constexpr (requires { node.facts; }) {
      for (Fact& fact : node.facts) {
        if (fact.feature == Feature::NativeNote && fact.key == "discriminator" &&
            fact.value["propertyName"].is_string())
          fact.value.slot("propertyName") = renaming.field(node.facts, fact.value["propertyName"].text());
        if (fact.feature != Feature::NativeConstraint || !fact.key.starts_with("dependen") || !fact.value.is_object())
          continue;
        for (Member& dependency : fact.value.edit_members()) {
          dependency.key = renaming.field(node.facts, dependency.key);
          renaming.follow(node.facts, dependency.value);
        }
      }
    }
  });
}

}  // namespace coremodels::jsonschema
