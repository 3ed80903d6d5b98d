#pragma once

#include <map>
#include <string>
#include <vector>

namespace coremodels {

// What a repository holds that the gate can check.
struct Inventory {
  struct Estate {
    std::string vendor;
    std::string artifact;  // its name
    std::string place;     // the file or folder that people know it by
    std::string kind;
    std::vector<std::string> paths;
    std::string format{};  // where files of another are beside its own
    std::vector<std::string> includes{};
  };

  std::vector<Estate> estates;
  std::map<std::string, std::string> notes;  // by path: why it is left out, or what it lacks
};

// `files` are those of the working directory and below, sorted.
Inventory take_inventory(std::vector<std::string> files);

}  // namespace coremodels
