#include "core/audit/connector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/error.hpp"

namespace coremodels {

Reading read_estate(const Connector& connector, const std::vector<Artifact>& artifacts) {
  const ArtifactKind& required = connector.artifacts.front();
  if (std::none_of(artifacts.begin(), artifacts.end(),
                   [&](const Artifact& artifact) { return artifact.name == required.name; })) {
    throw InputError(
        fmt::format("{} needs the artifact '{}': {}.", connector.title, required.name, required.description));
  }
  return connector.read(artifacts);
}

}  // namespace coremodels
