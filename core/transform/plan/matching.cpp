#include "core/transform/plan/matching.hpp"

#include <unordered_map>

#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

using Keys = std::vector<std::string>;
using KeysOf = Keys (*)(const Candidate&);

constexpr std::size_t kNone = SIZE_MAX;
constexpr std::size_t kSeveral = SIZE_MAX - 1;

Keys meanings_of(const Candidate& candidate) {
  Keys iris;
  for (const Fact& fact : *candidate.facts) {
    if (fact.feature == Feature::Mapping && fact.value.is_string()) iris.push_back(fact.value.text());
  }
  return iris;
}

Keys letters_of(const Candidate& candidate) {
  std::string letters = fold_case_and_accents(candidate.name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return {letters};
}

std::vector<KeysOf> rounds_for(const MatchRules& rules) {
  std::vector<KeysOf> rounds;
  if (rules.by_meaning) rounds.push_back(meanings_of);
  if (!rules.by_label) return rounds;
  rounds.push_back([](const Candidate& one) { return one.path.empty() ? Keys() : Keys{std::string(one.path)}; });
  rounds.push_back([](const Candidate& one) { return Keys{std::string(one.name)}; });
  if (rules.case_sensitive) return rounds;
  rounds.push_back([](const Candidate& one) { return Keys{fold_case_and_accents(one.name)}; });
  rounds.push_back(letters_of);
  return rounds;
}

std::size_t merged(std::size_t known, std::size_t more) {
  return known == kNone || known == more ? more : more == kNone ? known : kSeveral;
}

// The keys of the candidates that are still free, and who has each.
struct Index {
  Index(const std::vector<Candidate>& candidates, const std::vector<bool>& is_taken, KeysOf keys_of)
      : keys(candidates.size()) {
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      if (!is_taken[at]) keys[at] = keys_of(candidates[at]);
      for (const std::string& key : keys[at]) {
        std::size_t& owner = owners.try_emplace(key, kNone).first->second;
        owner = merged(owner, at);
      }
    }
  }

  std::size_t owner_of(const Keys& wanted) const {
    std::size_t owner = kNone;
    for (const std::string& key : wanted) {
      if (const auto found = owners.find(key); found != owners.end()) owner = merged(owner, found->second);
    }
    return owner;
  }

  std::vector<Keys> keys;
  std::unordered_map<std::string_view, std::size_t> owners;
};

}  // namespace

std::vector<Match> match(const std::vector<Candidate>& sources, const std::vector<Candidate>& targets,
                         const MatchRules& rules) {
  std::vector<Match> matches(sources.size());
  std::vector<bool> source_is_taken(sources.size());
  std::vector<bool> target_is_taken(targets.size());
  for (const KeysOf keys_of : rounds_for(rules)) {
    const Index free_sources(sources, source_is_taken, keys_of);
    const Index free_targets(targets, target_is_taken, keys_of);
    for (std::size_t at = 0; at < sources.size(); ++at) {
      const std::size_t target = free_targets.owner_of(free_sources.keys[at]);
      if (target == kNone) continue;
      matches[at].is_ambiguous = target == kSeveral || free_sources.owner_of(free_targets.keys[target]) != at;
      if (matches[at].is_ambiguous) continue;
      matches[at].target = target;
      source_is_taken[at] = target_is_taken[target] = true;
    }
  }
  return matches;
}

}  // namespace coremodels
