#include "core/audit/connector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/passwords.hpp"
#include "core/model/verify.hpp"
#include "core/text/error.hpp"
#include "core/text/passwords.hpp"

namespace coremodels {

Finding finding_on(const Type& dataset, Severity severity, std::string_view code, std::string message,
                   std::string detail) {
  const bool is_coverage = code == "not-compared" || code == "check-skipped";
  return {is_coverage ? Section::Coverage : Section::Drift,
          severity,
          code,
          dataset.path,
          "",
          std::move(message),
          std::move(detail),
          dataset.where.position()};
}

bool reads_as(const Connector& connector, const Source& source) {
  try {
    return !connector.read({{connector.artifacts.front().name, &source}}).estate.datasets.empty();
  } catch (const InputError&) {
    return false;
  }
}

Reading read_estate(const Connector& connector, const std::vector<Artifact>& artifacts) {
  const ArtifactKind& required = connector.artifacts.front();
  if (std::none_of(artifacts.begin(), artifacts.end(),
                   [&](const Artifact& artifact) { return artifact.name == required.name; })) {
    throw InputError(
        fmt::format("{} needs the artifact '{}': {}.", connector.title, required.name, required.description));
  }
  Reading reading = connector.read(artifacts);
  hide_passwords(reading.estate);
  hide_passwords(reading.facts);
  hide_passwords(reading.name);
  for (Loss& loss : reading.lossiness) {
    hide_passwords(loss.path);
    hide_passwords(loss.explanation);
  }
  for (Finding& finding : reading.findings) {
    for (std::string* text : {&finding.dataset, &finding.message, &finding.detail}) hide_passwords(*text);
  }
  verify_after("reading the artifacts", reading.estate.schema);
  return reading;
}

}  // namespace coremodels
