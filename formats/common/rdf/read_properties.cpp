// A property becomes an element of each class in its domain, or of owl:Thing where it has none.
#include <fmt/core.h>

#include "core/model/walk.hpp"
#include "formats/common/rdf/reader.hpp"
#include "formats/common/rdf/spellings.hpp"

namespace coremodels::rdf {
namespace {

struct Attachment {
  AtomId domain;
  Span where;
  Value spelling{};
};

std::vector<Attachment> attachments_of(const Triple& triple, const Claims& claims, bool is_union) {
  const Graph& graph = claims.graph;
  std::vector<Attachment> attachments;
  for (const AtomId domain : is_union ? graph.items(triple.object, Word::UnionOf) : std::vector{triple.object}) {
    if (!graph[domain].is_iri()) return {};
    Value spelling = spelled::Form{graph[triple.predicate].text}.stored();
    if (graph[domain].word == Word::Thing) spelling.add("class", graph[domain].text);
    if (is_union) {
      spelling.add("union", triple.object);
      spelling.add("place", attachments.size());
      spelling.add("types", claims.types_of(triple.object));
    }
    attachments.push_back({domain, triple.where, std::move(spelling)});
  }
  return attachments;
}

}  // namespace

void narrow_element(Element& element, Shape values) {
  for (Fact& fact : element.facts) {
    if (spelled::is(fact, spelled::kRange) && fact.shapes.empty()) fact.shapes.push_back(element.value_shape());
  }
  const Span where = values.where;
  set_values(element, std::move(values), count_of(element), where);
}

Reader::Property& Reader::property(AtomId id, const std::string& owner_name) {
  const auto [entry, is_new] = properties_.try_emplace(id);
  Property& found = entry->second;
  if (!is_new) return found;
  // A stated name is that of a field, which other classes may have too.
  if (const auto stated = reading_.annotations.stated_name(id)) {
    found.name = *stated;
  } else {
    const auto named = names_of_properties_.find(id);
    found.name =
        named != names_of_properties_.end() ? named->second : reading_.annotations.claim_name(id, property_names_);
  }
  read_global_range(id, found,
                    {nested_type_name(owner_name, found.name), fmt::format("{}.{}", owner_name, found.name)});
  for (const Triple* triple : claims_.unclaimed(id, Word::Type)) {
    if (graph_[triple->object].word != Word::FunctionalProperty) continue;
    claims_.claim(*triple);
    found.count.most = 1;
    found.spellings.push_back(spelled::as(spelled::kFunctional, {}, triple->where));
  }
  return found;
}

// Several rdfs:range are an intersection, of which the first is read. Several rangeIncludes are a union.
void Reader::read_global_range(AtomId id, Property& property, const Place& place) {
  std::vector<const Triple*> ranges = nearest_said(id, Word::Range);
  std::erase_if(ranges, [&](const Triple* triple) { return !is_range(triple->object); });
  const auto* strict = find_where(ranges, [](const Triple* triple) { return triple->word != Word::RangeIncludes; });
  if (strict != nullptr) ranges = {*strict};
  if (ranges.empty()) {
    const Span where = graph_.about(id).empty() ? Span{} : graph_.about(id).front()->where;
    const bool holds_literals = graph_.is_a(id, Word::DatatypeProperty);
    property.range = holds_literals ? opaque_datatype(fmt::format("{}Literal", kRdfs), where) : Shape::any(where);
    return;
  }
  const Triple& first = *ranges.front();
  std::vector<Shape> branches;
  for (const Triple* triple : ranges) {
    if (triple->predicate != first.predicate) continue;
    if (triple->subject == id) claims_.claim(*triple);
    branches.push_back(read_range(triple->object, place, triple->where));
  }
  property.range = branches.size() == 1 ? std::move(branches.front()) : Shape::any_of(std::move(branches), first.where);
  if (first.subject != id) return;
  property.spellings.push_back(spelled::as(spelled::kRange, graph_[first.predicate].text, first.where));
}

void Reader::attach(AtomId id) {
  const Span declared_at = graph_.about(id).front()->where;
  std::vector<Attachment> attachments;
  for (const Triple* triple : nearest_said(id, Word::Domain)) {
    for (Attachment& attachment : attachments_of(*triple, claims_, says_only(triple->object, {Word::UnionOf}))) {
      if (triple->subject == id) {
        claims_.claim(*triple);
      } else {
        // The range of an inverse may be an enum, whose values have no fields.
        if (survey_.is_datatype(attachment.domain) || kind_of(attachment.domain) != Type::Kind::Record) continue;
        attachment.spelling = {};
      }
      attachments.push_back(std::move(attachment));
    }
  }
  if (attachments.empty()) attachments.push_back({Graph::kThing, declared_at});
  for (auto& [domain, where, spelling] : attachments) {
    Element& element = element_for(id, type_of(domain, where), declared_at);
    element.facts.push_back(spelled::as(spelled::kDomain, std::move(spelling), where));
  }
}

// A new element has the property's own range and count.
Element& Reader::element_for(AtomId property_id, TypeId type, Span where) {
  Type& record = schema_.types[type];
  Fields& fields = fields_[type];
  const auto [place, is_new] = fields.places.try_emplace(property_id, record.elements.size());
  if (!is_new) return record.elements[place->second];
  Property& global = property(property_id, record.name);
  if (!global.owner) global.owner = type;
  owners_.push_back({property_id, type, place->second});
  Element& element = record.elements.emplace_back();
  element.where = where;
  element.name = fields.names.claim(global.name);
  element.facts = reading_.annotations.describe(property_id, global.name);
  element.facts.insert(element.facts.end(), global.spellings.begin(), global.spellings.end());
  set_values(element, global.range, global.count, where);
  walk(element, [&](Node& node) {
    if (node.where.source == nullptr) node.where = where;
  });
  claims_.charge(count_nodes(element.shape), where);
  return element;
}

const Element* Reader::find_element(AtomId property_id, AtomId class_id, bool inherited_only) const {
  std::vector<AtomId> classes = survey_.hierarchy.ancestors(class_id);
  if (!inherited_only) classes.insert(classes.begin(), class_id);
  for (const AtomId id : classes) {
    const auto type = types_.find(id);
    const auto fields = type != types_.end() ? fields_.find(type->second) : fields_.end();
    if (fields == fields_.end()) continue;
    const auto place = fields->second.places.find(property_id);
    if (place != fields->second.places.end()) return &schema_.types[type->second].elements[place->second];
  }
  return nullptr;
}

// The triples that give the property's Domain or Range. Where it has none, those of its inverse's other end, and then
// those of the property that it specialises.
std::vector<const Triple*> Reader::nearest_said(AtomId property_id, Word end) const {
  constexpr int kMostSteps = 16;
  const bool is_domain = end == Word::Domain;
  std::vector<const Triple*> said;
  for (int step = 0; step < kMostSteps; ++step) {
    for (const Triple* triple : graph_.about(property_id)) {
      if (triple->word == end || triple->word == (is_domain ? Word::DomainIncludes : Word::RangeIncludes)) {
        said.push_back(triple);
      }
    }
    const std::optional<AtomId> inverse = survey_.inverse_of(property_id);
    if (said.empty() && inverse) said = graph_.about(*inverse, is_domain ? Word::Range : Word::Domain);
    const Triple* parent = graph_.first(property_id, Word::SubPropertyOf);
    if (!said.empty() || parent == nullptr) break;
    property_id = parent->object;
  }
  return said;
}

}  // namespace coremodels::rdf
