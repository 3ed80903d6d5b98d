#include "formats/sql/write/layout.hpp"

#include <unordered_set>

namespace coremodels::sql {
namespace {

std::unordered_set<std::string> key_elements(const Type& record) {
  std::unordered_set<std::string> names;
  for (const Fact& fact : record.facts) {
    if (fact.feature < Feature::PrimaryKey || fact.feature > Feature::ForeignKey) continue;
    for (const Value& name : (fact.feature == Feature::ForeignKey ? fact.value["from"] : fact.value).items()) {
      names.insert(name.text());
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> Table::key_columns(const Value& element_names, const Dialect& dialect) const {
  constexpr std::int64_t kMySqlKeyBytes = 3072;
  std::vector<std::string> names;
  std::int64_t bytes = 0;
  for (const Value& element_name : element_names.items()) {
    const auto found = column_at.find(element_name.text());
    if (found == column_at.end()) return {};
    const Column& column = columns[found->second];
    if (column.type.is_large && !dialect.is(Server::Postgres)) return {};
    bytes += 4 * column.type.length.value_or(4);
    names.push_back(column.name);
  }
  const bool is_too_long =
      names.size() > dialect.most_key_columns || (dialect.is(Server::MySql) && bytes > kMySqlKeyBytes);
  return is_too_long ? std::vector<std::string>() : names;
}

std::vector<Table> lay_out(const Schema& schema, const Dialect& dialect, Style style) {
  const TypeChooser types(schema, dialect, style);
  const std::vector<NameRequest> all = requests_for_flat_types(schema, "_");
  std::vector<NameRequest> requests;
  for (TypeId id = 0; id < all.size(); ++id) {
    if (schema.types[id].is(Type::Kind::Record)) requests.push_back(all[id]);
  }
  const std::vector<std::string> names = NameScope(dialect.table_names()).claim_all(requests);

  std::vector<Table> tables;
  auto next_name = names.begin();
  for (const Type& record : schema.types) {
    Table& table = tables.emplace_back();
    if (!record.is(Type::Kind::Record)) continue;
    table.record = &record;
    table.plain_name = *next_name++;
    table.name = dialect.quote(table.plain_name);
    table.plain_column_names = NameScope(dialect.column_names()).claim_all(requests_for(record.elements));
    const std::unordered_set<std::string> keys =
        style == Style::Exact ? key_elements(record) : std::unordered_set<std::string>();
    for (const Element& element : record.elements) {
      const std::size_t at = table.column_at[element.name] = table.columns.size();
      table.columns.push_back({&element, dialect.quote(table.plain_column_names[at]),
                               types.choose(element.shape, keys.contains(element.name))});
    }
  }
  return tables;
}

}  // namespace coremodels::sql
