#pragma once

#include <filesystem>
#include <span>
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

enum class Plurality : std::uint8_t {
  One,       // a file, or a folder of migrations
  OneModel,  // several inputs, and one output
  Batch,     // a folder of outputs, with one for each input
};

// `extensions` are those of a file of the target's kind.
Plurality plurality_of(const std::vector<std::string>& inputs, const std::string& output,
                       std::span<const std::string_view> extensions, const Format* source,
                       const MigrationOptions& options);
// The files and folders of migrations that make one model, each once. `output` is none of them.
Batch model_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 const MigrationOptions& options);
// In a folder of hints, the file with the place and name that `job`'s output has in the folder `output`; or empty.
std::string hint_for(const Job& job, const std::string& output, const std::string& hints, const Format& target);
// A folder stands for the schema files and the folders of migrations below it, whose layout is kept in the output.
Batch batch_jobs(const std::vector<std::string>& inputs, const std::string& output, const Format* source,
                 std::string_view extension, const MigrationOptions& options);

}  // namespace coremodels
