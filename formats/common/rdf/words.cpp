#include "formats/common/rdf/words.hpp"

#include <array>
#include <unordered_map>

#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::rdf {
namespace {

using enum Word;

constexpr std::string_view kDcTerms = "http://purl.org/dc/terms/";
constexpr std::string_view kDcElements = "http://purl.org/dc/elements/1.1/";
constexpr std::string_view kObo = "http://purl.obolibrary.org/obo/";
constexpr std::string_view kSage = "sms:";  // most of its files leave the prefix undeclared

struct Row {
  Word word;
  std::string_view space;
  std::string_view local;
  bool in_any_space = false;  // other vocabularies have their own copy of the term
};

constexpr auto kWords = std::to_array<Row>({
    {Type, kRdf, "type"},
    {First, kRdf, "first"},
    {Rest, kRdf, "rest"},
    {Nil, kRdf, "nil"},
    {RdfsClass, kRdfs, "Class"},
    {OwlClass, kOwl, "Class"},
    {Datatype, kRdfs, "Datatype"},
    {Datatype, kOwl, "DataRange"},
    {Thing, kOwl, "Thing"},
    {Thing, kRdfs, "Resource"},
    {Ontology, kOwl, "Ontology"},
    {Property, kRdf, "Property"},
    {ObjectProperty, kOwl, "ObjectProperty"},
    {DatatypeProperty, kOwl, "DatatypeProperty"},
    {AnnotationProperty, kOwl, "AnnotationProperty"},
    {FunctionalProperty, kOwl, "FunctionalProperty"},
    {PropertyWithTrait, kOwl, "InverseFunctionalProperty"},
    {PropertyWithTrait, kOwl, "TransitiveProperty"},
    {PropertyWithTrait, kOwl, "SymmetricProperty"},
    {PropertyWithTrait, kOwl, "AsymmetricProperty"},
    {PropertyWithTrait, kOwl, "ReflexiveProperty"},
    {PropertyWithTrait, kOwl, "IrreflexiveProperty"},
    {NamedIndividual, kOwl, "NamedIndividual"},
    {Restriction, kOwl, "Restriction"},
    {Concept, kSkos, "Concept"},
    {ConceptScheme, kSkos, "ConceptScheme"},
    {Enumeration, kSchemaOrg, "Enumeration"},
    {SubClassOf, kRdfs, "subClassOf"},
    {EquivalentClass, kOwl, "equivalentClass"},
    {DisjointWith, kOwl, "disjointWith"},
    {HasKey, kOwl, "hasKey"},
    {InScheme, kSkos, "inScheme"},
    {InScheme, kSkos, "topConceptOf"},
    {SubPropertyOf, kRdfs, "subPropertyOf"},
    {InverseOf, kOwl, "inverseOf"},
    {Domain, kRdfs, "domain"},
    {DomainIncludes, kSchemaOrg, "domainIncludes", true},
    {Range, kRdfs, "range"},
    {RangeIncludes, kSchemaOrg, "rangeIncludes", true},
    {OnProperty, kOwl, "onProperty"},
    {OnClass, kOwl, "onClass"},
    {OnDataRange, kOwl, "onDataRange"},
    {AllValuesFrom, kOwl, "allValuesFrom"},
    {SomeValuesFrom, kOwl, "someValuesFrom"},
    {HasValue, kOwl, "hasValue"},
    {Cardinality, kOwl, "cardinality"},
    {Cardinality, kOwl, "qualifiedCardinality"},
    {MinCardinality, kOwl, "minCardinality"},
    {MinCardinality, kOwl, "minQualifiedCardinality"},
    {MaxCardinality, kOwl, "maxCardinality"},
    {MaxCardinality, kOwl, "maxQualifiedCardinality"},
    {UnionOf, kOwl, "unionOf"},
    {IntersectionOf, kOwl, "intersectionOf"},
    {OneOf, kOwl, "oneOf"},
    {OnDatatype, kOwl, "onDatatype"},
    {WithRestrictions, kOwl, "withRestrictions"},
    {Notation, kSkos, "notation"},
    {Label, kRdfs, "label"},
    {Title, kSkos, "prefLabel"},
    {Title, kDcTerms, "title"},
    {Title, kDcElements, "title"},
    {Title, kSchemaOrg, "name"},
    {AltLabel, kSkos, "altLabel"},
    {Definition, kSkos, "definition"},
    {Definition, kDcTerms, "description"},
    {Definition, kDcElements, "description"},
    {Definition, kSchemaOrg, "description"},
    {Definition, kObo, "IAO_0000115"},
    {Comment, kRdfs, "comment"},
    {Note, kSkos, "note"},
    {Example, kSkos, "example"},
    {ExactMatch, kSkos, "exactMatch"},
    {ExactMatch, kOwl, "equivalentProperty"},
    {ExactMatch, kOwl, "sameAs"},
    {Deprecated, kOwl, "deprecated"},
    {DefaultValue, kSchemaOrg, "defaultValue"},
    {Imports, kOwl, "imports"},
    {VersionInfo, kOwl, "versionInfo"},
    {DisplayName, kSage, "displayName"},
    {RequiresDependency, kSage, "requiresDependency", true},
    {ColumnType, kSage, "columnType"},
    {Required, kSage, "required"},
    {ValidationRules, kSage, "validationRules", true},
});

struct Index {
  Index() {
    for (const Row& row : kWords) {
      const std::string iri = std::string(row.space) + std::string(row.local);
      by_local.emplace(row.local, &row);
      iris.try_emplace(row.word, iri);
    }
  }

  std::unordered_multimap<std::string_view, const Row*> by_local;
  std::unordered_map<Word, std::string> iris;
};

const Index& index() {
  static const Index built;
  return built;
}

}  // namespace

Word word_for(std::string_view iri) {
  auto [space, local] = semantic::split_iri(iri);
  if (name_in_schema_org(iri) == local) space = kSchemaOrg;
  for (auto [row, end] = index().by_local.equal_range(local); row != end; ++row) {
    if (row->second->space == space || row->second->in_any_space) return row->second->word;
  }
  return None;
}

const std::string& iri_of(Word word) { return index().iris.at(word); }

std::string_view name_in_schema_org(std::string_view iri) {
  for (const std::string_view space : {kSchemaOrg, kOlderSchemaOrg}) {
    if (iri.starts_with(space)) return iri.substr(space.size());
  }
  return {};
}

}  // namespace coremodels::rdf
