#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Writing files, and which ones may be written.
namespace coremodels {

// New bytes for a file, flushed to the disk beside it. The file keeps its old ones until `publish`, and then has all
// of the new. A device, a pipe or an open descriptor such as /dev/stdout cannot be replaced, and is written then.
class StagedFile {
 public:
  StagedFile(std::string path, std::string_view bytes);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  bool is_for_stream() const { return draft_.empty(); }
  void publish();

 private:
  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::string stream_bytes_;
};

void write_atomically(const std::string& path, std::string_view bytes);

// Where a write to `path` lands: past each link, even one that leads to no file yet.
std::filesystem::path destination_of(const std::string& path);

constexpr std::string_view kInputRole = "an input of this command";
// Keeps the file from being an output of this process. `role` is what the refusal calls it: "the graph".
void protect(const std::string& path, std::string_view role);
// Refuses a protected file, and one that another output of this process has taken.
void claim_output(const std::string& path);

}  // namespace coremodels
