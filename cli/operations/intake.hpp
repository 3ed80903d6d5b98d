#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "cli/operations/access.hpp"
#include "cli/operations/configuration.hpp"

namespace coremodels {

// Gathers an estate's artifacts from files, URLs and text, and owns them.
class Intake {
 public:
  // `estate` says how to take them. Its own artifacts are read only by `add_listed`.
  Intake(const Access& access, Configuration::Estate estate);
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  void add_listed();
  // Each takes the name of one of the vendor's artifacts.
  void add_path(std::string_view name, const std::string& path);
  void add_text(std::string_view name, std::string_view text);
  // A failure is one of the submission's fetch problems.
  void add_url(std::string_view name, const std::string& url);

  const Submission& submission() const { return submission_; }

 private:
  std::string_view known_name(std::string_view name) const;
  void add(std::string_view name, std::unique_ptr<Source> source, std::vector<std::filesystem::path> import_folders);

  const Access& access_;
  Configuration::Estate estate_;
  Submission submission_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::deque<DecodeContext> contexts_;
};

// From `FROM=TO`.
std::vector<PrefixMap> prefix_maps(const std::vector<std::string>& texts);
Compatibility compatibility_named(const std::string& mode);

}  // namespace coremodels
