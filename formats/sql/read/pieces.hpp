#pragma once

#include <optional>
#include <string>

#include "formats/sql/read/catalog.hpp"

// Snippets as the values of native facts.
namespace coremodels::sql {

// Whether a column that it names has been dropped since.
bool is_stale(const Snippet& snippet, const Object& table);
// `part` is some of the snippet's own tokens. Columns, types and sequences get the names that they have now.
Value pieces_of(const Snippet& snippet, Tokens part, const Object& table, const Grammar& grammar);
inline Value pieces_of(const Snippet& snippet, const Object& table, const Grammar& grammar) {
  return pieces_of(snippet, snippet.tokens, table, grammar);
}
void add_text(Value& pieces, std::string_view text);

// The tokens, short enough for a message.
std::string excerpt_of(Tokens tokens);
Fact native_fact(Feature feature, std::string_view key, Value value, Span where, std::string explanation = {});
// A fact that no format writes, so that each ledger has it.
Fact lost_fact(Feature feature, Span where, std::string explanation);
// For a snippet that needs something that is passed over.
Fact lost_fact(Feature feature, std::string_view noun, const Snippet& snippet);

// A value may be a secret, so the ledger has only the key.
void add_settings(Facts& facts, const std::vector<Setting>& settings, const Dialect& dialect);
// The description, and the mappings that its last line may hold.
void add_description(Facts& facts, const Description& description);

}  // namespace coremodels::sql
