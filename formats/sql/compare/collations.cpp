#include "formats/sql/compare/collations.hpp"

#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

constexpr std::string_view kWholeUnicode = "utf8mb4|utf16|utf16le|utf32|gb18030|binary";
constexpr std::string_view kBasicPlane = "utf8mb3|ucs2";
constexpr std::string_view kOtherSets =
    "ascii|latin1|latin2|latin5|latin7|cp*|gb*|big5|sjis|ujis|euc*|koi8*|greek|hebrew|tis620|macce|macroman";

std::string value_of(Cursor& cursor) {
  cursor.accept("=");
  std::string value;
  do {
    const Token& token = cursor.skip();
    value = lower_case(token.is(Token::Kind::End) ? "" : content_of(token, cursor.dialect()));
  } while (cursor.accept("."));
  return value == "utf8" || value.starts_with("utf8_") ? value.insert(4, "mb3") : value;
}

// SQL Server's collations also start with the name of an alphabet, and end in how they treat accents.
std::string characters_of(const std::string& collation) {
  const std::string first = collation.substr(0, collation.find('_'));
  const bool is_set =
      matches_any(first, kWholeUnicode) || matches_any(first, kBasicPlane) || matches_any(first, kOtherSets);
  return is_set && !matches_any(collation, "*_as|*_ai|*_bin2|*_utf8") ? first : "";
}

std::string usual_collation_of(const std::string& characters) {
  if (characters == "utf8mb4") return "utf8mb4_0900_ai_ci";
  return characters + (characters == "latin1" ? "_swedish_ci" : "_general_ci");
}

bool holds(const std::string& wide, const std::string& narrow) {
  const auto is_whole = [](const std::string& set) {
    return set.empty() || set == "the usual" || matches_any(set, kWholeUnicode);
  };
  return wide == narrow || is_whole(wide) || narrow == "ascii" || (matches_any(wide, kBasicPlane) && !is_whole(narrow));
}

struct Blindness {
  explicit Blindness(const std::string& collation) {
    const std::vector<std::string> words = split(replace_all(collation, "-", "_"), '_');
    const auto says = [&](std::string_view choices) {
      return std::ranges::any_of(words, [&](const std::string& word) { return matches_any(word, choices); });
    };
    to_case = says("ci|nocase|level1|level2|insensitive|lcase");
    to_accents = says("ai|noaccent|level1") || (words.size() > 2 && words.back() == "ci" && !says("as"));
  }

  bool to_case;
  bool to_accents;
};

}  // namespace

bool Collation::read(Cursor& cursor) {
  Cursor ahead = cursor;
  ahead.accept("default");
  if (ahead.accept("character|char set") || ahead.accept("charset")) {
    characters = value_of(ahead);
  } else if (ahead.accept("collate")) {
    name = value_of(ahead);
    is_stated = true;
    if (is_one_of(name, {"default", "database_default", "binary"})) name.clear();
  } else if (ahead.at("ascii|unicode")) {
    characters = ahead.skip().is("ascii") ? "latin1" : "ucs2";
  } else if (ahead.accept("binary")) {
    name = "_bin";
  } else {
    return false;
  }
  cursor = ahead;
  return true;
}

Collation Collation::within(Collation outer) const {
  if (characters.empty() && name.empty()) return outer;
  Collation whole = *this;
  if (whole.characters.empty()) whole.characters = name == "_bin" ? outer.characters : characters_of(name);
  if (name == "_bin") whole.name.insert(0, whole.characters);
  if (name.empty()) whole.name = usual_collation_of(characters);
  return whole;
}

Effect effect_of_character_sets(const std::string& before, const std::string& after) {
  return {!holds(after, before), !holds(before, after)};
}

Effect effect_of_collations(const std::string& before, const std::string& after) {
  const Blindness was(before);
  const Blindness now(after);
  return {.tightens = (now.to_case && !was.to_case) || (now.to_accents && !was.to_accents)};
}

}  // namespace coremodels::sql
