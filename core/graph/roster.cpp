#include "core/graph/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/graph/sqlite.hpp"
#include "core/graph/text_form.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr const char* kTables = R"sql(
CREATE TABLE IF NOT EXISTS members (
  subject TEXT NOT NULL, project TEXT NOT NULL, role TEXT NOT NULL, PRIMARY KEY (subject, project)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tokens (hash TEXT PRIMARY KEY, subject TEXT NOT NULL, created TEXT NOT NULL) WITHOUT ROWID;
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

std::vector<StoredToken> Roster::tokens() {
  std::vector<StoredToken> found;
  if (!exists_) return found;
  for (Statement row(database_, "SELECT hash, subject, created FROM tokens ORDER BY created"); row.next_row();)
    found.push_back({text_of(row, 0), text_of(row, 1), text_of(row, 2)});
  return found;
}

std::optional<std::string> Roster::subject_of_token(const std::string& hash) {
  if (!exists_) return std::nullopt;
  Statement row(database_, "SELECT subject FROM tokens WHERE hash = ?", {hash});
  return row.next_row() ? std::optional(text_of(row, 0)) : std::nullopt;
}

void Roster::put(const StoredToken& token) {
  Statement(database_, "INSERT INTO tokens VALUES (?, ?, ?)").run({token.hash, token.subject, token.created_at});
}

void Roster::remove_token(const std::string& hash) {
  Statement(database_, "DELETE FROM tokens WHERE hash = ?").run({hash});
}

}  // namespace coremodels
