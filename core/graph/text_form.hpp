#pragma once

#include <array>
#include <deque>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/row.hpp"
#include "core/text/source.hpp"

// The graph as sorted lines, for git. Users keep these bytes: see docs/graph.md before changing one.
namespace coremodels {

bool is_text_form(const std::string& path);

// The rows of a file, which stay in its text. They are of today's version, whichever the file has.
class TextForm {
 public:
  // Refuses a file that is cut short or has lost lines.
  explicit TextForm(std::unique_ptr<Source> source);

  // As `Store::view`.
  void view(std::initializer_list<std::string_view> prefix, const VisitRow& visit) const;

 private:
  class Reader;
  using GroupName = std::array<std::string_view, 4>;  // project, kind, estate, dataset
  struct Entry {
    std::string_view part;
    std::string_view name;
    std::string_view value;
  };

  std::unique_ptr<Source> source_;
  std::deque<std::string> respelled_;  // what the file has with escapes, with spaces, or as version 1 had it
  std::map<GroupName, std::vector<Entry>> groups_;
};

std::string text_form_of(const std::vector<Row>& rows);

}  // namespace coremodels
