#include "connectors/dbt/parse/properties.hpp"

#include "connectors/dbt/columns.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "core/text/collections.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

// A test is a name, `name: {…}`, or a mapping with `test_name`.
Value node_of_test(const Value& test, const std::string& column, const std::string& id) {
  const bool is_keyed = test.is_object() && !test.members().empty() && test["test_name"].is_null();
  const Value& body = is_keyed ? test.members().front().value : test;
  const std::string& name =
      is_keyed ? test.members().front().key : (test.is_object() ? test["test_name"] : test).text();
  Value settings = Value::object();
  Value arguments = body["arguments"].is_object() ? body["arguments"] : Value::object();
  for (const Member& member : body.members()) {
    if (is_one_of(member.key, {"enabled", "where"})) {
      merge_settings(Value::object({member}), settings);
    } else if (!is_one_of(member.key, {"test_name", "name", "description", "arguments", "config", "severity", "tags",
                                       "limit", "warn_if", "error_if", "fail_calc", "store_failures",
                                       "store_failures_as", "meta", "database", "schema", "alias"})) {
      arguments.slot(member.key) = member.value;
    }
  }
  merge_settings(body["config"], settings);
  const std::size_t dot = name.find('.');
  return Value::object(
      {{"attached_node", id},
       {"column_name", column.empty() ? Value() : column},
       {"config", std::move(settings)},
       {"test_metadata", Value::object({{"name", name.substr(dot + 1)},
                                        {"namespace", dot != std::string::npos ? name.substr(0, dot) : Value()},
                                        {"kwargs", std::move(arguments)}})}});
}

bool lists_column(const Value& names, const Value& column) {
  return std::ranges::count(names.texts(), column["name"].text()) > 0;
}

}  // namespace

Value entry_of_version(const Value& model, const Value& version) {
  Value entry = model;
  entry.erase("versions");
  for (const Member& member : version.members()) {
    if (is_one_of(member.key, {"tests", "data_tests"})) entry.erase(member.key == "tests" ? "data_tests" : "tests");
    if (!is_one_of(member.key, {"columns", "config"})) entry.slot(member.key) = member.value;
  }
  merge_settings(version["config"], entry.slot("config"));
  std::vector<Value>& columns = entry.slot("columns").edit_items();
  for (const Value& choice : version["columns"].items()) {
    const bool is_own = !choice["name"].is_null();
    std::erase_if(columns, [&](const Value& column) {
      if (is_own) return column["name"].text() == choice["name"].text();
      return lists_column(choice["exclude"], column) ||
             (choice["include"].is_array() && !lists_column(choice["include"], column));
    });
  }
  std::ranges::copy_if(version["columns"].items(), std::back_inserter(columns),
                       [](const Value& column) { return !column["name"].is_null(); });
  return entry;
}

Value columns_of_entry(const Value& entry) {
  Value columns = Value::object();
  for (Value column : entry["columns"].items()) {
    if (column["name"].text().empty()) continue;
    if (Value* quote = column.find("quote")) *quote = as_switch(*quote);
    Value& place = columns.slot(column["name"].text());
    place = std::move(column);
  }
  return columns;
}

std::vector<Value> tests_of_entry(const Value& entry, const std::string& id) {
  std::vector<Value> nodes;
  const auto add = [&](const Value& owner, const std::string& column) {
    for (const char* key : {"tests", "data_tests"}) {
      for (const Value& test : owner[key].items()) nodes.push_back(node_of_test(test, column, id));
    }
  };
  add(entry, "");
  const Value columns = columns_of_entry(entry);
  for (const Member& column : columns.members()) add(column.value, written_name(column));
  return nodes;
}

}  // namespace coremodels::dbt
