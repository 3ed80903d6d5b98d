#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "core/model/estate.hpp"

// An estate's nodes by their subjects.
namespace coremodels {

// Cuts a subject at each `mark` that is not within the double quotes of a name. The parts keep their quotes.
std::vector<std::string> split_subject(std::string_view subject, char mark = '.');

// A dataset, or a field at any depth.
struct Subject {
  const std::string& name;
  const Dataset& dataset;
  Element* element;  // null for the dataset itself
  Facts& facts;
};

// The fields of a nested record come once for each dataset, under the first field that holds it.
void for_each_subject(Estate& estate, const std::function<void(const Subject&)>& visit);

struct FieldPlace {
  TypeId record = 0;
  std::optional<std::size_t> index;  // none if the record has no such field
};

// `field` is the rest of a subject: `address.zip`. None if no record stands where its last part would be.
std::optional<FieldPlace> find_field(const Schema& schema, TypeId record, std::string_view field);

// Gives `into` those datasets of `from` that have one of the subjects, each in the place of its namesake if there is
// one. Through the graft that it returns, too, a reference to a dataset stays one to the dataset of that subject.
Graft copy_datasets(const Estate& from, const std::set<std::string>& subjects, Estate& into);
void copy_schema_facts(const Estate& from, Estate& into, Graft& graft);

// Gives the record the choice that `element`, which came from another, belongs to.
void adopt_choice(Type& record, const Element& element);
// Adds the types and facts of `from`.
void append_schema(Schema from, Schema& into);

// Gives each subject that starts with `from` and a dot `to` in its place.
void rename_prefix(Estate& estate, const std::string& from, const std::string& to);

}  // namespace coremodels
