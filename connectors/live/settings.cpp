#include "connectors/live/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "connectors/live/json_path.hpp"
#include "connectors/live/template.hpp"
#include "core/model/naming.hpp"
#include "core/net/address.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/unicode.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::live {
namespace {

namespace fs = std::filesystem;

// Clients put `mcp__coremodels-admin__` before a tool's name, and fail past 64 characters.
constexpr std::size_t kLongestName = 25;
constexpr std::int64_t kMostSeconds = 600;

std::string tool_prefix(std::string_view name) {
  std::vector<std::string> words = split(lower_case(to_word(name)), '_');
  std::erase(words, "");
  return join(words, "_");
}

const std::vector<Member>& entries_of(const Value& value, std::string_view what) {
  if (!value.is_object() && !value.is_null())
    throw InputError(value.where, fmt::format("{} must be a mapping, not {}.", what, describe(value.kind())));
  return value.members();
}

void allow_only(const Value& value, std::string_view what, const std::vector<std::string>& keys) {
  for (const Member& entry : entries_of(value, what)) {
    if (std::find(keys.begin(), keys.end(), entry.key) != keys.end()) continue;
    const std::string nearest = did_you_mean(entry.key, keys);
    throw InputError(entry.where, fmt::format("{} has an unknown key.{}", what,
                                              nearest.empty() ? " Use: " + join(keys, " | ") + "." : nearest));
  }
}

// Each call checks its URL in full. This tells the usual mistake at the start, without loading libcurl.
void require_https(const std::string& url, const Value& place, std::string_view key) {
  const std::string lower = lower_case(url);
  if (url.empty() || lower.starts_with("https://") || url.starts_with('{')) return;
  const std::string rest = lower.starts_with("http://") ? lower.substr(lower.find("//") + 2) : "";
  const std::string host = rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/"));
  if (!http::is_loopback(host))
    throw InputError(place.where, fmt::format("'{}' must be an https URL. Plain http is for loopback only.", key));
}

class SettingsReader {
 public:
  SettingsReader(const std::vector<std::string>& taken, const Environment& environment)
      : environment_(environment), names_({.max_bytes = kLongestName}) {
    for (const std::string& name : taken) names_.reserve(name);
  }

  void read_file(const std::string& file, bool may_list) {
    const std::unique_ptr<Source> source = read_source(file);
    RepeatedKeys repeated;
    const Value top = parse_yaml(*source, &repeated);
    if (!repeated.empty())
      throw InputError(repeated.front().where, fmt::format("The key '{}' is given twice.", repeated.front().key));
    if (top.find("openapi") != nullptr || top.find("swagger") != nullptr)
      throw InputError::in_file(
          file, "This is an OpenAPI description. A connector is a file that names one as its 'definition'.");
    const Value* listed = top.find("configs");
    if (listed == nullptr) return all.push_back(read_connector(top, file));
    allow_only(top, "A list of connectors", {"name", "configs"});
    if (!may_list) throw InputError(listed->where, "A file that 'configs' lists must be one connector.");
    if (listed->items().empty()) throw InputError(listed->where, "'configs' must be a list of connectors' files.");
    for (const Value& entry : listed->items()) read_file(path_beside(file, entry, "configs"), false);
  }

  std::vector<Settings> all;

 private:
  // Gives `taken` what came from the environment.
  std::string text_of(const Value& value, std::string_view key, std::vector<std::string>* taken = nullptr) const {
    if (!value.is_null() && !value.is_string() && !value.is_number())
      throw InputError(value.where, fmt::format("'{}' must be text, not {}.", key, describe(value.kind())));
    return fill_in(value.text(), "${env.", "}", [&](const std::string& name) {
      // A value that was read from a file often ends in a line break.
      std::string given(trim(environment_(name).value_or("")));
      if (given.empty())
        throw InputError(value.where, fmt::format("'{}' needs the variable {}, which is empty or not set.", key, name));
      if (std::ranges::any_of(given, is_control) || !is_utf8(given))
        throw InputError(value.where, fmt::format("The variable {} holds a line break, or is no text.", name));
      if (taken != nullptr) taken->push_back(given);
      return given;
    });
  }

  std::string path_beside(const std::string& file, const Value& value, std::string_view key) const {
    const std::string given = text_of(value, key);
    if (given.find("://") != std::string::npos)
      throw InputError(value.where, fmt::format("'{}' takes a file. Nothing is downloaded: save it first.", key));
    std::string path = (fs::path(file).parent_path() / given).lexically_normal().string();
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored))
      throw InputError(value.where, fmt::format("'{}' names no file: {}", key, path));
    return path;
  }

  void read_credentials(const Value& given, Settings& settings) const {
    for (const Member& entry : entries_of(given, "'credentials'")) {
      std::vector<std::string> taken;
      settings.credentials[entry.key] = text_of(entry.value, entry.key, &taken);
      if (taken.empty() && !entry.value.is_text("")) {
        throw InputError(entry.where, "A credential comes only from the environment. Write ${env.NAME} in its place.");
      }
      for (std::string& secret : taken) settings.secrets.emplace_back(entry.key, std::move(secret));
    }
  }

  void read_paging(const Value& given, Paging& paging) const {
    allow_only(given, "'paging'", {"param", "next"});
    paging = {text_of(given["param"], "param"), text_of(given["next"], "next")};
    if (given.is_null()) return;
    if (paging.next.empty()) throw InputError(given.where, "'paging' needs 'next', the path in a reply of its value.");
    try {
      const JsonPath checked(paging.next);
    } catch (const InputError& error) {
      throw InputError(given["next"].where, error.what());
    }
  }

  Settings read_connector(const Value& top, const std::string& file) {
    allow_only(top, "A connector",
               {"name", "definition", "base_url", "variables", "credentials", "token_url", "scopes", "params", "paging",
                "timeout"});
    if (top["definition"].is_null())
      throw InputError::in_file(file, "A connector needs 'definition', the file of an OpenAPI description.");
    Settings settings;
    const std::string name =
        tool_prefix(top["name"].is_null() ? fs::path(file).stem().string() : text_of(top["name"], "name"));
    if (name.empty()) throw InputError::in_file(file, "A connector needs a 'name' with a Latin letter or a digit.");
    settings.name = names_.claim(name);
    settings.definition = path_beside(file, top["definition"], "definition");
    for (const auto& [key, url] : {std::pair("base_url", &settings.base_url), {"token_url", &settings.token_url}})
      require_https(*url = text_of(top[key], key), top[key], key);
    for (const Member& entry : entries_of(top["variables"], "'variables'"))
      settings.variables[entry.key] = text_of(entry.value, entry.key);
    read_credentials(top["credentials"], settings);
    settings.scopes = top["scopes"].is_string() ? split(top["scopes"].text(), ' ') : top["scopes"].texts();
    for (const Member& entry : entries_of(top["params"], "'params'")) {
      // Through text, so that it keeps no place in a file that is closed.
      settings.params.add(entry.key, entry.value.is_string() ? Value(text_of(entry.value, entry.key))
                                                             : parse_stored_json(compact_json(entry.value)));
    }
    read_paging(top["paging"], settings.paging);
    if (const Value* given = top.find("timeout")) {
      const std::int64_t seconds = given->integer().value_or(0);
      if (seconds < 1 || seconds > kMostSeconds)
        throw InputError(given->where, fmt::format("'timeout' takes seconds, from 1 to {}.", kMostSeconds));
      settings.time_limit = std::chrono::seconds(seconds);
    }
    return settings;
  }

  const Environment& environment_;
  NameScope names_;
};

}  // namespace

std::optional<std::string> process_environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<Settings> read_settings(const std::vector<std::string>& files, const std::vector<std::string>& taken,
                                    const Environment& environment) {
  SettingsReader reader(taken, environment);
  try {
    for (const std::string& file : files) reader.read_file(file, true);
  } catch (InputError& error) {
    error.excerpt.clear();  // someone may have written a credential on that line
    throw;
  }
  return std::move(reader.all);
}

}  // namespace coremodels::live
