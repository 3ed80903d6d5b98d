#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/common/rdf/emitter.hpp"
#include "formats/common/rdf/iris.hpp"
#include "formats/common/rdf/values.hpp"
#include "formats/common/rdf/vocabulary.hpp"

namespace coremodels::rdf {

// The state behind `write_vocabulary`.
class Writer {
 public:
  Writer(const Schema& schema, Idiom idiom, Document& document, Tally& tally);
  void run();

 private:
  struct Property;
  // One class's field. What its property cannot say for all classes goes in restrictions on this one.
  struct Use {
    TypeId owner;
    const Element* element;
    Property* property = nullptr;
    const Use* overridden = nullptr;
    std::optional<Value> range{};
    std::string range_text{};  // for comparing, as is the next
    std::string about_text{};
    Description about{};
  };
  struct Property {
    std::string iri;
    std::vector<const Use*> uses{};              // but for those that override another
    std::optional<std::string> range_text = "";  // what its own range says, if that is all of some use
    bool is_written = false;
  };

  // write_classes.cpp
  void claim_term_mappings();
  void write_header();
  void keep_namespace(const Facts& facts);
  void write_type(TypeId id);
  void write_terms(TypeId id);
  void account_for_openness(const Type& record);
  Description describe(const Facts& facts, const std::string& name, const std::string& iri);
  bool is_top(TypeId id) const { return word_for(emitter_.type_iris[id]) == Word::Thing; }

  // write_properties.cpp
  void find_properties();
  void express(Use& use);
  void mint_properties();
  void write_property(Property& property);
  static void write_without_domain(Property& property, const Use& use, Description& out);
  void write_domain_and_range(Property& property, Description& out) const;
  void write_includes(Property& property, Description& out) const;
  bool include_range(const Shape& shape, const Value& expressed, Description& out) const;

  // write_restrictions.cpp
  void write_restrictions(const Use& use);
  Description counts_for(const Use& use);
  void write_none_or_several(const Use& use);
  Value number(std::int64_t count) const;

  const Schema& schema_;
  Idiom idiom_;
  Document& document_;
  Tally& tally_;
  Emitter emitter_;
  Iris iris_;
  std::vector<std::string> type_names_;
  std::unordered_map<const Term*, std::string> term_iris_;
  std::unordered_map<const Element*, Use> uses_;
  std::deque<Property> properties_;
  bool has_told_of_openness_ = false;
};

}  // namespace coremodels::rdf
