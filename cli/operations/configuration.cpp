#include "cli/operations/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "connectors/registry.hpp"
#include "core/audit/verdicts.hpp"
#include "core/text/calendar.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/yaml.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

// A value with its path in the file, for messages.
struct Entry {
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(value.where, fmt::format("{}: {}", path, cause));
  }

  Entry operator[](const std::string& key) const { return {value[key], path + "." + key}; }

  const std::vector<Member>& members() const {
    if (!value.is_object() && !value.is_null())
      refuse(fmt::format("It must be a mapping, not {}.", describe(value.kind())));
    return value.members();
  }

  void allow_only(const std::vector<std::string>& keys) const {
    for (const Member& member : members()) {
      if (std::find(keys.begin(), keys.end(), member.key) != keys.end()) continue;
      const std::string nearest = did_you_mean(member.key, keys);
      throw InputError(member.where, fmt::format("{}.{}: Unknown key.{}", path, member.key,
                                                 nearest.empty() ? " Use: " + join(keys, " | ") + "." : nearest));
    }
  }

  std::string text() const {
    if (value.is_null() || value.is_string() || value.is_number()) return value.text();
    refuse(fmt::format("It must be text, not {}.", describe(value.kind())));
  }

  std::string needed_text(const std::string& key) const {
    std::string given = (*this)[key].text();
    if (trim(given).empty()) refuse(fmt::format("It needs '{}'.", key));
    return given;
  }

  std::string one_of(const std::vector<std::string>& choices) const {
    std::string given = lower_case(text());
    if (value.is_null() || std::find(choices.begin(), choices.end(), given) != choices.end()) return given;
    refuse(fmt::format("'{}' is not one of {}.", text(), join(choices, " | ")));
  }

  // One alone stands for a list of it.
  std::vector<Entry> items() const {
    std::vector<Entry> all;
    if (!value.is_array() && !value.is_null()) all.push_back(*this);
    for (const Value& item : value.items()) all.push_back({item, fmt::format("{}[{}]", path, all.size())});
    return all;
  }

  const Value& value;
  std::string path;
};

class Reader {
 public:
  explicit Reader(const std::string& file) : folder_(fs::path(file).parent_path()), codes_(common_codes()) {
    for (const Connector& connector : all_connectors()) {
      for (const Rule& rule : connector.rules) codes_.emplace_back(rule.code);
    }
  }

  void read(const Entry& top, Configuration& into) const {
    top.allow_only({"$schema", "graph", "project", "style", "estates", "reconcile", "severities", "waivers"});
    if (!top["graph"].value.is_null()) into.graph = place_of(top["graph"]);
    into.project = top["project"].text();
    into.style = top["style"].one_of({"exact", "portable"});
    for (const Member& estate : top["estates"].members())
      into.estates.push_back(read_estate(estate, top["estates"][estate.key]));
    for (const Entry& pair : top["reconcile"].items()) into.reconcile.push_back(read_pair(pair));
    top["severities"].allow_only(codes_);
    for (const Member& code : top["severities"].members()) {
      const std::string level = top["severities"][code.key].one_of({"error", "warning", "info"});
      if (!level.empty())
        into.policy.severities[code.key] = level == "error"     ? Severity::Error
                                           : level == "warning" ? Severity::Warning
                                                                : Severity::Info;
    }
    for (const Entry& waiver : top["waivers"].items()) into.policy.waivers.push_back(read_waiver(waiver));
  }

 private:
  std::string place_of(const Entry& entry) const {
    const std::string path = entry.text();
    if (path.empty()) entry.refuse("The path is empty.");
    return path.find("://") != std::string::npos ? path : (folder_ / path).lexically_normal().string();
  }

  static EstateName estate_named(const std::string& name, const Entry& entry, Span where) {
    try {
      return EstateName(name);
    } catch (const InputError& error) {
      throw InputError(where, fmt::format("{}: {}", entry.path, error.what()));
    }
  }

  Configuration::Estate read_estate(const Member& member, const Entry& entry) const {
    const Connector& connector = estate_named(member.key, entry, member.where).connector;
    entry.allow_only({"artifacts", "mode", "map", "from", "include", "source-vendor", "encoding", "migrations",
                      "placeholders", "protect"});
    std::vector<std::string> names;
    for (const ArtifactKind& kind : connector.artifacts) {
      names.emplace_back(kind.name);
      if (!kind.alias.empty()) names.emplace_back(kind.alias);
    }
    Configuration::Estate estate{.name = member.key,
                                 .mode = entry["mode"].one_of({"full", "backward", "forward"}),
                                 .format = entry["from"].text(),
                                 .source_vendor = entry["source-vendor"].text()};
    if (const Value& choice = entry["migrations"].value; !choice.is_null()) {
      if (!choice.is_boolean()) entry["migrations"].refuse("It must be true or false.");
      estate.migrations.is_migrations = choice.is_true();
    }
    estate.migrations.encoding = entry["encoding"].text();
    try {
      if (!estate.migrations.encoding.empty()) require_encoding(estate.migrations.encoding);
    } catch (const InputError& error) {
      entry["encoding"].refuse(error.what());
    }
    for (const Member& placeholder : entry["placeholders"].members())
      estate.migrations.placeholders.push_back(placeholder.key + "=" + entry["placeholders"][placeholder.key].text());
    entry["artifacts"].allow_only(names);
    for (const Member& artifact : entry["artifacts"].members()) {
      for (const Entry& path : entry["artifacts"][artifact.key].items())
        estate.artifacts.push_back(artifact.key + "=" + place_of(path));
    }
    if (estate.artifacts.empty())
      throw InputError(member.where,
                       fmt::format("{}: It needs 'artifacts', with a path for '{}'.", entry.path, names.front()));
    for (const Member& map : entry["map"].members())
      estate.maps.push_back(map.key + "=" + entry["map"][map.key].text());
    for (const Entry& folder : entry["include"].items()) estate.includes.push_back(place_of(folder));
    for (const Entry& protection : entry["protect"].items()) {
      if (connector.protections.empty()) protection.refuse(fmt::format("It does not apply to {}.", connector.title));
      estate.protect.push_back(protection.one_of({connector.protections.begin(), connector.protections.end()}));
    }
    return estate;
  }

  static EstatePair read_pair(const Entry& entry) {
    entry.allow_only({"a", "b", "map"});
    EstatePair pair{entry.needed_text("a"), entry.needed_text("b")};
    for (const char* side : {"a", "b"}) estate_named(entry[side].text(), entry[side], entry[side].value.where);
    const Entry maps = entry["map"];
    if (maps.value.is_object()) {
      for (const Member& map : maps.members()) pair.maps.push_back(map.key + "=" + maps.needed_text(map.key));
      return pair;
    }
    for (const Entry& map : maps.items()) {
      if (pair.maps.emplace_back(map.text()).find('=') == std::string::npos) map.refuse("It must be PREFIX=PREFIX.");
    }
    return pair;
  }

  Waiver read_waiver(const Entry& entry) const {
    entry.allow_only({"estate", "code", "subject", "reason", "until"});
    Waiver waiver{entry["estate"].text(),      entry.needed_text("code"), entry.needed_text("subject"),
                  entry.needed_text("reason"), entry["until"].text(),     entry.value.where.position()};
    if (!is_one_of(waiver.estate, {"", kDiffVendor, "probe"}) && !waiver.estate.starts_with("probe:")) {
      const EstateName estate = estate_named(waiver.estate, entry["estate"], entry["estate"].value.where);
      waiver.estate = std::string(estate.connector.name) + (estate.name.empty() ? "" : ":" + estate.name);
    }
    if (std::find(codes_.begin(), codes_.end(), waiver.code) == codes_.end())
      entry["code"].refuse(fmt::format("Unknown code '{}'.{}", waiver.code, did_you_mean(waiver.code, codes_)));
    if (!entry["until"].value.is_null() && !parse_date(waiver.until))
      entry["until"].refuse(fmt::format("'{}' is no date such as 2031-01-31.", waiver.until));
    return waiver;
  }

  fs::path folder_;
  std::vector<std::string> codes_;
};

std::string nearest_file() {
  std::error_code ignored;
  fs::path relative;
  for (fs::path folder = fs::current_path(ignored);; folder = folder.parent_path(), relative /= "..") {
    for (const char* name : {"coremodels.yaml", "coremodels.yml"}) {
      if (fs::exists(folder / name, ignored)) return (relative / name).string();
    }
    if (folder == folder.parent_path()) return "";
  }
}

}  // namespace

Configuration::Estate Configuration::estate_named(const std::string& name, bool has_own_artifacts) const {
  const EstateName wanted(name);
  std::vector<std::string> names;
  Estate chosen{name};
  for (const Estate& estate : estates) {
    const EstateName listed(estate.name);
    if (listed.connector.name != wanted.connector.name) continue;
    if (listed.name != wanted.name && (!wanted.name.empty() || has_own_artifacts)) continue;
    names.push_back(estate.name);
    chosen = estate;
  }
  if (names.size() > 1)
    throw InputError(
        fmt::format("There are several {} estates. Name one: {}.", wanted.connector.name, join(names, ", ")));
  return chosen;
}

Configuration read_configuration(const std::optional<std::string>& path) {
  const std::string file = path ? *path : nearest_file();
  if (!path && file.empty()) return {};
  protect(file, "the configuration");
  return parse_configuration(*read_source(file));
}

Configuration parse_configuration(const Source& source) {
  Configuration configuration{source.name()};
  const std::vector<std::string> lines = lines_of(source.text());
  if (std::all_of(lines.begin(), lines.end(),
                  [](const std::string& line) { return trim(line).empty() || trim(line).starts_with('#'); }))
    return configuration;
  RepeatedKeys repeated;
  const Value top = parse_yaml(source, &repeated);
  if (!repeated.empty())
    throw InputError(repeated.front().where, fmt::format("The key '{}' is given twice.", repeated.front().key));
  Reader(configuration.file).read({top, "$"}, configuration);
  return configuration;
}

}  // namespace coremodels
