#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace coremodels::rdf {

constexpr std::string_view kRdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
constexpr std::string_view kRdfs = "http://www.w3.org/2000/01/rdf-schema#";
constexpr std::string_view kOwl = "http://www.w3.org/2002/07/owl#";
constexpr std::string_view kSkos = "http://www.w3.org/2004/02/skos/core#";
constexpr std::string_view kSchemaOrg = "https://schema.org/";
constexpr std::string_view kOlderSchemaOrg = "http://schema.org/";

// The IRIs that mean something to the reader. Several may be one word.
enum class Word : std::uint8_t {
  None,
  Type,
  First,
  Rest,
  Nil,

  RdfsClass,
  OwlClass,
  Datatype,
  Thing,
  Ontology,
  Property,
  ObjectProperty,
  DatatypeProperty,
  AnnotationProperty,
  FunctionalProperty,
  PropertyWithTrait,  // transitive, symmetric and the like
  NamedIndividual,
  Restriction,
  Concept,
  ConceptScheme,
  Enumeration,

  SubClassOf,
  EquivalentClass,
  DisjointWith,
  HasKey,
  InScheme,
  SubPropertyOf,
  InverseOf,
  Domain,
  DomainIncludes,
  Range,
  RangeIncludes,

  OnProperty,
  OnClass,
  OnDataRange,
  AllValuesFrom,
  SomeValuesFrom,
  HasValue,
  Cardinality,
  MinCardinality,
  MaxCardinality,
  UnionOf,
  IntersectionOf,
  OneOf,
  OnDatatype,
  WithRestrictions,

  Notation,
  Label,
  Title,
  AltLabel,
  Definition,
  Comment,
  Note,
  Example,
  ExactMatch,
  Deprecated,
  DefaultValue,
  Imports,
  VersionInfo,

  // Sage Bionetworks' terms.
  DisplayName,
  RequiresDependency,
  Required,
  ValidationRules,
  ColumnType,
};

Word word_for(std::string_view iri);
// The spelling that is written.
const std::string& iri_of(Word word);
// What follows schema.org's namespace, under either scheme; empty for any other IRI.
std::string_view name_in_schema_org(std::string_view iri);

}  // namespace coremodels::rdf
