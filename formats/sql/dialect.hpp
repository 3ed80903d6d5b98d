#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/model/naming.hpp"
#include "formats/sql_types/sql_types.hpp"

namespace coremodels::sql {

enum class Server : std::uint8_t { Postgres, MySql, SqlServer };

struct Dialect {
  Server server;
  std::string_view vendor;
  char open_quote;
  char close_quote;
  std::size_t longest_name;
  std::size_t most_columns;
  std::size_t most_key_columns;
  std::size_t most_keys;     // of one table; MySQL gives each foreign key an index, and allows 64
  std::int64_t longest_key;  // in characters: of all of a MySQL key, of each column of one in SQL Server
  std::int64_t longest_varchar;
  int most_digits;
  int finest_seconds;
  std::size_t longest_table_comment;
  std::size_t longest_column_comment;
  std::string_view generated;
  std::string_view default_schema;
  sql_types::System system;

  bool is(Server wanted) const { return server == wanted; }
  // One of three, for Postgres, MySQL and SQL Server.
  template <class Choice>
  Choice pick(Choice postgres, Choice mysql, Choice sqlserver) const {
    return is(Server::Postgres) ? postgres : is(Server::MySql) ? mysql : sqlserver;
  }

  std::string quote(std::string_view name) const;
  std::string quote(std::string_view scope, std::string_view name) const;
  // None for text that a script of this dialect cannot hold faithfully.
  std::optional<std::string> literal(std::string_view text) const;
  // The nearest text that the server takes as a comment.
  std::string comment_text(std::string_view text, std::size_t longest) const;

  // The nearest name for a schema that is not the server's own.
  std::string schema_name(std::string_view name) const;
  NameRules table_names() const;
  NameRules column_names() const;
};

const Dialect& dialect_of(std::string_view vendor);
const Dialect& dialect_of(Server server);

// How a check says that text is a UUID, where the server has no such type.
constexpr std::string_view kUuidPattern = "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$";

}  // namespace coremodels::sql
