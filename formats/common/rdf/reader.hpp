#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/common/rdf/survey.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/rdf/vocabulary.hpp"

namespace coremodels::rdf {

// The state behind `read_vocabulary`.
class Reader {
 public:
  explicit Reader(Reading& reading);
  void run();

 private:
  // A node of the schema that gets the triples that are left of a resource.
  struct Owner {
    AtomId resource;
    TypeId type;
    std::optional<std::size_t> member{};  // an element or a term
  };
  struct Property {
    std::string name;
    Shape range;
    Count count;
    Facts spellings;              // of its range and its count
    std::optional<TypeId> owner;  // the first class that has it
  };
  struct Fields {
    std::unordered_map<AtomId, std::size_t> places;
    NameScope names;
  };
  // The names for an enum that is spelled out where it is used.
  struct Place {
    std::string name;
    std::string path;
  };
  struct Restriction;

  // read_classes.cpp
  void read_header();
  void declare_types();
  TypeId type_of(AtomId id, Span used_at);
  Type::Kind kind_of(AtomId id) const;
  const Triple* definition_of(AtomId id) const;
  void read_definition(AtomId id, TypeId type);
  void read_terms(TypeId type, std::optional<AtomId> named, std::vector<AtomId> members, Span where);
  void read_parents(AtomId id, TypeId type);
  void read_keys(AtomId id, TypeId type);
  void hand_out_rest();

  // read_ranges.cpp
  bool is_range(AtomId id) const;
  bool says_only(AtomId node, std::initializer_list<Word> predicates) const;
  bool lists_terms(const std::vector<AtomId>& members) const;
  std::optional<Facts> facts_of_facet(AtomId node) const;
  Shape read_range(AtomId id, const Place& place, Span where);
  bool has_facets(AtomId node) const;
  Shape read_faceted(AtomId node, Span where);
  Shape read_named_range(AtomId id, Span where);
  Shape read_one_of(AtomId node, const Place& place, Span where);

  // read_properties.cpp
  Property& property(AtomId id, const std::string& owner_name);
  void read_global_range(AtomId id, Property& property, const Place& place);
  void attach(AtomId id);
  Element& element_for(AtomId property_id, TypeId type, Span where);
  const Element* find_element(AtomId property_id, AtomId class_id, bool inherited_only) const;
  std::vector<const Triple*> nearest_said(AtomId property_id, Word end) const;

  // read_restrictions.cpp
  std::optional<Restriction> restriction_at(AtomId node, const Triple& axiom) const;
  void read_restrictions(AtomId id, TypeId type);
  void read_none_or_several(const Triple& axiom, TypeId type);
  const Triple* choose_values(const std::vector<Restriction>& restrictions) const;
  void restrict(AtomId class_id, TypeId type, const std::vector<Restriction>& restrictions);
  void spell_restriction(const Restriction& restriction, TypeId type, Element& element);

  Reading& reading_;
  Claims& claims_;
  const Graph& graph_;
  Schema& schema_;
  Survey survey_;
  NameScope property_names_;
  std::unordered_map<AtomId, std::string> names_of_types_;
  std::unordered_map<AtomId, std::string> names_of_properties_;
  std::unordered_map<AtomId, TypeId> types_;
  std::unordered_map<AtomId, Property> properties_;
  std::unordered_map<TypeId, Fields> fields_;
  std::vector<Owner> owners_;
  std::optional<AtomId> ontology_;
};

}  // namespace coremodels::rdf
