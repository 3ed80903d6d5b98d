#include <fmt/core.h>

#include <filesystem>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "formats/sql/migrations/folder.hpp"

namespace coremodels::sql::migrations {
namespace {

constexpr std::string_view kOpening = "-- a folder of migrations: ";

}  // namespace

std::unique_ptr<Source> manifest_of(const std::string& root, const Folder& folder, const Options& options) {
  Value steps = Value::array();
  for (const Step& step : folder.steps)
    steps.push(Value::array({step.file, step.version, step.part.name, step.part.digest, step.part.offset}));
  for (const std::string& placeholder : options.placeholders) {
    if (placeholder.find('=') == std::string::npos || placeholder.starts_with('='))
      throw InputError(fmt::format("A placeholder is NAME=VALUE, not '{}'.", placeholder));
  }
  const Value manifest = Value::object({{"path", folder.path},
                                        {"steps", std::move(steps)},
                                        {"dialect", folder.dialect},
                                        {"history", folder.has_history},
                                        {"listed", folder.is_listed},
                                        {"placeholders", Value::strings(options.placeholders)}});
  std::filesystem::path name = (std::filesystem::path(root) / folder.path).lexically_normal();
  if (!name.has_filename()) name = name.parent_path();
  return std::make_unique<Source>(name.string(), std::string(kOpening) + compact_json(manifest));
}

bool is_manifest(const Source& source) { return source.bytes().starts_with(kOpening); }

Manifest::Manifest(const Source& source) {
  const Value manifest = parse_stored_json(std::string_view(source.text()).substr(kOpening.size()));
  folder = {.path = manifest["path"].text(),
            .dialect = manifest["dialect"].text(),
            .has_history = manifest["history"].is_true(),
            .is_listed = manifest["listed"].is_true()};
  for (const Value& step : manifest["steps"].items()) {
    const std::vector<Value>& parts = step.items();
    if (parts.size() != 5) continue;
    const auto offset = static_cast<std::size_t>(parts[4].integer().value_or(0));
    folder.steps.push_back({parts[0].text(), parts[1].text(), {parts[2].text(), parts[3].text(), offset}});
  }
  for (const std::string& placeholder : manifest["placeholders"].texts()) {
    const std::size_t equals = placeholder.find('=');
    placeholders.emplace_back(placeholder.substr(0, equals), placeholder.substr(equals + 1));
  }
}

}  // namespace coremodels::sql::migrations
