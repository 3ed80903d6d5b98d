#include "core/text/yaml.hpp"
#include "core/transform/plan/document.hpp"
#include "core/transform/plan/planners.hpp"

namespace coremodels {
namespace {

using Kind = Operation::Kind;

Operation operation_at(const Part& part, Kind kind, std::vector<std::string> sources,
                       std::vector<std::string> targets = {}, std::string how = {}) {
  return {kind,           Origin::Explicit, std::move(sources), std::move(targets),
          std::move(how), part.path(),      part.value().where};
}

Operation field_mapping(const Part& part) {
  part.allow_keys({"sourceElementIds", "targetElementIds", "transformName"});
  std::vector<std::string> sources = part.required("sourceElementIds").texts();
  return operation_at(part, Kind::ElementMapping, std::move(sources), part.required("targetElementIds").texts(),
                      part.optional("transformName").text());
}

Operation taxonomy_directive(const Part& part) {
  static const std::vector<std::string> treatments{kInlineEnum, kPlainText};
  part.allow_keys({"sourceTaxonomyId", "targetTaxonomyId", "targetTreatment"});
  const std::string source = part.required("sourceTaxonomyId").text();
  const std::string target = part.optional("targetTaxonomyId").text();
  return operation_at(part, Kind::TaxonomyMapping, {source}, {target.empty() ? source : target},
                      treatments[part.optional("targetTreatment").choice(treatments)]);
}

}  // namespace

void follow_guide(Draft& draft, const Source& guide, bool case_sensitive) {
  RepeatedKeys repeated;
  const Value tree = parse_json_or_yaml(guide, &repeated);
  for (const Member& hidden : repeated) refuse(hidden.where, hidden.key, "The key comes twice in one object.");
  const Part root(tree, "$");
  root.allow_keys({"autoMatchByMapsTo", "autoMatchByLabel", "fieldMappings", "taxonomyDirectives", "drops"});

  Plan operations;
  for (const Part& part : root.optional("fieldMappings").items()) operations.push_back(field_mapping(part));
  for (const Part& part : root.optional("taxonomyDirectives").items()) operations.push_back(taxonomy_directive(part));
  for (const Part& part : root.optional("drops").items())
    operations.push_back(operation_at(part, Kind::Drop, {part.text()}));
  draft.add(std::move(operations));

  const MatchRules rules{root.optional("autoMatchByMapsTo").flag(), root.optional("autoMatchByLabel").flag(),
                         case_sensitive};
  if (draft.sides().hint != nullptr && (rules.by_meaning || rules.by_label)) infer(draft, rules);
}

}  // namespace coremodels
