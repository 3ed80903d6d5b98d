#include "formats/sql/write/comments.hpp"

#include <fmt/core.h>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::sql {
namespace {

std::string mappings_as_json(const Layout& layout, const Facts& facts, std::size_t longest) {
  Value mappings;
  for (const Fact& fact : facts) {
    // One with no prefix can only stand alone.
    if (fact.feature != Feature::Mapping || mappings.is_string() || (fact.key.empty() && !mappings.is_null())) continue;
    (fact.key.empty() ? mappings : mappings.slot(fact.key)) = fact.value;
  }
  if (mappings.is_null()) return "";
  std::string json = compact_json(Value::object({{"x-maps-to", mappings}}));
  if (json.size() >= longest || !layout.dialect.literal(json)) return "";
  for (const Fact& fact : facts) {
    const Value& written = fact.key.empty() ? mappings : mappings[fact.key];
    if (fact.feature == Feature::Mapping && written.is_text(fact.value.text())) layout.tally.keep(fact);
  }
  return json;
}

// The description, then on a line of its own the mappings.
std::string comment_for(const Layout& layout, const Facts& facts, std::string_view name, bool is_column) {
  const Dialect& dialect = layout.dialect;
  const std::size_t longest = is_column ? dialect.longest_column_comment : dialect.longest_table_comment;
  const std::string json = layout.is_exact() || is_column ? mappings_as_json(layout, facts, longest) : "";
  const Fact* label = find(facts, Feature::Label);
  if (label != nullptr && label->value.is_text(name)) layout.tally.keep(*label);
  const std::string wanted = layout.is_exact() ? take_documentation(facts, name, layout.tally) : "";
  const std::string text = dialect.comment_text(wanted, longest - json.size() - (json.empty() ? 0 : 1));
  if (text != wanted && text != join(lines_of(wanted), "\n")) {
    const Fact* description = find(facts, Feature::Description);
    layout.tally.note(description != nullptr ? *description : *label, Cause::DescriptionDropped,
                      fmt::format("The description is cut or respelled to fit a {} comment.", layout.tally.target()));
  }
  return text.empty() || json.empty() ? text + json : dialect.comment_text(text + "\n" + json, longest);
}

}  // namespace

std::string comment_on(const Layout& layout, const Table& table, const Column* column) {
  const Facts& facts = column != nullptr ? column->element->facts : table.type->facts;
  const std::string& name = column != nullptr ? column->plain_name : table.plain_name;
  const std::string text = comment_for(layout, facts, name, column != nullptr);
  if (text.empty()) return "";
  const auto literal = [&](std::string_view content) { return layout.dialect.literal(content).value(); };
  if (layout.is(Server::MySql)) return " COMMENT " + literal(text);
  const char* kind = table.is_table ? "TABLE" : "TYPE";
  if (layout.is(Server::Postgres)) {
    return column != nullptr ? fmt::format("COMMENT ON COLUMN {}.{} IS {};\n", table.name, column->name, literal(text))
                             : fmt::format("COMMENT ON {} {} IS {};\n", kind, table.name, literal(text));
  }
  const Fact* property = layout.own(facts, native::kProperty);
  return fmt::format("EXEC sp_addextendedproperty {}, {}, N'SCHEMA', {}, N'{}', {}{};\n",
                     literal(property != nullptr ? property->value.text() : "MS_Description"), literal(text),
                     literal(table.scope.empty() ? layout.dialect.default_schema : table.scope), kind,
                     literal(table.plain_name), column != nullptr ? ", N'COLUMN', " + literal(name) : "");
}

}  // namespace coremodels::sql
