#include "formats/common/rdf/survey.hpp"

#include <algorithm>

#include "formats/common/rdf/values.hpp"

namespace coremodels::rdf {

Survey::Survey(const Graph& graph, const std::vector<bool>& is_set_aside)
    : hierarchy(graph.size()), graph_(graph), roles_(graph.size()) {
  for (const Triple& triple : graph.triples()) {
    if (graph[triple.subject].is_iri() && !is_set_aside[triple.subject]) note(triple);
  }
  find_home();
  list_declared(is_set_aside);
  find_members();
}

void Survey::note(const Triple& triple) {
  Roles& roles = roles_[triple.subject];
  switch (triple.word) {
    case Word::Type: note_type(triple); break;
    case Word::SubClassOf:
    case Word::EquivalentClass: note_axiom(triple); break;
    case Word::OnDatatype:
    case Word::OneOf: roles.is_class = true; break;
    case Word::Domain:
    case Word::DomainIncludes:
      roles.is_property = true;
      roles_[triple.object].has_fields = true;
      for (const AtomId member : graph_.items(triple.object, Word::UnionOf)) roles_[member].has_fields = true;
      break;
    case Word::InverseOf:
      inverses_.try_emplace(triple.subject, triple.object);
      inverses_.try_emplace(triple.object, triple.subject);
      break;
    case Word::Range:
    case Word::RangeIncludes: roles.is_property = true; break;
    default: break;
  }
}

void Survey::note_type(const Triple& triple) {
  Roles& roles = roles_[triple.subject];
  switch (graph_[triple.object].word) {
    case Word::RdfsClass:
    case Word::OwlClass:
    case Word::ConceptScheme: roles.is_class = true; break;
    case Word::AnnotationProperty: roles.is_annotation = true; break;
    case Word::Property:
    case Word::ObjectProperty:
    case Word::DatatypeProperty:
    case Word::FunctionalProperty:
    case Word::PropertyWithTrait: roles.is_property = true; break;
    default: break;
  }
}

void Survey::note_axiom(const Triple& triple) {
  const bool is_named = graph_[triple.object].is_iri();
  if (triple.word == Word::EquivalentClass && is_named && !is_datatype(triple.object)) return;
  roles_[triple.subject].is_class = true;
  for (const AtomId part : conjuncts_of(triple.object)) {
    if (!graph_[part].is_iri()) {
      roles_[triple.subject].has_fields |= graph_.first(part, Word::OnProperty) != nullptr;
    } else if (graph_[part].word != Word::Thing) {
      hierarchy.add(triple.subject, part);
    }
  }
}

std::vector<AtomId> Survey::conjuncts_of(AtomId expression) const {
  const bool is_intersection =
      graph_[expression].is_inline && graph_.first(expression, Word::IntersectionOf) != nullptr;
  if (!is_intersection) return {expression};
  std::vector<AtomId> parts;
  for (const AtomId member : graph_.items(expression, Word::IntersectionOf)) {
    const std::vector<AtomId> inner = conjuncts_of(member);
    parts.insert(parts.end(), inner.begin(), inner.end());
  }
  return parts;
}

bool Survey::is_datatype(AtomId id) const {
  return graph_[id].is_iri() && (shape_of_datatype(graph_[id].text, {}) || graph_.is_a(id, Word::Datatype));
}

void Survey::find_home() {
  std::unordered_map<std::string_view, std::size_t> weights;
  std::size_t heaviest = 0;
  for (AtomId id = 0; id < graph_.size(); ++id) {
    if (!roles_[id].is_class && !roles_[id].is_property) continue;
    const std::string_view space = semantic::split_iri(graph_[id].text).space;
    const std::size_t weight = weights[space] += graph_.about(id).size();
    if (weight > heaviest) home_ = space;
    heaviest = std::max(heaviest, weight);
  }
}

bool Survey::is_at_home(AtomId id) const { return semantic::split_iri(graph_[id].text).space == home_; }

void Survey::list_declared(const std::vector<bool>& is_set_aside) {
  for (const Triple& triple : graph_.triples()) {
    const AtomId id = triple.subject;
    const std::vector<const Triple*>& said = graph_.about(id);
    if (said.front() != &triple || is_set_aside[id]) continue;
    // Another vocabulary's term that is only declared is there for tools, and is read where something uses it.
    const auto is_declaration = [](const Triple* other) { return other->word == Word::Type; };
    const Roles& roles = roles_[id];
    if (!is_at_home(id) && std::ranges::all_of(said, is_declaration)) continue;
    if (roles.is_class && graph_[id].word != Word::Thing && !shape_of_datatype(graph_[id].text, {}))
      classes.push_back(id);
    const bool has_domain =
        graph_.first(id, Word::Domain) != nullptr || graph_.first(id, Word::DomainIncludes) != nullptr;
    if (roles.is_property && (has_domain || !roles.is_annotation)) properties.push_back(id);
  }
}

void Survey::find_members() {
  for (const Triple& triple : graph_.triples()) {
    const Roles& roles = roles_[triple.subject];
    const bool is_individual = graph_[triple.subject].is_iri() && !roles.is_class && !roles.is_property;
    const bool joins = (triple.word == Word::Type || triple.word == Word::InScheme) && graph_[triple.object].is_iri();
    if (is_individual && joins && graph_[triple.object].word == Word::None) members_[triple.object].push_back(&triple);
  }
  for (const AtomId id : classes) {
    if (!has_fields(id) && !members_.contains(id)) continue;
    for (const AtomId parent : hierarchy.parents(id)) roles_[parent].has_substantial_child = true;
  }
}

const std::vector<const Triple*>& Survey::members_of(AtomId id) const {
  static const std::vector<const Triple*> none;
  const auto found = members_.find(id);
  return found != members_.end() ? found->second : none;
}

std::optional<AtomId> Survey::inverse_of(AtomId property) const {
  const auto found = inverses_.find(property);
  return found != inverses_.end() ? std::optional(found->second) : std::nullopt;
}

bool Survey::is_enumeration(AtomId id) const {
  if (!members_.contains(id) || has_fields(id) || roles_[id].has_substantial_child) return false;
  const std::vector<AtomId> ancestors = hierarchy.ancestors(id);
  const auto any_ancestor = [&](auto test) { return std::ranges::any_of(ancestors, test); };
  // schema.org's enumerations inherit the fields of Thing, which a value does not carry.
  if (any_ancestor([&](AtomId ancestor) { return graph_[ancestor].word == Word::Enumeration; })) return true;
  const bool is_described = is_at_home(id) || graph_.is_a(id, Word::ConceptScheme) || graph_.about(id).size() > 1;
  return is_described && !any_ancestor([&](AtomId ancestor) { return has_fields(ancestor); });
}

}  // namespace coremodels::rdf
