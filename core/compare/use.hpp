#pragma once

#include <memory>
#include <string>
#include <vector>

namespace coremodels {

// A dataset, or a field of it at any depth.
struct Use {
  std::string subject() const { return field.empty() ? dataset : dataset + "." + field; }
  Use inside(const std::string& path) const {
    return {dataset, field.empty() || path.empty() ? field + path : field + "." + path};
  }
  auto operator<=>(const Use&) const = default;

  std::string dataset;
  std::string field;
};

// The subjects that a change to a shared type reaches. The changes to one type share its list of places.
struct Uses {
  std::size_t size() const { return places ? places->size() : 0; }
  Use operator[](std::size_t at) const { return (*places)[at].inside(path); }
  bool contains(const Use& use) const {
    for (std::size_t at = 0; at < size(); ++at) {
      if ((*places)[at].dataset == use.dataset && (*this)[at] == use) return true;
    }
    return false;
  }

  std::shared_ptr<const std::vector<Use>> places{};
  std::string path{};   // from such a place to the change
  bool is_cut = false;  // there are too many to list
};

}  // namespace coremodels
