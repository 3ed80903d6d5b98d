#include "connectors/dbt/parse/parse.hpp"

#include <fmt/core.h>

#include <deque>
#include <filesystem>

#include "connectors/dbt/artifacts.hpp"
#include "connectors/dbt/jinja.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "connectors/dbt/parse/properties.hpp"
#include "connectors/dbt/parse/surroundings.hpp"
#include "connectors/dbt/parse/templates.hpp"
#include "core/text/csv.hpp"
#include "core/text/digest.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::dbt {
namespace {

namespace fs = std::filesystem;
using ById = std::map<std::string, Value>;

// A file in one of the project's folders, or a block of one.
struct Definition {
  std::string name;
  std::string file;
  std::vector<std::string> folders;  // below the project's folder of its kind
  const Source* source;
  std::string code{};
};

struct Properties {
  Value entry{};
  std::string file{};
};

Value as_object(ById section) {
  Value object = Value::object();
  for (auto& [id, node] : section) object.add(id, std::move(node));
  return object;
}

std::string artifact_text(std::string_view kind, Value metadata, std::vector<Member> sections) {
  metadata.add("dbt_schema_version", fmt::format("{}.json", kind));
  sections.push_back({"metadata", std::move(metadata)});
  return compact_json(Value::object(std::move(sections)));
}

Value vars_of(const ProjectFile& project) {
  Value vars = project["vars"];
  for (const Member& own : project["vars"][project.name()].members()) vars.slot(own.key) = own.value;
  return vars;
}

std::string latest_version_of(const Value& model) {
  std::string latest = model["latest_version"].text();
  if (!latest.empty()) return latest;
  const auto rank = [](const std::string& version) {
    return std::pair(version.substr(0, version.find('.')).size(), version);
  };
  for (const Value& version : model["versions"].items())
    latest = std::ranges::max(latest, version["v"].text(), {}, rank);
  return latest;
}

void add_jinja_of(const Value& value, std::string& computed) {
  if (has_jinja(value.text())) computed += expressions_of(value.text());
  for (const Value& item : value.items()) add_jinja_of(item, computed);
  for (const Member& member : value.members()) add_jinja_of(member.value, computed);
}

class Parser {
 public:
  Parser(const ProjectFiles& files, const Source& project_file, Parsed& parsed)
      : files_(files), project_(project_file), definitions_(vars_of(project_)), parsed_(parsed) {}

  void run() {
    read_macros();
    for (const char* kind : {"model", "seed", "snapshot", "macro", "analysis"}) {
      for (const Definition& file : find(kind, {".yml", ".yaml"})) read_properties(file);
    }
    add_models();
    add_snapshots();
    for (const Definition& seed : find("seed", {".csv"})) add_seed(seed);
    link();
    add_surroundings(files_, project_, definitions_, parsed_);
    parsed_.manifest = artifact_text(
        "manifest/v12", Value::object({{"project_name", project_.name()}, {"adapter_type", parsed_.adapter}}),
        {{"nodes", as_object(std::move(nodes_))},
         {"sources", as_object(std::move(sources_))},
         {"exposures", as_object(std::move(exposures_))},
         {"groups", as_object(std::move(groups_))},
         {"macros", as_object(std::move(macros_))}});
    parsed_.catalog = artifact_text("catalog/v1", {}, {{"nodes", as_object(std::move(seeds_))}});
  }

 private:
  std::string id_of(std::string_view kind, std::string_view name) const {
    return fmt::format("{}.{}.{}", kind, project_.name(), name);
  }

  std::vector<Definition> find(const std::string& kind, std::initializer_list<std::string_view> extensions) {
    std::vector<Definition> found;
    for (const std::string& folder : project_.paths_of(kind)) {
      for (const fs::path inside : files_.list(folder)) {
        const std::string file = (folder / inside).lexically_normal();
        if (!is_one_of(lower_case(inside.extension().string()), extensions)) continue;
        const Source* source = opened_.emplace_back(files_.open(file)).get();
        const fs::path folders = inside.parent_path();
        if (source != nullptr) found.push_back({inside.stem(), file, {folders.begin(), folders.end()}, source});
      }
    }
    return found;
  }

  // A change to a macro or var that the code reaches is a change to the code.
  std::string add_macro(const std::string& name, const std::string& text, const std::string& expressions) {
    Value callees = Value::array();
    for (const std::string& callee : definitions_.macros_in(expressions)) callees.push(id_of("macro", callee));
    macros_[id_of("macro", name)] =
        Value::object({{"macro_sql", text + "\n" + digest16(definitions_.vars_in(expressions))},
                       {"depends_on", Value::object({{"macros", std::move(callees)}})}});
    return id_of("macro", name);
  }

  void read_macros() {
    for (const Definition& file : find("macro", {".sql"})) {
      for (const Block& macro : blocks_in(*file.source, "macro")) definitions_.add(macro);
    }
    for (const auto& [name, text] : definitions_.macros()) {
      // A model's digest leaves out `config(…)`, as the manifest has its effect. Here nothing else shows a macro's.
      parsed_.code[add_macro(name, replace_all(text, "config", "configure"), expressions_of(text))] = text;
    }
  }

  void read_properties(const Definition& file) {
    const std::vector<std::string> lines = lines_of(file.source->text());
    if (std::ranges::all_of(lines, [](const auto& line) { return trim(line).empty() || trim(line).starts_with('#'); }))
      return;
    const Value top = parse_yaml(*file.source);
    for (const std::string kind : {"model", "seed", "snapshot"}) {
      for (const Value& entry : top[kind + "s"].items()) properties_[{kind, entry["name"].text()}] = {entry, file.file};
    }
    for (const Value& source : top["sources"].items()) {
      for (const Value& table : source["tables"].items()) add_source(source, table, file);
    }
    for (const Value& group : top["groups"].items()) groups_[id_of("group", group["name"].text())] = group;
    for (const Value& exposure : top["exposures"].items()) {
      const std::string id = id_of("exposure", exposure["name"].text());
      exposures_[id] = Value::object({{"name", exposure["name"]}, {"owner", exposure["owner"]}});
      references_[id] = join(exposure["depends_on"].texts(), "\n");
    }
  }

  const Properties& properties_of(const std::string& kind, const std::string& name) {
    return properties_[{kind, name}];
  }

  // Null if it is disabled. `computed` is the Jinja that decides where and whether it is built.
  Value* add_dataset(const std::string& id, const std::string& file, const Value& entry, Value settings,
                     std::string computed, ById& section) {
    if (settings["enabled"].is_boolean() && !settings["enabled"].is_true()) return nullptr;
    for (const char* key : {"enabled", "alias", "schema", "database", "materialized", "contract", "access",
                            "column_types", "delimiter", "snapshot_meta_column_names", "hard_deletes"})
      add_jinja_of(settings[key], computed);
    Parsed::Unread& unread =
        parsed_.unread.try_emplace(id, Parsed::Unread{file, "A setting that Jinja works out"}).first->second;
    std::vector<Value> tests = tests_of_entry(entry, id);
    for (const Value& test : tests) {
      unread.digest += definitions_.vars_in(compact_json(test));
      add_jinja_of(test["config"]["enabled"], computed);
    }
    for (const Value& column : entry["columns"].items()) {
      for (const char* key : {"name", "data_type"}) add_jinja_of(column[key], computed);
    }
    unread.digest += definitions_.digest_of(computed);
    if (section.contains(id)) return nullptr;
    for (Value& test : tests) nodes_[id_of("test", fmt::format("{}.{}", id, nodes_.size()))] = std::move(test);
    Value& node = section[id] = Value::object(
        {{"original_file_path", file}, {"config", std::move(settings)}, {"columns", columns_of_entry(entry)}});
    for (const char* key : {"description", "meta", "group", "constraints"}) node.add(key, entry[key]);
    return &node;
  }

  void add_source(const Value& source, const Value& table, const Definition& file) {
    const std::string& name = table["name"].text();
    std::vector<std::string> steps = file.folders;
    steps.insert(steps.end(), {source["name"].text(), name});
    Value settings = project_.settings_of("sources", steps);
    for (const Value* owner : {&source, &table}) merge_settings((*owner)["config"], settings);
    Value* node = add_dataset(id_of("source", source["name"].text() + "." + name), file.file, table,
                              std::move(settings), "", sources_);
    if (node == nullptr) return;
    node->add("name", name);
    node->add("source_name", source["name"].text());
    node->add("identifier", table["identifier"]);
    node->add("database", source["database"].is_null() ? "target" : source["database"]);
    node->add("schema", source[source["schema"].is_null() ? "name" : "schema"]);
  }

  // `version` is empty for a model that has none.
  Value* add_node(const std::string& kind, const Definition& definition, const Properties& properties,
                  const std::string& version = "") {
    const Value& entry = properties.entry;
    const std::string id = id_of(kind, definition.name + (version.empty() ? "" : ".v" + version));
    const bool is_python = definition.file.ends_with(".py");
    std::vector<std::string> steps = definition.folders;
    steps.insert(steps.end(), {definition.name, "v" + version});
    Value settings = Value::object({{"materialized", kind == "model" ? "view" : kind}});
    merge_settings(project_.settings_of(kind + "s", steps), settings);
    if (!entry["access"].is_null()) settings.slot("access") = entry["access"];
    merge_settings(entry["config"], settings);
    std::string computed = nodes_.contains(id) ? definition.code : "";  // of two namesakes, Jinja enables one
    merge_settings(inline_settings(definition.code, is_python, computed), settings);
    Value* node = add_dataset(id, definition.file, entry, settings, computed, nodes_);
    if (node == nullptr) return nullptr;
    const auto set_or = [&](const char* key, const std::string& usual) {
      node->add(key, settings[key].text().empty() ? usual : settings[key].text());
    };
    node->add("name", definition.name);
    set_or("alias", definition.name + (version.empty() ? "" : "_v" + replace_all(version, ".", "_")));
    set_or("database", "target");
    set_or("schema", "target");
    if (kind == "model") set_or("access", "protected");
    if (!properties.file.empty()) node->add("patch_path", project_.name() + "://" + properties.file);
    if (kind == "seed") return node;
    node->add("raw_code", definition.code);
    node->add("language", is_python ? "python" : "sql");
    if (entry["relation"].is_null()) parsed_.code[id] = definition.code;
    const std::string& expressions = references_[id] = is_python ? definition.code : expressions_of(definition.code);
    node->slot("depends_on").slot("macros").push(add_macro("of " + id, "", expressions));
    return node;
  }

  void add_versions(const Properties& model, std::multimap<std::string, Definition>& files) {
    const std::string& name = model.entry["name"].text();
    const std::string latest = latest_version_of(model.entry);
    for (const Value& version : model.entry["versions"].items()) {
      const std::string& number = version["v"].text();
      auto file = files.find(version["defined_in"].is_null() ? fmt::format("{}_v{}", name, number)
                                                             : version["defined_in"].text());
      if (file == files.end() && number == latest) file = files.find(name);
      if (file == files.end()) continue;
      Definition definition = std::move(files.extract(file).mapped());
      definition.name = name;
      if (Value* node = add_node("model", definition, {entry_of_version(model.entry, version), model.file}, number)) {
        node->add("version", version["v"]);
        node->add("latest_version", latest);
      }
    }
  }

  void add_models() {
    std::multimap<std::string, Definition> files;
    for (Definition& model : find("model", {".sql", ".py"})) {
      model.code = model.source->text();
      files.emplace(model.name, model);
    }
    for (const auto& [key, properties] : properties_) {
      if (key.first == "model") add_versions(properties, files);
    }
    for (const auto& [name, model] : files) add_node("model", model, properties_of("model", name));
  }

  void add_snapshots() {
    for (Definition file : find("snapshot", {".sql"})) {
      file.folders.push_back(file.name);
      for (const Block& block : blocks_in(*file.source, "snapshot")) {
        add_node("snapshot", {block.name, file.file, file.folders, file.source, block.body},
                 properties_of("snapshot", block.name));
      }
    }
    for (const auto& [key, properties] : properties_) {
      const std::string& relation = properties.entry["relation"].text();
      if (key.first != "snapshot" || relation.empty()) continue;
      add_node("snapshot", {key.second, properties.file, {}, nullptr, "select * from {{ " + relation + " }}"},
               properties);
    }
  }

  void add_seed(const Definition& seed) {
    const Value* node = add_node("seed", seed, properties_of("seed", seed.name));
    if (node == nullptr) return;
    const Value& settings = (*node)["config"];
    const std::string& delimiter = settings["delimiter"].text();
    const std::string& text = seed.source->text();
    const Source header(seed.source->name(), text.substr(0, end_of_line(text)));
    Value& columns = seeds_[id_of("seed", seed.name)].slot("columns");
    read_csv(header, 0, delimiter.empty() ? ',' : delimiter.front(), [&](const CsvRow& row) {
      for (const std::string& name : row.cells) {
        const std::size_t index = columns.members().size();
        columns.slot(name) = Value::object({{"index", index}, {"type", settings["column_types"][name].text()}});
      }
    });
  }

  // Empty for a dataset of a package, or one that is gone.
  std::string dataset_called(const Call& call) const {
    if (!call.source.empty()) return id_of("source", call.source + "." + call.name);
    if (!call.package.empty() && call.package != project_.name()) return "";
    const auto model = properties_.find({"model", call.name});
    const std::string version =
        call.version.empty() && model != properties_.end() ? latest_version_of(model->second.entry) : call.version;
    for (const char* kind : {"model", "seed", "snapshot"}) {
      std::string id = id_of(kind, call.name + (version.empty() ? "" : ".v" + version));
      if (nodes_.contains(id)) return id;
    }
    return "";
  }

  void link() {
    for (const auto& [id, expressions] : references_) {
      Value& parents = (nodes_.contains(id) ? nodes_ : exposures_).at(id).slot("depends_on").slot("nodes");
      for (const std::string_view text : calls_in(expressions)) {
        if (!is_one_of(callee_of(text), {"ref", "source"})) continue;
        parents.push(dataset_called(find_call(text.substr(0, text.find(')'))).value_or(Call())));
      }
    }
  }

  const ProjectFiles& files_;
  const ProjectFile project_;
  Definitions definitions_;
  Parsed& parsed_;
  std::deque<std::unique_ptr<Source>> opened_;
  std::map<std::pair<std::string, std::string>, Properties> properties_;  // by kind and name
  std::map<std::string, std::string> references_;                         // the text with a reader's `ref` calls
  ById nodes_;
  ById sources_;
  ById exposures_;
  ById groups_;
  ById macros_;
  ById seeds_;
};

}  // namespace

Parsed parse_project(const ProjectFiles& files, const std::string& adapter) {
  Parsed parsed{adapter};
  if (const std::unique_ptr<Source> project_file = files.open(kProjectFile)) {
    Parser(files, *project_file, parsed).run();
  } else {
    parsed.manifest = artifact_text("manifest/v12", {}, {{"nodes", Value::object()}});
    parsed.catalog = artifact_text("catalog/v1", {}, {{"nodes", Value::object()}});
  }
  return parsed;
}

bool Parsed::is_source_of(const Source& real_manifest) const {
  const Value real = read_manifest(real_manifest);
  const auto plain = [](std::string_view text) { return replace_all(trim(text), "\r", ""); };
  std::size_t same = 0;
  for (const auto& [section, key] : {std::pair{"nodes", "raw_code"}, {"macros", "macro_sql"}}) {
    for (const Member& node : real[section].members()) {
      const auto own = code.find(node.key);
      if (own != code.end() && plain(own->second) == plain(node.value[key].text())) ++same;
    }
  }
  return same == code.size();
}

}  // namespace coremodels::dbt
