#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/model/facts/keys.hpp"
#include "core/model/verify.hpp"
#include "core/transform/lowering/linker.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

class TableSplitter {
 public:
  TableSplitter(Schema& schema, Tally& tally, Linker& linker, const ShareOfRow& share_of_row, TypeId id)
      : schema_(schema),
        tally_(tally),
        linker_(linker),
        share_of_row_(share_of_row),
        id_(id),
        table_(schema.types[id]) {}

  void run() {
    survey_keys();
    if (std::ranges::none_of(table_.elements, [&](const Element& e) { return overflows(e); })) {
      return;
    }
    linker_.key_of(id_);
    linker_.survey_names(id_);
    survey_keys();
    used_ = {};
    for (const Element& column : table_.elements) {
      if (anchored_.contains(column.name)) overflows(column);
    }
    std::unordered_map<std::string, TypeId> home;
    for (Element& column : std::exchange(table_.elements, {})) {
      const TypeId destination = home[column.name] = anchored_.contains(column.name) ? id_ : part_for(column);
      if (destination != id_) {
        leave_choice(table_, column, tally_);
        tally_.note(column, Cause::TableSplit,
                    fmt::format("The row is too wide for {}, so the column is in {}.", tally_.target(),
                                schema_.types[destination].name));
      }
      schema_.types[destination].elements.push_back(std::move(column));
    }
    const auto home_of = [&](const Fact& key) {
      const auto found = key_parts(key).empty() ? home.end() : home.find(key_parts(key).front().text());
      return found != home.end() ? found->second : id_;
    };
    for (Fact& key : take_if(table_.facts, [&](const Fact& fact) { return home_of(fact) != id_; })) {
      schema_.types[home_of(key)].facts.push_back(std::move(key));
    }
  }

 private:
  // A key must be in one table, and what others refer to in this one.
  void survey_keys() {
    for (const Fact& fact : table_.facts) {
      for (const Value& name : key_parts(fact)) {
        keyed_.insert(name.text());
        if (!is_single_reference(fact)) anchored_.insert(name.text());
      }
    }
  }

  bool overflows(const Element& column) {
    constexpr double kUsable = 0.97;  // the rest is for the key that joins the parts
    const RowShares share = share_of_row_(column, keyed_.contains(column.name));
    std::transform(used_.begin(), used_.end(), share.begin(), used_.begin(), std::plus<>());
    return *std::max_element(used_.begin(), used_.end()) > kUsable;
  }

  TypeId part_for(const Element& column) {
    if (!overflows(column)) return part_;
    part_ = linker_.add_table(table_, std::to_string(++parts_), {});
    Type& part = schema_.types[part_];
    if (key_.empty()) {
      linker_.share_names(part_, id_);
      key_ = linker_.refer(part_, id_, snake_case(table_.name), true, {});
      part.facts.emplace_back(Feature::PrimaryKey, names_of(key_), Span{});
      key_facts_ = part.facts;
    }
    part.elements = key_;
    part.facts = key_facts_;
    used_ = {};
    overflows(column);
    for (const Element& key_column : key_) {
      keyed_.insert(key_column.name);
      overflows(key_column);
    }
    return part_;
  }

  Schema& schema_;
  Tally& tally_;
  Linker& linker_;
  const ShareOfRow& share_of_row_;
  TypeId id_;
  Type& table_;
  TypeId part_ = id_;
  int parts_ = 1;
  RowShares used_{};
  std::vector<Element> key_;  // by which each further part refers to the first
  Facts key_facts_;
  std::unordered_set<std::string> keyed_;
  std::unordered_set<std::string> anchored_;
};

}  // namespace

void split_wide_tables(Schema& schema, Tally& tally, const ShareOfRow& share_of_row) {
  Linker linker(schema);
  const std::size_t declared = schema.types.size();
  for (TypeId id = 0; id < declared; ++id) TableSplitter(schema, tally, linker, share_of_row, id).run();
  verify_after("split_wide_tables", schema);
}

}  // namespace coremodels::lowering
