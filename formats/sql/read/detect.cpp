#include <fmt/core.h>

#include <unordered_map>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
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
      for (const std::string_view phrase : dialect->marks.phrases) add(phrase, 1);
      for (const std::string_view phrase : dialect->marks.proofs) add(phrase, 2 * kProof);
      candidates_.push_back({dialect, dialect->marks.proofs.empty() ? 0 : -kProof});
    }
  }

  Grammar detect() {
    try {
      while (leaders(kClearLead).size() > 1 && read_statement()) weigh_statement();
    } catch (const InputError&) {
      weigh_statement();  // the quotes of one dialect can look unclosed to another
    }
    if (const auto comment = lexer_.odd_comment()) weigh([&](const Dialect& dialect) { return dialect.has(*comment); });
    const std::vector<const Dialect*> best = leaders(1);
    if (best.size() > 1 && ambiguous_) refuse(*ambiguous_, best);
    return {best.front(), best.size() == 1};
  }

 private:
  static constexpr int kClearLead = 12;
  static constexpr std::int64_t kProof = INT32_MAX;
  struct Candidate {
    const Dialect* dialect;
    std::int64_t marks;
  };
  struct Phrase {
    std::string_view pattern;
    std::size_t candidate;
    std::int64_t weight;
  };

  void add(std::string_view pattern, std::int64_t weight) {
    for (std::string& first : split(pattern.substr(0, pattern.find(' ')), '|'))
      phrases_[std::move(first)].push_back({pattern, candidates_.size(), weight});
  }

  // Those that are less than `lead` behind the best.
  std::vector<const Dialect*> leaders(int lead) const {
    std::int64_t most = 0;
    for (const Candidate& one : candidates_) most = std::max(most, one.marks);
    std::vector<const Dialect*> found;
    for (const Candidate& one : candidates_) {
      if (most - one.marks < lead) found.push_back(one.dialect);
    }
    return found;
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
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      const Token before = at > 0 ? tokens_[at - 1] : Token{};
      const Cursor cursor(Tokens(tokens_).subspan(at), {}, {});
      weigh([&](const Dialect& dialect) { return is_mark_of(dialect, token, before); });
      if (const auto found = phrases_.find(lower_case(token.text)); found != phrases_.end()) {
        for (const Phrase& one : found->second)
          candidates_[one.candidate].marks += cursor.at(one.pattern) ? one.weight : 0;
      }
      if (cursor.at(", key @ (") && cursor.peek(4).is_name()) {  // and no column that is called `key`
        weigh([](const Dialect& dialect) { return dialect.has(Syntax::KeyLines); });
      }
      if (at < 2 || !before.is_name() || !tokens_[at - 2].is("(|,|add|column")) continue;
      weigh([&](const Dialect& dialect) { return token.is(dialect.marks.types); });
      if (!ambiguous_ && token.is(kAmbiguous)) ambiguous_ = token;
    }
  }

  void weigh(auto speaks_for) {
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
  std::optional<Token> ambiguous_;
};

}  // namespace

Grammar detect_grammar(const Source& source) { return Detector(source).detect(); }

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  try {
    Lexer lexer(source, nullptr);
    Token token = lexer.next();
    if (!token.is("create|drop|alter|set|use|begin|start|if|select|print|pragma") && !token.is(Kind::Command))
      return false;
    for (Token before; !token.is(Kind::End); before = std::exchange(token, lexer.next())) {
      if (before.is("create") && token.is("table|type|domain|unlogged")) return true;
    }
  } catch (const InputError&) {
    return false;
  }
  return false;
}

}  // namespace coremodels::sql
