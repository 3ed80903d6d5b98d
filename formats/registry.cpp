#include "formats/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/audit/evolution.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/yaml_stream.hpp"
#include "formats/asyncapi/asyncapi.hpp"
#include "formats/avro/avro.hpp"
#include "formats/bigquery_schema/bigquery_schema.hpp"
#include "formats/crd/crd.hpp"
#include "formats/jsonld/jsonld.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/source_json.hpp"
#include "formats/linkml/instances.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odm/odm.hpp"
#include "formats/openapi/openapi.hpp"
#include "formats/osi/osi.hpp"
#include "formats/owl/owl.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/shex/shex.hpp"
#include "formats/sql/migrations/folder.hpp"
#include "formats/sql/sql.hpp"
#include "formats/synapse/synapse.hpp"

namespace coremodels {
namespace {

template <class Serves>
std::vector<std::string> names_of(Serves serves) {
  std::vector<std::string> names;
  for (const Format& format : all_formats()) {
    if (serves(format)) names.emplace_back(format.name);
  }
  return names;
}

bool is_source(const Format& format) { return format.decode != nullptr; }
bool is_target(const Format& format) { return format.encode != nullptr; }

const Format& find_format(std::string_view name, bool (*serves)(const Format&), std::string_view role) {
  const std::vector<std::string> names = names_of(serves);
  for (const Format& format : all_formats()) {
    if (name.empty() || !is_one_of(lower_case(name), {format.name, format.alias})) continue;
    if (serves(format)) return format;
    throw InputError(fmt::format("'{}' cannot be a {} format. Use: {}.", name, role, join(names, " | ")));
  }
  throw InputError(
      fmt::format("Unknown {} format '{}'. Use: {}.{}", role, name, join(names, " | "), did_you_mean(name, names)));
}

template <class Extensions = std::initializer_list<std::string_view>>
bool ends_with_any(std::string_view path, const Extensions& extensions) {
  return std::ranges::any_of(extensions,
                             [name = lower_case(path)](std::string_view end) { return name.ends_with(end); });
}

bool has_extension(std::string_view path, const Format& format) { return ends_with_any(path, format.extensions); }

// Such as `.schema.json`.
bool has_long_extension(std::string_view path, const Format& format) {
  const std::string_view own = format.extensions.front();
  return own.rfind('.') > 0 && lower_case(path).ends_with(own);
}

bool is_named_as_tree(std::string_view path) { return ends_with_any(path, {".json", ".yaml", ".yml"}); }

std::vector<std::string> sources_by_extension(std::string_view path) {
  return names_of([&](const Format& format) { return is_source(format) && has_extension(path, format); });
}

// The formats that take the content for theirs. Malformed JSON, or a malformed file named as YAML, is an error.
std::vector<std::string> recognising(const Source& source) {
  const bool is_named = !sources_by_extension(source.name()).empty();
  const auto with = [&](const Value& tree) {
    return names_of([&](const Format& format) {
      const bool may_be = !is_named || !tree.is_null() || has_extension(source.name(), format);
      return is_source(format) && may_be && (format.reads_bytes || !source.fault()) && format.recognises(source, tree);
    });
  };
  // Of several documents, the first that some format takes.
  const auto with_documents = [&] {
    for (const Value& document : peek_documents(source)) {
      if (std::vector<std::string> names = with(document); !names.empty()) return names;
    }
    return std::vector<std::string>();
  };
  if (is_named_as_tree(source.name())) return with_documents();
  const std::string_view text = trim(source.bytes());
  if (!is_named && text.starts_with('{')) return with_documents();
  std::vector<std::string> names = with({});
  if (is_named || !names.empty()) return names;
  try {
    return with_documents();
  } catch (const InputError&) {
    return {};
  }
}

std::string checked_option(std::string_view given, const std::vector<std::string>& known, std::string_view noun,
                           const Format& format) {
  std::string wanted = lower_case(given);
  if (std::find(known.begin(), known.end(), wanted) != known.end()) return wanted;
  if (known.empty()) throw InputError(fmt::format("The format {} has no {} to choose.", format.name, noun));
  throw InputError(fmt::format("Unknown {} '{}' for {}. Use: {}.{}", noun, given, format.name, join(known, " | "),
                               did_you_mean(given, known)));
}

}  // namespace

std::span<const Format> all_formats() {
  static const std::array kFormats{
      jsonschema::kFormat, shex::kFormat,    avro::kFormat,    jsonld::kFormat,          sql::format(),
      osi::kFormat,        osi::kJsonFormat, owl::kFormat,     linkml::kFormat,          protobuf::kFormat,
      odcs::kFormat,       odm::kFormat,     synapse::kFormat, bigquery_schema::kFormat, openapi::kFormat,
      asyncapi::kFormat,   crd::kFormat};
  return kFormats;
}

const Format& source_format(std::string_view name) { return find_format(name, is_source, "source"); }

const Format& target_format(std::string_view name) { return find_format(name, is_target, "target"); }

bool has_source_extension(std::string_view path, const Format* only) {
  return !names_of([&](const Format& format) {
            return is_source(format) && (only == nullptr || only == &format) && has_extension(path, format);
          }).empty();
}

const Format& detect_format(const Source& source, std::string_view flag) {
  if (trim(source.bytes()).empty()) throw InputError({&source, 0}, "The file is empty.");
  if (sql::migrations::is_manifest(source)) return sql::format();
  const std::vector<std::string> by_extension = sources_by_extension(source.name());
  if (by_extension.size() == 1) return source_format(by_extension.front());
  const std::vector<std::string> candidates = recognising(source);
  if (candidates.size() == 1) return source_format(candidates.front());
  if (source.fault()) std::rethrow_exception(source.fault());
  if (has_long_extension(source.name(), jsonschema::kFormat)) return jsonschema::kFormat;
  const std::vector<std::string> others = by_extension.empty() ? names_of(is_source) : by_extension;
  throw InputError::in_file(source.name(), fmt::format("Cannot tell the file's format. Name it with {}: {}.", flag,
                                                       join(candidates.empty() ? others : candidates, " | ")));
}

bool may_be_unrelated(std::string_view path, const Format* only) {
  if (ends_with_any(path, {".md", ".xml"})) return true;
  const auto tells = [&](const Format& format) { return has_long_extension(path, format); };
  return only == nullptr && is_named_as_tree(path) && names_of(tells).empty();
}

bool is_recognised(const Source& source, const Format* only) {
  const std::vector<std::string> names = recognising(source);
  source.peek.reset();  // a folder's trees are not all held at once
  return only == nullptr ? !names.empty() : std::find(names.begin(), names.end(), only->name) != names.end();
}

void translate_for(const Format& target, Schema& schema) {
  const auto holds_json_schemas = [](const Format& format) {
    return format.evolution != nullptr && format.evolution->translate == jsonschema::translate;
  };
  if (schema.format == linkml::kName && target.name != linkml::kName) {
    linkml::constrain_dictionary_keys(schema);
    // In a graph, what is of a class is of its parents too.
    if (!is_one_of(target.name, {"shex", "owl", "jsonld"})) linkml::mark_heirs(schema, holds_json_schemas(target));
  }
  const auto is_such_a_source = [&](const Format& format) {
    return format.name == schema.format && holds_json_schemas(format);
  };
  if (holds_json_schemas(target) || std::ranges::none_of(all_formats(), is_such_a_source)) return;
  jsonschema::undo_source_spellings(schema);
  prune(schema);
}

std::string checked_vendor(const Format& format, std::string_view vendor) {
  if (format.vendors.empty()) return "";  // ignored, so that one script can serve several targets
  const auto known = collect<std::string>(format.vendors, &Vendor::name);
  return vendor.empty() ? known.front() : checked_option(vendor, known, "vendor", format);
}

std::string checked_version(const Format& format, std::string_view version) {
  return version.empty() ? ""
                         : checked_option(version, {format.versions.begin(), format.versions.end()}, "version", format);
}

}  // namespace coremodels
