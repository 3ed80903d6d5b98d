#include <fmt/core.h>

#include "cli/operations/govern.hpp"
#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// The vendor's own estate if there is one, else the project's only one.
EstateName origin_for(const Connector& target, const Project& project) {
  std::vector<std::string> names;
  for (const EstateRecord& record : project.estates()) {
    if (record.vendor == target.name) return EstateName(record.vendor);
    names.push_back(record.key());
  }
  if (names.empty()) throw InputError("Nothing has been imported, so there is nothing to generate from.");
  if (names.size() > 1)
    throw InputError(fmt::format("There are several estates. Name one to generate from: {}.", join(names, ", ")));
  return EstateName(names.front());
}

}  // namespace

Generated generate_for(const GraphChoice& graph, const std::string& vendor, const std::string& from) {
  const Connector& target = connector_named(vendor);
  if (target.generate == nullptr)
    throw InputError(fmt::format("capabilities: Connector '{}' does not support generation.", target.name));
  Project project(graph, Store::Access::Read);
  const EstateName origin = from.empty() ? origin_for(target, project) : EstateName(from);
  return target.generate(project.load_chosen(project.find_imported(origin)), origin.connector);
}

Value to_json(const Generated& generated, const std::string& vendor) {
  Value files = Value::array();
  for (const GeneratedFile& file : generated.files)
    files.push(Value::object({{"name", file.name}, {"content", file.text}}));
  return Value::object({{"success", true},
                        {"vendor", lower_case(vendor)},
                        {"artifacts", std::move(files)},
                        {"lossiness", to_json(generated.lossiness, "")}});
}

}  // namespace coremodels
