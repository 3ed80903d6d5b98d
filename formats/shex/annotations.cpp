#include "formats/shex/annotations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/shex/facts.hpp"

namespace coremodels::shex {
namespace {

constexpr std::string_view kNamePredicate = "http://www.w3.org/ns/shacl#name";

struct Meaning {
  Feature feature;
  std::string_view prefix;
  std::string_view predicate;
};

constexpr auto kMeanings = std::to_array<Meaning>({
    {Feature::Description, "rdfs", "http://www.w3.org/2000/01/rdf-schema#comment"},
    {Feature::Label, "rdfs", "http://www.w3.org/2000/01/rdf-schema#label"},
    {Feature::Comment, "skos", "http://www.w3.org/2004/02/skos/core#note"},
    {Feature::Examples, "skos", "http://www.w3.org/2004/02/skos/core#example"},
    {Feature::Aliases, "skos", "http://www.w3.org/2004/02/skos/core#altLabel"},
    {Feature::Mapping, "skos", "http://www.w3.org/2004/02/skos/core#exactMatch"},
    {Feature::Deprecated, "owl", "http://www.w3.org/2002/07/owl#deprecated"},
    {Feature::Default, "sh", "http://www.w3.org/ns/shacl#defaultValue"},
});

// Every vocabulary has its own word for a description, and the word says enough.
std::optional<Feature> feature_of(const std::string& predicate) {
  for (const Meaning& meaning : kMeanings) {
    if (meaning.predicate == predicate) return meaning.feature;
  }
  const std::string word = semantic::local_name(predicate);
  if (is_one_of(word, {"comment", "description", "definition"})) return Feature::Description;
  return is_one_of(word, {"label", "prefLabel", "title"}) ? std::optional(Feature::Label) : std::nullopt;
}

bool is_prose(Feature feature) { return feature <= Feature::Comment; }

// None where the fact cannot hold the object.
std::optional<Value> content_of(Feature feature, const Atom& object) {
  const bool is_string = object.kind == Atom::Kind::String;
  const bool is_plain_string = is_string && object.language.empty() && object.datatype.empty();
  if (is_prose(feature)) return is_string ? std::optional<Value>(object.text) : std::nullopt;
  if (feature == Feature::Mapping) {
    const bool is_iri = object.kind == Atom::Kind::Iri && semantic::is_absolute_iri(object.text);
    return is_iri ? std::optional<Value>(object.text) : std::nullopt;
  }
  if (object.kind == Atom::Kind::Boolean && feature != Feature::Aliases) {
    return feature == Feature::Deprecated && object.text != "true" ? std::nullopt
                                                                   : std::optional<Value>(object.text == "true");
  }
  if (feature == Feature::Deprecated) return std::nullopt;
  if (is_plain_string) return object.text;
  const bool is_number = object.kind == Atom::Kind::Number && json_number(object.text) == object.text;
  return is_number && feature != Feature::Aliases ? std::optional(Value::number(object.text)) : std::nullopt;
}

bool read_annotation(const Annotation& note, const Notation& notation, Facts& facts) {
  const std::optional<Feature> feature = feature_of(note.predicate);
  std::optional<Value> content = feature ? content_of(*feature, note.object) : std::nullopt;
  if (!feature || !content) return false;
  if (*feature == Feature::Mapping) {
    semantic::add_mapping(facts, content->text(), note.where, notation.prefixes);
  } else if (*feature == Feature::Examples || *feature == Feature::Aliases) {
    if (facts.empty() || facts.back().feature != *feature) facts.emplace_back(*feature, Value::array(), note.where);
    facts.back().value.push(std::move(*content));
  } else {
    facts.emplace_back(Feature::Spelling,
                       Value::object({{"predicate", note.predicate}, {"datatype", note.object.datatype}}), note.where,
                       key::kAnnotation);
    facts.emplace_back(*feature, std::move(*content), note.where, note.object.language);
  }
  return true;
}

}  // namespace

const Annotation* stated_name(const Trailer& trailer) {
  for (const Annotation& note : trailer.annotations) {
    const bool is_plain = note.object.kind == Atom::Kind::String && note.object.language.empty();
    if (note.predicate == kNamePredicate && is_plain) return &note;
  }
  return nullptr;
}

void read_trailer(const Trailer& trailer, const Annotation* skipped, const Notation& notation, Facts& facts) {
  const auto add_note = [&](std::string head, std::string rest, Span where, const std::string& what) {
    facts.emplace_back(Feature::NativeNote, std::move(rest), where, std::move(head)).explanation =
        fmt::format("The {} has no place in the target.", what);
  };
  for (const Annotation& note : trailer.annotations) {
    if (&note == skipped || read_annotation(note, notation, facts)) continue;
    const std::string predicate = notation.predicate(note.predicate);
    const std::string object = notation.text(note.object);
    add_note("// " + predicate, object, note.where, fmt::format("annotation {} {}", predicate, abbreviate(object, 80)));
  }
  for (const Action& action : trailer.actions) {
    add_note("%", notation.text(action), action.where, "semantic action " + notation.iri(action.iri));
  }
}

std::optional<std::string> literal_of(const Value& value) {
  if (value.is_string()) return semantic::string_literal(value.text());
  if (value.is_boolean()) return value.is_true() ? "true" : "false";
  return value.is_number() ? std::optional(value.text()) : std::nullopt;
}

std::string TrailerWriter::name(std::string_view name) {
  return fmt::format("// {} {}", notation_.prefixed(kNamePredicate, "sh"), semantic::string_literal(name));
}

std::vector<std::string> TrailerWriter::write(const Facts& facts, std::initializer_list<const Fact*> written) {
  static const Value unspelled;
  std::vector<std::string> parts;
  std::vector<std::string> actions;
  for (const Fact& fact : facts) {
    if (std::find(written.begin(), written.end(), &fact) != written.end()) continue;
    if (is_native_ && fact.feature == Feature::NativeNote && fact.key != key::kGroup) {
      if (fact.key == "%") actions.push_back(fact.value.text());
      if (fact.key != "%") parts.push_back(fact.key + " " + fact.value.text());
      tally_.keep(fact);
    }
    const auto* meaning = find_where(kMeanings, [&](const Meaning& row) { return row.feature == fact.feature; });
    if (meaning == nullptr) continue;
    const Fact* before = is_native_ && &fact != facts.data() ? &fact - 1 : nullptr;
    const Value& spelling = before != nullptr && before->key == key::kAnnotation ? before->value : unspelled;
    const std::string_view predicate = spelling.is_null() ? meaning->predicate : spelling["predicate"].text();
    for (const std::string& object : objects_of(fact, spelling)) {
      parts.push_back(fmt::format("// {} {}", notation_.prefixed(predicate, meaning->prefix), object));
      tally_.keep(fact);
    }
  }
  parts.insert(parts.end(), actions.begin(), actions.end());
  return parts;
}

// None if any part of the fact has no literal.
std::vector<std::string> TrailerWriter::objects_of(const Fact& fact, const Value& spelling) {
  const std::string& text = fact.value.text();
  if (fact.feature == Feature::Deprecated) return {fact.value.is_boolean() && !fact.value.is_true() ? "false" : "true"};
  if (fact.feature == Feature::Mapping) {
    if (!semantic::is_absolute_iri(text)) return {};
    return {notation_.prefixed(text, fact.key)};
  }
  if (is_prose(fact.feature) && fact.value.is_string()) {
    return {notation_.text(Atom{Atom::Kind::String, text, semantic::is_language_tag(fact.key) ? fact.key : "",
                                spelling["datatype"].text()})};
  }
  const bool is_list = fact.value.is_array() && fact.feature != Feature::Default;
  std::vector<std::string> objects;
  for (const Value& value : is_list ? fact.value.items() : std::vector{fact.value}) {
    std::optional<std::string> literal = literal_of(value);
    if (!literal) return {};
    objects.push_back(std::move(*literal));
  }
  return objects;
}

}  // namespace coremodels::shex
