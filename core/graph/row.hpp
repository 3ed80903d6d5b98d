#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace coremodels {

// Version 2 holds no password of a URI, and its text form says which lines it has.
constexpr std::int64_t kGraphVersion = 2;
std::string newer_version_message(std::int64_t version);

// One record of the graph. The parts of its key that do not apply are empty.
struct Row {
  std::string project;  // its name
  std::string estate;   // VENDOR:NAME
  std::string dataset;  // its subject
  std::string kind;
  std::string part;
  std::string name;
  std::string value;  // JSON, on one line

  auto operator<=>(const Row&) const = default;
};

// A row whose text is held elsewhere.
struct RowView {
  Row copy() const;

  std::string_view project;
  std::string_view estate;
  std::string_view dataset;
  std::string_view kind;
  std::string_view part;
  std::string_view name;
  std::string_view value;
};
RowView view_of(const Row& row);
using VisitRow = std::function<void(const RowView&)>;  // the text lasts for the call

// Reads each row that is about to be stored by the rules that will read it later, and refuses one that fails.
class ReadBack {
 public:
  void check(const Row& row);

 private:
  std::unordered_set<std::string> passed_;  // most fields have one of a few definitions
};

// Brings a row of version 1 up to date, and says whether that changed it.
bool migrate(Row& row);

}  // namespace coremodels
