// How each tool lays out its migrations.
#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/dialects/dialect.hpp"
#include "formats/sql/migrations/changelog.hpp"
#include "formats/sql/migrations/folder.hpp"

namespace coremodels::sql::migrations {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<std::string>;  // from one folder: its own, and those one below
using Version = std::optional<std::string>;

constexpr std::string_view kLanguages =
    "*.go|*.java|*.kt|*.scala|*.groovy|*.js|*.mjs|*.cjs|*.ts|*.py|*.rb|*.rs|*.sh|*.ps1|*.cs|*.php|*.exs|*.clj|"
    "*.cql|*.ddl|*.mysql|*.pgsql|*.psql|*.erb|*.j2|*.jinja|*.tmpl|*.tpl";
constexpr std::string_view kUndoing = "*.down.sql|*.rollback.sql|*.undo.sql";
// These undo a step only beside it: `7_drill_down.sql` alone is a step.
constexpr std::string_view kMayUndo = "*_down.sql|*-down.sql|*_rollback.sql";
constexpr std::string_view kToolFiles =
    "migration_lock.toml|atlas.sum|meta/*|*/snapshot.json|*/metadata.toml|*/down.sql|*/down.yaml";

bool is_own(std::string_view file) { return file.find('/') == std::string_view::npos; }
bool is_own_sql(std::string_view file) { return is_own(file) && is_sql(file); }
bool is_own_step(std::string_view file) { return is_own(file) && (is_sql(file) || matches_any(file, kLanguages)); }

// Each run of digits is padded, so that 9 sorts before 10.
std::string padded(std::string_view text) {
  constexpr std::size_t kWidth = 24;
  std::string key;
  while (!text.empty()) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    if (digits > 0) key.append(kWidth - std::min(digits, kWidth), '0');
    key += text.substr(0, std::max<std::size_t>(digits, 1));
    text.remove_prefix(std::max<std::size_t>(digits, 1));
  }
  return key;
}

// The numbers that a name starts with, if one of `separators` or its extension follows each.
Version leading_numbers(std::string_view name, std::string_view separators, bool takes_several) {
  std::vector<std::string> numbers;
  do {
    const std::size_t digits = name.find_first_not_of("0123456789");
    if (digits == 0 || digits == std::string_view::npos || !is_among(name[digits], separators)) break;
    numbers.push_back(padded(name.substr(0, digits)));
    name.remove_prefix(digits + 1);
  } while (takes_several);
  while (numbers.size() > 1 && numbers.back() == padded("0")) numbers.pop_back();
  return numbers.empty() ? Version() : join(numbers, ".");
}

Version flyway_version(std::string_view file, char prefix) {
  if (!is_own_step(file) || !file.starts_with(prefix)) return std::nullopt;
  const std::size_t end = std::min(file.find("__"), file.rfind('.'));
  const std::string_view version = file.substr(1, end - 1);
  const bool is_numeric = version.find_first_not_of("0123456789._") == std::string_view::npos;
  return is_numeric ? leading_numbers(std::string(version) + ".", "._", true) : std::nullopt;
}

Version in_own_folder(std::string_view file, std::string_view script) {
  const std::size_t slash = file.find('/');
  if (slash == std::string_view::npos || file.substr(slash + 1) != script) return std::nullopt;
  return std::string(file.substr(0, slash));
}

Version by_first_number(std::string_view file) {
  return is_own_step(file) && !matches_any(lower_case(file), kUndoing) && !file.ends_with("_test.go")
             ? leading_numbers(file, "._- ", false)
             : std::nullopt;
}

Version by_numbers(std::string_view file) {
  return by_first_number(file) ? leading_numbers(file, "._- ", true) : std::nullopt;
}

Version by_name(std::string_view file) {
  return is_sql(file) && !matches_any(lower_case(file), kUndoing) ? Version(padded(file)) : std::nullopt;
}

// Takes out the steps that undo another of their number or name.
void drop_undoing(std::vector<Step>& steps) {
  const auto may_undo = [](const Step& step) { return matches_any(lower_case(step.file), kMayUndo); };
  const auto key_of = [&](const Step& step) {
    const std::string name = lower_case(step.file);
    const bool has_direction = may_undo(step) || matches_any(name, "*_up.sql|*-up.sql");
    return leading_numbers(name, "._- ", true).value_or(name.substr(0, name.find_last_of(has_direction ? "_-" : ".")));
  };
  std::set<std::string> done;
  for (const Step& step : steps) {
    if (!may_undo(step)) done.insert(key_of(step));
  }
  std::erase_if(steps, [&](const Step& step) { return may_undo(step) && done.contains(key_of(step)); });
}

struct Layout {
  std::string_view tool;
  Version (*version_of)(std::string_view file);  // none for a file that is no step
  // What tells it, where the names of its steps do not: a file, or a line of a step.
  std::string_view file{};
  std::string_view line{};
  std::string_view undoing = kUndoing;
};

// The first that fits is taken.
constexpr auto kLayouts = std::to_array<Layout>({
    {.tool = "Flyway",
     .version_of =
         [](std::string_view file) {
           return is_own_step(file) && file.starts_with("R__") ? Version("") : flyway_version(file, 'V');
         },
     .undoing = "u0*|u1*|u2*|u3*|u4*|u5*|u6*|u7*|u8*|u9*"},
    {.tool = "Prisma", .version_of = [](std::string_view file) { return in_own_folder(file, "migration.sql"); }},
    {.tool = "Diesel",
     .version_of =
         [](std::string_view file) {
           const Version folder = in_own_folder(file, file.ends_with(".yaml") ? "up.yaml" : "up.sql");  // Hasura's
           return folder ? Version(replace_all(folder->substr(0, folder->find('_')), "-", "")) : std::nullopt;
         }},
    {.tool = "golang-migrate, or sqlx", .version_of = by_first_number, .file = "*.up.sql"},
    {.tool = "Atlas", .version_of = by_first_number, .file = "atlas.sum"},
    {.tool = "Drizzle", .version_of = by_first_number, .file = "meta/_journal.json"},
    {.tool = "goose", .version_of = by_first_number, .line = "+goose up"},
    {.tool = "dbmate", .version_of = by_first_number, .line = "migrate:up"},
    {.tool = "sql-migrate",
     .version_of = [](std::string_view file) { return is_own(file) ? by_name(file) : std::nullopt; },
     .line = "+migrate up"},
    {.tool = "Liquibase",
     .version_of = [](std::string_view file) { return is_own(file) ? by_name(file) : std::nullopt; },
     .line = "liquibase formatted sql"},
});
// Also Supabase's, and sqlx's where they cannot be undone.
constexpr Layout kNumbered{.tool = "numbered files", .version_of = by_numbers};

std::string inside(const std::string& folder, const std::string& file) {
  return folder.empty() ? file : folder + "/" + file;
}

void sort_steps(Folder& folder) {
  std::ranges::sort(folder.steps, {},
                    [](const Step& step) { return std::tuple(step.version.empty(), step.version, step.file); });
}

class Finder {
 public:
  Finder(const std::string& root, const ReadFile& read, const Options& options)
      : root_(root), read_(read), options_(options) {}

  std::optional<Folder> examine(const std::string& path, const Files& files) const {
    for (const Layout& layout : kLayouts) {
      if (fits(layout, path, files)) return laid_out(layout, path, files);
    }
    const auto is_script = [](const std::string& file) { return is_own_sql(file) && by_name(file); };
    const auto scripts = std::ranges::count_if(files, is_script);
    const auto numbered =
        std::ranges::count_if(files, [&](const auto& file) { return is_script(file) && by_numbers(file); });
    const bool is_so_named =
        lower_case((fs::path(root_) / path).lexically_normal().string()).find("migrat") != std::string::npos;
    if (numbered > 0 && numbered == scripts) return laid_out(kNumbered, path, files);
    if (options_.is_migrations || numbered == 0 || (!is_so_named && 2 * numbered <= scripts)) return std::nullopt;
    const auto stray =
        std::ranges::find_if(files, [&](const auto& file) { return is_script(file) && !by_numbers(file); });
    throw InputError::in_file(
        (fs::path(root_) / path).string(),
        fmt::format("The folder may be one of migrations, but '{}' has no number. Give --migrations to apply its files "
                    "in order, or --no-migrations to read each by itself.",
                    *stray));
  }

 private:
  bool fits(const Layout& layout, const std::string& path, const Files& files) const {
    const auto first = std::ranges::find_if(files, [&](const std::string& file) {
      const Version version = is_sql(file) ? layout.version_of(file) : std::nullopt;
      return version && !version->empty();
    });
    if (first == files.end()) return false;
    if (!layout.file.empty())
      return std::ranges::any_of(files, [&](const std::string& file) {
        return matches_any(file, layout.file) && (is_own(file) || file == layout.file);
      });
    return layout.line.empty() || opening_of(inside(path, *first)).find(layout.line) != std::string::npos;
  }

  const std::string& opening_of(const std::string& file) const {
    constexpr std::size_t kLongest = 8192;
    const auto [entry, is_new] = openings_.try_emplace(file);
    if (is_new) entry->second = lower_case(read_(file).substr(0, kLongest));
    return entry->second;
  }

  Folder laid_out(const Layout& layout, const std::string& path, const Files& files) const {
    Folder folder{path};
    std::vector<Step> baselines;
    for (const std::string& file : files) {
      const bool is_changeset = layout.tool == "Liquibase" && is_own(file) && is_changelog(inside(path, file), read_);
      const Version version = is_changeset ? padded(file) : layout.version_of(file);
      const Version baseline = layout.tool == "Flyway" ? flyway_version(file, 'B') : std::nullopt;
      if (version) folder.steps.push_back({file, *version});
      if (baseline) baselines.push_back({file, *baseline});
      if (version || baseline || matches_any(file, kToolFiles) ||
          (is_own(file) && matches_any(lower_case(file), layout.undoing)))
        folder.files.insert(inside(path, file));
      if (is_one_of(file, {"migration_lock.toml", "meta/_journal.json"}))
        folder.dialect = dialect_in(inside(path, file));
    }
    if (layout.undoing == kUndoing) drop_undoing(folder.steps);
    sort_steps(folder);
    // A baseline stands for the steps up to its version, and counts where those are gone.
    std::erase_if(baselines, [&](const Step& baseline) { return baseline.version >= folder.steps.front().version; });
    if (!baselines.empty()) folder.steps.insert(folder.steps.begin(), std::ranges::max(baselines, {}, &Step::version));
    return folder;
  }

  // The first quoted word that names one.
  std::string dialect_in(const std::string& file) const {
    for (const std::string& word : split(opening_of(file), '"')) {
      for (const Dialect* dialect : listed_dialects()) {
        if (word == dialect->name || (!word.empty() && dialect == &dialect_known_as(word)))
          return std::string(dialect->name);
      }
    }
    return "";
  }

  const std::string& root_;
  const ReadFile& read_;
  const Options& options_;
  mutable std::map<std::string, std::string> openings_;
};

// Flyway also takes the folders below its own, such as one for each year, as long as no version comes twice.
void merge_flyway_folders(const std::string& root, std::vector<Folder>& folders) {
  std::map<std::string, std::vector<std::size_t>> families;
  for (std::size_t at = 0; at < folders.size(); ++at) {
    if (!flyway_version(folders[at].steps.front().file, 'V')) continue;
    fs::path top = folders[at].path;
    const auto is_top = [&] {
      return lower_case((fs::absolute(root) / top / "").lexically_normal().parent_path().filename().string())
          .starts_with("migration");
    };
    while (!top.empty() && !is_top()) top = top.parent_path();
    if (is_top()) families[top.string()].push_back(at);
  }
  for (const auto& [top, members] : families) {
    Folder whole{top};
    std::map<std::string, std::size_t> owners;
    bool has_twins = false;
    for (const std::size_t at : members) {
      for (const Step& step : folders[at].steps) {
        has_twins |= !step.version.empty() && owners.try_emplace(step.version, at).first->second != at;
        whole.steps.push_back(
            {inside(folders[at].path, step.file).substr(top.empty() ? 0 : top.size() + 1), step.version});
      }
      whole.files.insert(folders[at].files.begin(), folders[at].files.end());
    }
    if (has_twins || members.size() < 2) continue;
    sort_steps(whole);
    for (const std::size_t at : members) folders[at].steps.clear();
    folders[members.front()] = std::move(whole);
  }
  std::erase_if(folders, [](const Folder& folder) { return folder.steps.empty(); });
}

}  // namespace

bool is_sql(std::string_view file) { return matches_any(lower_case(file), "*.sql"); }

bool may_be_changelog(std::string_view file) { return matches_any(lower_case(file), "*.xml|*.yaml|*.yml|*.json"); }

std::vector<Folder> find_folders(const std::string& root, const std::vector<std::string>& files, const ReadFile& read,
                                 const Options& options) {
  std::vector<Folder> folders;
  if (options.is_migrations == false || std::ranges::none_of(files, is_sql)) return folders;
  std::map<std::string, Files> by_folder;
  for (const std::string& file : files) {
    const fs::path own = fs::path(file).parent_path();
    by_folder[own.string()].push_back(fs::path(file).filename());
    if (!own.empty()) by_folder[own.parent_path().string()].push_back(own.filename() / fs::path(file).filename());
  }
  const Finder finder(root, read, options);
  std::set<std::string> taken;
  std::vector<Folder> listed = follow_changelogs(root, files, read);
  for (const Folder& folder : listed) {
    taken.insert(folder.files.begin(), folder.files.end());
    by_folder.erase(folder.path);
  }
  for (auto& [path, its_files] : by_folder) {
    std::erase_if(its_files, [&, &path = path](const std::string& file) { return taken.contains(inside(path, file)); });
    std::optional<Folder> folder = finder.examine(path, its_files);
    if (!folder) continue;
    taken.insert(folder->files.begin(), folder->files.end());
    folders.push_back(std::move(*folder));
  }
  merge_flyway_folders(root, folders);
  std::ranges::move(listed, std::back_inserter(folders));
  if (options.is_migrations && folders.empty()) folders.emplace_back(scripts_in("", files)).has_history = true;
  return folders;
}

Folder scripts_in(const std::string& path, const std::vector<std::string>& files) {
  Folder folder{.path = path, .has_history = false};
  const std::string prefix = inside(path, "");
  for (const std::string& file : files) {
    if (!file.starts_with(prefix) || !is_sql(file)) continue;
    folder.files.insert(file);
    if (const Version version = by_name(file.substr(prefix.size())))
      folder.steps.push_back({file.substr(prefix.size()), *version});
  }
  drop_undoing(folder.steps);
  sort_steps(folder);
  return folder;
}

}  // namespace coremodels::sql::migrations
