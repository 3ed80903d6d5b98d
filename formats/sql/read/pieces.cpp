#include "formats/sql/read/pieces.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::sql {
namespace {

Value column_piece(const Token& token, const ColumnDefinition& column, const Grammar& grammar) {
  // The word may be a keyword that only looks like the column, as in EXTRACT(year FROM day), so it is left as it is.
  if (token.is(Token::Kind::Word) && grammar.identity_of(grammar.name_of(token)) == grammar.identity_of(column.name))
    return native::Piece::of_word(column.name, token.text);
  return native::Piece::of_column(column.name);
}

void add_object(Value& pieces, const Object& object, const Dialect& dialect) {
  if (!object.is(Object::Kind::Sequence)) {
    add_text(pieces, dialect.quote(object.scope.empty() ? dialect.names.default_schema : object.scope, object.name));
    return;
  }
  pieces.push(
      native::Piece::of_sequence(object.name, object.scope, spelling_of(object.options.tokens), object.is_owned));
}

Facts mappings_in(std::string_view line, Span where) {
  Facts mappings;
  if (!line.starts_with(R"({"x-maps-to":)")) return mappings;
  try {
    const Value document = parse_stored_json(line);
    const Value& meanings = document["x-maps-to"];
    if (document.members().size() != 1) return mappings;
    if (meanings.is_string()) mappings.emplace_back(Feature::Mapping, meanings, where);
    for (const Member& meaning : meanings.members())
      mappings.emplace_back(Feature::Mapping, meaning.value, where, meaning.key);
  } catch (const InputError&) {
    return {};  // it is text that only starts alike
  }
  return mappings;
}

}  // namespace

bool is_stale(const Snippet& snippet, const Object& table) {
  return std::any_of(snippet.mentions.begin(), snippet.mentions.end(), [&](const auto& entry) {
    const Snippet::Mention& mention = entry.second;
    return mention.object != nullptr ? mention.object->is_dropped : table.column(mention.column) == nullptr;
  });
}

void add_text(Value& pieces, std::string_view text) {
  std::vector<Value>& items = pieces.edit_items();
  if (!text.empty()) items.emplace_back(text);
}

Value pieces_of(const Snippet& snippet, Tokens part, const Object& table, const Grammar& grammar) {
  Value pieces = Value::array();
  if (part.empty()) return pieces;
  const auto first = static_cast<std::size_t>(part.data() - snippet.tokens.data());
  std::size_t done = 0;
  const auto add_up_to = [&](std::size_t end) {
    const bool space_before = done > 0 && done < part.size() && part[done].follows_space;
    const bool space_after = end > done && end < part.size() && part[end].follows_space;
    add_text(pieces, fmt::format("{}{}{}", space_before ? " " : "", spelling_of(part.subspan(done, end - done)),
                                 space_after ? " " : ""));
  };
  const auto last = snippet.mentions.lower_bound(first + part.size());
  for (auto entry = snippet.mentions.lower_bound(first); entry != last; ++entry) {
    const auto& [at, mention] = *entry;
    add_up_to(at - first);
    if (mention.object != nullptr) {
      add_object(pieces, *mention.object, *grammar.dialect);
    } else {
      pieces.push(column_piece(snippet.tokens[at], *table.column(mention.column), grammar));
    }
    done = std::min(at - first + mention.size, part.size());
  }
  add_up_to(part.size());
  return pieces;
}

std::string excerpt_of(Tokens tokens) {
  constexpr std::size_t kQuoted = 100;
  return abbreviate(trim(spelling_of(tokens.first(std::min(tokens.size(), kQuoted)))), kQuoted);
}

Fact native_fact(Feature feature, std::string_view key, Value value, Span where, std::string explanation) {
  Fact fact(feature, std::move(value), where, std::string(key));
  fact.explanation = std::move(explanation);
  return fact;
}

Fact lost_fact(Feature feature, Span where, std::string explanation) {
  return native_fact(feature, "", {}, where, std::move(explanation));
}

Fact lost_fact(Feature feature, std::string_view noun, const Snippet& snippet) {
  return native_fact(feature, "", native::LeftOut::make(noun, spelling_of(snippet.tokens)), snippet.where(),
                     fmt::format("The {} \"{}\" is left out: it needs '{}', which is not converted.", noun,
                                 excerpt_of(snippet.tokens), snippet.missing));
}

void add_settings(Facts& facts, const std::vector<Setting>& settings, const Dialect& dialect) {
  for (const Setting& setting : settings) {
    const bool is_idle = matches_any(setting.key, dialect.words.idle_settings);
    facts.push_back(native_fact(is_idle ? Feature::Spelling : Feature::NativeNote, native::kSetting,
                                spelling_of(setting.whole.tokens), setting.whole.where(),
                                fmt::format("The option '{}' is not carried over.", abbreviate(setting.key, 80))));
  }
}

void add_description(Facts& facts, const Description& description) {
  std::string_view text = description.text;
  const std::size_t last_line = text.rfind('\n') + 1;
  Facts mappings = mappings_in(text.substr(last_line), description.where);
  if (!mappings.empty()) text = text.substr(0, std::max<std::size_t>(last_line, 1) - 1);
  if (!text.empty()) facts.emplace_back(Feature::Description, text, description.where);
  append(facts, std::move(mappings));
  if (description.property.empty()) return;
  facts.push_back(native_fact(Feature::Spelling, native::kProperty, description.property, description.where));
}

}  // namespace coremodels::sql
