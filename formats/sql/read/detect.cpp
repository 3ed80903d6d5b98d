#include <fmt/core.h>

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/binary_rows.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

using Kind = Token::Kind;

// The types that are another kind of value on one server than on the next.
constexpr std::string_view kAmbiguous = "timestamp|tinyint|bit";

// Whether the token speaks for the dialect, as one that not all of them have.
bool is_mark_of(const Dialect& dialect, const Token& token, const Token& before) {
  using enum Lexeme;
  if (token.is(Kind::BatchEnd)) return dialect.has(to_lower(token.text[0]) == 'g' ? GoBatches : DelimiterCommand);
  if (token.is(Kind::Text) && before.is("comment")) return dialect.has(Ability::InlineComments);
  if (!token.is(Kind::Name) && !token.is(Kind::Command) && !token.is(Kind::Text)) return false;
  switch (to_lower(token.text[0])) {
    case '`': return dialect.has(BacktickNames);
    case 'd': return dialect.has(DelimiterCommand);
    case '[': return before.is("array") ? dialect.has(Ability::Arrays) : dialect.has(BracketNames);
    case ':': return dialect.has(ColonCommands);
    case '\\': return dialect.has(BackslashCommands);
    case '$': return dialect.has(DollarQuotes);
    case 'e': return dialect.has(EscapeStrings);
    case 'n': return dialect.has(NationalStrings);
    case '"': return !before.is("comment|default|=") && !dialect.has(DoubleQuotedStrings);
    default: return false;
  }
}

class Detector {
 public:
  explicit Detector(const Source& source) : lexer_(source, nullptr) {
    for (const Dialect* dialect : listed_dialects()) {
      for (const std::string_view phrase : dialect->marks.phrases) add({phrase, 0});
      for (const Clue& clue : dialect->marks.proofs) add(clue);
      candidates_.push_back({dialect});
    }
  }

  // A server that needs no proof may be far ahead by the time that a proof comes.
  Grammar detect() {
    try {
      while ((!is_clear_ || tables_ < kTablesForProof) && read_statement()) {
        weigh_statement();
        is_clear_ |= leaders(kClearLead).size() == 1;
      }
    } catch (const InputError&) {
      weigh_statement();  // the quotes of one dialect can look unclosed to another
    }
    is_clear_ = false;
    if (const auto comment = lexer_.odd_comment()) weigh([&](const Dialect& dialect) { return dialect.has(*comment); });
    const std::vector<const Dialect*> best = leaders(1);
    if (best.size() > 1 && ambiguous_) refuse(*ambiguous_, best);
    return {best.front(), best.size() == 1};
  }

 private:
  static constexpr int kClearLead = 12;
  static constexpr int kTablesForProof = 20;
  struct Candidate {
    std::int64_t score() const {
      constexpr std::int64_t kStep = INT32_MAX;
      return marks + (dialect->marks.proofs.empty() ? 0 : proof < Clue::kProof ? -kStep : proof * kStep);
    }

    const Dialect* dialect;
    std::int64_t marks = 0;
    int proof = 0;
  };
  struct Phrase {
    std::string_view pattern;
    bool is_type;
    std::size_t candidate;
    std::shared_ptr<int> proof;  // what it adds the first time; null for a mere mark
  };

  void add(const Clue& clue) {
    const bool is_type = clue.phrase.starts_with("@ ");
    const std::string_view pattern = clue.phrase.substr(is_type ? 2 : 0);
    const auto proof = clue.weight > 0 ? std::make_shared<int>(clue.weight) : nullptr;
    for (std::string& first : split(pattern.substr(0, pattern.find(' ')), '|'))
      phrases_[std::move(first)].push_back({pattern, is_type, candidates_.size(), proof});
  }

  // Those that are less than `lead` behind the best.
  std::vector<const Dialect*> leaders(int lead) const {
    std::int64_t most = 0;
    for (const Candidate& one : candidates_) most = std::max(most, one.score());
    std::vector<const Dialect*> found;
    for (const Candidate& one : candidates_) {
      if (most - one.score() < lead) found.push_back(one.dialect);
    }
    return found;
  }

  void weigh_phrases(const Cursor& cursor, bool is_type) {
    const auto found = phrases_.find(lower_case(cursor.peek().text));
    if (found == phrases_.end()) return;
    for (const Phrase& one : found->second) {
      if ((one.is_type && (!is_type || own_types_.contains(found->first))) || !cursor.at(one.pattern)) continue;
      Candidate& candidate = candidates_[one.candidate];
      if (one.proof) candidate.proof += std::exchange(*one.proof, 0);
      if (!one.proof && !is_clear_) ++candidate.marks;
    }
  }

  bool read_statement() {
    constexpr std::size_t kLongest = 4096;
    tokens_.clear();
    for (Token token = lexer_.next(); !token.is(Kind::End); token = lexer_.next()) {
      tokens_.push_back(token);
      if (token.is(";") || token.is(Kind::BatchEnd) || tokens_.size() == kLongest) break;
    }
    return !tokens_.empty();
  }

  void weigh_statement() {
    bool is_of_table = false;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      const Token before = at > 0 ? tokens_[at - 1] : Token{};
      const Cursor cursor(Tokens(tokens_).subspan(at), {}, {});
      weigh([&](const Dialect& dialect) { return is_mark_of(dialect, token, before); });
      const bool is_type = at >= 2 && before.is_name() && tokens_[at - 2].is("(|,|add|column");
      // A query has aliases where a table has types, and a routine has anything.
      if (!is_of_table && token.is("table") && tokens_[0].is("create|alter")) {
        is_of_table = true;
        tables_ += tokens_[0].is("create") ? 1 : 0;
      }
      if (token.is("select")) is_of_table = false;
      if (before.is("type|domain") && at == 2)
        own_types_.insert(lower_case(cursor.peek(cursor.peek(1).is(".") ? 2 : 0).text));
      weigh_phrases(cursor, is_type && is_of_table);
      if (cursor.at(", key @ (") && cursor.peek(4).is_name()) {  // and no column that is called `key`
        weigh([](const Dialect& dialect) { return dialect.has(Syntax::KeyLines); });
      }
      if (!is_type) continue;
      weigh([&](const Dialect& dialect) { return token.is(dialect.marks.types); });
      if (!ambiguous_ && token.is(kAmbiguous)) ambiguous_ = token;
    }
  }

  void weigh(auto speaks_for) {
    if (is_clear_) return;
    for (Candidate& one : candidates_) one.marks += speaks_for(*one.dialect) ? 1 : 0;
  }

  [[noreturn]] static void refuse(const Token& type, const std::vector<const Dialect*>& candidates) {
    std::vector<std::string> names;
    names.reserve(candidates.size());
    for (const Dialect* dialect : candidates) names.emplace_back(dialect->name);
    throw InputError(type.where, fmt::format("Cannot tell the SQL dialect, and '{}' is not the same type in each. "
                                             "Name it with --source-vendor: {}.",
                                             type.text, join(names, " | ")));
  }

  Lexer lexer_;
  std::vector<Token> tokens_;
  std::vector<Candidate> candidates_;
  std::unordered_map<std::string, std::vector<Phrase>> phrases_;  // by first word
  std::unordered_set<std::string> own_types_;
  std::optional<Token> ambiguous_;
  int tables_ = 0;
  bool is_clear_ = false;  // further marks are not counted
};

}  // namespace

Grammar detect_grammar(const Source& source) { return Detector(source).detect(); }

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  if (source.fault()) return recognises(Source(source.name(), with_bytes_spelled_out(source)), tree);
  try {
    Lexer lexer(source, nullptr);
    Token token = lexer.next();
    if (!token.is("create|drop|alter|set|use|begin|start|if|select|print|pragma") && !token.is(Kind::Command))
      return false;
    for (Token before; !token.is(Kind::End); before = std::exchange(token, lexer.next())) {
      if (before.is("create|replace") && token.is("table|type|domain|unlogged|transient|external")) return true;
    }
  } catch (const InputError&) {
    return false;
  }
  return false;
}

}  // namespace coremodels::sql
