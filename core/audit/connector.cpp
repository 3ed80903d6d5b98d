#include "core/audit/connector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/passwords.hpp"
#include "core/model/subjects.hpp"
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
  return gather([&](const TakePiece& take) { return read_estate(connector, artifacts, take); });
}

Reading read_estate(const Connector& connector, const std::vector<Artifact>& artifacts, const TakePiece& take) {
  const ArtifactKind& required = connector.artifacts.front();
  if (std::none_of(artifacts.begin(), artifacts.end(),
                   [&](const Artifact& artifact) { return artifact.name == required.name; })) {
    throw InputError(
        fmt::format("{} needs the artifact '{}': {}.", connector.title, required.name, required.description));
  }
  const TakePiece pass_on = [&](Estate piece) {
    hide_passwords(piece);
    verify_after("reading the artifacts", piece.schema);
    take(std::move(piece));
  };
  const bool is_whole = connector.read_each == nullptr;
  Reading reading = is_whole ? connector.read(artifacts) : connector.read_each(artifacts, pass_on);
  if (is_whole) pass_on(std::exchange(reading.estate, {}));
  hide_passwords(reading.facts);
  hide_passwords(reading.name);
  for (Loss& loss : reading.lossiness) {
    hide_passwords(loss.path);
    hide_passwords(loss.explanation);
  }
  for (Finding& finding : reading.findings) {
    for (std::string* text : {&finding.dataset, &finding.message, &finding.detail}) hide_passwords(*text);
  }
  return reading;
}

Reading gather(const std::function<Reading(const TakePiece&)>& read_each) {
  Estate estate;
  Reading reading = read_each([&](Estate piece) { append_piece(std::move(piece), estate); });
  reading.estate = std::move(estate);
  return reading;
}

void append_piece(Estate piece, Estate& into) {
  if (into.schema.types.empty()) {
    into = std::move(piece);
    return;
  }
  for (Dataset& dataset : piece.datasets) {
    dataset.type += into.schema.types.size();
    into.datasets.push_back(std::move(dataset));
  }
  append_schema(std::move(piece.schema), into.schema);
}

}  // namespace coremodels
