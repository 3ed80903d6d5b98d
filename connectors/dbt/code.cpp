#include "connectors/dbt/code.hpp"

#include <set>

#include "connectors/dbt/jinja.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "formats/sql/read/lexer.hpp"

namespace coremodels::dbt {
namespace {

// Compiled code has the target's schema before each table, and may have the time of the run in a string.
std::string digest_of_sql(std::string text, const sql::Dialect& dialect, bool is_compiled) {
  const Source source("", std::move(text));
  std::string words;
  words.reserve(source.text().size());
  try {
    sql::Lexer lexer(source, &dialect);
    std::size_t last = 0;
    for (sql::Token token = lexer.next(); !token.is(sql::Token::Kind::End); token = lexer.next()) {
      if (is_compiled && token.is(".")) words.resize(last);
      last = words.size();
      if (is_compiled && (token.is(sql::Token::Kind::Text) || token.is("."))) continue;
      for (const char letter : token.text) {
        if (letter != '\r') words += token.is(sql::Token::Kind::Word) ? to_lower(letter) : letter;
      }
      words += ' ';
    }
  } catch (const InputError&) {
    words = replace_all(trim(source.text()), "\r", "");
  }
  return digest16(words);
}

std::string digest_of_template(std::string_view jinja, const sql::Dialect& dialect) {
  const auto in_one_spelling = [](std::string_view expression) -> std::optional<std::string> {
    if (!is_plain_call(expression)) return std::nullopt;
    return " " + to_jinja(find_call(expression).value_or(Call())) + " ";
  };
  return digest_of_sql(render(jinja, in_one_spelling).text, dialect, false);
}

}  // namespace

const std::string& raw_code_of(const Resource& dataset) {
  static const std::string none;
  const Value& code = dataset.value["raw_code"];
  return code.is_text("--placeholder--") ? none : code.text();
}

const std::string& CodeDigests::of_macro(const std::string& id) {
  const auto [entry, is_new] = with_callees_.try_emplace(id);
  if (!is_new) return entry->second;
  std::set<const Value*> seen;
  std::set<std::string> digests;
  for (std::vector<const Value*> waiting{project_.macro(id)}; !waiting.empty();) {
    const Value* macro = waiting.back();
    waiting.pop_back();
    if (macro == nullptr || !seen.insert(macro).second) continue;
    std::string& digest = own_[macro];
    if (digest.empty()) digest = digest_of_template((*macro)["macro_sql"].text(), dialect_);
    digests.insert(digest);
    for (const Value& callee : (*macro)["depends_on"]["macros"].items())
      waiting.push_back(project_.macro(callee.text()));
  }
  return entry->second = digest16(join({digests.begin(), digests.end()}, ""));
}

Value CodeDigests::of(const Resource& dataset, bool with_compiled) {
  const Value& node = dataset.value;
  const std::string& raw = raw_code_of(dataset);
  Value digests;
  if (!raw.empty()) {
    digests.add("text", node["language"].is_text("python") ? digest16(replace_all(trim(raw), "\r", ""))
                                                           : digest_of_template(raw, dialect_));
  }
  if (const std::string& checksum = node["checksum"]["checksum"].text(); !checksum.empty())
    digests.add("checksum", digest16(checksum));
  if (with_compiled) digests.add("compiled", digest_of_sql(node["compiled_code"].text(), dialect_, true));
  for (const Value& id : node["depends_on"]["macros"].items()) {
    if (project_.macro(id.text()) != nullptr) digests.slot("macros").slot(id.text()) = of_macro(id.text());
  }
  return digests;
}

bool has_changed(const Value& before, const Value& after) {
  const auto differs = [](const Value& one, const Value& other) {
    return one.is_string() && other.is_string() && one.text() != other.text();
  };
  const char* own = before["text"].is_string() && after["text"].is_string() ? "text" : "checksum";
  // Compiling finds macros that parsing does not.
  return differs(before[own], after[own]) || differs(before["compiled"], after["compiled"]) ||
         std::ranges::any_of(before["macros"].members(),
                             [&](const Member& macro) { return differs(macro.value, after["macros"][macro.key]); });
}

}  // namespace coremodels::dbt
