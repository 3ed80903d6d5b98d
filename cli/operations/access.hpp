#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/net/fetch.hpp"
#include "core/transform/context.hpp"

namespace coremodels {

// The files and hosts that a caller may have read.
class Access {
 public:
  // A user at the command line, who may read any file.
  explicit Access(http::Trust trust) : trust_(std::move(trust)) {}
  // A caller who may read only the plain files under `folders`, wherever their links lead.
  Access(http::Trust trust, const std::vector<std::string>& folders);

  const http::Trust& trust() const { return trust_; }
  void require(const std::string& path) const;
  std::unique_ptr<Source> read(const std::string& path, const std::string& encoding = "") const;
  std::unique_ptr<Source> peek(const std::string& path,
                               const std::string& encoding = "") const;  // of a file that may yet be an output
  // To it, an import that is out of reach is not there.
  DecodeContext::ReadFile import_reader() const;

 private:
  bool reaches(const std::filesystem::path& path) const;

  http::Trust trust_;
  std::optional<std::vector<std::filesystem::path>> folders_;
};

}  // namespace coremodels
