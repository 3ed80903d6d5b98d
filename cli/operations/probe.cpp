#include "cli/operations/probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "connectors/live/service.hpp"
#include "core/text/calendar.hpp"
#include "core/text/digest.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {
namespace {

// After so many calls in a row with no reply, the rest would only cost their time limits.
constexpr int kMostSilences = 3;

class Prober {
 public:
  Prober(live::Service& service, const std::vector<std::string>& named) : service_(service), named_(named) {}

  Audit run() && {
    const live::Settings& settings = service_.settings();
    for (const live::Entity& entity : service_.definition().entities) {
      const auto list = entity.endpoints.find(live::Verb::List);
      if (list != entity.endpoints.end() && (named_.empty() || std::ranges::count(named_, entity.name) > 0))
        probe_list(entity.name, list->second);
    }
    if (checked_ == 0 && audit_.count(Severity::Error) == 0) {
      audit_.findings.push_back({Section::Coverage, Severity::Error, "not-compared", settings.name, "",
                                 "No list could be held against the description, so nothing is known."});
    }
    audit_.vendor = "probe";
    audit_.estate = settings.name;
    audit_.file = settings.definition;
    audit_.fingerprint = digest16(read_source(settings.definition)->bytes());
    audit_.metrics = {{"Lists", std::to_string(lists_)},
                      {"Lists checked", std::to_string(checked_)},
                      {"Rows checked", std::to_string(rows_)}};
    return std::move(audit_);
  }

 private:
  void probe_list(const std::string& entity, const live::Endpoint& endpoint) {
    const auto flag = [&](Severity severity, std::string_view code, std::string message) {
      audit_.findings.push_back(
          {Section::Coverage, severity, code, entity, "", std::move(message), "", endpoint.position});
    };
    // What the user asked for by name must be checked.
    const auto skip = [&](std::string why) {
      flag(named_.empty() ? Severity::Info : Severity::Error, "check-skipped", std::move(why));
    };
    ++lists_;
    std::vector<std::string> lacking;
    for (const live::Parameter& parameter : service_.parameters_of(endpoint)) {
      if (parameter.is_required) lacking.push_back(parameter.alias);
    }
    if (!lacking.empty())
      return skip(fmt::format("{} needs {} under `params` in the connector.", endpoint.subject, join(lacking, ", ")));
    if (endpoint.reply.is_null())
      return skip(fmt::format("The description gives no schema for the reply of {}.", endpoint.subject));
    if (silences_ == kMostSilences)
      return flag(Severity::Error, "artifact-unavailable", "It was not tried, as the service had stopped answering.");
    live::Drift drift(service_.definition(), endpoint);
    try {
      const std::size_t rows = service_.read_page(endpoint, {}, {}, drift, service_.deadline()).records.size();
      if (rows == 0) flag(Severity::Info, "check-skipped", "The list is empty, so no record was checked.");
      rows_ += rows;
      ++checked_;
      silences_ = 0;
    } catch (const InputError& error) {
      silences_ = dynamic_cast<const live::Unreachable*>(&error) != nullptr ? silences_ + 1 : 0;
      flag(Severity::Error, "artifact-unavailable", error.what());
    }
    for (const live::Difference& difference : drift.differences()) {
      audit_.findings.push_back({difference.code == "not-compared" ? Section::Coverage : Section::Drift,
                                 difference.severity, difference.code, entity, difference.field, difference.message,
                                 fmt::format("Seen {} time(s) in the reply of {}.", difference.count, endpoint.subject),
                                 endpoint.position});
    }
  }

  live::Service& service_;
  const std::vector<std::string>& named_;
  Audit audit_;
  std::size_t lists_ = 0;
  std::size_t checked_ = 0;
  std::size_t rows_ = 0;
  int silences_ = 0;
};

std::vector<std::string> lists_of(live::Service& service) {
  std::vector<std::string> names;
  for (const live::Entity& entity : service.definition().entities) {
    if (entity.endpoints.contains(live::Verb::List)) names.push_back(entity.name);
  }
  return names;
}

}  // namespace

Report probe(const std::string& file, const std::vector<std::string>& entities, const http::Trust& trust,
             const Gate& gate) {
  std::deque<live::Service> services;
  std::vector<std::string> known;
  for (live::Settings& settings : live::read_settings({file}, {})) {
    services.emplace_back(std::move(settings), trust).check_settings();
    for (std::string& name : lists_of(services.back())) known.push_back(std::move(name));
  }
  for (const std::string& entity : entities) {
    if (std::ranges::count(known, entity) == 0)
      throw InputError(fmt::format("No entity with a list is named '{}'.{}", entity, did_you_mean(entity, known)));
  }
  std::vector<Audit> audits;
  for (live::Service& service : services) {
    const std::vector<std::string> own = lists_of(service);
    if (entities.empty() || std::ranges::find_first_of(own, entities) != own.end())
      audits.push_back(Prober(service, entities).run());
  }
  const std::string now = current_timestamp();
  gate.policy.apply(audits, now.substr(0, now.find('T')), false);
  // Another run, on another connector or entity, may need the waiver.
  for (Audit& audit : audits)
    std::erase_if(audit.findings, [](const Finding& one) { return one.code == "waiver-unused"; });
  return gate.report_on(std::move(audits), services.size() == 1);
}

}  // namespace coremodels
