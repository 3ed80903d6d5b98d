// A vocabulary written anew: its header, and its classes, enums and datatypes.
#include <fmt/core.h>

#include "core/text/json.hpp"
#include "core/transform/lowering/families.hpp"
#include "formats/common/rdf/writer.hpp"
#include "formats/common/semantic/graphs.hpp"

namespace coremodels::rdf {

void lower_to_vocabulary(Schema& schema, Tally& tally) {
  if (!is_from_rdf(schema)) semantic::lower_to_graph(schema, tally);
}

void write_vocabulary(const Schema& schema, Idiom idiom, Document& document, Tally& tally) {
  Writer(schema, idiom, document, tally).run();
}

Writer::Writer(const Schema& schema, Idiom idiom, Document& document, Tally& tally)
    : schema_(schema),
      idiom_(idiom),
      document_(document),
      tally_(tally),
      emitter_(schema, document, tally, false),
      iris_(schema, document.prefixes) {
  emitter_.home = iris_.home();
}

void Writer::run() {
  // Every mapping is claimed before the first IRI is made up.
  type_names_ = NameScope().claim_all(requests_for_flat_types(schema_, ""));
  for (const Type& type : schema_.types) {
    const std::optional<std::string> own = iris_.own(type.facts);
    emitter_.type_iris.push_back(own && iris_.claim(*own) ? *own : "");
  }
  find_properties();
  claim_term_mappings();
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    if (emitter_.type_iris[id].empty()) emitter_.type_iris[id] = iris_.mint(type_names_[id], type_names_[id]);
  }
  mint_properties();

  document_.about(iris_.ontology());
  if (schema_.root) write_type(*schema_.root);
  for (TypeId id = 0; id < schema_.types.size(); ++id) {
    if (id != schema_.root) write_type(id);
  }
  write_header();
}

// Two enums share a value that has one mapping, name and description.
void Writer::claim_term_mappings() {
  for (const Type& type : schema_.types) {
    for (const Term& term : type.terms) {
      const std::optional<std::string> own = iris_.own(term.facts);
      const Fact* text = find(term.facts, Feature::Description);
      const std::string kind = compact_json(Value::array({term.name, text != nullptr ? text->value : Value()}));
      if (own && iris_.claim(*own, kind)) term_iris_[&term] = *own;
    }
  }
}

void Writer::write_header() {
  Description said = emitter_.describe_schema(iris_.ontology());
  const bool is_named = !semantic::iri_mappings(schema_.facts).empty();
  keep_namespace(schema_.facts);
  if (idiom_ == Idiom::SchemaOrg && said.empty() && !is_named) return;
  Description& out = document_.about(iris_.ontology());
  state(out, Word::Type, link(Word::Ontology));
  append(out, std::move(said));
}

void Writer::keep_namespace(const Facts& facts) {
  const Fact* space = find(facts, Feature::Namespace);
  if (space != nullptr && iris_.spells(*space)) tally_.keep(*space);
}

Description Writer::describe(const Facts& facts, const std::string& name, const std::string& iri) {
  Description out = iris_.naming(name, iri, facts);
  append(out, emitter_.describe(facts, iri));
  return out;
}

void Writer::write_type(TypeId id) {
  const Type& type = schema_.types[id];
  const std::string& iri = emitter_.type_iris[id];
  tally_.keep_named(type, type.name, type_names_[id], type.anonymous);
  keep_namespace(type.facts);
  Description& out = document_.about(iri);
  const Word of_class = idiom_ == Idiom::Owl ? Word::OwlClass : Word::RdfsClass;
  if (!is_top(id)) state(out, Word::Type, link(type.is(Type::Kind::Alias) ? Word::Datatype : of_class));
  append(out, is_top(id) ? emitter_.describe(type.facts, iri) : describe(type.facts, type_names_[id], iri));
  switch (type.kind) {
    case Type::Kind::Alias: state(out, Word::EquivalentClass, emitter_.express_or_top(type.aliased)); break;
    case Type::Kind::Taxonomy: write_terms(id); break;
    case Type::Kind::Record:
      account_for_openness(type);
      emitter_.write_inheritance_and_keys(id, [&](const Element& field) { return uses_.at(&field).property->iri; });
      for (const Element& element : type.elements) write_restrictions(uses_.at(&element));
  }
}

void Writer::write_terms(TypeId id) {
  const std::string& enum_iri = emitter_.type_iris[id];
  std::vector<Value> members;
  for (const Term& term : schema_.types[id].terms) {
    std::string& iri = term_iris_[&term];
    const std::string wanted = fmt::format("{}_{}", type_names_[id], term.name);
    if (iri.empty()) iri = iris_.mint(wanted, wanted);
    Description& out = document_.about(iri);
    if (idiom_ == Idiom::Owl) state(out, Word::Type, link(Word::NamedIndividual));
    state(out, Word::Type, link(enum_iri));
    append(out, describe(term.facts, term.name, iri));
    tally_.keep(term);
    members.push_back(link(iri));
  }
  if (idiom_ == Idiom::SchemaOrg) {
    state(document_.about(enum_iri), Word::SubClassOf, link(emitter_.in_own_scheme(iri_of(Word::Enumeration))));
    return;
  }
  Description listed;
  state(listed, Word::Type, link(Word::OwlClass));
  state(listed, Word::OneOf, list_of(std::move(members)));
  state(document_.about(enum_iri), Word::EquivalentClass, node_of(std::move(listed)));
}

// Nearly every record of a data format is closed, so that is said once.
void Writer::account_for_openness(const Type& record) {
  const auto* open = find_where(record.facts, lowering::allows_anything);
  if (open != nullptr) {
    tally_.keep_all(*open);
  } else if (record.id != 0 && !std::exchange(has_told_of_openness_, true)) {
    tally_.note(record, Cause::ConstraintDropped,
                fmt::format("A class in {} allows properties that it does not declare, so neither this record nor any "
                            "other is closed.",
                            tally_.target()));
  }
}

}  // namespace coremodels::rdf
