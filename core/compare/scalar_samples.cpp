// Numbers and texts on the edges of rules.
#include <algorithm>
#include <set>

#include "core/compare/ranges.hpp"
#include "core/compare/samples.hpp"
#include "core/model/literals.hpp"
#include "core/model/regex.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::comparison {
namespace {

constexpr std::size_t kLongestText = 2000;
constexpr std::string_view kLetters = "aA0Z7-_. ";

void add_numbers_near(const Number& centre, std::vector<Value>& samples) {
  constexpr int kReach = 12;
  const std::string digits = centre.plain().value_or(centre.canonical());
  samples.push_back(Value::number(digits));
  const std::optional<std::int64_t> whole =
      centre.integer_digits() < 19 ? Value::number(digits.substr(0, digits.find('.'))).integer() : std::nullopt;
  if (!whole) return samples.push_back(Value::number(centre.times_power_of_ten(1).canonical()));
  for (int step = 0; step <= kReach; ++step) samples.insert(samples.end(), {*whole + step, *whole - step});
  for (const std::int64_t near : {*whole, *whole - 1, *whole + 1}) {
    for (const char* fraction : {".5", ".001", ".0000001"})
      samples.push_back(Value::number(std::to_string(near) + fraction));
  }
}

std::vector<Value> numbers_for(const std::vector<const Branch*>& branches) {
  std::vector<Value> samples{1, 0};
  for (const Branch* branch : branches) {
    for (const Feature feature : limits_of(Sort::Number)) {
      if (const OptionalLimit limit = stated_limit(branch->facts, feature)) add_numbers_near(limit->value, samples);
    }
    for (const Reached<Fact>& fact : branch->facts) {
      if (fact->feature == Feature::MultipleOf && fact->value.is_number()) samples.push_back(fact->value);
    }
  }
  add_numbers_near(Number("0"), samples);
  for (const Branch* branch : branches) {
    const Range range = range_of(branch->scalar);
    for (const std::optional<Number>& end : {range.greatest, range.least}) {
      if (end) add_numbers_near(*end, samples);
    }
  }
  return samples;
}

std::vector<Value> texts_for(Side& side, const std::vector<const Branch*>& branches) {
  const Branch& own = *branches.front();
  std::vector<Value> samples;
  if (!sample_of(own.scalar).empty()) samples.emplace_back(sample_of(own.scalar));
  std::vector<std::size_t> sizes = sizes_near_limits(branches, kLongestText);
  std::rotate(sizes.begin(), sizes.begin() + 1, sizes.end());  // the empty text says least
  for (const Reached<Fact>& fact : own.facts) {
    if (fact->feature == Feature::Format && !sample_of_format(fact->value.text()).empty())
      samples.emplace_back(sample_of_format(fact->value.text()));
    if (fact->feature != Feature::Pattern) continue;
    const std::size_t shortest = count_characters(spell_match(side, fact->value.text(), 0));
    for (const std::size_t size : sizes)
      samples.emplace_back(spell_match(side, fact->value.text(), size - std::min(size, shortest)));
    samples.emplace_back(spell_match(side, fact->value.text(), 0) + "-");
    for (const std::size_t size : sizes)
      samples.emplace_back(spell_match(side, fact->value.text(), 0) +
                           std::string(size - std::min(size, shortest), '-'));
  }
  for (const char letter : kLetters) {
    for (const std::size_t size : sizes) samples.emplace_back(std::string(size, letter));
  }
  return samples;
}

// Writes one match of a pattern: the first of each alternation, with the fewest repeats but for `extra` characters.
class Speller {
 public:
  Speller(Side& side, const std::string& pattern, std::size_t extra)
      : side_(side), tokens_(regex::scan(pattern)), extra_(extra) {}

  std::string run() {
    const std::string text = sequence(0);
    return text + std::string(extra_, 'a');  // where no repeat took them, the end may not be anchored
  }

 private:
  std::string sequence(int depth) {
    constexpr int kDeepest = 50;
    std::string text;
    bool is_first = true;
    while (at_ < tokens_.size() && !tokens_[at_].is(regex::Token::Kind::GroupEnd) && text.size() <= kLongestText &&
           depth < kDeepest) {
      if (tokens_[at_].is(regex::Token::Kind::Alternation)) is_first = false;
      const std::string piece = repeated(atom(depth), is_first);
      if (is_first) text += piece;
    }
    return text;
  }

  std::string atom(int depth) {
    const regex::Token& token = tokens_[at_++];
    std::string text;
    if (token.opens_group()) {
      text = sequence(depth + 1);
      ++at_;
      return token.is(regex::Token::Kind::LookAround) ? "" : text;
    }
    if (token.is(regex::Token::Kind::Character)) append_code_point(text, token.code);
    if (token.is(regex::Token::Kind::Dot) || token.is(regex::Token::Kind::Set) ||
        token.is(regex::Token::Kind::Property))
      return member_of(std::string(token.text), "");
    if (!token.is(regex::Token::Kind::Class)) return text;
    std::string set(token.text);
    for (bool is_closed = false; at_ < tokens_.size() && !is_closed; ++at_) {
      set += tokens_[at_].text;
      is_closed = tokens_[at_].is(regex::Token::Kind::ClassEnd);
      if (text.empty() && tokens_[at_].is(regex::Token::Kind::Character)) append_code_point(text, tokens_[at_].code);
    }
    return member_of(set, text);
  }

  std::string member_of(const std::string& set, const std::string& otherwise) {
    for (const char letter : kLetters) {
      if (side_.matches(set, std::string(1, letter)) == Fit::Yes) return {letter};
    }
    return otherwise;
  }

  std::string repeated(const std::string& piece, bool is_written) {
    if (at_ >= tokens_.size() || !tokens_[at_].is(regex::Token::Kind::Quantifier)) return piece;
    const regex::Token& quantifier = tokens_[at_++];
    const std::size_t size = count_characters(piece);
    std::string text;
    for (std::int64_t count = 0; size > 0 && count < quantifier.most.value_or(INT64_MAX) && text.size() <= kLongestText;
         ++count) {
      if (count >= quantifier.least && (!is_written || extra_ < size)) break;
      if (count >= quantifier.least) extra_ -= size;
      text += piece;
    }
    return text;
  }

  Side& side_;
  std::vector<regex::Token> tokens_;
  std::size_t extra_;
  std::size_t at_ = 0;
};

}  // namespace

std::string spell_match(Side& side, const std::string& pattern, std::size_t extra) {
  return Speller(side, pattern, extra).run();
}

std::vector<std::size_t> sizes_near_limits(const std::vector<const Branch*>& branches, std::size_t most) {
  std::set<std::size_t> sizes{0, 1, 2};
  for (const Branch* branch : branches) {
    for (const Feature feature : limits_of(branch->sort)) {
      const OptionalLimit limit = stated_limit(branch->facts, feature);
      const auto size = static_cast<std::size_t>(limit ? limit->fact->value.integer().value_or(0) : 0);
      if (size > 0 && size < most) sizes.insert({size - 1, size, size + 1});
    }
  }
  return {sizes.begin(), sizes.end()};
}

std::vector<Value> scalar_samples(Side& side, const Branch& branch, const std::vector<const Branch*>& neighbours) {
  std::vector<const Branch*> branches{&branch};
  branches.insert(branches.end(), neighbours.begin(), neighbours.end());
  return branch.sort == Sort::Number ? numbers_for(branches) : texts_for(side, branches);
}

}  // namespace coremodels::comparison
