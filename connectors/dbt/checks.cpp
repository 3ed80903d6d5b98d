#include "connectors/dbt/checks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/jinja.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

using Kind = Check::Kind;

Check foreign_key(std::vector<std::string> from, const Resource& target, const std::vector<std::string>& to,
                  Span where) {
  return {.kind = Kind::ForeignKey,
          .columns = std::move(from),
          .detail = Value::strings(to),
          .where = where,
          .name = target.key};
}

// The test pastes each value into SQL, between quotes unless it is told otherwise. None if one is computed.
std::optional<Value> literal_values(const Value& arguments) {
  if (!arguments["values"].is_array()) return std::nullopt;
  const bool is_bare = arguments["quote"].is_boolean() && !arguments["quote"].is_true();
  Value values = Value::array();
  for (const Value& value : arguments["values"].items()) {
    std::string_view text = value.text();
    if (has_jinja(text) || value.is_array() || value.is_object()) return std::nullopt;
    if (is_bare && text.size() > 1 && text.starts_with('\'') && text.ends_with('\''))
      text = text.substr(1, text.size() - 2);
    if (!value.is_null()) values.push(value.is_string() ? Value(replace_all(text, "''", "'")) : value);
  }
  return values;
}

class Reader {
 public:
  Reader(const Project& project, Ledger& ledger) : project_(project), ledger_(ledger) {}

  ChecksByDataset read() {
    for (const Resource* dataset : project_.datasets()) {
      for (const Value& constraint : dataset->value["constraints"].items())
        read_constraint(constraint, constraint["columns"].texts(), *dataset);
      for (const Member& column : dataset->value["columns"].members()) {
        for (const Value& constraint : column.value["constraints"].items())
          read_constraint(constraint, {written_name(column)}, *dataset);
      }
    }
    for (const Resource* test : project_.tests()) read_test(*test);
    return std::move(checks_);
  }

 private:
  void read_constraint(const Value& constraint, std::vector<std::string> columns, const Resource& dataset) {
    const std::string& type = constraint["type"].text();
    Check check{Kind::Other, std::move(columns), constraint["expression"], constraint.where, type};
    if (!check.columns.empty()) {
      if (type == "not_null") check.kind = Kind::NotNull;
      if (type == "unique") check.kind = Kind::Unique;
      if (type == "primary_key") check.kind = Kind::PrimaryKey;
      if (type == "foreign_key") resolve_foreign_key(constraint, dataset, check);
    }
    checks_[&dataset].push_back(std::move(check));
  }

  // `to` is a `ref()` after parsing and a table's name after compiling. Older projects write `TABLE (COLUMNS)`.
  void resolve_foreign_key(const Value& constraint, const Resource& dataset, Check& check) const {
    std::string table = constraint["to"].text();
    std::vector<std::string> columns = constraint["to_columns"].texts();
    if (table.empty()) {
      const std::string& expression = constraint["expression"].text();
      const std::size_t open = std::min(expression.rfind('('), expression.size());
      table = expression.substr(0, open);
      const std::string list = open < expression.size() ? expression.substr(open + 1) : "";
      for (const std::string& column : split(list.substr(0, list.find(')')), ',')) columns.emplace_back(trim(column));
    }
    const Resource* target = find_call(table) ? project_.dataset_called(table, dataset) : project_.dataset_at(table);
    if (target != nullptr && columns.size() == check.columns.size() && std::ranges::all_of(columns, is_column_name)) {
      check = foreign_key(std::move(check.columns), *target, columns, check.where);
    } else {
      // Its schema is left out, as that differs between environments.
      check.detail = fmt::format("{} ({})", trim(table.substr(table.rfind('.') + 1)), join(columns, ", "));
    }
  }

  const Resource* subject_of(const Resource& test) const {
    if (const Value& attached = test.value["attached_node"]; attached.is_string())
      return project_.dataset(attached.text());
    const Value& model = test.value["test_metadata"]["kwargs"]["model"];
    if (model.is_string()) return project_.dataset_called(model.text(), test);
    const std::vector<Value>& used = test.value["depends_on"]["nodes"].items();
    return used.empty() ? nullptr : project_.dataset(used.back().text());
  }

  void skip(const Resource& test, std::string_view reason) {
    ledger_.push_back(
        {Cause::InputIgnored, test.key, fmt::format("The test is skipped: {}.", reason), test.where.position()});
  }

  void read_test(const Resource& test) {
    const Value& metadata = test.value["test_metadata"];
    const Value& arguments = metadata["kwargs"];
    if (!metadata.is_object()) return skip(test, "it is a query of its own");
    const Resource* dataset = subject_of(test);
    if (dataset == nullptr) return skip(test, "it is on no dataset of the manifest");
    for (const Value* filter : {&test.value["config"]["where"], &arguments["where"], &arguments["row_condition"]}) {
      if (!filter->text().empty()) return skip(test, "it covers only some rows");
    }
    const Value& column = test.value["column_name"].is_string() ? test.value["column_name"] : arguments["column_name"];
    const std::string& package = metadata["namespace"].text();
    Check check{Kind::Other,
                {},
                arguments,
                test.where,
                (package.empty() || package == "dbt" ? "" : package + ".") + metadata["name"].text()};
    if (!column.text().empty()) check.columns = {column.text()};
    const bool is_on_column = is_column_name(column.text());
    if (is_on_column && check.name == "relationships" && is_column_name(arguments["field"].text())) {
      const Resource* target = project_.dataset_called(arguments["to"].text(), test);
      if (target == nullptr) return skip(test, fmt::format("{} is not in the manifest", arguments["to"].text()));
      check = foreign_key(check.columns, *target, {arguments["field"].text()}, test.where);
    } else if (is_on_column) {
      read_column_test(arguments, check);
    } else {
      read_combination(arguments, check);
    }
    if (check.kind == Kind::Other) {
      for (const char* key : {"model", "column_name"}) check.detail.erase(key);
    }
    checks_[dataset].push_back(std::move(check));
  }

  static void read_column_test(const Value& arguments, Check& check) {
    if (check.name == "not_null") check.kind = Kind::NotNull;
    if (check.name == "unique") check.kind = Kind::Unique;
    if (check.name != "accepted_values") return;
    if (std::optional<Value> values = literal_values(arguments)) {
      check.kind = Kind::AcceptedValues;
      check.detail = std::move(*values);
    }
  }

  static void read_combination(const Value& arguments, Check& check) {
    std::vector<std::string> columns;
    if (check.name.ends_with("unique_combination_of_columns")) columns = arguments["combination_of_columns"].texts();
    if (check.name.ends_with("expect_compound_columns_to_be_unique")) columns = arguments["column_list"].texts();
    if (arguments["quote_columns"].is_true()) {
      for (std::string& column : columns) column = enclose(column, '"', '"');
    }
    if (columns.empty() || !std::ranges::all_of(columns, is_column_name)) return;
    check.kind = Kind::Unique;
    check.columns = std::move(columns);
  }

  const Project& project_;
  Ledger& ledger_;
  ChecksByDataset checks_;
};

}  // namespace

ChecksByDataset read_checks(const Project& project, Ledger& ledger) { return Reader(project, ledger).read(); }

}  // namespace coremodels::dbt
