#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/audit/finding.hpp"

// A project read from its own files, for a commit that has no manifest. It gives what `dbt parse` would, as far as
// that can be told with no Jinja rendered and no package installed, and keeps a digest of the rest.
namespace coremodels::dbt {

// By paths from the project's folder.
struct ProjectFiles {
  std::function<std::vector<std::string>(const std::string& folder)> list;  // all below it, from it
  std::function<std::unique_ptr<Source>(const std::string& file)> open;     // null if it is not there
};

struct Parsed {
  // What may decide the project's datasets, and was not worked out.
  struct Unread {
    std::string file;
    std::string what;
    std::string digest{};
    bool must_stay = false;
  };

  // Whether dbt made that manifest from this code.
  bool is_source_of(const Source& real_manifest) const;

  std::string adapter;
  std::string manifest;
  std::string catalog;                      // the columns of its seeds
  std::map<std::string, Unread> unread;     // by subject
  std::map<std::string, std::string> code;  // of models and macros, by id
};

// With no dbt_project.yml, the project is empty. With no `adapter`, it is that of a profiles.yml in the project.
Parsed parse_project(const ProjectFiles& files, const std::string& adapter);
// A `not-compared` for each unread part that differs.
std::vector<Finding> compare_unread(const Parsed& before, const Parsed& after);

}  // namespace coremodels::dbt
