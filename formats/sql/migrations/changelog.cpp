#include "formats/sql/migrations/changelog.hpp"

#include <deque>
#include <filesystem>
#include <map>

#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/xml.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::sql::migrations {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr std::string_view kRoot = "databaseChangeLog";
constexpr const char* kRunsOnce = "0";

// As YAML has it: one key, which is its name, over its attributes and the list of its `changes`.
Value entry_of(const XmlElement& element) {
  Value body = Value::object();
  for (const XmlAttribute& attribute : element.attributes) body.slot(attribute.name) = attribute.value;
  std::string text = element.text;
  for (const XmlElement& child : element.children) {
    body.slot("changes").push(entry_of(child));
    text += child.tail;
  }
  if (!trim(text).empty()) body.slot("text") = trim(text);
  body.where = element.where;
  return Value::object({{element.name, std::move(body)}});
}

// Null for a file of another kind.
Value entries_in(const Source& source) {
  if (!lower_case(source.name()).ends_with(".xml")) return parse_json_or_yaml(source)[kRoot];
  const XmlElement root = parse_xml(source);
  return root.name == kRoot ? entry_of(root)[kRoot]["changes"] : Value();
}

bool is_set(const Value& flag) { return flag.is_true() || flag.is_text("true"); }

class Changelogs {
 public:
  Changelogs(const std::string& root, const Names& files, const ReadFile& read) : files_(files) {
    for (const std::string& file : files) {
      if (!is_changelog(file, read)) continue;
      Value entries = entries_in(sources_.emplace_back((fs::path(root) / file).lexically_normal(), read(file)));
      if (entries.is_array()) logs_.emplace(file, std::move(entries));
    }
  }

  std::vector<Folder> folders() {
    std::set<std::string> included;
    for (const auto& [file, entries] : logs_) {
      for (const Value& entry : entries.items()) {
        for (std::string& other : included_by(entry, file)) {
          if (other != file) included.insert(std::move(other));
        }
      }
    }
    std::map<std::string, Folder> by_path;
    for (const auto& [file, entries] : logs_) {
      const std::string path = fs::path(file).parent_path();
      if (!included.contains(file))
        follow(file, by_path.try_emplace(path, Folder{.path = path, .is_listed = true}).first->second);
    }
    std::vector<Folder> found;
    for (auto& [path, folder] : by_path) {
      if (std::ranges::any_of(folder.files, is_sql)) found.push_back(std::move(folder));
    }
    return found;
  }

 private:
  // The file, or those below the folder.
  Names files_at(const fs::path& path, bool is_folder) const {
    std::string name = (is_folder ? path / "" : path).lexically_normal();
    if (name == ".") name.clear();
    Names found;
    for (auto file = std::ranges::lower_bound(files_, name);
         file != files_.end() && (is_folder ? file->starts_with(name) : *file == name); ++file) {
      if (is_sql(*file) || logs_.contains(*file) || !is_folder) found.push_back(*file);
    }
    return found;
  }

  // The search path is given where Liquibase is run, so the longest end of the name that is near the changelog counts.
  Names resolve(const Value& link, const char* key, const fs::path& log, bool is_folder) const {
    std::string_view name = link[key].text();
    if (is_set(link["relativeToChangelogFile"])) return files_at(log.parent_path() / name, is_folder);
    for (name.remove_prefix(name.find(':') + 1); !name.empty();
         name.remove_prefix(std::min(name.find('/'), name.size() - 1) + 1)) {
      for (fs::path folder = log; !folder.empty();) {
        folder = folder.parent_path();
        if (auto found = files_at(folder / name, is_folder); !found.empty()) return found;
      }
    }
    return {};
  }

  Names included_by(const Value& entry, const std::string& log) const {
    if (const Value* all = entry.find("includeAll")) return resolve(*all, "path", log, true);
    const Value* one = entry.find("include");
    return one != nullptr ? resolve(*one, "file", log, false) : Names();
  }

  static Step& add_step(const std::string& file, Folder& folder) {
    return folder.steps.emplace_back(
        Step{fs::path(file).lexically_relative(folder.path.empty() ? "." : folder.path), kRunsOnce});
  }

  static void add_unread(const std::string& log, std::string name, const Value& what, Span where, Folder& folder) {
    add_step(log, folder).part = {std::move(name), digest16(canonical_json(what)), where.offset};
  }

  void follow(const std::string& file, Folder& folder) {
    if (!folder.files.insert(file).second) return;
    const auto log = logs_.find(file);
    if (log == logs_.end()) {
      add_step(file, folder);
      return;
    }
    const DepthGuard guard(depth_, log->second.where);
    for (const Value& entry : log->second.items()) {
      const Names included = included_by(entry, file);
      for (const std::string& other : included) follow(other, folder);
      if (const Value* changeset = entry.find("changeSet")) add_changeset(*changeset, file, folder);
      if (const Value* missing = included.empty() ? entry.find("include") : nullptr)
        add_unread(file, (*missing)["file"].text(), *missing, missing->where, folder);
    }
  }

  void add_changeset(const Value& changeset, const std::string& log, Folder& folder) {
    const Value& changes = changeset["changes"];
    Value unread;
    for (const Value& change : changes.is_array() ? changes.items() : std::vector{changes}) {
      for (const Member& member : change.members()) {
        if (is_one_of(member.key, {"comment", "rollback", "preConditions", "validCheckSum", "tagDatabase"})) continue;
        const Names script = member.key == "sqlFile" ? resolve(member.value, "path", log, false) : Names();
        if (script.empty()) {
          unread.push(Value::object({member}));
        } else if (folder.files.insert(script.front()).second) {
          Step& step = add_step(script.front(), folder);
          if (is_set(changeset["runOnChange"]) || is_set(changeset["runAlways"])) step.version.clear();
        }
      }
    }
    note_undoing(changeset, log, folder);
    if (!unread.is_null())
      add_unread(log, changeset["author"].text() + ":" + changeset["id"].text(), unread, changeset.where, folder);
  }

  // The scripts of a rollback belong to the folder, and are never run.
  void note_undoing(const Value& value, const std::string& log, Folder& folder) const {
    for (const Value& item : value.items()) note_undoing(item, log, folder);
    for (const Member& member : value.members()) {
      if (member.key != "sqlFile") note_undoing(member.value, log, folder);
      for (std::string& file : member.key == "sqlFile" ? resolve(member.value, "path", log, false) : Names())
        folder.files.insert(std::move(file));
    }
  }

  const Names& files_;
  std::deque<Source> sources_;
  std::map<std::string, Value> logs_;
  int depth_ = 0;
};

}  // namespace

bool is_changelog(std::string_view file, const ReadFile& read) {
  if (!may_be_changelog(file)) return false;
  try {
    const std::string text = read(std::string(file));
    const auto has = [&](std::string_view before, std::string_view after) {
      return text.find(std::string(before).append(kRoot).append(after)) != std::string::npos;
    };
    return has("<", "") || has("\"", "\"") || has("", ":");
  } catch (const InputError&) {
    return false;  // it is reported where it is read as a schema
  }
}

std::vector<Folder> follow_changelogs(const std::string& root, const std::vector<std::string>& files,
                                      const ReadFile& read) {
  return Changelogs(root, files, read).folders();
}

}  // namespace coremodels::sql::migrations
