#pragma once

#include <map>
#include <set>
#include <string>

#include "core/compare/use.hpp"
#include "core/model/estate.hpp"

namespace coremodels {

// Makes some subjects of an estate what a fresh reading says, and leaves the others as they are.
class Mover {
 public:
  Mover(Estate& governed, const Estate& fresh)
      : governed_(governed), fresh_(fresh), offered_(datasets_by_subject(fresh)) {}

  // `shared` is a dataset that the field uses, and that stays as it is for its other users.
  void add(const Use& subject, const std::string& shared = "");
  void add_everything();
  void run();

 private:
  bool is_removed(const std::string& subject) const {
    return datasets_.contains(subject) && !offered_.contains(subject);
  }
  void unshare(TypeId record, const std::vector<std::string>& path, std::size_t depth);
  void move_field(TypeId known, const Use& field, const std::set<std::string>& shared, Graft& graft);
  void move_schema_facts(const std::set<std::string>& subjects, Graft& graft);
  void move_edges();

  Estate& governed_;
  const Estate& fresh_;
  DatasetsBySubject offered_;
  std::set<std::string> datasets_;
  std::map<Use, std::set<std::string>> fields_;
};

}  // namespace coremodels
