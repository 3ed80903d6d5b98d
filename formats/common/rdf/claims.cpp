#include "formats/common/rdf/claims.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"

namespace coremodels::rdf {
namespace {

constexpr std::size_t kQuoted = 160;

}  // namespace

std::vector<const Triple*> Claims::unclaimed(AtomId subject, Word predicate) const {
  std::vector<const Triple*> found = graph.about(subject, predicate);
  std::erase_if(found, [&](const Triple* triple) { return is_claimed(*triple); });
  return found;
}

void Claims::spell(const Triple& triple, Facts& facts) {
  claim(triple);
  facts.push_back(spelled::as(spelled::kStatement, node_for({&triple}), triple.where));
}

void Claims::spell_types(AtomId subject, std::initializer_list<Word> types, Facts& facts) {
  for (const Triple* triple : unclaimed(subject, Word::Type)) {
    if (std::find(types.begin(), types.end(), graph[triple->object].word) != types.end()) spell(*triple, facts);
  }
}

Fact Claims::form_of(const Triple& triple, std::string_view key) const {
  spelled::Form form{graph[triple.predicate].text};
  const Atom& object = graph[triple.object];
  if (object.is_literal()) {  // text is in the model, and only a number has a spelling of its own
    const bool is_text = object.datatype.empty() || value_of(object_for(triple.object)).is_string();
    form.object = literal(is_text ? "" : object.text, object.datatype, object.language);
  }
  return spelled::as(key, form.stored(), triple.where);
}

bool Claims::constrains(const Triple& triple) const {
  switch (triple.word) {
    case Word::SubClassOf:
    case Word::EquivalentClass: return !graph[triple.object].is_iri();
    case Word::Range:
    case Word::HasKey:
    case Word::OneOf:
    case Word::UnionOf:
    case Word::IntersectionOf:
    case Word::WithRestrictions:
    case Word::RequiresDependency:
    case Word::ColumnType:
    case Word::ValidationRules: return true;
    default: return graph[triple.object].kind == Atom::Kind::Json;
  }
}

void Claims::charge(std::size_t nodes, Span where) {
  growth_ += nodes;
  if (growth_ > kMaxGrowth + 4 * graph.triples().size()) refuse_growth(where);
}

Facts Claims::copy_of(const Facts& facts) {
  constexpr std::size_t kBytesOfNode = 256;
  for (const Fact& fact : facts) charge(1 + compact_json(fact.value).size() / kBytesOfNode, fact.where);
  return facts;
}

void Claims::take_rest(AtomId subject, Facts& facts) {
  const auto [entry, is_new] = rests_.try_emplace(subject);
  if (is_new) entry->second = rest_of(subject);
  coremodels::append(facts, is_new ? entry->second : copy_of(entry->second));
}

Facts Claims::rest_of(AtomId subject) {
  Facts facts;
  for (const Triple* triple : graph.about(subject)) {
    if (is_claimed(*triple)) continue;
    if (graph[triple->object].says_nothing()) {
      spell(*triple, facts);
      continue;
    }
    claim(*triple);
    const bool is_rule = constrains(*triple);
    Fact& fact = facts.emplace_back(is_rule ? Feature::NativeConstraint : Feature::NativeNote, node_for({triple}),
                                    triple->where, graph.short_name(triple->predicate));
    fact.explanation = fmt::format("The statement '{} {}' is not {} the target.", fact.key, summary_of(triple->object),
                                   is_rule ? "enforced by" : "carried into");
  }
  return facts;
}

void Claims::take_all_left(Facts& facts) {
  for (const Triple& first : graph.triples()) {
    if (is_claimed(first) || graph[first.subject].is_inline) continue;
    std::vector<const Triple*> left = graph.about(first.subject);
    std::erase_if(left, [&](const Triple* triple) { return is_claimed(*triple); });
    for (const Triple* triple : left) claim(*triple);
    Fact& fact = facts.emplace_back(Feature::NativeNote, node_for(left), first.where, graph.short_name(first.subject));
    fact.value.add("@id", graph[first.subject].text);
    fact.explanation = fmt::format("{} is no type, field or enum value, so what is said of it ({} {}) is left out.",
                                   graph[first.subject].is_iri() ? fact.key : "A blank node", left.size(),
                                   left.size() == 1 ? "statement" : "statements");
  }
}

Value Claims::object_for(AtomId id) const {
  const Atom& atom = graph[id];
  if (atom.is_literal()) return literal(atom.text, atom.datatype, atom.language);
  if (atom.kind == Atom::Kind::Json) return Value::object({{"@json", *atom.json}});
  if (const auto items = graph.items(id)) {
    return list_of(collect(*items, [&](AtomId item) { return object_for(item); }));
  }
  return atom.is_inline ? node_for(graph.about(id)) : link(atom.text);
}

Value Claims::types_of(AtomId id) const {
  return Value::array(
      collect<Value>(graph.about(id, Word::Type), [&](const Triple* triple) { return object_for(triple->object); }));
}

Value Claims::node_for(const std::vector<const Triple*>& triples) const {
  Description description;
  for (const Triple* triple : triples) {
    state(description, graph[triple->predicate].text, object_for(triple->object), triple->where);
  }
  return node_of(std::move(description));
}

// Much as Turtle has it, and short.
std::string Claims::summary_of(AtomId id) const {
  const Atom& atom = graph[id];
  if (atom.is_literal()) return compact_json(abbreviate(atom.text, kQuoted / 2));
  if (!atom.is_inline) return abbreviate(atom.is_iri() ? graph.short_name(id) : atom.text, kQuoted);
  std::vector<std::string> parts;
  if (const auto items = graph.items(id)) {
    for (const AtomId item : *items) parts.push_back(summary_of(item));
    return "(" + abbreviate(join(parts, " "), kQuoted) + ")";
  }
  for (const Triple* triple : graph.about(id)) {
    if (triple->word != Word::Type)
      parts.push_back(graph.short_name(triple->predicate) + " " + summary_of(triple->object));
  }
  return "[" + abbreviate(join(parts, "; "), kQuoted) + "]";
}

}  // namespace coremodels::rdf
