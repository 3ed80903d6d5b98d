#include "cli/operations/team.hpp"

#include <fmt/core.h>
#include <sha2.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/report/markdown.hpp"
#include "core/text/calendar.hpp"
#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::string_view kTokenPrefix = "cm_";
constexpr std::size_t kIdDigits = 12;

std::string new_token() {
  std::array<unsigned char, 32> secret{};
  if (getentropy(secret.data(), secret.size()) != 0) throw InputError("The system gave no random bytes for a token.");
  std::string token(kTokenPrefix);
  for (const unsigned char byte : secret) token += fmt::format("{:02x}", byte);
  return token;
}

// A token is 256 random bits, so a salt or a slow hash would add nothing.
std::string hash_of(const std::string& token) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(token.data()), token.size(), digits.data());
}

std::string id_of(const StoredToken& token) { return token.hash.substr(0, kIdDigits); }

Value to_json(const StoredToken& token) {
  Value json = Value::object({{"id", id_of(token)}, {"subject", token.subject}, {"createdAt", token.created_at}});
  if (!token.expires_at.empty()) json.add("expiresAt", token.expires_at);
  return json;
}

// It is spelled as `start` is, so that such times compare as text.
std::string end_of_lifetime(const std::string& start, const std::string& lifetime) {
  static const std::map<char, std::int64_t> units{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', kSecondsPerDay}};
  const std::string_view given = trim(lifetime);
  const auto unit = units.find(given.empty() ? ' ' : to_lower(given.back()));
  const std::uint32_t count = parse_integer<std::uint32_t>(given.substr(0, given.size() - 1)).value_or(0);
  if (unit != units.end() && count > 0) {
    const Moment end{parse_timestamp(start).value_or(Moment{}).seconds + count * unit->second};
    if (const std::optional<std::string> day = date_text(end))
      return fmt::format("{}T{}{}", *day, time_text(end), start.substr(start.find('.')));
  }
  throw InputError(fmt::format("--expires takes a time such as 90d, 12h, 30m or 45s, not '{}'.", lifetime));
}

bool has_expired(const StoredToken& token) {
  return !token.expires_at.empty() && token.expires_at <= current_timestamp();
}

void require_subject(const std::string& subject) {
  if (trim(subject).empty()) throw InputError("The subject is empty. It names a person or a job.");
}

Caller caller_in(Store& store, Roster& roster, const std::string& subject) {
  Caller caller{subject};
  const std::vector<Named> projects = projects_in(store);
  for (const Membership& membership : roster.memberships_of(subject)) {
    if (std::any_of(projects.begin(), projects.end(), [&](const Named& one) { return one.id == membership.project; }))
      caller.roles[membership.project] = membership.role;
  }
  return caller;
}

}  // namespace

Write add_member(const GraphChoice& graph, const std::string& subject, MemberRole role) {
  require_subject(subject);
  Project project(graph, Store::Access::Write, true);
  const Named& identity = project.identity();
  Roster(*project.store(), Store::Access::Write).put(Membership{identity.id, subject, role});
  return project.finish({Value::object({{"success", true},
                                        {"subject", subject},
                                        {"role", name_of(role)},
                                        {"project", identity.name},
                                        {"projectId", identity.id}}),
                         fmt::format("{} has the role {} in the project {}, whose id is {}.\n", markdown::text(subject),
                                     name_of(role), markdown::text(identity.name), identity.id)});
}

Write remove_member(const GraphChoice& graph, const std::string& subject) {
  Project project(graph, Store::Access::Write);
  const Named& identity = project.identity();
  if (project.store() == nullptr || !Roster(*project.store(), Store::Access::Write).remove_member(identity.id, subject))
    throw InputError(fmt::format("The project '{}' has no member '{}'.", identity.name, subject));
  return project.finish(
      {Value::object({{"success", true}, {"subject", subject}, {"project", identity.name}, {"projectId", identity.id}}),
       fmt::format("Removed {} from the project {}.\n", markdown::text(subject), markdown::text(identity.name))});
}

Report list_members(const GraphChoice& graph) {
  Project project(graph, Store::Access::Read);
  Value list = Value::array();
  std::string table = markdown::table_head({"Subject", "Role"});
  if (project.store() != nullptr) {
    for (const Membership& member : Roster(*project.store(), Store::Access::Read).members_of(project.identity().id)) {
      list.push(Value::object({{"subject", member.subject}, {"role", name_of(member.role)}}));
      table += markdown::row({member.subject, name_of(member.role)});
    }
  }
  return {
      Value::object({{"project", project.identity().name}, {"projectId", project.identity().id}, {"members", list}}),
      list.items().empty() ? "There are no members.\n" : table};
}

Write create_token(const GraphChoice& graph, const std::string& subject, const std::optional<std::string>& lifetime) {
  require_subject(subject);
  const std::string token = new_token();
  StoredToken stored{hash_of(token), subject, current_timestamp()};
  if (lifetime) stored.expires_at = end_of_lifetime(stored.created_at, *lifetime);
  auto store = std::make_unique<Store>(graph.path, Store::Access::Write);
  Roster(*store, Store::Access::Write).put(stored);
  Value json = Value::object({{"success", true}, {"id", id_of(stored)}, {"subject", subject}, {"token", token}});
  if (lifetime) json.add("expiresAt", stored.expires_at);
  return Write({std::move(json), token + "\n"}, std::move(store));
}

Write revoke_tokens(const GraphChoice& graph, const std::string& which) {
  Value revoked = Value::array();
  std::unique_ptr<Store> store = open_store(graph, Store::Access::Write, false);
  if (store) {
    Roster roster(*store, Store::Access::Write);
    for (const StoredToken& token : roster.tokens()) {
      if (id_of(token) != which && token.subject != which && token.hash != hash_of(which)) continue;
      roster.remove_token(token.hash);
      revoked.push(to_json(token));
    }
  }
  // It may be a secret, so it is not repeated.
  if (revoked.items().empty()) throw InputError("No token has that id, subject or text. See `coremodels token list`.");
  return Write({Value::object({{"success", true}, {"revoked", revoked}}),
                fmt::format("Revoked {} token(s).\n", revoked.items().size())},
               std::move(store));
}

Report list_tokens(const GraphChoice& graph) {
  const std::unique_ptr<Store> store = open_store(graph, Store::Access::Read, false);
  Value list = Value::array();
  std::string table = markdown::table_head({"Id", "Subject", "Created", "Expires"});
  for (const StoredToken& token : store ? Roster(*store, Store::Access::Read).tokens() : std::vector<StoredToken>()) {
    list.push(to_json(token));
    const std::string end = token.expires_at.empty() ? "never" : token.expires_at;
    table += markdown::row({id_of(token), token.subject, token.created_at, has_expired(token) ? "expired" : end});
  }
  return {Value::object({{"tokens", list}}), list.items().empty() ? "There are no tokens.\n" : table};
}

void prepare_to_serve(const GraphChoice& graph) {
  Store store(graph.path, Store::Access::Write);
  const Roster roster(store, Store::Access::Write);
  store.commit();
}

bool looks_like_own_token(std::string_view token) { return token.starts_with(kTokenPrefix); }

std::optional<Caller> caller_with_token(const GraphChoice& graph, const std::string& token) {
  Store store(graph.path, Store::Access::Read);
  Roster roster(store, Store::Access::Read);
  const std::optional<StoredToken> stored = roster.find_token(hash_of(token));
  return stored && !has_expired(*stored) ? std::optional(caller_in(store, roster, stored->subject)) : std::nullopt;
}

Caller caller_named(const GraphChoice& graph, const std::string& subject) {
  Store store(graph.path, Store::Access::Read);
  Roster roster(store, Store::Access::Read);
  return caller_in(store, roster, subject);
}

}  // namespace coremodels
