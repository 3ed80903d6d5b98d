// An error is a change that breaks one of the rules of `buf breaking` which hold for its file.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/audit/evolution.hpp"
#include "core/compare/compare.hpp"
#include "core/text/strings.hpp"
#include "formats/protobuf/breaks.hpp"
#include "formats/protobuf/declarations.hpp"
#include "formats/protobuf/protobuf.hpp"
#include "formats/protobuf/rules.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

using Kind = Change::Kind;

// Generated code breaks whoever reads and whoever writes, so the mode makes no difference.
std::optional<Severity> weigh(Change& change, Compatibility /*mode*/, Severity /*usual*/) {
  const bool was_note = change.kind == Kind::NoteChanged;
  const std::optional<Break> found = break_of(change, change.type.before);
  if (!found) return std::nullopt;
  const std::string* rule = find_where(found->rules, [&](const std::string& one) { return Rules().has(one); });
  if (rule != nullptr) change.detail = trim(fmt::format("{} {} ({})", change.detail, found->advice, *rule));
  if (rule != nullptr || change.kind == Kind::NotCompared) return Severity::Error;
  const bool is_addition = change.kind == Kind::FieldAdded || change.kind == Kind::DatasetAdded;
  return is_addition || (was_note && change.kind == Kind::NoteChanged) ? Severity::Info : Severity::Warning;
}

}  // namespace

const Evolution kEvolution{
    .pairing = {.is_nominal = true},
    .normalise = spell_out_declarations,
    .weigh = weigh,
    .has_json_data = false,
};

}  // namespace coremodels::protobuf
