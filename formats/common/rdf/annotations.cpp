#include "formats/common/rdf/annotations.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/text/strings.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/semantic/terms.hpp"

namespace coremodels::rdf {
namespace {

constexpr std::size_t kMostMatches = 64;  // each is compared with those before it

bool is_plain_text(const Atom& atom) { return atom.is_literal() && atom.datatype.empty() && atom.language.empty(); }

bool is_english(const Atom& text) {
  return text.language.empty() || lower_case(text.language.substr(0, text.language.find('-'))) == "en";
}

}  // namespace

bool is_opaque(std::string_view local) {
  constexpr std::size_t kLeastDigits = 5;
  const std::size_t stem = local.find_last_not_of("0123456789") + 1;
  return local.size() - stem >= kLeastDigits &&
         std::all_of(local.begin(), local.begin() + stem, [](char c) { return is_letter(c) || c == '_'; });
}

std::optional<std::string> Annotations::stated_name(AtomId id) const {
  for (const Word word : {Word::DisplayName, Word::Notation}) {
    const Triple* triple = graph_.first(id, word);
    if (triple != nullptr && is_plain_text(graph_[triple->object])) return graph_[triple->object].text;
  }
  return std::nullopt;
}

std::string Annotations::claim_name(AtomId id, NameScope& scope) const {
  const std::optional<std::string> stated = stated_name(id);
  std::string name = stated.value_or(semantic::local_name(graph_[id].text));
  if (!stated && is_opaque(name)) {
    const std::vector<const Triple*> labels = texts(id, Word::Label);
    if (!labels.empty()) name = graph_[labels.front()->object].text;
  }
  const std::string* prefix = graph_.prefixes.prefix_of(semantic::split_iri(graph_[id].text).space);
  const bool steps_aside = !scope.is_free(name) && prefix != nullptr && !prefix->empty();
  return scope.claim(steps_aside ? *prefix + "_" + name : name);
}

Facts Annotations::describe(AtomId id, const std::string& name) {
  if (const auto known = described_.find(id); known != described_.end()) return claims_.copy_of(known->second);
  const std::string& iri = graph_[id].text;
  const Span where = graph_.about(id).empty() ? Span{} : graph_.about(id).front()->where;
  Facts facts;
  const std::string legal = semantic::escape_iri(iri);
  if (semantic::is_absolute_iri(legal)) semantic::add_mapping(facts, legal, where, graph_.prefixes);
  if (facts.empty() || legal != iri) facts.push_back(spelled::as(spelled::kIri, iri, where));
  if (name != semantic::local_name(iri)) facts.push_back(spelled::as(spelled::kReadAs, name, where));
  read_matches(id, facts);
  coremodels::append(facts, read(id, name));
  claims_.spell_types(id,
                      {Word::RdfsClass, Word::OwlClass, Word::Datatype, Word::Thing, Word::Ontology, Word::Property,
                       Word::ObjectProperty, Word::DatatypeProperty, Word::AnnotationProperty, Word::NamedIndividual,
                       Word::Concept, Word::ConceptScheme},
                      facts);
  described_.emplace(id, facts);
  return facts;
}

Facts Annotations::read(AtomId id, const std::string& name) {
  Facts facts;
  if (!graph_[id].is_iri()) read_matches(id, facts);
  read_labels(id, name, facts);
  read_descriptions(id, facts);
  read_values(id, facts);
  return facts;
}

void Annotations::add(Feature feature, Value value, const Triple& triple, Facts& facts, std::string key) {
  claims_.claim(triple);
  facts.emplace_back(feature, std::move(value), triple.where, std::move(key));
  facts.push_back(claims_.form_of(triple, spelled::kForm));
}

// English first, since a target with one place for a text takes the first.
std::vector<const Triple*> Annotations::texts(AtomId id, Word predicate) const {
  std::vector<const Triple*> found = claims_.unclaimed(id, predicate);
  std::erase_if(found, [&](const Triple* triple) { return !graph_[triple->object].is_literal(); });
  std::stable_partition(found.begin(), found.end(),
                        [&](const Triple* text) { return is_english(graph_[text->object]); });
  return found;
}

void Annotations::add_texts(Feature feature, const std::vector<const Triple*>& triples, Facts& facts) {
  for (const Triple* triple : triples) {
    const Atom& text = graph_[triple->object];
    add(feature, text.text, *triple, facts, triples.size() > 1 ? text.language : "");
  }
}

void Annotations::read_labels(AtomId id, const std::string& name, Facts& facts) {
  const std::string local = semantic::local_name(graph_[id].text);
  std::unordered_set<AtomId> labels;
  for (const Word word : {Word::DisplayName, Word::Notation, Word::Label, Word::Title}) {
    std::vector<const Triple*> found = texts(id, word);
    // Beside translations the name stays a label, or another language would come first.
    const bool stands_alone = found.size() == 1 || !labels.empty();
    std::erase_if(found, [&](const Triple* triple) {
      const std::string& text = graph_[triple->object].text;
      if (stands_alone && text == name) {
        claims_.claim(*triple);
        facts.push_back(claims_.form_of(*triple, spelled::kName));
      } else if ((stands_alone && text == local) || labels.contains(triple->object)) {
        claims_.spell(*triple, facts);
      }
      return claims_.is_claimed(*triple);
    });
    if (word < Word::Label || !labels.empty()) continue;
    add_texts(Feature::Label, found, facts);
    for (const Triple* triple : found) labels.insert(triple->object);
  }
}

void Annotations::read_descriptions(AtomId id, Facts& facts) {
  std::unordered_set<AtomId> said;
  for (const Word word : {Word::Definition, Word::Comment, Word::Note}) {
    std::vector<const Triple*> found = texts(id, word);
    const bool describes = said.empty() && word != Word::Note;
    std::erase_if(found, [&](const Triple* triple) {
      if (!said.insert(triple->object).second) claims_.spell(*triple, facts);
      return claims_.is_claimed(*triple);
    });
    add_texts(describes ? Feature::Description : Feature::Comment, found, facts);
  }
}

void Annotations::read_matches(AtomId id, Facts& facts) {
  for (const Triple* triple : graph_.about(id)) {
    const Atom& match = graph_[triple->object];
    const bool is_match = triple->word == Word::ExactMatch || triple->word == Word::EquivalentClass;
    if (!is_match || claims_.is_claimed(*triple) || !match.is_iri() || !semantic::is_absolute_iri(match.text)) continue;
    const std::size_t before = facts.size();
    if (before > 2 * kMostMatches) return;
    semantic::add_mapping(facts, match.text, triple->where, graph_.prefixes);
    if (facts.size() == before) {
      claims_.spell(*triple, facts);
    } else {
      claims_.claim(*triple);
      facts.push_back(claims_.form_of(*triple, spelled::kForm));
    }
  }
}

void Annotations::read_values(AtomId id, Facts& facts) {
  for (const auto& [word, feature] :
       {std::pair{Word::Deprecated, Feature::Deprecated}, std::pair{Word::DefaultValue, Feature::Default}}) {
    const std::vector<const Triple*> found = texts(id, word);
    if (found.size() != 1) continue;
    Value value = value_of(claims_.object_for(found.front()->object));
    if (feature == Feature::Default || value.is_boolean()) add(feature, std::move(value), *found.front(), facts);
  }
  Value aliases;
  for (const Triple* triple : claims_.unclaimed(id, Word::AltLabel)) {
    if (!is_plain_text(graph_[triple->object])) continue;
    claims_.claim(*triple);
    aliases.push(graph_[triple->object].text);
  }
  if (!aliases.is_null()) facts.emplace_back(Feature::Aliases, aliases, graph_.first(id, Word::AltLabel)->where);
}

}  // namespace coremodels::rdf
