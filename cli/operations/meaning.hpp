#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/operations/project.hpp"
#include "cli/operations/report.hpp"
#include "cli/operations/transform.hpp"

// The graph as governed meaning, whichever vendor it came from.
namespace coremodels {

// Where subjects are looked for.
struct Scope {
  GraphChoice graph;
  std::string estate{};  // empty for all
};

Report summarise(const Scope& scope);
// The vendors' mixins and the groups of relations, with how much each is used.
Report list_mixins_and_relations(const Scope& scope);
// Exact names come first, then subjects that hold the text, then descriptions and mappings that do.
Report search_nodes(const Scope& scope, const std::string& text, std::size_t offset, std::size_t limit);
// Can also be had as mermaid.
Report trace_lineage(const Scope& scope, const std::string& subject);
// Every edge, of datasets and of columns. Likewise.
Report list_lineage(const Scope& scope, bool with_markdown);

// With no subjects, all datasets. The first is the root.
Schema schema_of(const Scope& scope, const std::vector<std::string>& subjects);
// To a format, or to `mermaid`.
Conversion export_schema(const Scope& scope, const std::vector<std::string>& subjects, const TransformRequest& target);
// `document` is JSON, or JSON Lines.
Report validate_document(const Scope& scope, const std::string& subject, const Source& document);

// An empty text takes the annotation away.
struct Annotation {
  std::optional<std::string> description;
  std::optional<std::string> maps_to;
  std::optional<std::string> owner;
};
Write annotate(const Scope& scope, const std::string& subject, const Annotation& annotation);

}  // namespace coremodels
