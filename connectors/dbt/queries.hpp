#pragma once

#include <unordered_map>

#include "connectors/dbt/code.hpp"
#include "formats/sql/query/query.hpp"

// The SQL of the models, each bound to the columns of those that it reads.
namespace coremodels::dbt {

// Keys of a dataset's mixin.
constexpr const char* kSql = "sql";                // how far its SQL was read: one of the four below
constexpr const char* kCode = "code";              // its digests
constexpr const char* kUnselected = "unselected";  // columns that the YAML or the catalog has, and the SQL has not
constexpr const char* kUnresolved = "unresolved";  // names in the SQL that nothing in their reach has

constexpr const char* kComplete = "complete";
constexpr const char* kOpen = "open";  // it has a `*` over unknown columns
constexpr const char* kUnread = "unread";
constexpr const char* kUncompiled = "uncompiled";

struct ModelQuery {
  sql::Query query{};
  const char* state = nullptr;  // none for a dataset that has no query
  Value digests{};
};

class Queries {
 public:
  using Traces = std::unordered_map<std::string_view, std::shared_ptr<const Trace>>;  // by the dataset that is read

  explicit Queries(const Project& project);

  // Each after those that it reads.
  std::vector<const Resource*> in_order() const;
  ModelQuery read(const Resource& dataset);
  // Makes the dataset known to those that read it.
  void publish(const Resource& dataset, const ModelQuery& model, const Type& type);
  // What `reader` takes from each dataset, column by column.
  Traces trace(const ModelQuery& model, const Type& reader) const;

 private:
  struct Table : sql::KnownTable {
    std::string_view id;
    bool is_by_sql = false;  // so that no old catalog can make a column seem to be missing
  };

  std::vector<const Resource*> parents_of(const Resource& dataset) const;
  std::optional<std::string> sql_of(const Resource& dataset) const;
  static void forget_doubtful_names(sql::Query& query);

  const Project& project_;
  const sql::Dialect& dialect_;
  CodeDigests digests_;
  std::unordered_map<const Resource*, Table> tables_;
};

// Why a model's columns are not known from its SQL, and what would make them so.
std::string obstacle_of(std::string_view state);

}  // namespace coremodels::dbt
