#include "connectors/schema/schema.hpp"

#include <array>
#include <map>

#include "connectors/schema/descriptions.hpp"
#include "core/audit/evolution.hpp"
#include "core/compare/digests.hpp"
#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/transform/pipeline.hpp"
#include "formats/openapi/openapi.hpp"
#include "formats/registry.hpp"

namespace coremodels::schema_files {
namespace {

constexpr std::array kArtifacts{
    ArtifactKind{"schema", "a schema in any format that is read; several files are one estate"}};

Schema decode_file(const Artifact& file) {
  Format format = file.format.empty() ? detect_format(*file.source) : source_format(file.format);
  if (!file.context->vendor.empty()) file.context->vendor = checked_vendor(format, file.context->vendor);
  if (format.evolution != nullptr && format.evolution->decode != nullptr) format.decode = format.evolution->decode;
  Schema schema = decode(format, *file.source, *file.context);
  openapi::forget_document(schema);
  return schema;
}

// None for a file that was taken on a guess and cannot be read. Then `unread` has its digest, so that a change shows.
std::optional<Schema> read_file(const Artifact& file, Facts& unread) {
  try {
    return decode_file(file);
  } catch (const InputError&) {
    if (file.guessed_as.empty()) throw;
  }
  const std::string digest = digest16(replace_all(file.source->bytes(), "\r\n", "\n"));
  unread.emplace_back(Feature::Unread, "digest " + digest, Span{file.source, 0}, file.guessed_as).explanation =
      "The file may be a schema, in a format that is not read.";
  return std::nullopt;
}

// A part of a description may be no schema by itself, so what is wrong with a file is known only once all are read.
std::vector<Schema> read_all(const std::map<std::string, const Artifact*>& files, Facts& unread) {
  struct Attempt {
    const Source* source;
    std::optional<Schema> schema{};
    Facts unread{};
    std::exception_ptr failure{};
  };
  std::deque<Attempt> attempts;
  Parts parts;
  for (const auto& [name, file] : files) {
    Attempt& attempt = attempts.emplace_back(Attempt{file->source});
    try {
      attempt.schema = read_file(*file, attempt.unread);
    } catch (const InputError&) {
      attempt.failure = std::current_exception();
    }
    if (attempt.schema) parts.add_those_of(*attempt.schema);
  }
  std::vector<Schema> schemas;
  for (Attempt& attempt : attempts) {
    if (parts.has(*attempt.source) && !(attempt.schema && is_description(*attempt.schema))) continue;
    if (attempt.failure) std::rethrow_exception(attempt.failure);
    if (attempt.schema) schemas.push_back(std::move(*attempt.schema));
    append(unread, std::move(attempt.unread));
  }
  return schemas;
}

const Evolution* evolution_of(const Schema& schema) {
  static const Evolution usual;
  const Evolution* own = schema.format.empty() ? nullptr : source_format(schema.format).evolution;
  return own != nullptr ? own : &usual;
}

// Types of one name and one content are one type, and a file's own stands for each import of it.
void merge_namesakes(Schema& schema) {
  const Digests digests(schema);
  std::map<std::pair<std::string, std::string>, TypeId> chosen;
  for (const bool is_imported : {false, true}) {
    for (TypeId id = 0; id < schema.types.size(); ++id) {
      const Type& type = schema.types[id];
      if (!type.anonymous && type.imported == is_imported)
        chosen.try_emplace({type.qualified_name(), digests.of(id)}, id);
    }
  }
  std::vector<TypeId> standing(schema.types.size());
  for (TypeId id = 0; id < standing.size(); ++id) {
    const Type& type = schema.types[id];
    standing[id] = type.anonymous ? id : chosen.at({type.qualified_name(), digests.of(id)});
  }
  replace_types(schema, standing);
}

Reading read(const std::vector<Artifact>& artifacts) {
  Reading reading{read_files(artifacts)};
  std::size_t fields = 0;
  for (const Dataset& dataset : reading.estate.datasets) fields += reading.estate.type_of(dataset).elements.size();
  reading.facts.add("files", std::to_string(artifacts.size()));
  reading.facts.add("types", std::to_string(reading.estate.datasets.size()));
  reading.facts.add("fields", std::to_string(fields));
  walk(reading.estate.schema, [&](const Fact& fact) {
    if (fact.feature != Feature::Unresolved) return;
    reading.lossiness.push_back(
        {Cause::TypeUnresolved, fact.value.text(),
         "The type was not found, so a change inside it cannot be seen. Give its folder with -I.",
         fact.where.position()});
  });
  return reading;
}

// A record may be the contract of a table of its name, in any schema.
std::optional<TableName> table_of(const Type& dataset) {
  if (!dataset.is(Type::Kind::Record)) return std::nullopt;
  return TableName{.table = dataset.name};
}

}  // namespace

Estate read_files(const std::vector<Artifact>& files) {
  // In the order of their names, so that the order of the arguments decides nothing.
  std::map<std::string, const Artifact*> by_name;
  for (const Artifact& file : files) by_name[file.source->name()] = &file;
  Facts unread;
  std::vector<Schema> schemas = read_all(by_name, unread);
  mark_formats(schemas);
  Schema whole;
  for (Schema& schema : schemas) {
    if (schema.root && schemas.size() > 1) schema.types[*std::exchange(schema.root, std::nullopt)].anonymous = false;
    if (&schema == schemas.data()) {
      whole = std::move(schema);
    } else {
      append_schema(std::move(schema), whole);
    }
  }
  if (schemas.size() > 1) merge_namesakes(whole);
  append(whole.facts, std::move(unread));
  Estate estate = estate_of(std::move(whole));
  mark_as_complete(estate);
  return estate;
}

std::vector<Finding> judge(Estate before, Estate after, Compatibility mode) {
  std::vector<Finding> findings;
  for (Versions<Estate>& part : take_descriptions(before, after))
    std::ranges::move(judge(std::move(part.before), std::move(part.after), mode), std::back_inserter(findings));
  std::unique_ptr<Source> reread;
  if (after.schema.format == openapi::kName) reread_as_openapi(before, reread);
  // A file that is not there is an empty one of the other's format.
  if (before.schema.types.empty() && before.schema.facts.empty()) before.schema.format = after.schema.format;
  if (after.schema.types.empty() && after.schema.facts.empty()) after.schema.format = before.schema.format;
  const Versions<const Evolution*> rows{evolution_of(before.schema), evolution_of(after.schema)};
  std::ranges::move(judge_evolution(std::move(before), std::move(after), mode, rows), std::back_inserter(findings));
  return findings;
}

std::optional<std::string> unit_of(const Estate& file) {
  const auto unit = evolution_of(file.schema)->unit_of;
  return unit != nullptr ? unit(file.schema) : std::nullopt;
}

Connector connector() {
  return {.name = "schema",
          .title = "Schema files",
          .default_estate = "schemas",
          .artifacts = kArtifacts,
          .read = read,
          .table_of = table_of,
          .judge = judge};
}

}  // namespace coremodels::schema_files
