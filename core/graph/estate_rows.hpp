#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/graph/row.hpp"
#include "core/model/estate.hpp"

// An estate as rows. Each dataset's rows hold all the nested types that it uses, so a change to one dataset touches
// no row of another.
namespace coremodels {

inline constexpr std::array<std::string_view, 3> kContentKinds{"field", "lineage", "type"};

// By subject, each list sorted, with no project and no estate. A lineage edge stands with its downstream end, and what
// is said of the schema as a whole under the empty subject.
using EstateRows = std::map<std::string, std::vector<Row>>;

EstateRows rows_of(const Estate& estate);

// Stands for the rows of one subject, in whichever order they came. It is never stored, so it cannot go stale.
class RowsDigest {
 public:
  void add(const RowView& row);
  bool operator==(const RowsDigest&) const = default;

 private:
  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

// What the graph would hold of a dataset.
struct DatasetDigest {
  RowsDigest rows;
  std::vector<TypeId> nested;
  bool is_entangled = false;  // its types refer to another dataset, or those of another to it
};
std::vector<DatasetDigest> digests_of(const Estate& estate);  // in the order of its datasets

// Gives field rows in the order of their keys. They are most of a graph, so they are held one dataset at a time.
using FieldScan = std::function<void(const std::function<void(Row)>&)>;
// The fields are in `rows` or come from `scan_fields`. The datasets of `order` come first. Throws an InputError for
// what this version did not write.
Estate estate_of(const EstateRows& rows, const std::vector<std::string>& order, const FieldScan& scan_fields);

}  // namespace coremodels
