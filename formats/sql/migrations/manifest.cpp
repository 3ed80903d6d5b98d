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
  for (const Step& step : folder.steps) steps.push(Value::strings({step.file, step.version}));
  for (const std::string& placeholder : options.placeholders) {
    if (placeholder.find('=') == std::string::npos || placeholder.starts_with('='))
      throw InputError(fmt::format("A placeholder is NAME=VALUE, not '{}'.", placeholder));
  }
  const Value manifest = Value::object({{"path", folder.path},
                                        {"steps", std::move(steps)},
                                        {"dialect", folder.dialect},
                                        {"history", folder.has_history},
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
            .has_history = manifest["history"].is_true()};
  for (const Value& step : manifest["steps"].items()) {
    if (step.items().size() == 2) folder.steps.push_back({step.items()[0].text(), step.items()[1].text()});
  }
  for (const std::string& placeholder : manifest["placeholders"].texts()) {
    const std::size_t equals = placeholder.find('=');
    placeholders.emplace_back(placeholder.substr(0, equals), placeholder.substr(equals + 1));
  }
}

}  // namespace coremodels::sql::migrations
