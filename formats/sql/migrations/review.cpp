#include "formats/sql/migrations/review.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/audit/evolution.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/migrations/folder.hpp"
#include "formats/sql/migrations/history.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql::migrations {
namespace {

std::vector<StepFact> steps_of(const Schema& schema) {
  std::vector<StepFact> steps;
  for (const Fact& fact : schema.facts) {
    if (StepFact::is(fact)) steps.push_back({fact});
  }
  return steps;
}

std::ptrdiff_t count_passed_over(const Schema& schema) {
  return std::ranges::count_if(schema.facts, [](const Fact& fact) { return fact.feature == Feature::Unread; });
}

class Review {
 public:
  Review(const Estate& before, const Estate& after, std::vector<Finding>& findings)
      : before_(before),
        after_(after),
        findings_(findings),
        was_(steps_of(before.schema)),
        now_(steps_of(after.schema)) {}

  void run() {
    for (const Estate* side : {&before_, &after_}) {
      for (const Type& type : side->schema.types) {
        names_[type.path] = type.name;
        if (side == &after_ && !type.anonymous) paths_[type.name] = type.path;
      }
    }
    const std::vector<Finding> on_steps = pair_steps();
    for (const Fact& fact : after_.schema.facts) index(EventFact{fact});
    const bool has_old_reading = may_lack_parts(before_) && !has_grown();
    for (Finding& finding : findings_) {
      if (has_old_reading && (cause_of(finding, known_) != nullptr || spans_files(finding))) excuse(finding);
      const Fact* cause = new_files_.contains(finding.position.file) ? nullptr : cause_of(finding, new_);
      if (cause != nullptr && cause->where.source != nullptr) finding.position = cause->where.position();
    }
    // Without the steps that have run, there is no telling which are new.
    if (was_.empty() && !before_.datasets.empty()) return;
    findings_.insert(findings_.end(), on_steps.begin(), on_steps.end());
    for (const Fact& fact : after_.schema.facts) report(EventFact{fact});
  }

 private:
  using Events = std::map<std::pair<std::string, std::string>, const Fact*>;  // the last on each table and column

  static Finding finding(std::string_view code, std::string subject, std::string message, std::string detail,
                         Span where) {
    return {.section = Section::Drift,
            .severity = Severity::Error,
            .code = code,
            .dataset = std::move(subject),
            .field = "",
            .message = std::move(message),
            .detail = std::move(detail),
            .position = where.position()};
  }

  std::vector<Finding> pair_steps() {
    constexpr const char* kAdvice = "A migration that has run will not run again. Put the change in a new one.";
    std::vector<Finding> found;
    std::multimap<std::string_view, StepFact> unpaired;
    for (const StepFact& step : was_) unpaired.emplace(step.fact.key, step);
    std::vector<StepFact> fresh;
    std::map<std::string_view, const StepFact*> lasts;  // of each folder, among those that have run
    std::map<std::pair<std::string_view, std::string_view>, const StepFact*> versions;
    for (const StepFact& step : now_) {
      const auto [first, end] = unpaired.equal_range(step.fact.key);
      const auto same = std::find_if(first, end, [&](const auto& old) { return old.second.digest() == step.digest(); });
      if (first == end || (same == end && step.may_change())) note_as_new(step);
      if (first == end) {
        fresh.push_back(step);
        continue;
      }
      if (same == end && !step.may_change())
        found.push_back(finding("migration-edited", step.fact.key, "The migration's statements have changed.", kAdvice,
                                step.fact.where));
      unpaired.erase(same != end ? same : first);
      if (!step.version().empty()) lasts[step.folder()] = versions[{step.folder(), step.version()}] = &step;
    }
    for (const auto& [name, step] : now_.empty() && !after_.datasets.empty() ? decltype(unpaired)() : unpaired) {
      if (!step.may_change())
        found.push_back(finding("migration-edited", step.fact.key, "The migration is gone.", kAdvice, {}));
    }
    for (const StepFact& step : fresh) {
      if (step.version().empty()) continue;
      const auto [twin, is_first] = versions.try_emplace({step.folder(), step.version()}, &step);
      const StepFact* last = lasts[step.folder()];
      if (is_first && (last == nullptr || last->version() < step.version())) continue;
      found.push_back(finding("migration-out-of-order", step.fact.key,
                              is_first
                                  ? fmt::format("The new migration sorts before '{}', which has run.", last->fact.key)
                                  : fmt::format("The new migration has the version of '{}'.", twin->second->fact.key),
                              "Its tool will skip or refuse it. Give it a later version.", step.fact.where));
    }
    return found;
  }

  void note_as_new(const StepFact& step) {
    new_steps_.insert(step.fact.key);
    if (!was_.empty() && step.fact.where.source != nullptr) new_files_.insert(step.fact.where.source->name());
  }

  void index(const EventFact& event) {
    if (event.deed() != EventFact::kAltered) return;
    const bool is_new = new_steps_.contains(event.fact.key);
    std::vector<std::string> columns = collect(event.columns(), subject_part);
    if (columns.empty()) columns.emplace_back();
    for (const std::string& table : event.tables()) {
      for (const std::string& column : columns) {
        if (is_new) new_[{table, column}] = &event.fact;
        if (!is_new || was_.empty()) known_[{table, column}] = &event.fact;
      }
    }
  }

  const Fact* cause_of(const Finding& finding, const Events& events) const {
    const auto name = names_.find(finding.dataset);
    const std::string& table = name != names_.end() ? name->second : finding.dataset;
    auto found = events.find({table, finding.field});
    if (found == events.end())
      found = finding.field.empty() ? events.lower_bound({table, ""}) : events.find({table, ""});
    return found != events.end() && found->first.first == table ? found->second : nullptr;
  }

  // A baseline of graph version 1 was read file by file, and has a fact for each statement that could not be applied
  // so.
  bool has_grown() const {
    if (!was_.empty() || now_.empty()) return false;
    std::set<const Source*> files;
    for (const StepFact& step : now_) files.insert(step.fact.where.source);
    const Fact* dialect = native::find(after_.schema.facts, native::kDialect);
    std::ptrdiff_t count = 0;
    for (const Source* file : files) {
      DecodeContext context;
      if (dialect != nullptr) context.vendor = dialect->value.text();
      try {
        if (file != nullptr && is_sql(file->name())) count += count_passed_over(decode(*file, context));
      } catch (const InputError&) {
        return true;
      }
    }
    return count > count_passed_over(before_.schema);
  }

  // Read file by file, a foreign key or a type could not name what another file made.
  bool spans_files(const Finding& finding) const {
    const bool is_of_a_key = finding.code == "constraint-tightened" && finding.field.empty();
    return !now_.empty() && !new_files_.contains(finding.position.file) &&
           (is_of_a_key || finding.code == "field-type-drift");
  }

  static void excuse(Finding& finding) {
    finding.severity = Severity::Info;
    finding.detail =
        "The baseline was made without the statement that does this. Bring it up to date with `coremodels accept "
        "--all`.";
  }

  void report(const EventFact& event) {
    if (event.deed().empty() || !new_steps_.contains(event.fact.key)) return;
    const std::vector<std::string> tables = event.tables();
    const std::vector<std::string> columns = event.columns();
    const auto path = tables.empty() ? paths_.end() : paths_.find(tables.front());
    const std::string& subject = path != paths_.end() ? path->second : event.fact.key;
    if (event.deed() == EventFact::kFailed) {
      findings_.push_back(finding("migration-fails", subject, fmt::format("The statement will fail: {}.", event.text()),
                                  "", event.fact.where));
    } else if (event.deed() == EventFact::kLost && !new_steps_.contains(event.since()) &&
               new_steps_.contains(event.until()) && lost_.emplace(subject, columns).second) {
      findings_.push_back(finding("data-dropped", subject,
                                  columns.empty() ? "The table is there at both ends, and its rows are gone."
                                                  : "The column is there at both ends, and its values are gone.",
                                  "Copy them first into what takes the name.", event.fact.where));
      if (!columns.empty()) findings_.back().field = subject_part(columns.front());
    }
  }

  const Estate& before_;
  const Estate& after_;
  std::vector<Finding>& findings_;
  std::vector<StepFact> was_;
  std::vector<StepFact> now_;
  std::map<std::string, std::string> names_;  // by path
  std::map<std::string, std::string> paths_;  // by name
  std::set<std::string> new_steps_;
  std::set<std::string> new_files_;
  Events new_;
  Events known_;
  std::set<std::pair<std::string, std::vector<std::string>>> lost_;
};

}  // namespace

void review(const Estate& before, const Estate& after, std::vector<Finding>& findings) {
  Review(before, after, findings).run();
}

}  // namespace coremodels::sql::migrations
