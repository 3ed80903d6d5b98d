#include "cli/repository/inventory.hpp"

#include <fmt/core.h>

#include <set>

#include "cli/operations/folders.hpp"
#include "cli/operations/gate.hpp"
#include "cli/operations/migrations.hpp"
#include "cli/repository/places.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "connectors/schema/descriptions.hpp"
#include "connectors/schema/schema.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/registry.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

// The folder above it that holds other people's files, or those of tests, if there is one.
std::string foreign_folder_of(const fs::path& file) {
  fs::path folder;
  for (const fs::path& name : file.parent_path()) {
    folder /= name;
    if (is_one_of(lower_case(name.string()),
                  {"node_modules", "vendor", "third_party", "third-party", "site-packages", "dbt_packages",
                   "dbt_modules", "test", "tests", "__tests__", "testdata", "fixtures", "__fixtures__"}))
      return folder;
  }
  return "";
}

class Stocktaker {
 public:
  explicit Stocktaker(std::vector<std::string> files) : all_(files), files_(std::move(files)) {
    for (const fs::path file : all_) {
      if (file.extension() == ".proto") protos_.emplace(file.filename(), file);
    }
  }

  Inventory run() {
    leave_out_foreign_files();
    take_dbt_projects();
    take_migrations();
    for (const std::string& file : files_) {
      if (has_source_extension(file, nullptr)) look_at(file);
    }
    SchemaFiles found;
    for (const auto& [file, schema] : schemas_) {
      if (schema.is_description || !is_part(file)) found.schemas.emplace(file, schema.file);
    }
    for (const std::string& file : files_) {
      if (!found.schemas.contains(file) && has_source_extension(file, nullptr) && is_part(file))
        found.parts.insert(file);
    }
    std::erase_if(result_.notes, [&](const auto& note) { return found.parts.contains(note.first); });
    std::ranges::move(estates_of(found, all_), std::back_inserter(result_.estates));
    std::ranges::stable_sort(result_.estates, {}, &Inventory::Estate::place);
    return std::move(result_);
  }

 private:
  struct Found {
    SchemaFile file;
    bool is_description;
  };

  bool is_part(const std::string& file) const { return parts_.has(Source(file, "")); }

  void leave_out(const std::string& path, const InputError& error) {
    result_.notes[path] = fmt::format("It is left out. {}", error.what());
  }

  void drop_files_in(const fs::path& folder) {
    std::erase_if(files_, [&](const std::string& file) { return !folder.empty() && is_within(file, folder); });
  }

  void leave_out_foreign_files() {
    std::erase_if(files_, [&](const std::string& file) {
      const std::string folder = foreign_folder_of(file);
      const bool is_schema = has_source_extension(file, nullptr) && !may_be_unrelated(file, nullptr);
      if (!folder.empty() && is_schema)
        result_.notes[folder] = "It is left out, as by its name it is not your own schemas.";
      return !folder.empty();
    });
  }

  void take_dbt_projects() {
    for (const fs::path file : std::vector(files_)) {
      if (file.filename() != dbt::kProjectFile) continue;
      const fs::path folder = file.parent_path();
      try {
        const dbt::ProjectFile project(*peek_source(file));
        for (const std::string& own : project.own_folders()) {
          drop_files_in((folder / own).lexically_normal());
          result_.notes.erase((folder / own).lexically_normal());
        }
        result_.estates.push_back({dbt::kVendor,
                                   "manifest",
                                   folder.empty() ? "." : folder,
                                   "dbt project",
                                   {(folder / project.manifest_path()).lexically_normal()}});
      } catch (const InputError& error) {
        leave_out(file, error);
        drop_files_in(folder / "models");
      }
    }
  }

  std::vector<MigrationFolder> find_migrations() {
    for (FileTree disk;;) {
      try {
        return migration_folders(disk, ".", files_, nullptr, {});
      } catch (const InputError& error) {
        const fs::path place = (fs::path(error.position.file) / "").lexically_normal().parent_path();
        leave_out(place.empty() ? "." : place, error);
        const auto is_at_fault = [&](const fs::path& file) { return file == place || file.parent_path() == place; };
        if (std::erase_if(files_, is_at_fault) == 0) throw;
      }
    }
  }

  void take_migrations() {
    const std::vector<MigrationFolder> folders = find_migrations();
    coremodels::leave_out(folders, files_);
    for (const MigrationFolder& folder : folders) {
      const std::string path = folder.path.empty() ? "." : folder.path;
      try {
        const std::unique_ptr<Source> steps = manifest_of(".", folder, {});
        DecodeContext context;
        context.folders = import_folders({}, ".", steps->name());
        schema_files::read_files({{"schema", steps.get(), &context}});
        result_.estates.push_back(
            {"schema", "schema", path, "SQL migrations", {path}, path == "." ? std::string(sql::kName) : ""});
        // The other files there are checked with them.
        std::erase_if(files_, [&](const std::string& file) {
          return path == "." ? sql::migrations::is_sql(file) : is_within(file, path);
        });
      } catch (const InputError& error) {
        leave_out(path, error);
      }
    }
  }

  // The folder from which an import names a file of the repository; the importer's own nearest, if several do.
  std::optional<fs::path> root_of_import(const fs::path& import, const fs::path& importer) const {
    std::optional<fs::path> best;
    const auto rank = [&](const fs::path& root) { return is_within(importer, root) ? root.string().size() + 1 : 0; };
    for (auto [entry, end] = protos_.equal_range(import.filename()); entry != end; ++entry) {
      fs::path root = entry->second;
      for (auto step = import.begin(); step != import.end(); ++step) root = root.parent_path();
      if (root / import == entry->second && (!best || rank(root) > rank(*best))) best = root;
    }
    return best;
  }

  // Its imports are looked for in the whole repository, and `includes` gets the folders that they were found from.
  Reading read_proto(const Source& source, std::set<std::string>& includes) {
    const fs::path anywhere = "/anywhere";
    const fs::path folder = fs::path(source.name()).parent_path();
    Neighbours& neighbours = neighbours_[folder];
    DecodeContext context;
    context.folders = {folder, anywhere};
    context.imports = neighbours.imports;
    context.read_file = [&](const fs::path& wanted) -> std::optional<std::string> {
      if (!is_within(wanted, anywhere)) return FileTree().read(wanted);
      const fs::path import = wanted.lexically_relative(anywhere);
      const std::optional<fs::path> root = root_of_import(import, source.name());
      if (!root) return std::nullopt;
      neighbours.includes.insert(root->empty() ? "." : *root);
      return FileTree().read(*root / import);
    };
    Reading reading = schema_files::connector().read({{"schema", &source, &context}});
    includes = neighbours.includes;
    return reading;
  }

  void look_at(const std::string& file) {
    try {
      const std::unique_ptr<Source> source = peek_source(file);
      if (role_in_folder(*source, nullptr) == FileRole::Schema) return take_schema(*source);
      const Artifact artifact{"", source.get()};
      const Connector* vendor = file.ends_with(".json") ? vendor_of({file, &artifact, &artifact}) : nullptr;
      if (vendor == nullptr) return;
      result_.estates.push_back({std::string(vendor->name),
                                 std::string(vendor->artifacts.front().name),
                                 file,
                                 fmt::format("{} {}", vendor->title, vendor->artifacts.front().name),
                                 {file}});
      const auto others = collect<std::string>(vendor->artifacts.subspan(1), &ArtifactKind::name);
      if (!others.empty())
        result_.notes[file] = fmt::format("To check more, add the artifacts: {}.", join(others, ", "));
    } catch (const InputError& error) {
      if (!may_be_unrelated(file, nullptr) || is_named_as_api(file) || recognised_.contains(file))
        leave_out(file, error);
    }
  }

  static bool is_named_as_api(const std::string& file) {
    const std::string name = lower_case(fs::path(file).filename().string());
    return std::ranges::any_of(std::array{"openapi", "swagger", "asyncapi"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
  }

  void take_schema(const Source& source) {
    const Format& format = detect_format(source);
    recognised_.insert(source.name());
    SchemaFile file{std::string(format.name), std::string(format.title)};
    DecodeContext context;
    context.folders = import_folders({}, "", source.name());
    const Reading reading = format.name == protobuf::kName
                                ? read_proto(source, file.includes)
                                : schema_files::connector().read({{"schema", &source, &context}});
    if (format.name == sql::kName && reading.estate.datasets.empty()) return;  // a query, or rows
    parts_.add_those_of(reading.estate.schema);
    schemas_.emplace(source.name(), Found{std::move(file), schema_files::is_description(reading.estate.schema)});
    if (reading.lossiness.empty()) return;
    result_.notes[source.name()] = fmt::format(
        "It uses '{}', which was not found. Add the folder that has it to `include`.", reading.lossiness.front().path);
  }

  // What the .proto files of one folder share.
  struct Neighbours {
    std::shared_ptr<Imports> imports = std::make_shared<Imports>();
    std::set<std::string> includes;
  };

  const std::vector<std::string> all_;
  std::vector<std::string> files_;            // those not yet accounted for
  std::multimap<fs::path, fs::path> protos_;  // by their own names
  std::map<fs::path, Neighbours> neighbours_;
  std::set<std::string> recognised_;
  std::map<std::string, Found> schemas_;
  schema_files::Parts parts_;
  Inventory result_;
};

}  // namespace

Inventory take_inventory(std::vector<std::string> files) { return Stocktaker(std::move(files)).run(); }

}  // namespace coremodels
