#include <fmt/core.h>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

// The nearest text that the server takes as a comment.
std::string comment_text(const Dialect& dialect, std::string_view text, std::size_t longest) {
  const bool counts_bytes = dialect.has(Ability::CommentsCountBytes);
  if ((counts_bytes ? text.size() : count_characters(text)) <= longest && dialect.literals.text(text))
    return std::string(text);
  std::string legal;
  for (const char32_t code : code_points(join(lines_of(text), "\n"))) {
    const bool is_legal =
        (is_printable(code) || code == '\n' || code == '\t') && code <= dialect.limits.last_in_comment;
    append_code_point(legal, is_legal ? code : U'\uFFFD');
  }
  legal = counts_bytes ? first_bytes(legal, longest) : first_characters(legal, longest);
  return dialect.literals.text(legal) ? legal : replace_all(legal, "\n", " ");
}

std::string mappings_as_json(const Layout& layout, const Facts& facts, std::size_t longest) {
  Value mappings;
  for (const Fact& fact : facts) {
    // One with no prefix can only stand alone.
    if (fact.feature != Feature::Mapping || mappings.is_string() || (fact.key.empty() && !mappings.is_null())) continue;
    (fact.key.empty() ? mappings : mappings.slot(fact.key)) = fact.value;
  }
  if (mappings.is_null()) return "";
  std::string json = compact_json(Value::object({{"x-maps-to", mappings}}));
  if (json.size() >= longest || !layout.dialect.literals.text(json)) return "";
  for (const Fact& fact : facts) {
    const Value& written = fact.key.empty() ? mappings : mappings[fact.key];
    if (fact.feature == Feature::Mapping && written.is_text(fact.value.text())) layout.tally.keep(fact);
  }
  return json;
}

std::string comment_for(const Layout& layout, const Facts& facts, std::string_view name, bool is_column) {
  const Dialect& dialect = layout.dialect;
  const std::size_t longest = is_column ? dialect.limits.column_comment : dialect.limits.table_comment;
  const std::string json = layout.is_exact() || is_column ? mappings_as_json(layout, facts, longest) : "";
  const Fact* label = find(facts, Feature::Label);
  if (label != nullptr && label->value.is_text(name)) layout.tally.keep(*label);
  const std::string wanted = layout.is_exact() ? take_documentation(facts, name, layout.tally) : "";
  const std::string text = comment_text(dialect, wanted, longest - json.size() - (json.empty() ? 0 : 1));
  if (text != wanted && text != join(lines_of(wanted), "\n")) {
    const Fact* description = find(facts, Feature::Description);
    layout.tally.note(description != nullptr ? *description : *label, Cause::DescriptionDropped,
                      fmt::format("The description is cut or respelled to fit a {} comment.", layout.tally.target()));
  }
  return text.empty() || json.empty() ? text + json : comment_text(dialect, text + "\n" + json, longest);
}

}  // namespace

std::string description_of(const Layout& layout, const Table& table, const Column* column) {
  const Facts& facts = column != nullptr ? column->element->facts : table.type->facts;
  const std::string& name = column != nullptr ? column->plain_name : table.plain_name;
  const std::string& unfolded = column != nullptr ? column->element->name : table.type->name;
  return comment_for(layout, facts, layout.dialect.names.landed != nullptr ? unfolded : name, column != nullptr);
}

std::string comment_on(const Layout& layout, const Table& table, const Column* column) {
  const Dialect& dialect = layout.dialect;
  if (dialect.ddl.comment == nullptr) return "";
  const Facts& facts = column != nullptr ? column->element->facts : table.type->facts;
  const std::string text = description_of(layout, table, column);
  std::vector<std::string> settings = layout.settings_of(facts);
  if (text.empty() && settings.empty()) return "";
  const Fact* property = layout.own(facts, native::kProperty);
  return dialect.ddl.comment({.kind = table.is_table ? "TABLE" : "TYPE",
                              .quoted = table.name,
                              .scope = table.scope.empty() ? dialect.names.default_schema : table.scope,
                              .table = table.plain_name,
                              .column = column != nullptr ? column->plain_name : std::string_view(),
                              .property = property != nullptr ? property->value.text() : std::string_view(),
                              .settings = std::move(settings)},
                             text.empty() ? text : dialect.literals.text(text).value());
}

}  // namespace coremodels::sql
