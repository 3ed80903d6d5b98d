// sms:requiresDependency lists a type's fields, and schema:rangeIncludes a field's values. A field or a value with
// dependencies of its own brings those fields along, as optional ones.
#include <algorithm>
#include <unordered_set>

#include "core/text/strings.hpp"
#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/jsonld/dialects.hpp"
#include "formats/jsonld/sage_rules.hpp"

namespace coremodels::jsonld {
namespace {

using rdf::AtomId;
using rdf::Triple;
using rdf::Word;
namespace spelled = rdf::spelled;

// Keys of Spelling facts that hold the predicate by which a type lists a field, and a field a value.
constexpr std::string_view kDependency = "dependency";
constexpr std::string_view kValue = "value";

class SageReader {
 public:
  explicit SageReader(rdf::Reading& reading)
      : reading_(reading), claims_(reading.claims), graph_(claims_.graph), schema_(reading.schema) {}

  void read() {
    for (const Triple& triple : graph_.triples()) survey(triple);
    if (links_.empty()) return;
    for (AtomId id = 0; id < graph_.size(); ++id) {
      reading_.is_set_aside[id] = is_sage(id) || links_.contains(id) || fields_.contains(id);
    }
    std::unordered_set<AtomId> seen;
    for (const Triple& triple : graph_.triples()) {
      if (seen.insert(triple.subject).second && is_template(triple.subject)) read_template(triple.subject);
    }
    for (AtomId id = 0; id < graph_.size(); ++id) {
      if (is_sage(id) && !fields_.contains(id) && !links_.contains(id)) read_unused_values(id);
    }
  }

 private:
  bool is_sage(AtomId id) const { return graph_.first(id, Word::DisplayName) != nullptr; }
  std::string name_of(AtomId id) const { return semantic::local_name(graph_[id].text); }
  Span place_of(AtomId id, Span otherwise) const {
    return graph_.about(id).empty() ? otherwise : graph_.about(id)[0]->where;
  }
  static AtomId field_in(const Triple& link) { return link.word == Word::DomainIncludes ? link.subject : link.object; }

  void survey(const Triple& triple) {
    if (!graph_[triple.subject].is_iri() || !graph_[triple.object].is_iri()) return;
    if (triple.word == Word::RangeIncludes) values_.insert(triple.object);
    const bool is_property = triple.word == Word::DomainIncludes && is_sage(triple.subject) && is_sage(triple.object);
    if (triple.word != Word::RequiresDependency && !is_property) return;
    links_[is_property ? triple.object : triple.subject].push_back(&triple);
    fields_.insert(field_in(triple));
  }

  // Every manifest has the column Component, whose values may be the types themselves.
  bool is_template(AtomId id) const {
    const auto links = links_.find(id);
    if (links == links_.end()) return false;
    return (!fields_.contains(id) && !values_.contains(id)) ||
           std::ranges::any_of(links->second, [&](const Triple* link) {
             return link->word == Word::DomainIncludes || name_of(link->object) == "Component";
           });
  }

  // What the generator writes on every node, whatever the modeller said.
  bool is_boilerplate(const Triple& triple) const {
    const rdf::Atom& object = graph_[triple.object];
    switch (triple.word) {
      case Word::Comment: return object.text == "TBD";
      case Word::Required: return object.text.ends_with("false");
      case Word::SubClassOf:
        return fields_.contains(triple.object) ||
               is_one_of(name_of(triple.object), {"Thing", "DataType", "DataProperty", "ValidValue"});
      default: return rdf::name_in_schema_org(graph_[triple.predicate].text) == "isPartOf" || object.says_nothing();
    }
  }

  Facts describe(AtomId id, const std::string& name) {
    const auto [entry, is_new] = boilerplate_.try_emplace(id);
    for (const Triple* triple : is_new ? graph_.about(id) : std::vector<const Triple*>()) {
      if (is_boilerplate(*triple)) claims_.spell(*triple, entry->second);
    }
    Facts facts = reading_.annotations.describe(id, name);
    append(facts, claims_.copy_of(entry->second));
    return facts;
  }

  void read_template(AtomId id) {
    Type record = Type::open_record(reading_.annotations.claim_name(id, reading_.type_names), place_of(id, {}));
    append(record.facts, describe(id, record.name));
    Type& type = schema_.types[schema_.add(std::move(record))];
    NameScope names;
    std::unordered_map<AtomId, std::size_t> places;
    std::vector<const Triple*> links = links_.at(id);
    const std::size_t own = links.size();
    for (std::size_t at = 0; at < links.size(); ++at) {
      const Triple& link = *links[at];
      const auto [place, is_new] = places.try_emplace(field_in(link), type.elements.size());
      if (is_new) {
        type.elements.push_back(element_for(field_in(link), type, link.where, at < own));
        type.elements.back().name = names.claim(type.elements.back().name);
        const std::vector<const Triple*>& brought = prototypes_.at(field_in(link)).brings;
        links.insert(links.end(), brought.begin(), brought.end());
        claims_.charge(brought.size(), link.where);
      }
      if (at < own) type.elements[place->second].facts.push_back(spell_link(link));
    }
    claims_.take_rest(id, type.facts);
  }

  Fact spell_link(const Triple& link) {
    claims_.claim(link);
    const std::string& predicate = graph_[link.predicate].text;
    if (link.word == Word::RequiresDependency) return spelled::as(kDependency, predicate, link.where);
    return spelled::as(spelled::kDomain, spelled::Form{predicate}.stored(), link.where);
  }

  Element element_for(AtomId id, const Type& owner, Span where, bool is_unconditional) {
    if (!prototypes_.contains(id)) read_field(id, owner, where);
    Element element = prototypes_.at(id).element;
    if (!is_unconditional) {
      element.required = false;
      take(element.shape.facts, Feature::MinItems);
    }
    element.facts = claims_.copy_of(element.facts);
    return element;
  }

  void read_field(AtomId id, const Type& owner, Span used_at) {
    auto& [field, brings] = prototypes_[id];
    field.where = place_of(id, used_at);
    field.name = reading_.annotations.stated_name(id).value_or(name_of(id));
    field.facts = describe(id, field.name);
    SageRules rules(field.where);
    for (const Triple* rule : claims_.unclaimed(id, Word::ValidationRules)) {
      const rdf::Atom& text = graph_[rule->object];
      if (text.is_literal() && rules.apply(text.text, rule->where)) claims_.spell(*rule, field.facts);
    }
    for (const Triple* type : claims_.unclaimed(id, Word::ColumnType)) {
      if (rules.apply_column_type(graph_[type->object].text)) claims_.spell(*type, field.facts);
    }
    rdf::Count count{0, rules.is_list ? std::nullopt : std::optional(1)};
    for (const Triple* required : claims_.unclaimed(id, Word::Required)) {
      if (!lower_case(graph_[required->object].text).ends_with("true")) continue;
      claims_.spell(*required, field.facts);
      count.least = 1;
    }
    bring_along(id, brings);
    for (const Triple* value : value_links(id)) bring_along(value->object, brings);
    if (!value_links(id).empty()) {
      Type taxonomy = taxonomy_of(id);
      taxonomy.name = pascal_case(field.name) + "Enum";
      taxonomy.path = owner.path + "." + field.name;
      taxonomy.anonymous = true;
      Shape values = Shape::reference(schema_.add(std::move(taxonomy)), field.where);
      values.facts = std::move(rules.values.facts);
      if (!rules.values.is(Primitive::String)) {
        values.facts.emplace_back(Feature::NativeType, coremodels::describe(rules.values.scalar), field.where);
      }
      rules.values = std::move(values);
    }
    rdf::set_values(field, std::move(rules.values), count, field.where);
    // Its links to types are read with those.
    for (const Triple* link : graph_.about(id, Word::DomainIncludes)) {
      if (is_sage(link->object) && is_sage(id)) claims_.claim(*link);
    }
    if (!is_template(id)) claims_.take_rest(id, field.facts);
  }

  void bring_along(AtomId id, std::vector<const Triple*>& links) const {
    const auto found = links_.find(id);
    if (found != links_.end() && !is_template(id))
      links.insert(links.end(), found->second.begin(), found->second.end());
  }

  std::vector<const Triple*> value_links(AtomId field) const {
    std::vector<const Triple*> links = graph_.about(field, Word::RangeIncludes);
    std::erase_if(links, [&](const Triple* link) {
      return !graph_[link->object].is_iri() || rdf::shape_of_datatype(graph_[link->object].text, {});
    });
    return links;
  }

  Type taxonomy_of(AtomId field) {
    Type taxonomy;
    taxonomy.kind = Type::Kind::Taxonomy;
    taxonomy.where = place_of(field, {});
    NameScope names;
    for (const Triple* link : value_links(field)) {
      claims_.claim(*link);
      Term& term = taxonomy.terms.emplace_back();
      term.where = place_of(link->object, link->where);
      term.name = reading_.annotations.claim_name(link->object, names);
      term.facts = describe(link->object, term.name);
      term.facts.push_back(spelled::as(kValue, graph_[link->predicate].text, link->where));
      if (!fields_.contains(link->object) && !is_template(link->object)) claims_.take_rest(link->object, term.facts);
    }
    return taxonomy;
  }

  // The values of a field that no type has are still an enum.
  void read_unused_values(AtomId id) {
    if (claims_.unclaimed(id, Word::RangeIncludes).empty() || value_links(id).empty()) return;
    Type taxonomy = taxonomy_of(id);
    taxonomy.path = taxonomy.name = reading_.annotations.claim_name(id, reading_.type_names);
    taxonomy.facts = describe(id, taxonomy.name);
    claims_.take_rest(id, taxonomy.facts);
    schema_.add(std::move(taxonomy));
  }

  struct Prototype {
    Element element;
    std::vector<const Triple*> brings;
  };

  rdf::Reading& reading_;
  rdf::Claims& claims_;
  const rdf::Graph& graph_;
  Schema& schema_;
  std::unordered_map<AtomId, std::vector<const Triple*>> links_;  // to each node's fields
  std::unordered_set<AtomId> fields_;
  std::unordered_set<AtomId> values_;
  std::unordered_map<AtomId, Facts> boilerplate_;
  std::unordered_map<AtomId, Prototype> prototypes_;
};

void write_link(const Facts& facts, std::string_view key, const std::string& name, rdf::Description& out) {
  const Fact* spelling = spelled::in(facts, key);
  if (spelling != nullptr)
    rdf::state(out, spelling->value.text(), rdf::link(rdf::spelled_iri(facts, name)), spelling->where);
}

}  // namespace

void read_sage_model(rdf::Reading& reading) { SageReader(reading).read(); }

void write_sage_links(const Schema& schema, rdf::Document& document) {
  std::unordered_set<const Type*> listed;
  const auto write_values = [&](const Type* taxonomy, const std::string& field) {
    if (taxonomy == nullptr || !listed.insert(taxonomy).second) return;
    for (const Term& term : taxonomy->terms) write_link(term.facts, kValue, term.name, document.about(field));
  };
  for (const Type& type : schema.types) {
    if (type.anonymous) continue;
    const std::string iri = rdf::spelled_iri(type.facts, type.name);
    write_values(&type, iri);
    for (const Element& element : type.elements) {
      write_link(element.facts, kDependency, element.name, document.about(iri));
      write_values(schema.taxonomy_of(element.value_shape()), rdf::spelled_iri(element.facts, element.name));
    }
  }
}

}  // namespace coremodels::jsonld
