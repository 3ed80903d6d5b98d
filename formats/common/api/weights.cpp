#include "formats/common/api/weights.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/audit/evolution.hpp"
#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/endpoints.hpp"
#include "formats/common/api/security.hpp"

namespace coremodels::api {
namespace {

using Kind = Change::Kind;
using enum Severity;

Weight of_removal(const Type* endpoint) {
  const std::string sunset = endpoint != nullptr ? Endpoint(*endpoint).sunset : "";
  return {!sunset.empty() && sunset <= current_timestamp().substr(0, sunset.size()) ? Info : Error, kOperationRemoved};
}

Weight of_lost_field(const Change& change, Effect direction, const Type* endpoint) {
  const std::string_view role = role_of(*change.element.before);
  if (role == kMediaType || role == kSuccess || (role == kMessage && direction == kRequest))
    return of_removal(endpoint);
  if (role == kFailure) return {Info};
  const bool was_promised = direction == kResponse && change.element.before->required;
  return {was_promised || (change.effect & direction).any() ? Error : Warning};
}

Weight of_new_field(const Change& change, Effect direction) {
  const std::string_view role = role_of(*change.element.after);
  if (direction == kRequest) return {change.effect.tightens ? Error : Info};
  return {role == kMessage ? Error : role == kSuccess && change.element.after->name != "default" ? Warning : Info};
}

bool loses_an_item(const Value& before, const Value& after) {
  return !std::ranges::includes(after.texts(), before.texts());
}

Weight of_note(const Change& change, const std::string& key, Effect direction) {
  static const Value none;
  const Value& was = change.fact.before != nullptr ? change.fact.before->value : none;
  const Value& now = change.fact.after != nullptr ? change.fact.after->value : none;
  if (key == kSecurity) return is_tightened(was, now) ? Weight{Error, kSecurityTightened} : Weight{};
  if (is_one_of(key, {kServers, kTokenUrls})) return {loses_an_item(was, now) ? Warning : Info};
  if (key == kAllowances) return {direction == kRequest && loses_an_item(was, now) ? Error : Info};
  if (key == kSunset) return {now.is_string() && now.text() < was.text() ? Error : Info};
  if (key == kPartTypes) {
    const auto is_other = [&](const Member& part) {
      return now.find(part.key) != nullptr && now[part.key].text() != part.value.text();
    };
    return {std::ranges::any_of(was.members(), is_other) ? Error : Info};
  }
  if (key == kOperationId) return {was.is_null() ? Info : Warning};
  return {Error};
}

// All in a URL or a header is text.
bool takes_any_text(const Change& change) {
  const Element* parameter = change.element.after;
  return change.kind == Kind::TypeChanged && parameter != nullptr && role_of(*parameter) == kParameter &&
         parameter->shape.is(Primitive::String) && change.element.before->shape.is(Shape::Kind::Scalar) &&
         std::ranges::none_of(parameter->shape.facts, &Fact::is_constraint);
}

const std::string& key_of(const Change& change) {
  return (change.fact.before != nullptr ? change.fact.before : change.fact.after)->key;
}

void reword_field(const Change& change, Finding& finding) {
  const bool is_new = change.kind == Kind::FieldAdded;
  const Element& field = *(is_new ? change.element.after : change.element.before);
  const std::string_view role = role_of(field).empty() ? "field" : role_of(field);
  const bool is_turned = change.element.before != nullptr && change.element.after != nullptr;
  finding.message =
      is_turned ? fmt::format("The field is {} part of the {}.", is_new ? "now" : "no longer", finding.direction)
                : fmt::format("The {} is {}.", role, is_new ? "new" : "gone");
  if (is_new && finding.severity == Error && role != kMessage)
    finding.message.insert(finding.message.size() - 1, ", and required");
  if (!is_one_of(role, {"field", kParameter, kHeader})) finding.detail = finding.before = finding.after = "";
}

}  // namespace

Weight weigh(const Change& change, Effect direction, const Type* endpoint) {
  switch (change.kind) {
    case Kind::NotCompared: return {Error};
    case Kind::DatasetAdded: return {Info};
    case Kind::DatasetRemoved: return of_removal(endpoint);
    case Kind::FieldAdded: return of_new_field(change, direction);
    case Kind::FieldRemoved: return of_lost_field(change, direction, endpoint);
    default: break;
  }
  if (change.feature == Feature::Extension) return of_note(change, key_of(change), direction);
  if ((change.effect & direction).any()) return {direction == kRequest && takes_any_text(change) ? Info : Error};
  if (change.kind != Kind::DefinitionChanged || change.effect.any()) return {Info};
  return {change.feature == Feature::NativeNote && is_one_of(key_of(change), {"reply address", "correlationId"})
              ? Error
              : Warning};
}

void reword(const Change& change, Finding& finding) {
  if (change.kind == Kind::FieldAdded || change.kind == Kind::FieldRemoved) {
    reword_field(change, finding);
  } else if (change.kind == Kind::DatasetRemoved || change.kind == Kind::DatasetAdded) {
    if (!Endpoint::is(*(change.type.before != nullptr ? change.type.before : change.type.after))) return;
    finding.message = change.kind == Kind::DatasetAdded ? "The operation is new." : "The operation is gone.";
    finding.detail = change.kind == Kind::DatasetRemoved && finding.severity == Info ? "Its sunset has passed." : "";
  }
}

void restate(Change& change) {
  const Element* field = change.element.after;
  if (change.what == "field" && field != nullptr && !role_of(*field).empty()) change.what = role_of(*field);
  if (change.feature != Feature::Extension) return;
  change.what = key_of(change);
  if (change.what == kSecurity)
    change.text = {text_of_ways(change.fact.before->value), text_of_ways(change.fact.after->value)};
}

}  // namespace coremodels::api
