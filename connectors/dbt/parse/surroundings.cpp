#include "connectors/dbt/parse/surroundings.hpp"

#include <fmt/core.h>

#include "core/text/digest.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml_stream.hpp"

namespace coremodels::dbt {
namespace {

std::string adapter_of(const ProjectFiles& files, const ProjectFile& project) {
  const std::unique_ptr<Source> source = files.open("profiles.yml");
  if (source == nullptr) return "";
  const Value profile = parse_documents(*source).front()[project["profile"].text()];
  const std::vector<Member>& outputs = profile["outputs"].members();
  const std::string& type = profile["outputs"][profile["target"].text()]["type"].text();
  return type.empty() && !outputs.empty() ? outputs.front().value["type"].text() : type;
}

std::string digest_of_local_package(const ProjectFiles& files, const std::string& folder) {
  std::string digests;
  for (const std::string& file : files.list(folder)) {
    const bool is_made = is_one_of(file.substr(0, file.find('/')), {"target", "dbt_packages", "logs"});
    if (is_made || (!file.ends_with(".sql") && !file.ends_with(".yml"))) continue;
    if (const std::unique_ptr<Source> source = files.open(fmt::format("{}/{}", folder, file)))
      digests += digest16(file + replace_all(source->bytes(), "\r", ""));
  }
  return digests;
}

// A package that comes breaks nothing.
void add_packages(const ProjectFiles& files, const char* file, Parsed& parsed) {
  const std::unique_ptr<Source> source = files.open(file);
  const Value top = source != nullptr ? parse_documents(*source).front() : Value();
  for (Value package : top["packages"].items()) {
    package.erase("name");  // which newer releases add to the lock
    std::string name = package["package"].text();
    for (const char* key : {"git", "private", "tarball"})
      name += package[key].text().substr(package[key].text().rfind('/') + 1);
    const std::string& folder = package["local"].text();
    Parsed::Unread& part = parsed.unread[fmt::format("{}:{}{}", file, name, folder)];
    part = {file, "An installed package", part.digest + canonical_json(package), true};
    if (!folder.empty()) part.digest += digest_of_local_package(files, folder);
  }
}

// Of a tree of settings, those that switch a test off or narrow it.
std::string test_switches_in(const Value& tree, const std::string& path) {
  std::string switches;
  for (const Member& member : tree.members()) {
    const std::string inner = path + "." + member.key;
    switches += is_one_of(member.key, {"enabled", "+enabled", "where", "+where"})
                    ? inner + canonical_json(member.value)
                    : test_switches_in(member.value, inner);
  }
  return switches;
}

}  // namespace

void add_surroundings(const ProjectFiles& files, const ProjectFile& project, const Definitions& definitions,
                      Parsed& parsed) {
  if (parsed.adapter.empty()) parsed.adapter = adapter_of(files, project);
  for (const char* file : {"packages.yml", "dependencies.yml", "package-lock.yml"}) add_packages(files, file, parsed);
  const auto add_setting = [&](const std::string& key, const std::string& text) {
    parsed.unread[fmt::format("{}:{}", kProjectFile, key)] = {kProjectFile, "A setting of the project",
                                                              text + definitions.vars_in(text)};
  };
  for (const char* key : {"quoting", "dispatch"}) add_setting(key, canonical_json(project[key]));
  add_setting("data_tests", test_switches_in(project["tests"], "") + test_switches_in(project["data_tests"], ""));
  for (const std::string section : {"models", "seeds", "snapshots", "sources", "vars"}) {
    for (const Member& package : project[section].members()) {
      if (!package.value.is_object() || package.key.starts_with('+') || package.key == project.name()) continue;
      parsed.unread[fmt::format("{}:{}.{}", kProjectFile, section, package.key)] = {
          kProjectFile, "A package's setting", canonical_json(package.value), true};
    }
  }
  const std::unique_ptr<Source> ignored = files.open(".dbtignore");
  parsed.unread[".dbtignore"] = {".dbtignore", "The list of ignored files",
                                 ignored != nullptr ? join(lines_of(trim(ignored->text())), "\n") : ""};
  for (const std::string name :
       {"generate_schema_name", "generate_alias_name", "generate_database_name", "ref", "source"}) {
    parsed.unread[fmt::format("macro.{}.{}", project.name(), name)] = {kProjectFile, "A macro that places every model",
                                                                       definitions.digest_of(name)};
  }
}

std::vector<Finding> compare_unread(const Parsed& before, const Parsed& after) {
  std::vector<Finding> findings;
  for (const auto& [subject, was] : before.unread) {
    const auto now = after.unread.find(subject);
    const bool is_gone = now == after.unread.end();
    if (is_gone ? !was.must_stay : now->second.digest == was.digest) continue;
    findings.push_back(
        {Section::Coverage,
         Severity::Error,
         "not-compared",
         subject,
         "",
         fmt::format("{} {}, and only dbt can tell the effect.", was.what, is_gone ? "is gone" : "has changed"),
         "Run `dbt compile`, and give the manifest that it writes.",
         {(is_gone ? was : now->second).file, 1, 1}});
  }
  return findings;
}

}  // namespace coremodels::dbt
