#include "formats/synapse/identifier.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::synapse {
namespace {

constexpr std::size_t kLongest = 250;
constexpr std::size_t kShortestOrganisation = 6;
constexpr std::string_view kPlaceholderOrganisation = "example.org";
constexpr std::string_view kRegistry = "/repo/v1/schema/type/registered/";

bool is_alphanumeric(char letter) { return is_letter(letter) || is_digit(letter); }

bool is_whole_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit) && (text.size() == 1 || text[0] != '0');
}

bool is_word(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_alphanumeric); }

template <class Test>
bool each_segment(std::string_view text, Test test) {
  const std::vector<std::string> segments = split(text, '.');
  return !text.empty() && !text.ends_with('.') && std::ranges::all_of(segments, test);
}

// Each of these returns what is wrong, or nothing.
std::string_view fault_of_name(std::string_view name) {
  if (name.size() > kLongest) return "it has more than 250 characters";
  if (each_segment(name, [](std::string_view segment) { return is_word(segment) && is_letter(segment[0]); })) return "";
  return "use letters and digits, in parts that start with a letter and are joined by dots";
}

std::string_view fault_of_organisation(std::string_view name) {
  if (name.size() < kShortestOrganisation) return "it has fewer than 6 characters";
  if (lower_case(name).find("sagebionetwork") != std::string::npos) return "'sagebionetwork' is reserved";
  return fault_of_name(name);
}

std::string_view fault_of_version(std::string_view version) {
  if (version.size() > kLongest) return "it has more than 250 characters";
  const auto cut_suffix = [&](char mark, auto test) {
    const std::size_t at = version.find(mark);
    const bool is_legal = at == std::string_view::npos || each_segment(version.substr(at + 1), test);
    version = version.substr(0, at);
    return is_legal;
  };
  const auto is_release_part = [](std::string_view part) {
    return std::ranges::all_of(part, is_digit) ? is_whole_number(part) : is_word(part);
  };
  const bool is_legal = cut_suffix('+', is_word) && cut_suffix('-', is_release_part) &&
                        std::count(version.begin(), version.end(), '.') == 2 && each_segment(version, is_whole_number);
  return is_legal ? "" : "use major.minor.patch with no leading zeros, such as 1.0.0";
}

std::string legal_name(std::string_view title) {
  if (fault_of_name(title).empty()) return std::string(title);
  std::string name = pascal_case(without_accents(title));
  std::erase_if(name, [](char letter) { return !is_alphanumeric(letter); });
  if (name.empty() || !is_letter(name[0])) name.insert(0, "Schema");
  return name.substr(0, kLongest);
}

using Check = std::string_view (*)(std::string_view);

// Empty if the part is neither given nor legal in the schema.
std::string take_part(std::string_view noun, const std::string& given, const Fact* own, Check check, Tally& tally) {
  if (const std::string_view fault = given.empty() ? "" : check(given); !fault.empty()) {
    throw InputError(fmt::format("'{}' is not a legal Synapse {}: {}.", abbreviate(given, 80), noun, fault));
  }
  if (own == nullptr || !check(own->value.text()).empty() || (!given.empty() && !own->value.is_text(given))) {
    return given;
  }
  tally.keep(*own);
  return own->value.text();
}

// The parts of an id, bare or behind the registry's address. A file's name can look like one, and is not taken for it.
std::optional<Registration> parts_of(std::string_view id) {
  if (const std::size_t at = id.find(kRegistry); at != std::string_view::npos) id.remove_prefix(at + kRegistry.size());
  const std::vector<std::string> words = split(id, '-');
  if (words.size() < 2 || id.ends_with(".json") || id.ends_with(".yaml") || id.ends_with(".yml")) return std::nullopt;
  Registration parts{words[0], words[1], join({words.begin() + 2, words.end()}, "-")};
  const bool is_legal = parts.organisation.size() >= kShortestOrganisation &&
                        fault_of_name(parts.organisation).empty() && fault_of_name(parts.name).empty() &&
                        (words.size() == 2 || fault_of_version(parts.version).empty());
  return is_legal ? std::optional(std::move(parts)) : std::nullopt;
}

const Fact* find_on_root(const Schema& schema, Feature feature, std::string_view key) {
  const Fact* fact = find(schema.facts, feature, key);
  if (fact != nullptr || !schema.root) return fact;
  const Type& root = schema.types[*schema.root];
  fact = find(root.facts, feature, key);
  return fact != nullptr ? fact : find(root.aliased.facts, feature, key);
}

}  // namespace

Identifier::Identifier(const Registration& given, const Schema& schema, std::string_view title, Tally& tally) {
  const Fact* space = find_on_root(schema, Feature::Namespace, "");
  parts_.organisation = take_part("organisation", given.organisation, space, fault_of_organisation, tally);
  parts_.name = take_part("schema name", given.name, nullptr, fault_of_name, tally);
  parts_.version = take_part("version", given.version, find(schema.facts, Feature::Version), fault_of_version, tally);

  const Fact* id = find_on_root(schema, Feature::NativeNote, "$id");
  const std::optional<Registration> own = id != nullptr ? parts_of(id->value.text()) : std::nullopt;
  was_registered_ = own.has_value();
  if (own) {
    if (parts_.organisation.empty() && fault_of_organisation(own->organisation).empty()) {
      parts_.organisation = own->organisation;
    }
    if (parts_.name.empty()) parts_.name = own->name;
    if (parts_.version.empty()) parts_.version = own->version;
    if (parts_.organisation == own->organisation && parts_.name == own->name && parts_.version == own->version) {
      tally.keep(*id);
    }
  }
  if (parts_.organisation.empty()) parts_.organisation = kPlaceholderOrganisation;
  if (parts_.name.empty()) parts_.name = legal_name(title);
}

std::string Identifier::text() const {
  return fmt::format("{}-{}{}{}", parts_.organisation, parts_.name, parts_.version.empty() ? "" : "-", parts_.version);
}

bool Identifier::may_refer_to(std::string_view reference) const {
  const std::optional<Registration> other = parts_of(reference);
  if (!other || (!was_registered_ && reference.find(kRegistry) == std::string_view::npos)) return false;
  return parts_.version.empty() || !other->version.empty();  // a version must not change with what it refers to
}

}  // namespace coremodels::synapse
