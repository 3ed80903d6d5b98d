#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/sqlite.hpp"
#include "core/graph/store.hpp"

namespace coremodels {

enum class MemberRole : std::uint8_t { Viewer, Editor, Admin };

std::vector<std::string> role_names();  // as stored, in the order of MemberRole
MemberRole role_named(const std::string& name);
std::string name_of(MemberRole role);

struct Membership {
  std::string project;  // its id
  std::string subject;
  MemberRole role;
};

struct StoredToken {
  std::string hash;
  std::string subject;
  std::string created_at;
  std::string expires_at{};  // empty for never
};

// Who may use a served graph. It has tables of its own beside the records, so no copy and no text form holds it.
class Roster {
 public:
  // Refuses the text form.
  Roster(Store& store, Store::Access access);

  std::vector<Membership> members_of(const std::string& project);
  std::vector<Membership> memberships_of(const std::string& subject);
  void put(const Membership& membership);
  bool remove_member(const std::string& project, const std::string& subject);  // whether there was one

  std::vector<StoredToken> tokens();  // oldest first
  std::optional<StoredToken> find_token(const std::string& hash);
  void put(const StoredToken& token);
  void remove_token(const std::string& hash);

 private:
  std::vector<Membership> memberships(const char* query, const std::string& key);
  std::vector<StoredToken> select_tokens(const std::string& clause, Statement::Arguments arguments);

  Database& database_;
  bool exists_ = true;
  bool has_expiring_tokens_ = true;
};

}  // namespace coremodels
