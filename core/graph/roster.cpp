#include "core/graph/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/graph/text_form.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// Tokens that expire are kept apart, where a release that knows no expiry does not find them.
constexpr const char* kTables = R"sql(
CREATE TABLE IF NOT EXISTS members (
  subject TEXT NOT NULL, project TEXT NOT NULL, role TEXT NOT NULL, PRIMARY KEY (subject, project)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tokens (hash TEXT PRIMARY KEY, subject TEXT NOT NULL, created TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS expiring_tokens (
  hash TEXT PRIMARY KEY, subject TEXT NOT NULL, created TEXT NOT NULL, expires TEXT NOT NULL) WITHOUT ROWID;
)sql";

std::string text_of(const Statement& row, int column) { return std::string(row.text(column)); }

}  // namespace

std::vector<std::string> role_names() { return {"viewer", "editor", "admin"}; }

MemberRole role_named(const std::string& name) {
  const std::vector<std::string> names = role_names();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError(fmt::format("Unknown role '{}'. Use: {}.", name, join(names, " | ")));
  return static_cast<MemberRole>(found - names.begin());
}

std::string name_of(MemberRole role) { return role_names().at(static_cast<std::size_t>(role)); }

Roster::Roster(Store& store, Store::Access access) : database_(store.database()) {
  if (is_text_form(store.path())) {
    store.refuse(
        "A .jsonl graph holds no members or tokens, and cannot be served. Make a .db of it with `coremodels graph "
        "copy`.");
  }
  if (access == Store::Access::Write) {
    database_.execute(kTables);
  } else {
    exists_ = database_.number("SELECT count(*) FROM sqlite_schema WHERE name = 'tokens'") > 0;
    has_expiring_tokens_ = database_.number("SELECT count(*) FROM sqlite_schema WHERE name = 'expiring_tokens'") > 0;
  }
}

std::vector<Membership> Roster::memberships(const char* query, const std::string& key) {
  std::vector<Membership> found;
  if (!exists_) return found;
  for (Statement row(database_, query, {key}); row.next_row();)
    found.push_back({text_of(row, 0), text_of(row, 1), role_named(text_of(row, 2))});
  return found;
}

std::vector<Membership> Roster::members_of(const std::string& project) {
  return memberships("SELECT project, subject, role FROM members WHERE project = ? ORDER BY subject", project);
}

std::vector<Membership> Roster::memberships_of(const std::string& subject) {
  return memberships("SELECT project, subject, role FROM members WHERE subject = ?", subject);
}

void Roster::put(const Membership& membership) {
  Statement(database_, "INSERT OR REPLACE INTO members VALUES (?, ?, ?)")
      .run({membership.subject, membership.project, name_of(membership.role)});
}

bool Roster::remove_member(const std::string& project, const std::string& subject) {
  Statement(database_, "DELETE FROM members WHERE project = ? AND subject = ?").run({project, subject});
  return database_.number("SELECT changes()") > 0;
}

std::vector<StoredToken> Roster::select_tokens(const std::string& clause, Statement::Arguments arguments) {
  std::vector<StoredToken> found;
  if (!exists_) return found;
  const std::string query = fmt::format("SELECT * FROM (SELECT hash, subject, created, '' FROM tokens{}) {}",
                                        has_expiring_tokens_ ? " UNION ALL SELECT * FROM expiring_tokens" : "", clause);
  for (Statement row(database_, query.c_str(), arguments); row.next_row();)
    found.push_back({text_of(row, 0), text_of(row, 1), text_of(row, 2), text_of(row, 3)});
  return found;
}

std::vector<StoredToken> Roster::tokens() { return select_tokens("ORDER BY created", {}); }

std::optional<StoredToken> Roster::find_token(const std::string& hash) {
  const std::vector<StoredToken> found = select_tokens("WHERE hash = ?", {hash});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

void Roster::put(const StoredToken& token) {
  if (token.expires_at.empty()) {
    Statement(database_, "INSERT INTO tokens VALUES (?, ?, ?)").run({token.hash, token.subject, token.created_at});
  } else {
    Statement(database_, "INSERT INTO expiring_tokens VALUES (?, ?, ?, ?)")
        .run({token.hash, token.subject, token.created_at, token.expires_at});
  }
}

void Roster::remove_token(const std::string& hash) {
  Statement(database_, "DELETE FROM tokens WHERE hash = ?").run({hash});
  Statement(database_, "DELETE FROM expiring_tokens WHERE hash = ?").run({hash});
}

}  // namespace coremodels
