// Facts as statements.
#include <algorithm>

#include "core/text/json.hpp"
#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/graph.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/rdf/vocabulary.hpp"
#include "formats/common/semantic/terms.hpp"

namespace coremodels::rdf {
namespace {

std::optional<Word> predicate_for(Feature feature) {
  switch (feature) {
    case Feature::Description: return Word::Comment;
    case Feature::Label: return Word::Label;
    case Feature::Comment: return Word::Note;
    case Feature::Default: return Word::DefaultValue;
    case Feature::Deprecated: return Word::Deprecated;
    case Feature::Version: return Word::VersionInfo;
    case Feature::Mapping: return Word::ExactMatch;
    case Feature::Import: return Word::Imports;
    default: return std::nullopt;
  }
}

bool is_about_another(const Fact& fact) { return fact.is_native() && fact.value.find("@id") != nullptr; }

bool annotate_with_each(const Fact& fact, Word predicate, Description& out) {
  const std::vector<Value>& values = fact.value.items();
  if (values.empty() || !std::ranges::all_of(values, [](const Value& v) { return literal_for(v).has_value(); })) {
    return false;
  }
  for (const Value& value : values) state(out, predicate, literal_for(value).value_or(Value()), fact.where);
  return true;
}

}  // namespace

bool is_from_rdf(const Schema& schema) { return schema.format == kOwlFormat || schema.format == kJsonLdFormat; }

std::string spelled_iri(const Facts& facts, std::string_view name) {
  const Fact* own = spelled::in(facts, spelled::kIri);
  if (own == nullptr) own = find(facts, Feature::Mapping);
  return own != nullptr ? own->value.text() : "#" + semantic::escape_local_name(name);
}

spelled::Form form_after(const Facts& facts, std::size_t at) {
  const bool has_form = at + 1 < facts.size() && spelled::is(facts[at + 1], spelled::kForm);
  return has_form ? spelled::Form::of(facts[at + 1].value) : spelled::Form{};
}

std::optional<Value> literal_in_form(const Value& value, const spelled::Form& form) {
  const Value& object = form.object;
  if (value.is_string()) return literal(value.text(), object["@type"].text(), object["@language"].text());
  if (!object.is_null() && canonical_json(value_of(object)) == canonical_json(value)) return object;
  return literal_for(value);
}

Emitter::Emitter(const Schema& schema, Document& document, Tally& tally, bool is_native)
    : fields(schema),
      schema_(schema),
      document_(document),
      tally_(tally),
      is_native_(is_native),
      is_from_rdf_(is_from_rdf(schema)) {}

std::string Emitter::in_own_scheme(const std::string& iri) const {
  const semantic::Prefixes& bound = document_.prefixes;
  const bool is_older = bound.prefix_of(kSchemaOrg) == nullptr && bound.prefix_of(kOlderSchemaOrg) != nullptr;
  return is_older && iri.starts_with(kSchemaOrg) ? std::string(kOlderSchemaOrg) + iri.substr(kSchemaOrg.size()) : iri;
}

Description Emitter::describe(const Facts& facts, const std::string& iri) {
  Description out;
  for (std::size_t at = 0; at < facts.size(); ++at) {
    const Fact& fact = facts[at];
    const bool is_own_iri = fact.feature == Feature::Mapping && fact.value.is_text(semantic::escape_iri(iri));
    const bool is_statement = fact.is_native() || (is_native_ && spelled::is(fact, spelled::kStatement));
    if (is_statement ? !is_about_another(fact) && add_native(fact.value, out)
                     : is_own_iri || annotate(fact, form_after(facts, at), out)) {
      tally_.keep(fact);
    }
  }
  return out;
}

Description Emitter::describe_schema(const std::string& iri) {
  for (const Fact& fact : schema_.facts) {
    if (!is_from_rdf_ || schema_.is_excerpt || !is_about_another(fact)) continue;
    if (add_native(fact.value, document_.about(made_whole(fact.value["@id"].text())))) tally_.keep(fact);
  }
  return describe(schema_.facts, iri);
}

bool Emitter::annotate(const Fact& fact, const spelled::Form& form, Description& out) {
  if (fact.feature == Feature::Aliases) return annotate_with_each(fact, Word::AltLabel, out);
  if (fact.feature == Feature::Examples) return annotate_with_each(fact, Word::Example, out);
  const std::optional<Word> predicate = predicate_for(fact.feature);
  if (!predicate) return false;
  std::optional<Value> object = literal_in_form(fact.value, form);
  if (fact.feature == Feature::Mapping || fact.feature == Feature::Import) {
    const bool is_iri =
        is_from_rdf_ || (fact.feature == Feature::Mapping && semantic::is_absolute_iri(fact.value.text()));
    object = is_iri ? std::optional(link(made_whole(fact.value.text()))) : std::nullopt;
  } else if (fact.feature == Feature::Deprecated && fact.value.is_string()) {  // the reason
    state(out, Word::Note, fact.value, fact.where);
    object = literal_for(true);
  } else if (form.predicate.empty() && fact.feature <= Feature::Comment && fact.value.is_string() &&
             semantic::is_language_tag(fact.key)) {
    object = literal(fact.value.text(), {}, fact.key);
  }
  if (!object) return false;
  state(out, is_native_ && !form.predicate.empty() ? form.predicate : in_own_scheme(iri_of(*predicate)), *object,
        fact.where);
  return true;
}

bool Emitter::add_native(const Value& node, Description& out) const {
  const std::optional<Value> portable = is_from_rdf_ && !is_native_ ? made_portable(node) : std::nullopt;
  if (!node.is_object() || (!is_native_ && !portable)) return false;
  for (const Member& member : (portable ? *portable : node).members()) {
    for (const Value& object : member.value.items()) state(out, member.key, object);
  }
  return true;
}

// The other format takes only whole IRIs, and only what is linked data.
std::optional<Value> Emitter::made_portable(Value object) const {
  if (!object.is_object()) return object;
  for (Member& member : object.edit_members()) {
    if (member.key == "@json") return std::nullopt;
    if (member.key == "@id" || member.key == "@type") member.value = made_whole(member.value.text());
    if (!member.value.is_array()) continue;
    if (member.key != "@list") member.key = made_whole(member.key);
    for (Value& inner : member.value.edit_items()) {
      std::optional<Value> portable = made_portable(std::move(inner));
      if (!portable) return std::nullopt;
      inner = std::move(*portable);
    }
  }
  return object;
}

std::string Emitter::made_whole(const std::string& iri) const {
  if (is_native_ || iri.starts_with("_:")) return iri;
  const std::string legal = semantic::escape_iri(iri);
  return semantic::is_absolute_iri(legal) ? legal : home + legal.substr(legal.starts_with('#') ? 1 : 0);
}

void Emitter::write_inheritance_and_keys(TypeId id, const std::function<std::string(const Element&)>& iri_of_element) {
  Description& out = document_.about(type_iris[id]);
  const auto write_key = [&](const Fact& key) {
    std::vector<Value> parts;
    for (const Value& name : key.value.items()) {
      const Element* element = fields.find(id, name.text());
      if (element == nullptr) return;
      parts.push_back(link(iri_of_element(*element)));
    }
    if (parts.empty()) return;
    state(out, Word::HasKey, list_of(std::move(parts)), key.where);
    tally_.keep(key);
  };
  const Facts& facts = schema_.types[id].facts;
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::Extends) write_parents(fact, out);
  }
  for (const Feature feature : {Feature::PrimaryKey, Feature::UniqueKey}) {
    for (const Fact& fact : facts) {
      if (fact.feature == feature) write_key(fact);
    }
  }
}

void Emitter::write_parents(const Fact& extends, Description& out) {
  std::size_t records = 0;
  for (const Shape& parent : extends.shapes) {
    if (schema_.record_of(parent) == nullptr) continue;
    if (++records == extends.shapes.size()) tally_.keep_all(extends);
    if (is_native_ && spelled::in(parent.facts, spelled::kImplied) != nullptr) continue;
    state(out, Word::SubClassOf, link(type_iris[parent.target]), parent.where);
  }
}

}  // namespace coremodels::rdf
