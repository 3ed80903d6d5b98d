#include "core/model/naming.hpp"

#include <algorithm>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {

std::string NameScope::identity_of(std::string_view name) const {
  return rules_.identity ? rules_.identity(name) : std::string(name);
}

std::string NameScope::legal_form(std::string_view name) const {
  const auto legalise = [&](std::string_view text) {
    return rules_.legalise ? rules_.legalise(text) : std::string(text);
  };
  const std::string legal = legalise(name);
  return legal.size() <= rules_.max_bytes ? legal : legalise(first_bytes(legal, rules_.max_bytes));
}

std::string NameScope::claim(std::string_view wanted) {
  std::string base = legal_form(wanted);
  if (reserve(base)) return base;
  std::size_t& number = last_suffix_.try_emplace(identity_of(base), 1).first->second;
  while (true) {
    const std::string suffix = std::string(rules_.separator) + std::to_string(++number);
    std::string name = std::string(first_bytes(base, rules_.max_bytes - suffix.size())) + suffix;
    if (reserve(name)) return name;
  }
}

std::vector<std::string> NameScope::claim_all(const std::vector<NameRequest>& requests) {
  std::vector<std::string> names(requests.size());
  std::vector<bool> served(requests.size());
  for (std::size_t at = 0; at < requests.size(); ++at) {
    const NameRequest& request = requests[at];
    served[at] = !request.invented && legal_form(request.name) == request.name && reserve(request.name);
    if (served[at]) names[at] = request.name;
  }
  for (const bool invented : {false, true}) {
    for (std::size_t at = 0; at < requests.size(); ++at) {
      if (!served[at] && requests[at].invented == invented) names[at] = claim(requests[at].name);
    }
  }
  return names;
}

std::vector<NameRequest> requests_for(const std::vector<Element>& elements) {
  return collect<NameRequest>(elements, [](const Element& element) {
    return NameRequest{element.name, element.invented};
  });
}

std::vector<NameRequest> requests_for_flat_types(const Schema& schema, std::string_view separator) {
  std::unordered_map<std::string_view, int> bearers;
  for (const Type& type : schema.types) bearers[type.name] += type.anonymous ? 0 : 1;
  std::vector<NameRequest> requests;
  for (const Type& type : schema.types) {
    const bool shared = !type.anonymous && bearers[type.name] > 1 && !type.scope.empty();
    const bool steps_aside = shared && (type.enclosing || type.imported || schema.root != requests.size());
    const std::string prefix = type.scope.substr(type.scope.rfind('.') + 1) + std::string(separator);
    requests.push_back({steps_aside ? prefix + type.name : type.name, type.anonymous});
  }
  return requests;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character);
}

std::string to_word(std::string_view name) {
  std::string result;
  for (const char letter : without_accents(name)) {
    if (!is_continuation_byte(letter)) result += is_word_character(letter) ? letter : '_';
  }
  return result;
}

std::string to_identifier(std::string_view name) {
  const std::string word = to_word(name);
  return is_identifier(word) ? word : "_" + word;
}

std::string pascal_case(std::string_view name) {
  std::string result;
  bool starts_word = true;
  for (const char letter : name) {
    const bool in_word = is_letter(letter) || is_digit(letter) || !is_ascii(letter);
    if (in_word) result += starts_word ? to_upper(letter) : letter;
    starts_word = !in_word;
  }
  return result;
}

std::string snake_case(std::string_view name) {
  std::string result;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool follows_word = at > 0 && (is_lower(name[at - 1]) || is_digit(name[at - 1]));
    const bool ends_acronym = at > 0 && is_upper(name[at - 1]) && at + 1 < name.size() && is_lower(name[at + 1]);
    if (is_upper(name[at]) && (follows_word || ends_acronym)) result += '_';
    result += is_word_character(name[at]) || !is_ascii(name[at]) ? to_lower(name[at]) : '_';
  }
  return result;
}

std::string nested_type_name(std::string_view owner, std::string_view part) {
  // Deep nesting would give names that no target takes, so the outermost words are given up first.
  constexpr std::size_t kLongest = 48;
  const std::string tail = pascal_case(part);
  const std::string head = pascal_case(owner);
  std::size_t start = 0;
  while (start < head.size() &&
         (head.size() - start + tail.size() > kLongest || (start > 0 && !is_upper(head[start])))) {
    ++start;
  }
  return head.substr(start) + (tail.empty() ? "Field" : tail);
}

}  // namespace coremodels
