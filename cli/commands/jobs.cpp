#include "cli/commands/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// A README.md, a package.json or a pom.xml. A file that cannot be read may be a broken schema, and its job says so.
bool is_unrelated(const std::string& path, const Format* source) {
  try {
    return may_be_unrelated(path, source) && !is_recognised(*read_source(path), source);
  } catch (const InputError&) {
    return false;
  }
}

std::vector<fs::path> schema_files_in(const fs::path& folder, const fs::path& output, const Format* source,
                                      std::vector<std::string>& passed_over) {
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.') || fs::equivalent(entry->path(), output, ignored)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(ignored) && has_source_extension(entry->path().string(), source)) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  std::erase_if(files, [&](const fs::path& file) {
    if (!is_unrelated(file.string(), source)) return false;
    passed_over.push_back(file.string());
    return true;
  });
  if (files.empty()) throw InputError::in_file(folder.string(), "The folder holds no schema file.");
  return files;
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

}  // namespace

bool is_batch(const std::vector<std::string>& inputs, const std::string& output) {
  return inputs.size() > 1 || is_folder(inputs.front()) || is_folder(output) || output.ends_with('/');
}

Batch batch_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 std::string_view extension) {
  if (output.empty() || output == "-")
    throw InputError("Several inputs, or a folder, need -o with a folder to write to.");
  const auto output_for = [&](const fs::path& relative) {
    return (output / relative.parent_path() / (stem_of(relative.string()) + std::string(extension))).string();
  };
  Batch batch;
  std::vector<Job>& jobs = batch.jobs;
  for (const std::string& input : inputs) {
    if (!is_folder(input)) {
      jobs.push_back({input, output_for(input == "-" ? "stdin" : fs::path(input).filename())});
      continue;
    }
    for (const fs::path& file : schema_files_in(input, output, source, batch.passed_over)) {
      jobs.push_back({file.string(), output_for(file.lexically_relative(input)), input});
    }
  }
  refuse_overwrites(jobs);
  return batch;
}

}  // namespace coremodels
