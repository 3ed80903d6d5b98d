#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/audit/connector.hpp"

namespace coremodels::dbt {

// A node of the manifest under its `unique_id`, which is `KIND.PACKAGE.NAME` and at times more.
using Resource = Member;
std::string_view kind_of(std::string_view id);
std::string_view package_of(std::string_view id);

// A setting that stands in `config`, or on the node itself in some versions.
const Value& setting(const Value& node, std::string_view key);
// From a name, a list of names, or {name, email}.
std::string name_of_owner(const Value& owner);
// The name of a dataset's table or view; empty for an ephemeral model.
std::string table_name_of(const Resource& dataset);

// A manifest and its catalog, indexed. Resources are in the order of their ids, and none is disabled.
class Project {
 public:
  explicit Project(const std::vector<Artifact>& artifacts);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  const std::string& name() const { return name_; }  // empty if the manifest does not tell
  const std::string& adapter() const { return manifest_["metadata"]["adapter_type"].text(); }
  const std::vector<const Resource*>& datasets() const { return datasets_; }
  const std::vector<const Resource*>& tests() const { return tests_; }
  const std::vector<const Resource*>& exposures() const { return exposures_; }

  // Then the SQL may have changed since the tables were built.
  bool is_catalog_older() const { return is_catalog_older_; }
  // What the warehouse answered in place of some tables.
  const std::vector<const Value*>& catalog_errors() const { return catalog_errors_; }

  // Each of these is null where there is none.
  const Resource* dataset(std::string_view id) const;
  const Value* intermediary(std::string_view id) const;  // a metric, semantic model, saved query or function
  const Value* macro(std::string_view id) const;
  const Value* group(std::string_view name) const;
  const Value* catalog_columns(std::string_view id) const;
  // By the `ref(…)` or `source(…)` in a piece of Jinja. Of several that fit, one that `user` depends on is taken.
  const Resource* dataset_called(std::string_view jinja, const Resource& user) const;
  // By the name of its table as SQL has it, in any schema if only one table is so named.
  const Resource* dataset_at(std::string_view relation) const;

  // Frees its `columns`, which are most of a manifest, once they are read.
  void release(const Resource& dataset);

 private:
  void index_manifest();
  void index_definitions();
  void add_catalog(const Source& source);
  std::string find_name() const;

  Value manifest_;
  std::deque<Value> catalogs_;
  std::string name_;
  bool is_catalog_older_ = false;
  std::vector<const Value*> catalog_errors_;
  std::vector<const Resource*> datasets_;
  std::vector<const Resource*> tests_;
  std::vector<const Resource*> exposures_;
  std::unordered_map<std::string_view, const Resource*> by_id_;
  std::unordered_map<std::string, std::vector<const Resource*>> by_call_;      // "NAME", or "SOURCE\nNAME"
  std::unordered_map<std::string, std::vector<const Resource*>> by_relation_;  // with one, two and three parts
  std::unordered_map<std::string_view, const Value*> intermediaries_;
  std::unordered_map<std::string_view, const Value*> groups_;
  std::unordered_map<std::string_view, const Value*> macros_;
  std::unordered_map<std::string_view, const Value*> catalog_columns_;
};

}  // namespace coremodels::dbt
