#include "formats/common/rdf/iris.hpp"

#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/common/rdf/annotations.hpp"
#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/spellings.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/semantic/terms.hpp"
#include "formats/common/semantic/xsd.hpp"

namespace coremodels::rdf {
namespace {

constexpr std::string_view kPlaceholder = "https://example.org/";

// What JSON-LD takes for a prefix.
bool is_namespace(std::string_view space) {
  return (space.ends_with('/') || space.ends_with('#')) && semantic::is_absolute_iri(space) && !space.ends_with("//");
}

std::string local_for(std::string_view name) { return semantic::escape_local_name(semantic::as_local_name(name)); }

}  // namespace

Iris::Iris(const Schema& schema, semantic::Prefixes& prefixes) : is_from_rdf_(is_from_rdf(schema)) {
  const std::vector<const Fact*> mappings = semantic::iri_mappings(schema.facts);
  if (!mappings.empty()) {
    ontology_ = semantic::escape_iri(mappings.front()->value.text());
  } else {
    const Fact* package = find(schema.facts, Feature::Namespace);
    if (package == nullptr && !schema.types.empty()) package = find(schema.types.front().facts, Feature::Namespace);
    if (package != nullptr) package_ = package->value.text();
    std::vector<std::string> steps = split(package_.empty() ? schema.name : package_, '.');
    for (std::string& step : steps) step = local_for(step);
    ontology_ = std::string(kPlaceholder) + join(steps, "/");
  }
  home_ = ontology_.ends_with('/') || ontology_.ends_with('#') ? ontology_ : ontology_ + "/";
  kinds_[ontology_];
  bind_prefixes(schema, prefixes);
}

void Iris::bind_prefixes(const Schema& schema, semantic::Prefixes& prefixes) const {
  const auto bind = [&](std::string_view space, std::string_view wanted) {
    if (is_namespace(space)) prefixes.prefix_for(space, wanted);
  };
  for (const std::string_view space : {kRdf, kRdfs, kOwl, semantic::kXsd, kSkos}) bind(space, {});
  if (const Fact* spelled = is_from_rdf_ ? spelled::in(schema.facts, spelled::kPrefixes) : nullptr) {
    for (const Member& binding : spelled->value.members()) bind(binding.value.text(), binding.key);
  }
  for (const Type& type : schema.types) {
    walk(type, [&](const Fact& fact) {
      if (fact.feature == Feature::Mapping) bind(semantic::split_iri(fact.value.text()).space, fact.key);
    });
  }
  if (prefixes.prefix_of(kOlderSchemaOrg) == nullptr) bind(kSchemaOrg, {});
  bind(home_, snake_case(schema.name));
}

std::optional<std::string> Iris::own(const Facts& facts) const {
  const std::vector<const Fact*> mappings = semantic::iri_mappings(facts);
  if (mappings.empty()) return std::nullopt;
  std::string iri = semantic::escape_iri(mappings.front()->value.text());
  const bool is_reserved = is_one_of(semantic::split_iri(iri).space, {kRdf, kRdfs, kOwl}) ||
                           shape_of_datatype(iri, {}) || word_for(iri) == Word::Enumeration;
  return is_reserved && !is_from_rdf_ ? std::nullopt : std::optional(std::move(iri));
}

bool Iris::claim(const std::string& iri, const std::string& kind) {
  const auto [entry, is_new] = kinds_.try_emplace(iri, kind);
  if (is_new) {
    ++bearers_[semantic::local_name(iri)];
    if (iri.starts_with(home_)) minted_.reserve(std::string_view(iri).substr(home_.size()));
  }
  return is_new || (!kind.empty() && entry->second == kind);
}

std::string Iris::mint(std::string_view name, std::string_view otherwise) {
  const std::string local = local_for(name);
  std::string iri = home_ + minted_.claim(minted_.is_free(local) ? local : local_for(otherwise));
  claim(iri);
  return iri;
}

Description Iris::naming(const std::string& name, const std::string& iri, const Facts& facts) const {
  Description out;
  if (!has(facts, Feature::Label)) state(out, Word::Label, name);
  const std::string local = semantic::local_name(iri);
  const bool is_spelled = semantic::split_iri(iri).local == name && local == name;
  if (!is_spelled || is_opaque(local) || bearers_.at(local) > 1) state(out, Word::Notation, name);
  return out;
}

}  // namespace coremodels::rdf
