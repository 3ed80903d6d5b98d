#include <fmt/core.h>

#include "cli/operations/meaning.hpp"
#include "cli/operations/nodes.hpp"
#include "core/audit/meanings.hpp"
#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/passwords.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels {
namespace {

void set(Facts& facts, Feature feature, const std::optional<std::string>& text) {
  if (!text) return;
  take(facts, feature);
  mark_as_annotated(facts, feature);
  if (!text->empty()) facts.emplace_back(feature, without_passwords(*text), Span{});
}

}  // namespace

Write annotate(const Scope& scope, const std::string& subject, const Annotation& annotation) {
  if (!annotation.description && !annotation.maps_to && !annotation.owner)
    throw InputError("There is nothing to annotate with. Give --description, --maps-to or --owner.");
  const std::string uri = without_passwords(annotation.maps_to.value_or(""));
  if (!uri.empty() && !semantic::is_absolute_iri(uri))
    throw InputError(fmt::format("'{}' is no URI, such as https://schema.org/email.", uri));
  GraphChoice whole = scope.graph;
  whole.spaces.clear();  // the estate is saved as it is loaded
  Project project(whole, Store::Access::Write);
  Nodes nodes(project, scope.estate);
  const Nodes::Found node = nodes.find(subject);
  set(*node.facts, Feature::Description, annotation.description);
  if (annotation.maps_to) set(*node.facts, Feature::Mapping, "");
  if (!uri.empty()) semantic::add_mapping(*node.facts, uri, {}, {});
  set(*node.facts, Feature::Owner, annotation.owner);
  project.open(node.governed->record).save(node.governed->estate);
  return project.finish({Value::object({{"success", true}, {"node", to_json(node, nodes)}}),
                         fmt::format("Annotated {}.\n", markdown::text(node.subject))});
}

}  // namespace coremodels
