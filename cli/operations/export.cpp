#include <fmt/core.h>

#include <algorithm>

#include "cli/operations/meaning.hpp"
#include "cli/operations/nodes.hpp"
#include "core/graph/copies.hpp"
#include "core/model/walk.hpp"
#include "core/report/mermaid.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/jsonschema/source_json.hpp"

namespace coremodels {
namespace {

// A field stands for its own type.
TypeId type_for(const Nodes::Found& node) {
  if (node.element == nullptr) return node.dataset.type;
  Type alias;
  alias.kind = Type::Kind::Alias;
  alias.name = node.element->name;
  alias.path = node.subject;
  alias.aliased = node.element->shape;
  return node.governed->estate.schema.add(std::move(alias));
}

Schema excerpt_of(Estate estate, const std::vector<TypeId>& chosen) {
  const bool is_whole = chosen.empty();
  std::vector<TypeId> starts = chosen;
  for (const Dataset& dataset : is_whole ? estate.datasets : std::vector<Dataset>()) starts.push_back(dataset.type);
  Schema schema = to_schema(std::move(estate));
  if (!is_whole) {
    schema.is_excerpt = schema.root != chosen.front();
    schema.root = chosen.front();
  }
  for (const Fact& fact : is_whole ? schema.facts : Facts()) {
    walk(fact, [&](const Shape& shape) {
      if (shape.is(Shape::Kind::Reference)) starts.push_back(shape.target);
    });
  }
  const std::size_t all = schema.types.size();
  keep_only(schema, reachable_from(schema, std::move(starts), true));
  schema.is_excerpt = schema.is_excerpt || (!is_whole && schema.types.size() < all);
  merge_copies(schema);
  return schema;
}

// The files that a schema was read from may be several, or need others. An export stands alone.
bool stands_alone(const Schema& schema, const EstateRecord& record) {
  return record.facts["files"].is_text("1") &&
         std::none_of(schema.types.begin(), schema.types.end(), [](const Type& type) { return type.imported; });
}

// A type that only a spelling of the whole schema holds would go with that spelling.
void declare_spelled_types(Schema& schema) {
  for (const Fact& fact : schema.facts) {
    if (fact.feature != Feature::Spelling) continue;
    walk(fact, [&](const Shape& shape) {
      if (!shape.is(Shape::Kind::Reference)) return;
      Type& type = schema.types[shape.target];
      type.anonymous = type.imported = false;
    });
  }
}

}  // namespace

Schema schema_of(const Scope& scope, const std::vector<std::string>& subjects) {
  Project project(scope.graph, Store::Access::Read);
  Nodes nodes(project, scope.estate);
  std::vector<std::pair<GovernedEstate*, std::vector<TypeId>>> parts;
  for (const std::string& subject : subjects) {
    const Nodes::Found node = nodes.find(subject);
    const auto part =
        std::find_if(parts.begin(), parts.end(), [&](const auto& one) { return one.first == node.governed; });
    (part != parts.end() ? *part : parts.emplace_back(node.governed, std::vector<TypeId>()))
        .second.push_back(type_for(node));
  }
  for (GovernedEstate& governed : nodes.estates()) {
    if (subjects.empty() && !governed.estate.datasets.empty()) parts.emplace_back(&governed, std::vector<TypeId>());
  }
  if (parts.empty()) throw InputError("Nothing has been imported, so there is nothing to export.");

  Schema whole = excerpt_of(std::move(parts.front().first->estate), parts.front().second);
  if (parts.size() > 1 || !stands_alone(whole, parts.front().first->record)) {
    for (std::size_t at = 1; at < parts.size(); ++at)
      append_schema(excerpt_of(std::move(parts[at].first->estate), parts[at].second), whole);
    declare_spelled_types(whole);
    jsonschema::remember_messages(whole);
    forget_format(whole);
  }
  if (whole.name.empty() || parts.size() > 1)
    whole.name = parts.size() > 1 ? project.identity().name : parts.front().first->record.name;
  return whole;
}

Conversion export_schema(const Scope& scope, const std::vector<std::string>& subjects, const TransformRequest& target) {
  if (lower_case(target.to) != "mermaid") {
    const Transformer transformer(target);
    return transformer.run(schema_of(scope, subjects));
  }
  Schema schema = schema_of(scope, subjects);
  Tally unreported(number_nodes(schema), "");  // a diagram holds no data, so it loses none
  lowering::normalise(schema, unreported);
  return {.schema = mermaid::entity_diagram(schema)};
}

}  // namespace coremodels
