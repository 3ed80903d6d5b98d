#include "cli/operations/folders.hpp"

#include <algorithm>

#include "core/text/encoding.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/text/yaml_stream.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/registry.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

// Schemas in languages that are not read, and SQL under another name.
constexpr std::string_view kOtherSchemas =
    "bq capnp cql cue dbml ddl dtd fbs gql graphql graphqls hql json5 jsonc mysql pgsql plsql prisma psql "
    "raml rnc rng shacl smithy thrift tsp tsql wsdl xsd";
constexpr std::string_view kOtherFiles =
    "7z a adoc avro bat bin bz2 c cc cfg class cpp cs css csv dll doc docx exe gif go gradle gz h hpp htm html ico ini "
    "ipynb jar java jpeg jpg js "
    "jsonl jsx kt lock log map mjs mod mp4 ndjson o orc parquet pdf php png properties ps1 py pyc rb rs rst scala scss "
    "sh so sum svg swift tar tf tgz toml "
    "ts tsv tsx ttf wasm webp woff woff2 xls xlsx xz zip zst db sqlite sarif";

bool has_extension_in(const std::string& path, std::string_view extensions) {
  const std::string extension = lower_case(fs::path(path).extension().string());
  const std::vector<std::string> all = split(extensions, ' ');
  return !extension.empty() && std::find(all.begin(), all.end(), extension.substr(1)) != all.end();
}

void require_utf8_name(const std::string& path) {
  if (!is_utf8(path)) throw InputError::in_file(printable(path), "The file's name is not UTF-8. Rename it.");
}

bool hints_at_a_schema(const Value& document) {
  return !jsonschema::other_kind_of(document).empty() ||
         std::any_of(document.members().begin(), document.members().end(), [](const Member& member) {
           return is_one_of(member.key,
                            {"swagger", "enum", "const", "additionalProperties", "patternProperties", "fields"});
         });
}

// A Helm template, a tsconfig.json or JSON Lines: it cannot be parsed, and yet it is no broken schema.
bool is_other_configuration(const Source& source) {
  const std::string& text = source.bytes();
  const auto has_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
  };
  const bool is_another_syntax = has_extension_in(source.name(), "yaml yml") ? has_any({"{{", "{%"})
                                 : has_extension_in(source.name(), "json")   ? has_any({"// ", "/*", "}\n{", "}\r\n{"})
                                                                             : false;
  return is_another_syntax && !has_any({"properties", "fields", "\"type\"", "$ref", "json-schema.org", "openapi",
                                        "swagger", "asyncapi", "classes", "DataContract", "semantic_model"});
}

std::vector<std::string> files_with_source_extension(const std::string& folder, const Format* only,
                                                     const std::string& except) {
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') || fs::equivalent(entry->path(), except, ignored)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored) && has_source_extension(entry->path().string(), only)) {
      require_utf8_name(files.emplace_back(entry->path().string()));
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace

bool is_worth_a_look(const std::string& path, const Format* only) {
  if (!has_source_extension(path, only))
    return is_utf8(path) && !has_source_extension(path, nullptr) && !has_extension_in(path, kOtherFiles);
  require_utf8_name(path);
  return true;
}

std::unique_ptr<Source> unless_binary(const std::string& path, const std::function<std::unique_ptr<Source>()>& read) {
  try {
    return read();
  } catch (const NotText&) {
    if (has_source_extension(path, nullptr)) throw;
    return nullptr;
  }
}

FileRole role_in_folder(const Source& source, const Format* only) {
  const bool is_named = has_source_extension(source.name(), only);
  if (only == nullptr && has_extension_in(source.name(), kOtherSchemas)) return FileRole::Guess;
  try {
    if (is_named && !may_be_unrelated(source.name(), only)) return FileRole::Schema;
    if (is_recognised(source, only)) return is_named ? FileRole::Schema : FileRole::Guess;
    return only == nullptr && has_extension_in(source.name(), "json yaml yml") &&
                   std::ranges::any_of(parse_documents(source), hints_at_a_schema)
               ? FileRole::Guess
               : FileRole::Unrelated;
  } catch (const InputError&) {
    return is_named && (only != nullptr || !is_other_configuration(source)) ? FileRole::Schema : FileRole::Unrelated;
  }
}

std::vector<std::string> schema_files_in(const std::string& folder, const Format* only, const std::string& except,
                                         std::vector<std::string>* passed_over, const std::string& encoding) {
  std::vector<std::string> files = files_with_source_extension(folder, only, except);
  std::erase_if(files, [&](const std::string& file) {
    try {
      if (!may_be_unrelated(file, only) || role_in_folder(*peek_source(file, encoding), only) == FileRole::Schema)
        return false;
    } catch (const InputError&) {
      return false;  // it is reported where it is read
    }
    if (passed_over != nullptr) passed_over->push_back(file);
    return true;
  });
  if (files.empty()) throw InputError::in_file(folder, "The folder holds no schema file.");
  return files;
}

std::vector<fs::path> import_folders(const std::vector<std::string>& includes, const std::string& found_in,
                                     const std::string& file) {
  std::vector<fs::path> folders(includes.begin(), includes.end());
  if (!found_in.empty()) folders.emplace_back(found_in);
  folders.push_back(fs::path(file).parent_path());
  return folders;
}

void require_folders(const std::vector<std::string>& include_folders) {
  for (const std::string& folder : include_folders) {
    if (!std::filesystem::is_directory(folder)) throw InputError::in_file(folder, "-I names no folder.");
  }
}

}  // namespace coremodels
