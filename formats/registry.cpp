#include "formats/registry.hpp"

#include <fmt/core.h>

#include <array>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/avro/avro.hpp"
#include "formats/jsonld/jsonld.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/odm/odm.hpp"
#include "formats/osi/osi.hpp"
#include "formats/owl/owl.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/shex/shex.hpp"
#include "formats/sql/sql.hpp"
#include "formats/synapse/synapse.hpp"

namespace coremodels {
namespace {

constexpr std::array kFormats{jsonschema::kFormat, shex::kFormat,     avro::kFormat,    jsonld::kFormat,
                              sql::kFormat,        osi::kFormat,      osi::kJsonFormat, owl::kFormat,
                              linkml::kFormat,     protobuf::kFormat, odcs::kFormat,    odm::kFormat,
                              synapse::kFormat};

template <class Serves>
std::vector<std::string> names_of(Serves serves) {
  std::vector<std::string> names;
  for (const Format& format : kFormats) {
    if (serves(format)) names.emplace_back(format.name);
  }
  return names;
}

bool is_source(const Format& format) { return format.decode != nullptr; }
bool is_target(const Format& format) { return format.encode != nullptr; }

const Format& find_format(std::string_view name, bool (*serves)(const Format&), std::string_view role) {
  const std::vector<std::string> names = names_of(serves);
  for (const Format& format : kFormats) {
    if (name.empty() || !is_one_of(lower_case(name), {format.name, format.alias})) continue;
    if (serves(format)) return format;
    throw InputError(fmt::format("'{}' cannot be a {} format. Use: {}.", name, role, join(names, " | ")));
  }
  throw InputError(
      fmt::format("Unknown {} format '{}'. Use: {}.{}", role, name, join(names, " | "), did_you_mean(name, names)));
}

bool has_extension(std::string_view path, const Format& format) {
  return std::any_of(format.extensions.begin(), format.extensions.end(),
                     [name = lower_case(path)](std::string_view extension) { return name.ends_with(extension); });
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

std::span<const Format> all_formats() { return kFormats; }

const Format& source_format(std::string_view name) { return find_format(name, is_source, "source"); }

const Format& target_format(std::string_view name) { return find_format(name, is_target, "target"); }

bool has_source_extension(std::string_view path, const Format* only) {
  return !names_of([&](const Format& format) {
            return is_source(format) && (only == nullptr || only == &format) && has_extension(path, format);
          }).empty();
}

const Format& detect_format(const Source& source, std::string_view flag) {
  if (trim(source.text()).empty()) throw InputError({&source, 0}, "The file is empty.");
  std::vector<std::string> candidates =
      names_of([&](const Format& format) { return is_source(format) && has_extension(source.name(), format); });
  const bool is_yaml = lower_case(source.name()).ends_with(".yaml") || lower_case(source.name()).ends_with(".yml");
  if (candidates.size() == 1 && !is_yaml) return source_format(candidates.front());

  const auto recognising = [&](const Value& tree) {
    return names_of([&](const Format& format) { return is_source(format) && format.recognises(source, tree); });
  };
  candidates = candidates.empty() ? recognising({}) : std::vector<std::string>();
  if (candidates.empty()) candidates = recognising(parse_json_or_yaml(source));
  if (candidates.size() == 1) return source_format(candidates.front());
  throw InputError::in_file(source.name(),
                            fmt::format("Cannot tell the file's format. Name it with {}: {}.", flag,
                                        join(candidates.empty() ? names_of(is_source) : candidates, " | ")));
}

std::string checked_vendor(const Format& format, std::string_view vendor) {
  if (format.vendors.empty()) return "";  // ignored, so that one script can serve several targets
  std::vector<std::string> known;
  for (const Vendor& row : format.vendors) known.emplace_back(row.name);
  return vendor.empty() ? known.front() : checked_option(vendor, known, "vendor", format);
}

std::string checked_version(const Format& format, std::string_view version) {
  return version.empty() ? ""
                         : checked_option(version, {format.versions.begin(), format.versions.end()}, "version", format);
}

}  // namespace coremodels
