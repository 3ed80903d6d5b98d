#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/model/estate.hpp"

// Descriptions, mappings and owners. Those that `annotate` set are people's, and the others follow the artifacts.
namespace coremodels {

// An estate that was first stored without this does not tell the two apart, so all of its meanings are people's.
void start_marking_annotations(Estate& estate);
void mark_as_annotated(Facts& facts, Feature feature);

// What has been said of each subject, which outlives a change to it.
class Meanings {
 public:
  explicit Meanings(Estate& estate);

  void restore(Estate& estate) const;

 private:
  bool marks_annotations_;
  std::map<std::string, Facts> said_;
};

// Gives the subjects that are wanted what `fresh` says anew of them, and returns a finding for each that this changed.
std::vector<Finding> refresh_meanings(Estate& governed, Estate& fresh,
                                      const std::function<bool(const Use&)>& is_wanted);

}  // namespace coremodels
