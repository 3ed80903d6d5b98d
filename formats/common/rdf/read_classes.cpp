// The ontology's header, and its classes, enums and datatypes.
#include <algorithm>
#include <unordered_set>

#include "formats/common/rdf/reader.hpp"
#include "formats/common/rdf/spellings.hpp"

namespace coremodels::rdf {

void read_vocabulary(Reading& reading) { Reader(reading).run(); }

Reader::Reader(Reading& reading)
    : reading_(reading),
      claims_(reading.claims),
      graph_(claims_.graph),
      schema_(reading.schema),
      survey_(graph_, reading.is_set_aside) {}

void Reader::run() {
  read_header();
  const std::vector<AtomId> parents_first = survey_.hierarchy.sort(survey_.classes);
  declare_types();
  for (const AtomId id : survey_.properties) attach(id);
  for (const AtomId id : parents_first) {
    const auto type = types_.find(id);
    if (type == types_.end() || !schema_.types[type->second].is(Type::Kind::Record)) continue;
    const TypeId record = type->second;
    read_parents(id, record);
    read_restrictions(id, record);
    read_keys(id, record);
  }
  hand_out_rest();
}

void Reader::read_header() {
  Value prefixes = Value::object();
  for (const auto& [prefix, space] : graph_.prefixes.bindings()) prefixes.add(prefix, space);
  schema_.facts.push_back(spelled::as(spelled::kPrefixes, std::move(prefixes), {}));

  const auto* header = find_where(graph_.triples(), [&](const Triple& triple) {
    return triple.word == Word::Type && graph_[triple.object].word == Word::Ontology && graph_[triple.subject].is_iri();
  });
  if (header == nullptr) return;
  const AtomId id = *(ontology_ = header->subject);
  coremodels::append(schema_.facts, reading_.annotations.describe(id, schema_.name));
  for (const Triple* triple : graph_.about(id)) {
    const Atom& object = graph_[triple->object];
    const bool is_version = triple->word == Word::VersionInfo && object.is_literal();
    if (!is_version && (triple->word != Word::Imports || !object.is_iri())) continue;
    claims_.claim(*triple);
    schema_.facts.emplace_back(is_version ? Feature::Version : Feature::Import, object.text, triple->where);
    schema_.facts.push_back(claims_.form_of(*triple, spelled::kForm));
  }
}

void Reader::declare_types() {
  // Where two namespaces share a name, the vocabulary's own keeps it.
  for (const AtomId id : survey_.classes) {
    if (survey_.is_at_home(id)) names_of_types_[id] = reading_.annotations.claim_name(id, reading_.type_names);
  }
  for (const AtomId id : survey_.properties) {
    if (!survey_.is_at_home(id) || reading_.annotations.stated_name(id)) continue;
    names_of_properties_[id] = reading_.annotations.claim_name(id, property_names_);
  }
  for (const AtomId id : survey_.classes) type_of(id, {});
  for (const AtomId id : survey_.classes) {
    if (schema_.types[types_[id]].is(Type::Kind::Alias)) read_definition(id, types_[id]);
  }
}

// The axiom that gives all of a class's or a datatype's values, where a shape or a taxonomy can say that.
const Triple* Reader::definition_of(AtomId id) const {
  if (survey_.has_fields(id)) return nullptr;
  const bool is_datatype = graph_.is_a(id, Word::Datatype);
  for (const Triple* triple : graph_.about(id)) {
    if (triple->word == Word::OnDatatype && survey_.is_datatype(triple->object)) return triple;
    if (triple->word == Word::OneOf && lists_terms(graph_.items(id, Word::OneOf))) return triple;
    if (triple->word != Word::EquivalentClass && triple->word != Word::SubClassOf) continue;
    const AtomId content = triple->object;
    const bool is_data = graph_[content].is_iri() ? survey_.is_datatype(content)
                                                  : is_datatype || graph_.first(content, Word::OneOf) != nullptr;
    if (is_data && is_range(content)) return triple;
  }
  return nullptr;
}

Type::Kind Reader::kind_of(AtomId id) const {
  const Triple* definition = definition_of(id);
  if (definition == nullptr) return survey_.is_enumeration(id) ? Type::Kind::Taxonomy : Type::Kind::Record;
  const bool is_list = definition->word == Word::OneOf || lists_terms(graph_.items(definition->object, Word::OneOf));
  return is_list ? Type::Kind::Taxonomy : Type::Kind::Alias;
}

TypeId Reader::type_of(AtomId id, Span used_at) {
  if (graph_[id].word == Word::Thing) id = Graph::kThing;
  if (const auto known = types_.find(id); known != types_.end()) return known->second;
  const auto named = names_of_types_.find(id);
  const bool is_foreign = graph_.about(id).empty();
  Type type = Type::open_record(
      named != names_of_types_.end() ? named->second : reading_.annotations.claim_name(id, reading_.type_names),
      is_foreign ? used_at : graph_.about(id).front()->where);
  type.kind = id == Graph::kThing || reading_.is_set_aside[id] ? Type::Kind::Record : kind_of(id);
  if (!type.is(Type::Kind::Record)) type.facts.clear();
  const TypeId made = types_[id] = schema_.add(std::move(type));
  owners_.push_back({id, made});
  Type& added = schema_.types[made];
  if (const Triple* definition = added.is(Type::Kind::Record) ? nullptr : definition_of(id)) claims_.claim(*definition);
  coremodels::append(added.facts, reading_.annotations.describe(id, added.name));
  for (Fact& fact : added.facts) {
    if (fact.where.source == nullptr) fact.where = used_at;
  }
  for (const Triple* parent : claims_.unclaimed(id, Word::SubClassOf)) {
    const Word word = graph_[parent->object].word;
    if (word == Word::Thing || (word == Word::Enumeration && added.is(Type::Kind::Taxonomy))) {
      claims_.spell(*parent, added.facts);
    }
  }
  if (added.is(Type::Kind::Taxonomy)) read_definition(id, made);
  return made;
}

void Reader::read_definition(AtomId id, TypeId type) {
  Type& defined = schema_.types[type];
  const Triple* definition = definition_of(id);
  if (definition == nullptr) {
    read_terms(type, id, {}, defined.where);
    return;
  }
  const bool is_direct = definition->word == Word::OneOf;
  const Span where = definition->where;
  if (definition->word == Word::OnDatatype && has_facets(id)) {
    claims_.claim(*graph_.first(id, Word::WithRestrictions));
    defined.aliased = read_faceted(id, where);
    defined.aliased.facts.push_back(spelled::as(spelled::kTypes, Value::array(), where));
    return;
  }
  if (!is_direct) defined.facts.push_back(spelled::as(spelled::kDefinedBy, graph_[definition->predicate].text, where));
  if (defined.is(Type::Kind::Alias)) {
    defined.aliased = read_range(definition->object, {defined.name + "Value", defined.path}, where);
    return;
  }
  defined.facts.push_back(
      spelled::as(spelled::kListed, is_direct ? Value() : claims_.types_of(definition->object), where));
  read_terms(type, id, graph_.items(is_direct ? id : definition->object, Word::OneOf), where);
}

// Without `members`, the terms are the individuals that say they belong to `named`.
void Reader::read_terms(TypeId type, std::optional<AtomId> named, std::vector<AtomId> members, Span where) {
  const bool is_listed = !members.empty();
  std::unordered_multimap<AtomId, const Triple*> ties;
  for (const Triple* tie : named ? survey_.members_of(*named) : std::vector<const Triple*>()) {
    ties.emplace(tie->subject, tie);
    if (!is_listed) members.push_back(tie->subject);
  }
  std::vector<Term>& terms = schema_.types[type].terms;
  std::unordered_set<AtomId> seen;
  NameScope names;
  for (const AtomId member : members) {
    const Atom& atom = graph_[member];
    if (!seen.insert(member).second || (atom.is_literal() && !names.reserve(atom.text))) continue;
    Term& term = terms.emplace_back();
    term.where = graph_.about(member).empty() ? where : graph_.about(member).front()->where;
    if (atom.is_literal()) {
      term.name = atom.text;
      term.facts.push_back(spelled::as(spelled::kLiterals, literal("", atom.datatype, atom.language), where));
      continue;
    }
    term.name = reading_.annotations.claim_name(member, names);
    term.facts = reading_.annotations.describe(member, term.name);
    owners_.push_back({member, type, terms.size() - 1});
    for (auto [tie, end] = ties.equal_range(member); tie != end; ++tie) {
      claims_.claim(*tie->second);
      term.facts.push_back(spelled::as(spelled::kMember, graph_[tie->second->predicate].text, tie->second->where));
    }
  }
}

void Reader::read_parents(AtomId id, TypeId type) {
  std::unordered_map<AtomId, const Triple*> stated;
  for (const Triple* triple : claims_.unclaimed(id, Word::SubClassOf)) stated.emplace(triple->object, triple);
  std::unordered_set<AtomId> seen;
  std::vector<Shape> parents;
  for (const AtomId parent : survey_.hierarchy.parents(id)) {
    if (!seen.insert(parent).second || shape_of_datatype(graph_[parent].text, {})) continue;
    const auto triple = stated.find(parent);
    const Span where = triple != stated.end() ? triple->second->where : schema_.types[type].where;
    const TypeId target = type_of(parent, where);
    if (!schema_.types[target].is(Type::Kind::Record)) continue;
    Shape& shape = parents.emplace_back(Shape::reference(target, where));
    if (triple != stated.end()) {
      claims_.claim(*triple->second);
    } else {
      shape.facts.push_back(spelled::as(spelled::kImplied, {}, where));
    }
  }
  if (parents.empty()) return;
  const Span where = parents.front().where;
  schema_.types[type].facts.emplace_back(Feature::Extends, std::move(parents), where);
}

// The first key whose properties each have exactly one value is the primary one.
void Reader::read_keys(AtomId id, TypeId type) {
  Facts& facts = schema_.types[type].facts;
  bool has_primary = false;
  for (const Triple* triple : claims_.unclaimed(id, Word::HasKey)) {
    const std::vector<AtomId> parts = graph_.items(triple->object).value_or(std::vector<AtomId>());
    std::vector<std::string> names;
    bool is_primary = !has_primary;
    for (const AtomId part : parts) {
      const Element* element = find_element(part, id, false);
      if (element == nullptr) break;
      names.push_back(element->name);
      is_primary &= count_of(*element) == Count{1, 1};
    }
    if (parts.empty() || names.size() < parts.size()) continue;
    claims_.claim(*triple);
    has_primary |= is_primary;
    facts.emplace_back(is_primary ? Feature::PrimaryKey : Feature::UniqueKey, Value::strings(names), triple->where);
  }
}

void Reader::hand_out_rest() {
  if (ontology_) claims_.take_rest(*ontology_, schema_.facts);
  for (const auto& [resource, id, member] : owners_) {
    Type& type = schema_.types[id];
    Facts* facts = &type.facts;
    if (member) facts = type.is(Type::Kind::Record) ? &type.elements[*member].facts : &type.terms[*member].facts;
    const auto describes_anew = [](const Fact& fact) {
      return spelled::is(fact, spelled::kRestriction) && spelled::Restriction::of(fact.value).is_described;
    };
    if (std::none_of(facts->begin(), facts->end(), describes_anew)) claims_.take_rest(resource, *facts);
  }
  claims_.take_all_left(schema_.facts);
}

}  // namespace coremodels::rdf
