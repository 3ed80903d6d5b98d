#include "connectors/live/secrets.hpp"

#include <algorithm>

#include "core/net/uri.hpp"
#include "core/text/base64.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::live {
namespace {

bool hide_in(std::string& text, const std::vector<std::string>& spellings) {
  bool has_changed = false;
  for (const std::string& spelling : spellings) {
    if (text.find(spelling) == std::string::npos) continue;
    text = replace_all(text, spelling, "[hidden]");
    has_changed = true;
  }
  return has_changed;
}

void hide_in(Value& value, const std::vector<std::string>& spellings) {
  if (value.is_object()) {
    for (Member& member : value.edit_members()) {
      hide_in(member.key, spellings);
      hide_in(member.value, spellings);
    }
  } else if (value.is_array()) {
    for (Value& item : value.edit_items()) hide_in(item, spellings);
  } else if (std::string text = value.text(); hide_in(text, spellings)) {
    value = std::move(text);
  }
}

std::string with_small_escapes(std::string encoded) {
  for (std::size_t at = encoded.find('%'); at != std::string::npos; at = encoded.find('%', at + 1))
    encoded.replace(at, 3, lower_case(encoded.substr(at, 3)));
  return encoded;
}

}  // namespace

void Secrets::add(const std::string& secret) {
  if (secret.size() < kShortestSecret) return;
  const std::string in_url = percent_encoded(secret);
  const std::string quoted = compact_json(secret);
  const std::string in_json = quoted.substr(1, quoted.size() - 2);
  const std::string in_base64 = to_base64(secret);
  const std::scoped_lock lock(mutex_);
  for (const std::string& spelling :
       {secret, in_url, with_small_escapes(in_url), replace_all(in_url, "%20", "+"), replace_all(in_url, "%2F", "/"),
        in_json, replace_all(in_json, "/", "\\/"), in_base64.substr(0, in_base64.find('='))}) {
    if (std::find(spellings_.begin(), spellings_.end(), spelling) == spellings_.end()) spellings_.push_back(spelling);
  }
  std::ranges::stable_sort(spellings_, std::greater(), &std::string::size);
}

std::vector<std::string> Secrets::spellings() const {
  const std::scoped_lock lock(mutex_);
  return spellings_;
}

std::string Secrets::hidden_in(std::string text) const {
  hide_in(text, spellings());
  return text;
}

void Secrets::hide(Value& value) const { hide_in(value, spellings()); }

bool Secrets::occur_in(std::string_view bytes) const {
  return std::ranges::any_of(spellings(),
                             [&](const std::string& one) { return bytes.find(one) != std::string_view::npos; });
}

}  // namespace coremodels::live
