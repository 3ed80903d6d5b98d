#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/operations/migrations.hpp"

namespace coremodels {

// One file to convert.
struct Job {
  std::string input;
  std::string output;                           // `-` for standard output
  std::filesystem::path folder_given{};         // the folder that it was found in, which is an import root too
  std::optional<MigrationFolder> migrations{};  // within that, if the input is one
};

struct Batch {
  std::vector<Job> jobs;
  std::vector<std::string> passed_over;  // files in a folder that are named like a schema, and hold none
  std::vector<std::string> orphans{};    // files of the target's kind in the output folder that no source gives
};

// Whether `output` is to be a folder with a file for each input.
bool is_batch(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
              const MigrationOptions& options);
// A folder stands for the schema files and the folders of migrations below it, whose layout is kept in the output.
Batch batch_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 std::string_view extension, const MigrationOptions& options);

}  // namespace coremodels
