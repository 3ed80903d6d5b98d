#include "connectors/dbt/queries.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/jinja.hpp"
#include "connectors/dbt/types.hpp"
#include "core/text/error.hpp"
#include "core/text/passwords.hpp"

namespace coremodels::dbt {
namespace {

constexpr std::string_view kInlined = "__dbt__cte__";  // before the name of an ephemeral model

// The relations that one model may name.
class Relations {
 public:
  void add(const Resource& dataset) {
    const Value& node = dataset.value;
    std::string table = lower_case(table_name_of(dataset));
    if (table.empty()) {
      for (const char* key : {"name", "alias"})
        by_name_.try_emplace(std::string(kInlined) + lower_case(node[key].text()), &dataset);
      return;
    }
    table = unquoted(table).value_or(table);
    by_name_.try_emplace(table, &dataset);
    for (const char* part : {"schema", "database"})
      by_name_.try_emplace(table.insert(0, lower_case(node[part].text()) + "\n"), &dataset);
  }

  // By as many of its last parts as fit: with `--defer`, compiled code names another schema than the manifest does.
  const Resource* find(const std::vector<std::string>& name) const {
    const Resource* best = nullptr;
    std::string key;
    for (std::size_t at = name.size(); at-- > 0;) {
      const auto found = by_name_.find(key.insert(0, lower_case(name[at]) + (key.empty() ? "" : "\n")));
      if (found == by_name_.end()) break;
      best = found->second;
    }
    return best;
  }

 private:
  std::unordered_map<std::string, const Resource*> by_name_;
};

std::string spelled(const Resource& dataset, const sql::Dialect& dialect) {
  const std::string table = table_name_of(dataset);
  if (table.empty()) return std::string(kInlined) + dataset.value["name"].text();
  std::string text;
  for (const char* key : {"database", "schema"}) {
    const std::string& part = dataset.value[key].text();
    text += dialect.quote(part.empty() ? "_" : part) + ".";
  }
  return text + dialect.quote(unquoted(table).value_or(table));
}

void add_snapshot_columns(const Value& node, const sql::Dialect& dialect, sql::Query& query) {
  for (const char* usual : {"dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to", "dbt_is_deleted"}) {
    const std::string& own = node["config"]["snapshot_meta_column_names"][usual].text();
    if (usual != std::string_view("dbt_is_deleted") || node["config"]["hard_deletes"].is_text("new_record"))
      query.columns.push_back({name_from_sql(own.empty() ? usual : own, dialect)});
  }
}

// What a reader of the column can rely on. Documentation may be wrong.
const std::string& firm_type(const Element& column) {
  const Value& metadata = metadata_of(column.facts);
  const bool has_contract = type_source_of(metadata) == TypeSource::Contract;
  const bool has_query = !type_from(metadata, TypeSource::Query).empty();
  return type_from(metadata, has_contract ? TypeSource::Contract : has_query ? TypeSource::Query : TypeSource::Catalog);
}

}  // namespace

Queries::Queries(const Project& project)
    : project_(project), dialect_(sql::dialect_known_as(project.adapter())), digests_(project, dialect_) {
  for (const Resource* dataset : project.datasets()) tables_[dataset].id = dataset->key;
}

std::vector<const Resource*> Queries::parents_of(const Resource& dataset) const {
  std::vector<const Resource*> parents;
  for (const Value& id : dataset.value["depends_on"]["nodes"].items()) {
    if (const Resource* parent = project_.dataset(id.text())) parents.push_back(parent);
  }
  return parents;
}

std::vector<const Resource*> Queries::in_order() const {
  std::vector<const Resource*> order;
  std::unordered_set<const Resource*> met;
  std::vector<std::pair<const Resource*, bool>> waiting;  // with whether its parents are done
  for (const Resource* start : project_.datasets()) {
    for (waiting.emplace_back(start, false); !waiting.empty();) {
      const auto [dataset, is_ready] = waiting.back();
      waiting.pop_back();
      if (is_ready) order.push_back(dataset);
      if (is_ready || !met.insert(dataset).second) continue;
      waiting.emplace_back(dataset, true);
      for (const Resource* parent : parents_of(*dataset)) waiting.emplace_back(parent, false);
    }
  }
  return order;
}

std::optional<std::string> Queries::sql_of(const Resource& dataset) const {
  if (const std::string& compiled = dataset.value["compiled_code"].text(); !compiled.empty()) return compiled;
  Rendered rendered = render(raw_code_of(dataset), [&](std::string_view expression) -> std::optional<std::string> {
    const Resource* named = expression == "this"        ? &dataset
                            : is_plain_call(expression) ? project_.dataset_called(expression, dataset)
                                                        : nullptr;
    return named != nullptr ? std::optional(spelled(*named, dialect_)) : std::nullopt;
  });
  return rendered.is_whole && !rendered.text.empty() ? std::optional(std::move(rendered.text)) : std::nullopt;
}

void Queries::forget_doubtful_names(sql::Query& query) {
  std::unordered_set<std::string> doubtful;
  for (sql::Origin& origin : query.origins) {
    if (!origin.is_missing || static_cast<const Table*>(query.tables[origin.table].known)->is_by_sql) continue;
    origin.is_missing = false;
    doubtful.insert(lower_case(origin.column));
  }
  for (std::string& name : query.unresolved) name = lower_case(name);
  std::erase_if(query.unresolved, [&](const std::string& name) { return !doubtful.insert(name).second; });
}

ModelQuery Queries::read(const Resource& dataset) {
  const Value& node = dataset.value;
  const bool is_compiled = !node["compiled_code"].text().empty();
  if (!is_one_of(kind_of(dataset.key), {"model", "snapshot"}) || (!is_compiled && node["raw_code"].text().empty()))
    return {.digests = digests_.of(dataset, false)};
  ModelQuery model{.state = kUncompiled};
  if (node["language"].is_text("python")) {
    model = {{.problem = "It is Python."}, kUnread};
  } else if (std::optional<std::string> text = sql_of(dataset)) {
    Relations relations;
    for (const Resource* parent : parents_of(dataset)) relations.add(*parent);
    relations.add(dataset);
    const auto find_table = [&](const std::vector<std::string>& name) -> const sql::KnownTable* {
      const Resource* found = relations.find(name);
      return found != nullptr && found != &dataset ? &tables_.at(found) : nullptr;
    };
    try {
      model.query = sql::read_query(std::move(*text), {{&dialect_}, find_table, kInlined});
    } catch (const InputError& error) {
      throw InputError(dataset.where, fmt::format("The SQL of '{}': {}", dataset.key, error.what()));
    }
    model.state = !model.query.was_read() ? kUnread : model.query.is_complete ? kComplete : kOpen;
    for (sql::QueryColumn& column : model.query.columns) column.name = name_from_catalog(column.name, dialect_);
    forget_doubtful_names(model.query);
    if (kind_of(dataset.key) == "snapshot" && model.query.is_complete)
      add_snapshot_columns(node, dialect_, model.query);
  }
  // An incremental model compiles differently once its table is there.
  const bool is_steady = is_compiled && !node["config"]["materialized"].is_text("incremental");
  model.digests = digests_.of(dataset, is_steady && (!model.query.is_complete || raw_code_of(dataset).empty()));
  return model;
}

void Queries::publish(const Resource& dataset, const ModelQuery& model, const Type& type) {
  Table& table = tables_.at(&dataset);
  table.is_by_sql = model.query.is_complete;
  table.is_complete = lists_all_columns(type);
  const ColumnIndex index(type.elements);
  if (table.is_by_sql || !table.is_complete) {
    for (const sql::QueryColumn& column : model.query.columns) {
      const std::optional<std::size_t> at = index.find(column.name);
      table.columns.push_back(
          {at ? type.elements[*at].name : column.name, at ? firm_type(type.elements[*at]) : column.type});
    }
    return;
  }
  for (const Element& column : type.elements) {
    if (root_of(column.name, index) == column.name) table.columns.push_back({column.name, firm_type(column)});
  }
}

Queries::Traces Queries::trace(const ModelQuery& model, const Type& reader) const {
  const sql::Query& query = model.query;
  std::vector<std::vector<ColumnEdge>> edges(query.tables.size());
  std::vector<bool> is_used(query.origins.size());
  const auto add = [&](ColumnEdge::Kind kind, std::uint32_t at, const std::string& to) {
    const sql::Origin& origin = query.origins[at];
    std::string from = subject_part(name_from_catalog(origin.column, dialect_));
    for (const std::string& member : origin.members) from = field_subject(from, lower_case(member));
    hide_passwords(from);
    edges[origin.table].push_back(
        {kind == ColumnEdge::Kind::Value && !origin.is_named ? ColumnEdge::Kind::Copy : kind, std::move(from), to});
    is_used[at] = true;
  };
  const ColumnIndex index(reader.elements);
  for (const sql::QueryColumn& column : query.columns) {
    const std::optional<std::size_t> own = index.find(column.name);
    std::string to = subject_part(own ? reader.elements[*own].name : column.name);
    hide_passwords(to);
    for (const std::uint32_t at : column.origins) add(ColumnEdge::Kind::Value, at, to);
  }
  for (const std::uint32_t at : query.filters) add(ColumnEdge::Kind::Filter, at, "");
  for (std::uint32_t at = 0; at < query.origins.size(); ++at) {
    if (query.origins[at].is_named && !is_used[at])
      add(query.origins[at].is_missing ? ColumnEdge::Kind::Missing : ColumnEdge::Kind::Mention, at, "");
  }
  Traces traces;
  for (std::size_t at = 0; at < edges.size(); ++at) {
    const sql::Query::Table& table = query.tables[at];
    if (table.is_passed_on) edges[at].push_back({ColumnEdge::Kind::Copy, "*", "*"});
    if (table.known != nullptr)
      traces[static_cast<const Table*>(table.known)->id] = make_trace(std::move(edges[at]), table.is_traced);
  }
  return traces;
}

std::string obstacle_of(std::string_view state) {
  if (state == kUncompiled)
    return "Its Jinja is not expanded. Run `dbt compile`, and give the manifest that it writes.";
  if (state == kOpen)
    return "It selects `*` from what has unknown columns. Give a catalog that has them, or name the columns.";
  return "Its code cannot be read. Give a catalog that was made after it was built.";
}

}  // namespace coremodels::dbt
