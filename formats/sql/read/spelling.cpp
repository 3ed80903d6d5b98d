#include "core/text/strings.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

// The last part of the dotted name at that place, if it is bare and folds to `name`.
std::optional<std::string> bare_spelling_of(const std::string& name, Span where, const Dialect& dialect) {
  if (where.source == nullptr) return std::nullopt;
  Lexer lexer(*where.source, &dialect, std::string_view(where.source->text()).substr(where.offset));
  Token last = lexer.next();
  while (last.is_name() && lexer.next().is(".")) last = lexer.next();
  return last.is(Token::Kind::Word) && upper_case(last.text) == name ? std::optional<std::string>(last.text)
                                                                     : std::nullopt;
}

}  // namespace

void restore_spelling(Catalog& catalog) {
  const Grammar& grammar = catalog.grammar();
  if (!grammar.is_settled || grammar.dialect->names.folding != Names::Folding::Upper) return;
  const auto restore = [&](auto& thing, const auto& find) {
    const std::optional<std::string> spelled = bare_spelling_of(thing.name, thing.where, *grammar.dialect);
    thing.is_bare = spelled && (*spelled == thing.name || find(*spelled) == nullptr);
    if (thing.is_bare) thing.name = *spelled;
  };
  for (Object& table : catalog.objects()) {
    restore(table, [&](const std::string& name) { return catalog.find_relation({table.scope, name}); });
    for (ColumnDefinition& column : table.columns)
      restore(column, [&](const std::string& name) { return catalog.find_column(table, name); });
  }
}

}  // namespace coremodels::sql
