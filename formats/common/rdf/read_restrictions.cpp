// The restrictions on a class give it an element, or narrow one that it has or inherits.

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/reader.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

// Negative for what is no count. Files give one any datatype, or none.
std::int64_t count_in(const Atom& atom) {
  return value_of(literal(atom.text, std::string(semantic::kXsd) + "integer")).integer().value_or(-1);
}

// The element keeps its IRI and what ties it to its class, and takes all else from `own`.
void describe_anew(Element& element, Facts own) {
  const Fact* mapping = find(element.facts, Feature::Mapping);
  Facts facts = mapping != nullptr ? Facts{*mapping} : Facts();
  for (Fact& fact : element.facts) {
    if (fact.feature == Feature::Spelling &&
        !is_one_of(fact.key, {spelled::kForm, spelled::kName, spelled::kStatement})) {
      facts.push_back(std::move(fact));
    }
  }
  for (Fact& fact : own) {
    if (fact.feature == Feature::Mapping && mapping != nullptr && fact.key == facts.front().key) fact.key += "_match";
  }
  coremodels::append(facts, std::move(own));
  element.facts = std::move(facts);
}

}  // namespace

struct Reader::Restriction {
  // Whether it says no more than an element with these values and this count does.
  bool is_said_by(std::optional<AtomId> chosen, const Count& total) const {
    if (values != nullptr && values->object != chosen) return false;
    if (number == nullptr) return values != nullptr && total.least >= count.least;
    return (number->word == Word::MaxCardinality || total.least == count.least) &&
           (number->word == Word::MinCardinality || total.most == count.most);
  }

  const Triple* axiom;
  AtomId node;
  AtomId property;
  const Triple* number = nullptr;
  const Triple* values = nullptr;
  Count count{};
};

std::optional<Reader::Restriction> Reader::restriction_at(AtomId node, const Triple& axiom) const {
  const Triple* on = graph_[node].is_iri() ? nullptr : graph_.first(node, Word::OnProperty);
  if (on == nullptr || !graph_[on->object].is_iri()) return std::nullopt;
  Restriction restriction{&axiom, node, on->object};
  for (const Triple* triple : graph_.about(node)) {
    const Word word = triple->word;
    if (word == Word::SomeValuesFrom || word == Word::HasValue) restriction.count.least = 1;
    if (word >= Word::OnClass && word <= Word::SomeValuesFrom) restriction.values = triple;
    if (word < Word::Cardinality || word > Word::MaxCardinality) continue;
    const std::int64_t number = count_in(graph_[triple->object]);
    if (number < 0) continue;
    restriction.number = triple;
    if (word != Word::MaxCardinality) restriction.count.least = number;
    if (word != Word::MinCardinality) restriction.count.most = number;
  }
  return restriction;
}

void Reader::read_restrictions(AtomId id, TypeId type) {
  std::vector<std::vector<Restriction>> groups;
  std::unordered_map<AtomId, std::size_t> group_of;
  for (const Triple* axiom : graph_.about(id)) {
    if (axiom->word != Word::SubClassOf && axiom->word != Word::EquivalentClass) continue;
    for (const AtomId part : survey_.conjuncts_of(axiom->object)) {
      const std::optional<Restriction> restriction = restriction_at(part, *axiom);
      if (!restriction) continue;
      const auto [entry, is_new] = group_of.try_emplace(restriction->property, groups.size());
      if (is_new) groups.emplace_back();
      groups[entry->second].push_back(*restriction);
    }
  }
  for (const std::vector<Restriction>& group : groups) restrict(id, type, group);
  for (const Triple* axiom : claims_.unclaimed(id, Word::SubClassOf)) read_none_or_several(*axiom, type);
}

// "At most 0, or at least n" is a list that may be absent.
void Reader::read_none_or_several(const Triple& axiom, TypeId type) {
  if (!says_only(axiom.object, {Word::UnionOf})) return;
  const std::vector<AtomId> sides = graph_.items(axiom.object, Word::UnionOf);
  if (sides.size() != 2 || !says_only(sides[0], {Word::OnProperty, Word::MaxCardinality}) ||
      !says_only(sides[1], {Word::OnProperty, Word::MinCardinality})) {
    return;
  }
  const std::optional<Restriction> none = restriction_at(sides[0], axiom);
  const std::optional<Restriction> several = restriction_at(sides[1], axiom);
  if (!none || !several || none->property != several->property || none->count.most != 0) return;
  const std::unordered_map<AtomId, std::size_t>& places = fields_[type].places;
  const auto place = places.find(none->property);
  if (place == places.end()) return;
  Element& element = schema_.types[type].elements[place->second];
  if (element.required || !element.shape.is(Shape::Kind::List)) return;
  element.shape.facts.emplace_back(Feature::MinItems, several->count.least, axiom.where);
  claims_.spell(axiom, schema_.types[type].facts);
}

// What all values are; else what some are, unless the restrictions differ on that.
const Triple* Reader::choose_values(const std::vector<Restriction>& restrictions) const {
  const Triple* chosen = nullptr;
  bool is_disputed = false;
  for (const Restriction& restriction : restrictions) {
    const Triple* values = restriction.values;
    if (values == nullptr || restriction.count.most == 0) continue;
    if (values->word == Word::AllValuesFrom && is_range(values->object)) return values;
    is_disputed |= chosen != nullptr && chosen->object != values->object;
    chosen = values;
  }
  return chosen != nullptr && !is_disputed && is_range(chosen->object) ? chosen : nullptr;
}

void Reader::restrict(AtomId class_id, TypeId type, const std::vector<Restriction>& restrictions) {
  const AtomId property_id = restrictions.front().property;
  const Span where = restrictions.front().axiom->where;
  Element& element = element_for(property_id, type, where);
  const bool is_in_domain = spelled::in(element.facts, spelled::kDomain) != nullptr;
  const Element* inherited = find_element(property_id, class_id, true);
  const Triple* values = choose_values(restrictions);
  if (!is_in_domain && (values != nullptr || inherited != nullptr)) {
    std::erase_if(element.facts, [](const Fact& fact) { return spelled::is(fact, spelled::kRange); });
  }
  if (values != nullptr) {
    const Type& record = schema_.types[type];
    const Place place{nested_type_name(record.name, element.name), record.path + "." + element.name};
    narrow_element(element, read_range(values->object, place, values->where));
  } else if (inherited != nullptr) {
    narrow_element(element, inherited->value_shape());
    claims_.charge(count_nodes(element.shape), where);
  }

  const std::optional<AtomId> chosen = values != nullptr ? std::optional(values->object) : std::nullopt;
  Count count = count_of(element);
  if (inherited != nullptr) count.narrow(count_of(*inherited));
  for (const Restriction& restriction : restrictions) {
    const bool counts_all = restriction.values == nullptr || restriction.values->object == chosen;
    count.narrow(counts_all ? restriction.count : Count{restriction.count.least});
  }
  set_values(element, element.value_shape(), count, where);

  for (const Restriction& restriction : restrictions) {
    if (restriction.is_said_by(chosen, count)) spell_restriction(restriction, type, element);
  }
}

// Claims a restriction that is a superclass by itself and has nothing else on it. One with a skos:notation may also
// name and describe the property as this class has it.
void Reader::spell_restriction(const Restriction& restriction, TypeId type, Element& element) {
  const AtomId node = restriction.node;
  if (restriction.axiom->word != Word::SubClassOf || restriction.axiom->object != node || !graph_[node].is_inline)
    return;
  const bool may_describe = properties_.at(restriction.property).owner != type;  // which has the property's own
  const std::optional<std::string> name = may_describe ? reading_.annotations.stated_name(node) : std::nullopt;
  Facts own = name ? reading_.annotations.read(node, *name) : Facts();
  const Triple* on = graph_.first(node, Word::OnProperty);
  for (const Triple* triple : graph_.about(node)) {
    const bool is_part = triple == on || triple == restriction.number || triple == restriction.values;
    if (is_part || triple->word == Word::Type) claims_.claim(*triple);
    if (!name && !claims_.is_claimed(*triple)) return;
  }
  claims_.claim(*restriction.axiom);

  spelled::Restriction spelling{.types = claims_.types_of(node), .is_described = name.has_value()};
  if (restriction.number != nullptr) spelling.count = spelled::Form::of(claims_.form_of(*restriction.number, {}).value);
  if (restriction.values != nullptr) spelling.values = graph_[restriction.values->predicate].text;
  if (name) {
    claims_.take_rest(node, own);
    describe_anew(element, std::move(own));
    if (*name != element.name) element.name = fields_[type].names.claim(*name);
  }
  element.facts.push_back(spelled::as(spelled::kRestriction, spelling.stored(), restriction.axiom->where));
}

}  // namespace coremodels::rdf
