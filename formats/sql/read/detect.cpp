#include "formats/sql/read/detect.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

using Kind = Token::Kind;
using Servers = unsigned;
constexpr Servers kPostgres = 1U;
constexpr Servers kMySql = 2U;
constexpr Servers kSqlServer = 4U;
constexpr Servers kAll = kPostgres | kMySql | kSqlServer;
constexpr std::array kServers{Server::Postgres, Server::MySql, Server::SqlServer};

// A pattern that only some servers take.
struct Sign {
  std::string_view pattern;
  Servers servers;
};

constexpr auto kPhrases = std::to_array<Sign>({
    {"::", kPostgres},
    {"~", kPostgres},
    {"[ ]", kPostgres},
    {"comment on", kPostgres},
    {"create extension|domain|unlogged", kPostgres},
    {"as enum|identity", kPostgres},
    {"table only", kPostgres},
    {"owner to", kPostgres},
    {"set search_path", kPostgres},
    {"inherits|nextval|gen_random_uuid|num_nonnulls (", kPostgres},
    {"partition of", kPostgres},
    {"with|without time zone", kPostgres},
    {"deferrable", kPostgres},
    {"auto_increment|unsigned|zerofill", kMySql},
    {"engine|charset =", kMySql},
    {"character set", kMySql},
    {"on update current_timestamp", kMySql},
    {"unique key|index @ (", kMySql},
    {"identity|getdate|getutcdate|sysdatetime|sysutcdatetime|newid|len|isjson (", kSqlServer},
    {"clustered|nonclustered|sp_addextendedproperty", kSqlServer},
    {"( max )", kSqlServer},
    {"dbo .", kSqlServer},
    {"create sequence|type", kPostgres | kSqlServer},
    {"table|column if not exists", kPostgres | kMySql},
    {"timestamp default|(", kPostgres | kMySql},
    {"timestamp null default", kPostgres | kMySql},
    {"timestamp not null default", kPostgres | kMySql},
    {"default true|false|now", kPostgres | kMySql},
    {"add column", kPostgres | kMySql},
});

constexpr auto kTypes = std::to_array<Sign>({
    {"bigserial|smallserial|serial|jsonb|bytea|timestamptz|timetz|uuid|inet|citext|tsvector|interval", kPostgres},
    {"tinytext|mediumtext|longtext|blob|tinyblob|mediumblob|longblob|mediumint|enum", kMySql},
    {"nvarchar|ntext|datetime2|datetimeoffset|smalldatetime|uniqueidentifier|smallmoney|rowversion|image", kSqlServer},
    {"datetime|tinyint|varbinary", kMySql | kSqlServer},
    {"boolean|bool|json", kPostgres | kMySql},
    {"money|xml", kPostgres | kSqlServer},
});

// The types that are another kind of value on one server than on the next.
constexpr std::string_view kAmbiguous = "timestamp|tinyint|bit";

Servers servers_for_token(const Token& token, const Token& before) {
  if (token.is(Kind::BatchEnd)) return to_lower(token.text[0]) == 'g' ? kSqlServer : kMySql;
  if (token.is(Kind::Text) && before.is("comment")) return kMySql;
  if (!token.is(Kind::Name) && !token.is(Kind::Command) && !token.is(Kind::Text)) return kAll;
  switch (to_lower(token.text[0])) {
    case '`':
    case 'd': return kMySql;
    case '[': return before.is("array") ? kPostgres : kSqlServer;
    case ':': return kSqlServer;
    case '\\':
    case '$':
    case 'e': return kPostgres;
    case 'n': return kSqlServer | kMySql;
    case '"': return before.is("comment|default|=") ? kAll : kPostgres | kSqlServer;
    default: return kAll;
  }
}

class Detector {
 public:
  explicit Detector(const Source& source) : lexer_(source, std::nullopt) {}

  Grammar detect() {
    try {
      while (!is_certain() && read_statement()) weigh_statement();
    } catch (const InputError&) {
      weigh_statement();  // the quotes of one dialect can look unclosed to another
    }
    if (lexer_.has_met_mysql_comment()) weigh(kMySql);
    const int fewest = *std::min_element(objections_.begin(), objections_.end());
    std::vector<Server> candidates;
    std::copy_if(kServers.begin(), kServers.end(), std::back_inserter(candidates),
                 [&](Server server) { return objections_.at(static_cast<std::size_t>(server)) == fewest; });
    if (candidates.size() > 1 && ambiguous_) refuse(*ambiguous_, candidates);
    return {candidates.front(), candidates.size() == 1};
  }

 private:
  bool is_certain() const {
    constexpr int kClearLead = 12;
    std::array sorted = objections_;
    std::sort(sorted.begin(), sorted.end());
    return sorted[1] - sorted[0] >= kClearLead;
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
      const Cursor cursor(Tokens(tokens_).subspan(at), {}, {});
      weigh(servers_for_token(tokens_[at], at > 0 ? tokens_[at - 1] : Token{}));
      for (const Sign& sign : kPhrases) weigh(cursor.at(sign.pattern) ? sign.servers : kAll);
      if (cursor.at(", key @ (") && cursor.peek(4).is_name()) weigh(kMySql);  // and no column that is called `key`
      if (at > 1 && tokens_[at - 1].is_name() && tokens_[at - 2].is("(|,|add|column")) weigh_type(tokens_[at]);
    }
  }

  void weigh_type(const Token& type) {
    for (const Sign& sign : kTypes) weigh(type.is(sign.pattern) ? sign.servers : kAll);
    if (!ambiguous_ && type.is(kAmbiguous)) ambiguous_ = type;
  }

  void weigh(Servers servers) {
    for (std::size_t at = 0; at < objections_.size() && servers != kAll; ++at) {
      if ((servers >> at & 1U) == 0) ++objections_.at(at);
    }
  }

  [[noreturn]] static void refuse(const Token& type, const std::vector<Server>& candidates) {
    std::vector<std::string> names;
    names.reserve(candidates.size());
    for (const Server server : candidates) names.emplace_back(dialect_of(server).vendor);
    throw InputError(type.where, fmt::format("Cannot tell the SQL dialect, and '{}' is not the same type in each. "
                                             "Name it with --source-vendor: {}.",
                                             type.text, join(names, " | ")));
  }

  Lexer lexer_;
  std::vector<Token> tokens_;
  std::array<int, kServers.size()> objections_{};
  std::optional<Token> ambiguous_;
};

}  // namespace

Grammar detect_grammar(const Source& source) { return Detector(source).detect(); }

bool recognises(const Source& source, const Value& tree) {
  if (!tree.is_null()) return false;
  try {
    Lexer lexer(source, std::nullopt);
    Token token = lexer.next();
    if (!token.is("create|drop|alter|set|use|begin|start|if|select|print") && !token.is(Kind::Command)) return false;
    for (Token before; !token.is(Kind::End); before = std::exchange(token, lexer.next())) {
      if (before.is("create") && token.is("table|type|domain|unlogged")) return true;
    }
  } catch (const InputError&) {
    return false;
  }
  return false;
}

}  // namespace coremodels::sql
