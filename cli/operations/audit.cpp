#include <future>

#include "cli/operations/gate.hpp"
#include "core/audit/sieve.hpp"
#include "core/text/calendar.hpp"
#include "core/text/error.hpp"

namespace coremodels {
namespace {

bool is_large(const Submission& submission) {
  constexpr std::size_t kWorthAThread = 1U << 18U;
  return std::any_of(submission.artifacts.begin(), submission.artifacts.end(),
                     [](const Artifact& artifact) { return artifact.source->bytes().size() > kWorthAThread; });
}

class Auditor {
 public:
  Auditor(const GraphChoice& graph, const AuditRequest& request)
      : request_(request), project_(graph, request.record ? Store::Access::Write : Store::Access::Read) {}

  Project& project() { return project_; }

  void add(const Submission& submission) {
    // Large artifacts are read while the graph is, unless it takes them to tell which estate is meant.
    const std::optional<EstateRecord> only = project_.find_only(submission.estate);
    if (only && add_by_digests(submission, *only)) return;
    std::future<Estate> loading;
    if (only && is_large(submission))
      loading = std::async(std::launch::async, [&] { return project_.load_chosen(*only); });
    Reading fresh = submission.read();
    const EstateRecord record = project_.find(submission.estate, fresh.name);
    add(submission, {record, loading.valid() ? loading.get() : project_.load_chosen(record)}, std::move(fresh));
  }

  void add(const Submission& submission, GovernedEstate governed, Reading fresh) {
    const EstateRecord record = governed.record;
    if (request_.record) {
      if (!record.is_stored())
        throw InputError("An audit is recorded with its estate, and " + record.key() + " has not been imported.");
      project_.open(record).save(StoredEstate::Snapshot::Recorded, fresh.estate);
    }
    if (!project_.chosen_spaces().empty() && record.is_stored())
      leave_out_other_spaces(record, governed.estate, fresh.estate);
    Survey survey;
    survey.add(submission.estate.connector, fresh.estate);
    judge(submission, std::move(governed), std::move(fresh), std::move(survey));
  }

  Write finish(bool is_one_estate) {
    const std::string now = current_timestamp();
    std::set<std::string> audited;
    for (const EstateRecord& record : records_) {
      if (record.is_stored()) audited.insert(record.key());
    }
    request_.gate.policy.apply(audits_, now.substr(0, now.find('T')), audited.size() == project_.estates().size());
    for (std::size_t at = 0; request_.record && at < audits_.size(); ++at) {
      const Audit& result = audits_[at];
      project_.open(records_[at])
          .add_event({now, "audit", "",
                      Value::object({{"errorCount", result.count(Severity::Error)},
                                     {"warningCount", result.count(Severity::Warning)},
                                     {"infoCount", result.count(Severity::Info)},
                                     {"fingerprint", result.fingerprint}})});
    }
    return project_.finish(request_.gate.report_on(std::move(audits_), is_one_estate), request_.record);
  }

 private:
  // Whether that way was open. A recorded reading is stored whole, and spaces choose among whole datasets.
  bool add_by_digests(const Submission& submission, const EstateRecord& record) {
    const Connector& connector = submission.estate.connector;
    if (request_.record || !project_.chosen_spaces().empty() || !record.is_stored() || !Sieve::suits(connector))
      return false;
    Sieve sieve(connector, project_.open(record), is_large(submission) ? std::launch::async : std::launch::deferred);
    Reading fresh = submission.read([&](Estate piece) { sieve.add(std::move(piece)); });
    std::optional<Sieve::Sides> sides = sieve.finish();
    if (!sides) return false;
    fresh.estate = std::move(sides->fresh);
    judge(submission, {record, std::move(sides->governed)}, std::move(fresh), std::move(sides->survey));
    return true;
  }

  void judge(const Submission& submission, GovernedEstate governed, Reading fresh, Survey survey) {
    const EstateRecord& record = records_.emplace_back(governed.record);
    Audit& result = audits_.emplace_back(
        audit(submission.estate.connector, std::move(governed), std::move(fresh), std::move(survey),
              {request_.allow_no_baseline, submission.mode, submission.protect}, impact_));
    result.file = submission.artifacts.empty() ? "" : submission.artifacts.front().source->name();
    result.fetch_problems = submission.fetch_problems;
    for (const std::string& problem : submission.fetch_problems) {
      result.findings.push_back({Section::Coverage, Severity::Error, "artifact-unavailable", record.name, "",
                                 "An artifact could not be fetched, so it was not checked.", problem});
    }
  }

  // What is governed elsewhere is not this audit's matter. What is governed nowhere still is.
  void leave_out_other_spaces(const EstateRecord& record, const Estate& chosen, Estate& fresh) {
    const Estate whole = project_.open(record).load();
    const DatasetsBySubject governed = datasets_by_subject(whole);
    const DatasetsBySubject inside = datasets_by_subject(chosen);
    std::erase_if(fresh.datasets, [&](const Dataset& dataset) {
      return governed.contains(fresh.type_of(dataset).path) && !inside.contains(fresh.type_of(dataset).path);
    });
  }

  const AuditRequest& request_;
  Project project_;
  Impact impact_{[this] { return project_.network(); }};
  std::vector<EstateRecord> records_;
  std::vector<Audit> audits_;
};

Write audit_all(const GraphChoice& graph, std::span<const Submission> submissions, const AuditRequest& request,
                bool is_one_estate) {
  Auditor auditor(graph, request);
  for (const Submission& submission : submissions) auditor.add(submission);
  return auditor.finish(is_one_estate);
}

}  // namespace

Write audit_estate(const GraphChoice& graph, const Submission& submission, const AuditRequest& request) {
  return audit_all(graph, {&submission, 1}, request, true);
}

Write audit_estates(const GraphChoice& graph, const std::vector<Submission>& submissions, const AuditRequest& request) {
  return audit_all(graph, submissions, request, false);
}

Write reaudit_estate(const GraphChoice& graph, const Submission& submission, const AuditRequest& request) {
  using enum StoredEstate::Snapshot;
  Auditor auditor(graph, request);
  const EstateRecord record = auditor.project().find_imported(submission.estate);
  StoredEstate stored = auditor.project().open(record);
  auditor.add(submission, {record, auditor.project().load_chosen(record)},
              {stored.load(stored.last_recorded_audit() ? Recorded : Imported)});
  return auditor.finish(true);
}

}  // namespace coremodels
