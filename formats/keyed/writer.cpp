#include "formats/keyed/writer.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "core/text/json.hpp"
#include "formats/keyed/reader.hpp"

namespace coremodels::keyed {
namespace {

bool is_native_key(const Fact& fact) {
  return fact.feature == Feature::NativeNote || fact.feature == Feature::NativeConstraint;
}

}  // namespace

Writer::Writer(const Facts& facts, bool is_native, Tally& tally, std::string prefix)
    : facts_(facts), tally_(tally), prefix_(std::move(prefix)) {
  const Fact* layout = is_native ? find(facts, Feature::Spelling, prefix_ + std::string(kLayout)) : nullptr;
  if (layout == nullptr) return;
  layout_ = &layout->value;
  for (const Fact& fact : facts) {
    if (fact.feature == Feature::Spelling && fact.value[kSays].is_string()) spelled_.insert(fact.value[kSays].text());
  }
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

Value Writer::entries_of(const std::string& key, const Admits& admits) {
  const std::string list = prefix_ + key;
  const std::string detail = list + ".";
  Value entries = Value::array();
  bool is_written = false;
  for (const Fact& fact : facts_) {
    if (fact.key == list) {
      const bool is_stand_in = fact.feature == Feature::Spelling;
      const Value& entry = is_stand_in ? fact.value[kAs] : fact.value;
      is_written = is_stand_in ? stated_.contains(fact.value[kSays].text()) : !admits || admits(key, entry);
      if (is_written) entries.push(entry);
    }
    if (is_written && (fact.key == list || fact.key.starts_with(detail))) tally_.keep(fact);
  }
  for (const Value& entry : written_[key].items()) entries.push(entry);
  return entries;
}

Value Writer::finish(const Admits& admits) {
  if (layout_ == nullptr) return std::move(written_);
  std::unordered_map<std::string_view, const Fact*> notes;
  for (const Fact& fact : facts_) {
    if (is_native_key(fact)) notes[fact.key] = &fact;
  }
  const auto is_admitted = [&](std::string_view key, const Value& value) { return !admits || admits(key, value); };
  Value result = Value::object();
  for (const auto& [key, form, where] : layout_->members()) {
    Value* own = written_.find(key);
    const Value* spelled = form.find(kAs);
    const bool holds = form.is_object() && canonical_json(form[kSays]) == canonical_json(written_[key]);
    const auto note = notes.find(prefix_ + key);
    if (form.is_true()) {
      if (Value entries = entries_of(key, admits); !entries.items().empty()) result.add(key, std::move(entries));
    } else if (holds && (spelled == nullptr || is_admitted(key, *spelled))) {
      if (spelled != nullptr) result.add(key, *spelled);
    } else if (note != notes.end() && is_admitted(key, note->second->value)) {
      result.add(key, note->second->value);
      tally_.keep(*note->second);
    } else if (own != nullptr) {
      result.add(key, std::move(*own));
    }
    written_.erase(key);
  }
  for (Member& member : written_.edit_members()) result.add(std::move(member.key), std::move(member.value));
  return result;
}

void give_up_choices(const Type& record, Tally& tally) {
  for (const Choice& choice : record.choices) {
    tally.change(choice, Cause::ExclusivityDropped,
                 fmt::format("{} does not enforce that {} one alternative is set.", tally.target(),
                             choice.required ? "exactly" : "at most"));
  }
}

const Fact* description_of(const Type& record, const Element& element) {
  const Fact* own = find(element.facts, Feature::Description);
  if (own != nullptr || element.choice.empty()) return own;
  for (const Choice& choice : record.choices) {
    if (choice.name == element.choice) return find(choice.facts, Feature::Description);
  }
  return nullptr;
}

}  // namespace coremodels::keyed
