#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/model/schema.hpp"
#include "formats/common/semantic/prefixes.hpp"

namespace coremodels::linkml {

// The output's id and prefixes, and its IRIs as CURIEs over them.
class Iris {
 public:
  // `name` is the schema's, as it is written.
  Iris(const Schema& schema, const std::string& name);

  const std::string& id() const { return id_; }
  // The mapping of the schema that the id stands for, if any.
  const Fact* id_mapping() const { return id_mapping_; }
  const std::string& default_prefix() const { return default_prefix_; }

  // None for a text that LinkML's loader takes for no URI.
  std::optional<std::string> curie_for(const Fact& mapping);
  void use(const std::string& prefix) { used_.insert(prefix); }
  // The prefixes that were used.
  Value prefixes() const;

 private:
  std::string prefix_for(const std::string& space, std::string_view wanted);

  semantic::Prefixes bound_;
  std::set<std::string> folded_;  // LinkML ignores the case of a prefix
  std::set<std::string> used_;
  std::string id_;
  const Fact* id_mapping_ = nullptr;
  std::string default_prefix_;
};

}  // namespace coremodels::linkml
