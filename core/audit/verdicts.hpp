#pragma once

#include <string>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/compare/compare.hpp"

// From changes to findings.
namespace coremodels {

// With the severity that protects those who read the data.
Finding finding_for(const Change& change);
// Every code that is no vendor's rule.
std::vector<std::string> common_codes();

// Gives errors their examples, for as many as a reader will look at.
class Examples {
 public:
  Examples(Comparison& comparison, Effect shown) : comparison_(comparison), shown_(shown) {}
  void add(const Change& change, Finding& finding);

 private:
  Comparison& comparison_;
  Effect shown_;
  int searches_left_ = 100;
};

// The finding as it bears on these of its uses alone.
Finding narrowed_to(Finding finding, std::vector<Use> uses);

// A definition may have been copied into each type or file that uses it. Findings that say the same of one place in a
// file become one, with the rest as its uses. The first `own` findings are of the files that hold their places.
void merge_repeats(std::vector<Finding>& findings, std::size_t own);

}  // namespace coremodels
