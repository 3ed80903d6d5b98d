#include "core/compare/pairing.hpp"

#include "core/compare/unread.hpp"

namespace coremodels {

Bearing usual_bearing(const Fact& fact) {
  using enum Feature;
  switch (fact.feature) {
    case Description:
    case Label:
    case Comment:
    case Examples:
    case Mapping:
    case Version:
    case Import:
    case Ignored:
    case Owner:
    case Mixin: return Bearing::None;
    // One that is missing is a finding whether it changed or not.
    case Spelling: {
      const Bearing own = UnreadPart::is(&fact) ? UnreadPart(fact).bearing() : Bearing::None;
      return own == Bearing::Missing ? Bearing::None : own;
    }
    case Deprecated:
    case Aliases:
    case Abstract:
    case Namespace:
    case NativeNote: return Bearing::Note;
    case Default:
    case Generated:
    case Service:
    case Extension:
    case Reserved: return Bearing::Definition;
    // A decoder keeps no value for what it knows to define nothing, such as rows and comments.
    case Unread: return fact.value.is_null() ? Bearing::None : Bearing::Unknown;
    default: return Bearing::Rule;
  }
}

}  // namespace coremodels
