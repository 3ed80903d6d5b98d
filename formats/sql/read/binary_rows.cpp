#include "formats/sql/read/binary_rows.hpp"

#include <fmt/core.h>

#include <deque>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/read/script.hpp"

namespace coremodels::sql {
namespace {

struct SpelledOutFiles {
  std::deque<Source> sources;
};

// Of the character that `bytes` start with; 0 if they start with none.
std::size_t character_size(std::string_view bytes) {
  constexpr std::size_t kLongest = 4;
  if (is_ascii(bytes[0])) return bytes[0] == '\0' ? 0 : 1;
  for (std::size_t size = 2; size <= kLongest; ++size) {
    if (is_utf8(bytes.substr(0, size))) return size;
  }
  return 0;
}

// `is_odd` gets a flag for each byte of the result.
std::string spell_out_bytes(std::string_view bytes, std::vector<bool>& is_odd) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t size = character_size(bytes);
    text += size > 0 ? bytes.substr(0, size) : fmt::format("%{:02X}", static_cast<unsigned char>(bytes[0]));
    is_odd.resize(text.size(), size == 0);
    bytes.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return text;
}

// The first such byte that would be read.
std::optional<std::size_t> find_odd_byte(const Source& text, const std::vector<bool>& is_odd, const Grammar& grammar) {
  Statements statements(Lexer(text, grammar.dialect), *grammar.dialect, false, false);
  for (Statement statement; statements.read(statement);) {
    if (statement.tokens[0].is("insert|replace")) continue;
    for (const Token& token : statement.tokens) {
      for (std::size_t at = token.where.offset; at < token.where.offset + token.text.size(); ++at) {
        if (is_odd[at]) return at;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::string with_bytes_spelled_out(const Source& source) {
  std::vector<bool> is_odd;
  return spell_out_bytes(source.bytes(), is_odd);
}

const Source& as_text(const Source& source, DecodeContext& context) {
  if (!source.fault()) return source;
  std::vector<bool> is_odd;
  const Source& text = context.imports->remembered<SpelledOutFiles>().sources.emplace_back(
      source.name(), spell_out_bytes(source.bytes(), is_odd));
  const std::optional<std::size_t> odd =
      find_odd_byte(text, is_odd, context.vendor.empty() ? detect_grammar(text) : Grammar{&dialect_of(context.vendor)});
  if (!odd) return text;
  try {
    std::rethrow_exception(source.fault());
  } catch (const InputError& first) {
    const Span where{&text, *odd};
    if (where.position().line == first.position.line) throw;
    throw InputError(where, first.what());
  }
}

}  // namespace coremodels::sql
