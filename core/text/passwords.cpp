#include "core/text/passwords.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr std::string_view kMask = "xxxxx";  // has no meaning in markdown, YAML, a pattern or a waiver
constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kUriEnds = " \t\r\n\"`";

using Secrets = std::vector<std::string_view>;  // parts of one text, in order

bool is_placeholder(std::string_view word) {
  const auto is_of_variable = [](char c) { return is_upper(c) || c == '_'; };
  return std::none_of(word.begin(), word.end(), [](char c) { return is_word_character(c) || !is_ascii(c); }) ||
         std::string_view("{<[(\\").find(word.front()) != kNone || word.starts_with("${") || word.starts_with("$(") ||
         word.starts_with("%(") || word == "%s" ||
         (word.front() == '$' && std::all_of(word.begin() + 1, word.end(), is_of_variable));
}

bool names_a_secret(std::string_view parameter) {
  constexpr std::array<std::string_view, 13> kEndings{
      "password", "passwd",    "passphrase", "pwd",       "secret",     "token",      "signature",
      "apikey",   "accesskey", "accountkey", "secretkey", "privatekey", "credentials"};
  std::string name = lower_case(parameter);
  std::erase_if(name, [](char c) { return !is_letter(c); });
  return is_one_of(name, {"pass", "sig"}) ||
         std::any_of(kEndings.begin(), kEndings.end(), [&](std::string_view ending) { return name.ends_with(ending); });
}

// `rest` follows the `://`. People leave `@`, `/`, `?` and `#` in a password unescaped, and drivers take it.
std::string_view password_of_user(std::string_view rest) {
  const std::size_t authority_end = std::min(rest.find_first_of("/?#"), rest.size());
  const std::size_t colon = rest.find(':');
  if (colon >= authority_end || rest.starts_with('[')) return {};
  std::size_t at = rest.substr(0, authority_end).rfind('@');
  if (at == kNone || at < colon) {
    const std::string_view port = rest.substr(colon + 1, authority_end - colon - 1);
    const std::size_t digits = std::min(port.find_first_not_of("0123456789"), port.size());
    const bool is_port = digits > 0 && (digits == port.size() || !is_word_character(port[digits]));
    at = is_port ? kNone : rest.find('@', colon);
  }
  return at == kNone ? std::string_view() : rest.substr(colon + 1, at - colon - 1);
}

void find_in_parameters(std::string_view rest, Secrets& secrets) {
  for (std::size_t mark = rest.find_first_of("?&;#"); mark != kNone; mark = rest.find_first_of("?&;#")) {
    rest.remove_prefix(mark + 1);
    const std::size_t equals = rest.find_first_of("=?&;#");
    if (equals == kNone || rest[equals] != '=' || !names_a_secret(rest.substr(0, equals))) continue;
    rest.remove_prefix(equals + 1);
    const std::string_view value = rest.substr(0, rest.find_first_of("&;"));
    // What closes a quote, a bracket or a sentence around the URI is no part of it.
    secrets.push_back(value.substr(0, value.find_last_not_of(".,')]>") + 1));
    rest.remove_prefix(value.size());
  }
}

Secrets secrets_in(std::string_view text) {
  Secrets secrets;
  for (std::size_t mark = text.find("://"); mark != kNone; mark = text.find("://")) {
    text.remove_prefix(mark + 3);
    const std::string_view reach = text.substr(0, text.find("://"));
    std::string_view uri = reach.substr(0, reach.find_first_of(kUriEnds));
    // In `;password=a@b` the `@` ends no user.
    const std::size_t equals = uri.find('=');
    const std::size_t semicolon = uri.find(';');
    const bool has_properties = equals != kNone && semicolon < equals && equals < uri.find('@');
    const std::string_view password = password_of_user(has_properties ? uri.substr(0, semicolon) : uri);
    if (!password.empty()) {
      secrets.push_back(password);
      uri.remove_prefix(static_cast<std::size_t>(password.end() - uri.begin()));
    }
    find_in_parameters(uri, secrets);
  }
  std::erase_if(secrets, [](std::string_view secret) { return secret == kMask || is_placeholder(secret); });
  return secrets;
}

bool is_pattern(const Value& object, const Member& member) {
  return member.value.is_string() &&
         (member.key == "pattern" || (member.key == "value" && object["feature"].is_text("pattern")) ||
          (member.key == "key" && object["feature"].is_text("pattern-content")));
}

// Looking first leaves an object that is shared, shared.
bool has_password(const Value& value) {
  if (value.is_string()) return !secrets_in(value.text()).empty();
  return std::any_of(value.items().begin(), value.items().end(), has_password) ||
         std::any_of(value.members().begin(), value.members().end(), [&](const Member& member) {
           return !secrets_in(member.key).empty() || (has_password(member.value) && !is_pattern(value, member));
         });
}

void hide_all(Value& value) {
  if (value.is_string()) {
    const Span where = value.where;
    value = without_passwords(value.text());
    value.where = where;
  } else if (value.is_array()) {
    for (Value& item : value.edit_items()) hide_all(item);
  } else if (value.is_object()) {
    for (Member& member : value.edit_members()) {
      if (!is_pattern(value, member)) hide_all(member.value);
      hide_passwords(member.key);
    }
    keep_last_of_repeated_keys(value, nullptr);
  }
}

}  // namespace

bool hide_passwords(std::string& text) {
  const Secrets secrets = secrets_in(text);
  if (secrets.empty()) return false;
  std::string hidden;
  const char* rest = text.data();
  for (const std::string_view secret : secrets) {
    hidden.append(rest, secret.begin()).append(kMask);
    rest = secret.end();
  }
  text = hidden.append(rest, std::string_view(text).end());
  return true;
}

bool hide_passwords(Value& value) {
  if (!has_password(value)) return false;
  hide_all(value);
  return true;
}

std::string without_passwords(std::string text) {
  hide_passwords(text);
  return text;
}

}  // namespace coremodels
