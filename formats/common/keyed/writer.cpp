#include "formats/common/keyed/writer.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/common/keyed/reader.hpp"

namespace coremodels::keyed {
namespace {}  // namespace

Writer::Writer(std::span<const Fact> facts, bool is_native, Tally& tally, std::string prefix)
    : facts_(facts), tally_(tally), prefix_(std::move(prefix)) {
  if (!is_native) return;
  const std::string layout = prefix_ + std::string(kLayout);
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::Spelling) continue;
    if (fact.key == layout) {
      if (layout_ == nullptr) layout_ = &fact.value;
    } else if (fact.value[kSays].is_string()) {
      spelled_.insert(fact.value[kSays].text());
    }
  }
  if (layout_ == nullptr) spelled_.clear();
}

void Writer::put(std::string_view key, Value value) {
  if (value.is_null() || (value.is_array() && value.items().empty())) return;
  if (!value.is_object() || !value.members().empty()) written_.slot(key) = std::move(value);
}

void Writer::put_fact(std::string_view key, const Fact* fact) {
  if (fact == nullptr) return;
  put(key, fact->value);
  tally_.keep(*fact);
}

bool Writer::state(std::string says) {
  const bool is_spelled = spelled_.contains(says);
  if (is_spelled) stated_.insert(std::move(says));
  return !is_spelled;
}

std::optional<Value> Writer::take_native(const Fact& fact, std::string_view key, const Value& value,
                                         const Adapt& adapt) {
  std::optional<Adapted> adapted = adapt ? adapt(key, value) : Adapted{value};
  if (!adapted) return std::nullopt;
  tally_.keep(fact);
  if (!adapted->left_out.empty()) {
    tally_.note(fact, Cause::AnnotationDropped,
                fmt::format("Under '{}', this version of {} has no place for {}.", key, tally_.target(),
                            join(adapted->left_out, ", ")));
  }
  return std::move(adapted->value);
}

Value Writer::entries_of(const std::string& key, const Adapt& adapt) {
  const std::string list = prefix_ + key;
  const std::string detail = list + ".";
  Value entries = Value::array();
  bool is_written = false;
  for (const Fact& fact : facts_) {
    if (is_written && fact.key.starts_with(detail)) tally_.keep(fact);
    if (fact.key != list) continue;
    const bool is_stand_in = fact.feature == Feature::Spelling;
    const bool holds = !is_stand_in || stated_.contains(fact.value[kSays].text());
    std::optional<Value> entry =
        holds ? take_native(fact, key, is_stand_in ? fact.value[kAs] : fact.value, adapt) : std::nullopt;
    is_written = entry.has_value();
    if (entry) entries.push(std::move(*entry));
  }
  for (const Value& entry : written_[key].items()) entries.push(entry);
  return entries;
}

Value Writer::finish(const Adapt& adapt) {
  if (layout_ == nullptr) return std::move(written_);
  std::unordered_map<std::string_view, const Fact*> notes;
  for (const Fact& fact : facts_) {
    if (fact.is_native()) notes[fact.key] = &fact;
  }
  Value result = Value::object();
  for (const auto& [key, form, where] : layout_->members()) {
    const Value* spelled = form.find(kAs);
    const bool holds = form.is_object() && canonical_json(form[kSays]) == canonical_json(written_[key]);
    std::optional<Value> value;
    if (form.is_true()) {
      if (Value entries = entries_of(key, adapt); !entries.items().empty()) value = std::move(entries);
    } else if (holds && (spelled == nullptr || !adapt || adapt(key, *spelled))) {
      if (spelled != nullptr) value = *spelled;
    } else {
      const auto note = notes.find(prefix_ + key);
      if (note != notes.end()) value = take_native(*note->second, key, note->second->value, adapt);
      if (Value* own = value ? nullptr : written_.find(key)) value = std::move(*own);
    }
    if (value) result.add(key, std::move(*value));
    written_.erase(key);
  }
  for (Member& member : written_.edit_members()) result.add(std::move(member.key), std::move(member.value));
  return result;
}

std::vector<const Fact*> give_up_choices(const Type& record, Tally& tally) {
  std::unordered_map<std::string_view, const Fact*> shared;
  for (const Choice& choice : record.choices) {
    shared[choice.name] = find(choice.facts, Feature::Description);
    tally.change(choice, Cause::ExclusivityDropped,
                 fmt::format("{} does not enforce that {} one alternative is set.", tally.target(),
                             choice.required ? "exactly" : "at most"));
  }
  std::vector<const Fact*> descriptions;
  descriptions.reserve(record.elements.size());
  for (const Element& element : record.elements) {
    const Fact* own = find(element.facts, Feature::Description);
    descriptions.push_back(own != nullptr || element.choice.empty() ? own : shared[element.choice]);
  }
  return descriptions;
}

}  // namespace coremodels::keyed
