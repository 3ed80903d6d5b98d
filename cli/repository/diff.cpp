#include <fmt/core.h>

#include <deque>

#include "cli/commands/submissions.hpp"
#include "cli/commands/versions.hpp"
#include "cli/operations/diff.hpp"
#include "cli/operations/folders.hpp"
#include "cli/repository/commands.hpp"
#include "cli/repository/dbt_project.hpp"
#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "core/text/files.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

using Listed = Configuration::Estate;

struct NamedPath {
  std::string_view name;
  std::string path;
};

const Connector& vendor_listed(const Listed& estate) { return EstateName(estate.name).connector; }

// Of `NAME=PATH`s, in the vendor's order of names. One that it does not have is left out.
std::vector<NamedPath> paths_named(const Connector& vendor, const std::vector<std::string>& artifacts) {
  std::vector<NamedPath> paths;
  for (const ArtifactKind& kind : vendor.artifacts) {
    for (const std::string& artifact : artifacts) {
      const std::size_t equals = artifact.find('=');
      if (equals > 0 && equals != std::string::npos && is_one_of(artifact.substr(0, equals), {kind.name, kind.alias}))
        paths.push_back({kind.name, artifact.substr(equals + 1)});
    }
  }
  return paths;
}

std::vector<NamedPath> paths_listed(const Listed& estate) {
  return paths_named(vendor_listed(estate), estate.artifacts);
}

bool is_fetched(const std::string& path) { return path.find("://") != std::string::npos; }

bool has_path(FileTree& tree, const std::string& path) {
  return !is_fetched(path) && tree.entry_at(path) != FileTree::Entry::None;
}

// A finding that `into` has already is not repeated.
void add_audit(Audit part, const std::string& baseline, Audit& into) {
  std::set<std::tuple<std::string_view, std::string, std::string>> known;
  for (const Finding& finding : into.findings) known.emplace(finding.code, finding.subject(), finding.baseline);
  for (Finding& finding : part.findings) {
    finding.baseline = baseline;
    finding.position.file = (std::filesystem::path(std::exchange(finding.folder, "")) / finding.position.file).string();
    if (!known.contains({finding.code, finding.subject(), baseline})) into.findings.push_back(std::move(finding));
  }
  if (!into.metrics.empty()) return;
  part.findings = std::move(into.findings);
  into = std::move(part);
}

class RepositoryDiff {
 public:
  RepositoryDiff(const Arguments& arguments, const Configuration& configuration)
      : arguments_(arguments), configuration_(configuration) {
    for (BaseCommit& commit : base_commits_of(arguments)) {
      std::vector<Listed> estates = estates_in(commit);
      bases_.push_back({std::move(commit), std::move(estates)});
    }
    index_ = std::make_shared<GitTree>(std::nullopt);
    given_estate_ = estate_of_old_artifacts();
  }

  std::vector<Audit> run() {
    std::vector<Audit> audits;
    const auto add = [&](const Listed& estate, bool is_still_listed) {
      if (std::ranges::count(audits, estate.name, &Audit::estate) > 0) return;
      Audit audit = compare(with_flags(estate, arguments_), is_still_listed);
      if (is_still_listed || !audit.findings.empty()) audits.push_back(std::move(audit));
    };
    for (const Listed& estate : configuration_.estates) add(estate, true);
    // Else a change could take its own break out of sight.
    for (const Base& base : bases_) {
      for (const Listed& estate : base.estates) {
        if (find_named(configuration_.estates, estate.name) == nullptr) add(estate, false);
      }
    }
    return audits;
  }

 private:
  struct Base {
    BaseCommit commit;
    std::vector<Listed> estates;  // as its own configuration lists them
  };

  static const Listed* find_named(const std::vector<Listed>& estates, const std::string& name) {
    return find_where(estates, [&](const Listed& estate) { return estate.name == name; });
  }

  FileTree& fresh() { return arguments_.has("--staged") ? *index_ : disk_; }

  std::vector<Listed> estates_in(const BaseCommit& commit) const {
    const std::optional<std::string> bytes = commit.tree->read(configuration_.file);
    try {
      return bytes ? parse_configuration(*source_from_bytes(configuration_.file, *bytes)).estates
                   : std::vector<Listed>();
    } catch (const InputError&) {
      return {};  // it guarded nothing, and this may be the change that mends it
    }
  }

  std::string estate_of_old_artifacts() const {
    if (arguments_.has("--new"))
      throw InputError("--new needs a PATH. With none, the configuration names what is new.");
    const std::vector<std::string> given = arguments_.list("--old");
    if (given.empty()) return "";
    if (bases_.size() > 1) throw InputError("--old goes with one old version, not several.");
    std::vector<std::string> names;
    for (const Listed& estate : configuration_.estates) {
      const Connector& vendor = vendor_listed(estate);
      const std::vector<NamedPath> paths = paths_named(vendor, given);
      if (vendor.judge == nullptr && paths.size() == given.size() &&
          paths.front().name == vendor.artifacts.front().name)
        names.push_back(estate.name);
    }
    if (names.size() == 1) return names.front();
    throw InputError(fmt::format("--old takes the artifacts of one estate, such as manifest=PATH. These fit {}.",
                                 names.empty() ? "none" : join(names, " and ")));
  }

  // Whether an estate of the configuration takes in what `estate` had there.
  bool is_listed(const Listed& estate, const std::string& path) const {
    return std::ranges::any_of(configuration_.estates, [&](const Listed& other) {
      return &vendor_listed(other) == &vendor_listed(estate) &&
             (other.format.empty() || other.format == estate.format) &&
             std::ranges::any_of(paths_listed(other), [&](const NamedPath& named) {
               return is_within(real_path_of(path), real_path_of(named.path));
             });
    });
  }

  // What git never has would be new in each run, and so always pass.
  bool is_beyond_git(const Base& base, const std::string& path) {
    return is_fetched(path) || !index_->tracks(path) ||
           (!has_path(*base.commit.tree, path) && !has_path(*index_, path));
  }

  void report_gap(const Base& base, const std::string& message, const std::string& advice, Audit& audit) const {
    Finding& finding = audit.findings.emplace_back(Finding{Section::Coverage,
                                                           Severity::Error,
                                                           "not-compared",
                                                           audit.estate,
                                                           "",
                                                           message,
                                                           advice,
                                                           {configuration_.file, 1, 1}});
    finding.baseline = base.commit.label;
  }

  void report_beyond_git(const Base& base, const NamedPath& artifact, Audit& audit) const {
    report_gap(base,
               fmt::format("{} is not in git, so it has no old version.",
                           is_fetched(artifact.path) ? fmt::format("The fetched {}", artifact.name) : artifact.path),
               "Add it to git, or check it with `coremodels audit` and waive this.", audit);
  }

  Audit compare(const Listed& estate, bool is_still_listed) {
    Audit audit{std::string(kDiffVendor), estate.name};
    audit.file = configuration_.file;
    if (is_still_listed) require_folders(estate.includes);
    for (const Base& base : bases_) {
      const Listed* was = find_named(base.estates, estate.name);
      if (vendor_listed(estate).judge != nullptr) {
        compare_schema_files(base, was, estate, is_still_listed, audit);
      } else if (is_still_listed || (was != nullptr && !is_listed(*was, paths_listed(*was).front().path))) {
        compare_vendors_files(base, was != nullptr ? *was : estate, estate, audit);
      }
    }
    return audit;
  }

  void compare_schema_files(const Base& base, const Listed* was, const Listed& estate, bool is_still_listed,
                            Audit& audit) {
    std::vector<Versions<std::string>> paths;
    for (const NamedPath& named : is_still_listed ? paths_listed(estate) : std::vector<NamedPath>()) {
      const bool is_there = is_fetched(named.path) || has_path(disk_, named.path);
      if (is_there && is_beyond_git(base, named.path)) {
        report_beyond_git(base, named, audit);
      } else {
        paths.push_back({named.path, named.path});
      }
    }
    if (was != nullptr) add_unlisted_paths(base, *was, paths);
    VersionPairs versions(estate);
    versions.add_since(base.commit, arguments_.has("--staged") ? index_ : nullptr, paths,
                       was != nullptr ? was->includes : std::vector<std::string>());
    add_audit(
        compare_schemas(estate.name, versions.pairs(), compatibility_named(estate.mode), arguments_.text("--rules")),
        base.commit.label, audit);
  }

  // One that is gone has moved to a path that is new, if there is one.
  void add_unlisted_paths(const Base& base, const Listed& was, std::vector<Versions<std::string>>& paths) {
    GitTree& commit = *base.commit.tree;
    for (const NamedPath& old : paths_listed(was)) {
      if (!has_path(commit, old.path) || !commit.tracks(old.path) || is_listed(was, old.path)) continue;
      Versions<std::string>* heir = find_where(paths, [&](const Versions<std::string>& path) {
        return !has_path(commit, path.before) && fresh().entry_at(path.after) == commit.entry_at(old.path);
      });
      if (heir != nullptr && !has_path(fresh(), old.path)) {
        heir->before = old.path;
      } else {
        paths.push_back({old.path, old.path});
      }
    }
  }

  void compare_vendors_files(const Base& base, const Listed& was, const Listed& estate, Audit& audit) {
    const Versions<std::string> first{paths_listed(was).front().path, paths_listed(estate).front().path};
    const auto project_of = [&](const std::string& manifest, FileTree& tree) {
      const bool may_have = vendor_listed(estate).name == dbt::kVendor && !is_fetched(manifest);
      return may_have && index_->tracks(manifest) ? DbtProject::folder_of(manifest, tree) : std::nullopt;
    };
    const Versions<std::optional<std::string>> folders{project_of(first.before, *base.commit.tree),
                                                       project_of(first.after, fresh())};
    const bool is_project = folders.before || folders.after;
    const std::optional<EstateVersions> artifacts = open_artifacts(base, was, estate, is_project, audit);
    if (artifacts) add_audit(compare_estates(estate.name, {*artifacts}), base.commit.label, audit);
    if (!is_project) return;
    const std::string folder = folders.after.value_or(folders.before.value_or(""));
    const std::string project_file = std::filesystem::path(folder) / dbt::kProjectFile;
    if (!folders.before && is_beyond_git(base, project_file)) return report_beyond_git(base, {"", project_file}, audit);
    const DbtProject after(fresh(), folder, estate.source_vendor);
    const DbtProject before(*base.commit.tree, folders.before.value_or(folder), after.parsed().adapter);
    Audit of_files = after.compare_with(before, estate);
    // Manifests tell what the files leave open, but only if the new one was made from them.
    const Source* manifest = artifacts ? artifacts->after.artifacts.front().source : nullptr;
    if (artifacts && manifest->bytes() != artifacts->before.artifacts.front().source->bytes() &&
        after.parsed().is_source_of(*manifest))
      std::erase_if(of_files.findings, [](const Finding& finding) { return finding.code == "not-compared"; });
    add_audit(std::move(of_files), base.commit.label, audit);
  }

  // None unless each side has the vendor's first artifact. A project's own files stand in for what git lacks.
  std::optional<EstateVersions> open_artifacts(const Base& base, const Listed& was, const Listed& estate,
                                               bool is_project, Audit& audit) {
    const Submission empty{.estate = EstateName(estate.name), .protect = estate.protect};
    EstateVersions versions{empty, empty};
    const Connector& vendor = empty.estate.connector;
    const auto add = [&](const NamedPath& named, std::unique_ptr<Source> source, Submission& side) {
      protect(named.path, kInputRole);
      side.artifacts.push_back({named.name, sources_.emplace_back(std::move(source)).get()});
    };
    const auto add_from = [&](FileTree& tree, const NamedPath& named, Submission& side) {
      const std::optional<std::string> bytes = tree.read(named.path);
      if (bytes) add(named, source_from_bytes(named.path, *bytes, estate.migrations.encoding), side);
      return bytes.has_value();
    };
    const bool is_given = estate.name == given_estate_;
    for (const NamedPath& old : is_given ? paths_named(vendor, arguments_.list("--old")) : paths_listed(was)) {
      if (is_given) add(old, read_source(old.path, estate.migrations.encoding), versions.before);
      if (!is_given && !is_beyond_git(base, old.path)) add_from(*base.commit.tree, old, versions.before);
    }
    for (const NamedPath& named : paths_listed(estate)) {
      const bool has_old = std::ranges::count(versions.before.artifacts, named.name, &Artifact::name) > 0;
      if (is_given && has_old) {
        add(named, read_source(named.path, estate.migrations.encoding), versions.after);
      } else if (is_given || is_beyond_git(base, named.path)) {
        if (!is_project) report_beyond_git(base, named, audit);
      } else if (!add_from(fresh(), named, versions.after) && !is_project) {
        report_gap(base, named.path + " is gone.", "Restore it, or waive this.", audit);
      }
    }
    const auto has_first = [&](const Submission& side) {
      return !side.artifacts.empty() && side.artifacts.front().name == vendor.artifacts.front().name;
    };
    return has_first(versions.before) && has_first(versions.after) ? std::optional(versions) : std::nullopt;
  }

  const Arguments& arguments_;
  const Configuration& configuration_;
  std::vector<Base> bases_;
  std::shared_ptr<GitTree> index_;
  FileTree disk_;
  std::string given_estate_;  // whose old artifacts `--old` gives
  std::deque<std::unique_ptr<Source>> sources_;
};

}  // namespace

Report diff_repository(const Arguments& arguments, const Configuration& configuration, const Gate& gate) {
  if (configuration.estates.empty()) {
    throw InputError(configuration.file.empty()
                         ? "Name the paths to compare, or run `coremodels init` to list them in a coremodels.yaml."
                         : fmt::format("Name the paths to compare, or list `estates` in {}.", configuration.file));
  }
  return report_on_diffs(RepositoryDiff(arguments, configuration).run(), gate, false);
}

}  // namespace coremodels
