#include "cli/commands/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/operations/file_tree.hpp"
#include "cli/operations/folders.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::vector<MigrationFolder> migrations_in(const std::string& folder, const Format* source, const std::string& output,
                                           const MigrationOptions& options) {
  FileTree disk;
  std::vector<std::string> files = disk.files_in(folder);
  std::erase(files, real_path_of(output).lexically_relative(real_path_of(folder)).string());
  return migration_folders(disk, folder, files, source, options);
}

// No job may write over an input, or over another job's output.
void refuse_overwrites(const std::vector<Job>& jobs) {
  std::map<fs::path, const Job*> written;
  for (const Job& job : jobs) {
    const auto [other, is_new] = written.try_emplace(fs::weakly_canonical(job.output), &job);
    if (is_new) continue;
    throw InputError(
        fmt::format("Both {} and {} would be written to {}.", other->second->input, job.input, job.output));
  }
  for (const Job& job : jobs) {
    std::error_code ignored;
    if (written.contains(fs::canonical(job.input, ignored))) {
      throw InputError::in_file(job.input, "This input would be overwritten. Give -o another folder.");
    }
  }
}

std::vector<std::string> orphans_in(const std::string& folder, std::string_view extension, const Batch& batch) {
  std::set<fs::path> known;
  for (const Job& job : batch.jobs) known.insert({real_path_of(job.input), real_path_of(job.output)});
  for (const std::string& file : batch.passed_over) known.insert(real_path_of(file));
  std::vector<std::string> orphans;
  for (const std::string& name : FileTree().files_in(folder)) {
    const fs::path file = fs::path(folder) / name;
    if (name.ends_with(extension) && stem_of(name) != "README" && !known.contains(real_path_of(file)))
      orphans.push_back(file);
  }
  return orphans;
}

// Each job's output is a path within the output folder, with no extension.
Batch find_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                const MigrationOptions& options) {
  const auto output_for = [&](const fs::path& relative) {
    return (relative.parent_path() / stem_of(relative.string())).string();
  };
  Batch batch;
  std::vector<Job>& jobs = batch.jobs;
  for (const std::string& input : inputs) {
    if (!is_folder(input)) {
      jobs.push_back({input, output_for(input == "-" ? "stdin" : fs::path(input).filename())});
      continue;
    }
    std::set<std::string> steps;
    for (const MigrationFolder& folder : migrations_in(input, source, output, options)) {
      const fs::path place = (fs::path(input) / folder.path).lexically_normal();
      if (is_folder(output) && is_within(real_path_of(place), real_path_of(output)) && !folder.path.empty()) continue;
      jobs.push_back({place, output_for(folder.path.empty() ? real_path_of(input).filename() : fs::path(folder.path)),
                      input, folder});
      steps.insert(folder.files.begin(), folder.files.end());
    }
    for (const std::string& file : schema_files_in(input, source, output, &batch.passed_over, options.encoding)) {
      const fs::path inside = fs::path(file).lexically_relative(input);
      if (!steps.contains(inside)) jobs.push_back({file, output_for(inside), input});
    }
  }
  return batch;
}

}  // namespace

Plurality plurality_of(const std::vector<std::string>& inputs, const std::string& output,
                       std::span<const std::string_view> extensions, const Format* source,
                       const MigrationOptions& options) {
  if (is_folder(output) || output.ends_with('/')) return Plurality::Batch;
  const bool is_stream = output.empty() || output == "-" || output.starts_with("/dev/");
  if (inputs.size() == 1) {
    if (!is_folder(inputs.front())) return Plurality::One;
    const std::vector<MigrationFolder> folders = migrations_in(inputs.front(), source, output, options);
    if (folders.size() == 1 && (folders.front().path.empty() || is_stream)) return Plurality::One;
  }
  const auto names_it = [&](std::string_view extension) { return lower_case(output).ends_with(extension); };
  return is_stream || std::ranges::any_of(extensions, names_it) ? Plurality::OneModel : Plurality::Batch;
}

Batch model_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 const MigrationOptions& options) {
  Batch batch = find_jobs(inputs, output, source, options);
  std::set<fs::path> seen;
  std::erase_if(batch.jobs, [&](const Job& job) { return !seen.insert(real_path_of(job.input)).second; });
  return batch;
}

Batch batch_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 std::string_view extension, const MigrationOptions& options) {
  Batch batch = find_jobs(inputs, output, source, options);
  for (Job& job : batch.jobs) job.output = (fs::path(output) / job.output).string().append(extension);
  refuse_overwrites(batch.jobs);
  if (std::any_of(inputs.begin(), inputs.end(), is_folder)) batch.orphans = orphans_in(output, extension, batch);
  return batch;
}

std::string hint_for(const Job& job, const std::string& output, const std::string& hints, const Format& target) {
  const fs::path place = fs::path(job.output).lexically_relative(output);
  const std::string start = fs::path(hints) / place.parent_path() / stem_of(place);
  std::vector<std::string_view> extensions(target.extensions.begin(), target.extensions.end());
  for (const Format& format : all_formats())
    extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
  for (const std::string_view extension : extensions) {
    std::string file = start + std::string(extension);
    if (std::error_code ignored; fs::is_regular_file(file, ignored)) return file;
  }
  return "";
}

}  // namespace coremodels
