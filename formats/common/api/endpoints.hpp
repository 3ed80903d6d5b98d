#pragma once

#include <string_view>

#include "core/compare/change.hpp"
#include "core/model/estate.hpp"

// Operations as the comparison sees them. Each becomes a dataset: a record of `parameters`, `body` and a field for each
// status. Parts that are one on the wire get one name on both sides, and all else is a note.
namespace coremodels::api {

// A direction is the effect that breaks it.
constexpr Effect kRequest = kTightens;
constexpr Effect kResponse = kRelaxes;
// The directions in which a field of this shape goes, by `readOnly` and `writeOnly`.
Effect directions_of(const Shape& shape);

// What a field of such a record is; empty for a field of any other.
std::string_view role_of(const Element& field);
constexpr std::string_view kParameter = "parameter";
constexpr std::string_view kHeader = "header";
constexpr std::string_view kBody = "body";
constexpr std::string_view kMediaType = "media type";
constexpr std::string_view kMessage = "message";
constexpr std::string_view kSuccess = "success status";
constexpr std::string_view kFailure = "status";

// The keys of the notes, which are of Feature::Extension.
constexpr const char* kPlace = "place";
constexpr const char* kStyle = "style";
constexpr const char* kContentType = "content type";
constexpr const char* kPartTypes = "media type of each part";
constexpr const char* kSecurity = "security";
constexpr const char* kServers = "list of servers";
constexpr const char* kTokenUrls = "list of token URLs";
constexpr const char* kAllowances = "list of allowances";
constexpr const char* kOperationId = "operationId";
constexpr const char* kSunset = "sunset";

// What is known of an operation's dataset.
struct Endpoint {
  static bool is(const Type& dataset);
  explicit Endpoint(const Type& dataset);

  Effect direction;      // of its request
  std::string sunset{};  // its date, if it is deprecated
};

void add_endpoints(Estate& before, Estate& after);

}  // namespace coremodels::api
