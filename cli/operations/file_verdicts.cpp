#include "cli/operations/file_verdicts.hpp"

#include <future>
#include <map>

#include "connectors/schema/descriptions.hpp"
#include "connectors/schema/schema.hpp"
#include "connectors/schema/tables.hpp"
#include "core/audit/evolution.hpp"
#include "core/compare/digests.hpp"
#include "core/text/error.hpp"
#include "core/transform/context.hpp"

namespace coremodels {
namespace {

Reading read_version(const Artifact* file) {
  if (file == nullptr) return {};
  Reading reading = schema_files::connector().read({*file});
  // Its `definitions` can be converted, but what breaks a client is in its paths.
  const Fact* swagger = find(reading.estate.schema.facts, Feature::NativeNote, "swagger");
  if (swagger != nullptr && !file->format.empty())
    throw InputError(swagger->where, "The document is an OpenAPI description, and no JSON Schema.");
  return reading;
}

// Each side has imports of its own, so large ones are read at the same time.
std::pair<Reading, Reading> read_versions(const FileVersions& file) {
  constexpr std::size_t kWorthAThread = 1U << 17U;
  const bool is_large =
      file.before != nullptr && file.after != nullptr && file.before->source->bytes().size() > kWorthAThread &&
      file.before->source != file.after->source && file.before->context->imports != file.after->context->imports;
  if (!is_large) return {read_version(file.before), read_version(file.after)};
  std::future<Reading> after = std::async(std::launch::async, read_version, file.after);
  return {read_version(file.before), after.get()};
}

class Judge {
 public:
  Judge(Compatibility mode, const std::string& rules) : mode_(mode), rules_(rules) {}

  void add(const FileVersions& file) {
    Attempt& attempt = attempts_.emplace_back(Attempt{{&file}});
    if (!file.obstacle.empty()) {
      attempt.verdict.findings.push_back(
          {Section::Coverage, Severity::Error, "not-compared", file.name, "", file.obstacle});
      return;
    }
    try {
      judge(attempt);
    } catch (const InputError&) {
      attempt.failure = std::current_exception();
    }
  }

  std::vector<FileVerdict> finish() {
    std::erase_if(attempts_, [&](const Attempt& attempt) {
      const FileVersions& file = *attempt.verdict.file;
      const auto is_part = [&](const Artifact* version) { return version != nullptr && parts_.has(*version->source); };
      return !attempt.is_description && (is_part(file.before) || is_part(file.after));
    });
    std::map<std::pair<std::string, std::string>, std::vector<FileVerdict*>> units;
    for (Attempt& attempt : attempts_) {
      if (attempt.failure) std::rethrow_exception(attempt.failure);
      if (attempt.unit && !attempt.verdict.findings.empty())
        units[{attempt.verdict.file->baseline, *attempt.unit}].push_back(&attempt.verdict);
    }
    for (const auto& [name, verdicts] : units) {
      if (verdicts.size() > 1) judge_as_one(verdicts);
    }
    return collect(attempts_, [](Attempt& attempt) { return std::move(attempt.verdict); });
  }

 private:
  // A part of a description may be no schema by itself, so a failure counts only once all files are read.
  struct Attempt {
    FileVerdict verdict;
    std::exception_ptr failure{};
    bool is_description = false;
    std::optional<std::string> unit{};
  };

  void judge(Attempt& attempt) {
    FileVerdict& verdict = attempt.verdict;
    auto [before, after] = read_versions(*verdict.file);
    schema_files::bring_to_one_dialect(before, after);
    for (Estate* side : {&before.estate, &after.estate}) {
      choose_rules(*side, rules_);
      parts_.add_those_of(side->schema);
      attempt.is_description |= schema_files::is_description(side->schema);
    }
    attempt.unit = schema_files::unit_of((verdict.file->after != nullptr ? after : before).estate);
    const std::optional<std::string> old_unit = schema_files::unit_of(before.estate);
    if (old_unit && old_unit != attempt.unit) attempt.unit.reset();
    verdict.lossiness = std::move(after.lossiness);
    verdict.types = {before.estate.datasets.size(), after.estate.datasets.size()};
    verdict.fingerprint = fingerprint(after.estate);
    // A file that is gone still goes by the choice.
    if (verdict.file->after == nullptr && !rules_.empty()) {
      after.estate.schema.format = before.estate.schema.format;
      choose_rules(after.estate, rules_);
    }
    verdict.findings = schema_files::judge(std::move(before.estate), std::move(after.estate), mode_);
  }

  // What one of these files has lost, another may have gained.
  void judge_as_one(const std::vector<FileVerdict*>& verdicts) const {
    Versions<std::vector<Artifact>> files;
    for (const FileVerdict* verdict : verdicts) {
      if (verdict->file->before != nullptr) files.before.push_back(*verdict->file->before);
      if (verdict->file->after != nullptr) files.after.push_back(*verdict->file->after);
    }
    if (files.before.empty() || files.after.empty()) return;
    Estate after = schema_files::read_files(files.after);
    choose_rules(after, rules_);
    for (FileVerdict* verdict : verdicts) verdict->findings.clear();
    verdicts.front()->findings = schema_files::judge(schema_files::read_files(files.before), std::move(after), mode_);
  }

  Compatibility mode_;
  const std::string& rules_;
  std::vector<Attempt> attempts_;
  schema_files::Parts parts_;
};

}  // namespace

std::vector<FileVerdict> judge_files(const std::vector<FileVersions>& files, Compatibility mode,
                                     const std::string& rules) {
  Judge judge(mode, rules);
  for (const FileVersions& file : files) judge.add(file);
  return judge.finish();
}

}  // namespace coremodels
