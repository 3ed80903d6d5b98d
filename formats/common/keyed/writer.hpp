#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::keyed {

// A value of the source as another version of its format takes it.
struct Adapted {
  Value value;
  std::vector<std::string> left_out{};  // the names of the parts that had to go
};
// For a key of the source, or an entry of the list under it; none where it may not be written at all.
using Adapt = std::function<std::optional<Adapted>(std::string_view key, const Value& value)>;

// One mapping of the output. If `facts` are native and hold a layout, it gets back the source's order, spellings and
// unknown keys.
class Writer {
 public:
  Writer(std::span<const Fact> facts, bool is_native, Tally& tally, std::string prefix = {});

  bool has_layout() const { return layout_ != nullptr; }
  bool source_has(std::string_view key) const { return has_layout() && layout_->find(key) != nullptr; }
  const Value& written(std::string_view key) const { return written_[key]; }

  // An empty list or object is left out.
  void put(std::string_view key, Value value);
  void put_fact(std::string_view key, const Fact* fact);
  void push(std::string_view key, Value entry) { written_.slot(key).push(std::move(entry)); }
  // For a list that is to stand here and is filled later.
  void hold_place_for(std::string_view key) { written_.slot(key); }
  // Declares that the model says this. True if the caller has to write it, because no entry of the source does.
  bool state(std::string says);

  Value finish(const Adapt& adapt = {});

 private:
  std::optional<Value> take_native(const Fact& fact, std::string_view key, const Value& value, const Adapt& adapt);
  Value entries_of(const std::string& key, const Adapt& adapt);

  std::span<const Fact> facts_;
  Tally& tally_;
  std::string prefix_;
  const Value* layout_ = nullptr;
  Value written_ = Value::object();
  std::unordered_set<std::string_view> spelled_;
  std::unordered_set<std::string> stated_;
};

// For a target that cannot say that fields exclude each other. Returns each element's description: its own, else that
// of the alternatives that it is one of, else null.
std::vector<const Fact*> give_up_choices(const Type& record, Tally& tally);

}  // namespace coremodels::keyed
