#include <fmt/core.h>

#include <charconv>
#include <vector>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/write/clauses.hpp"

namespace coremodels::sql {
namespace {

class Translator {
 public:
  Translator(std::string_view pattern, const Regex& engine) : rest_(pattern), engine_(engine) {}

  std::optional<std::string> translate() {
    while (!rest_.empty()) {
      if (!step()) return std::nullopt;
    }
    return open_groups_.empty() ? std::optional(out_.empty() ? "^" : out_) : std::nullopt;
  }

 private:
  // One character, or a class escape spelled as the inside of brackets.
  struct Atom {
    char32_t code = 0;
    std::string_view set{};
    bool negated = false;
  };

  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool emit(std::string_view text, bool repeatable) {
    out_ += text;
    repeatable_ = repeatable;
    return true;
  }

  bool step() {
    if (accept("^")) return emit("^", false);
    if (accept("$")) return emit(engine_.end, false);
    if (accept("|")) return emit("|", false);
    if (accept(".")) return emit("[^\\n\\r]", true);  // Postgres's `.` matches line breaks
    if (accept("[")) return character_class();
    if (accept("(")) return open_group();
    if (accept(")")) return close_group();
    if (const std::string_view repeat = quantifier(); !repeat.empty()) {
      accept("?");  // laziness does not change whether there is a match
      return repeatable_ && counts_are_legal(repeat) && emit(repeat, false);
    }
    const std::optional<Atom> next = atom();
    if (!next) return false;
    if (next->set == "\\s") return emit(next->negated ? "\\S" : "\\s", true);
    if (!next->set.empty()) return emit(fmt::format("[{}{}]", next->negated ? "^" : "", next->set), true);
    return emit(spelled(next->code, "\\^$.|?*+()[]{}"), true);
  }

  std::string_view quantifier() {
    std::size_t size = is_one_of(rest_.substr(0, 1), {"*", "+", "?"}) ? 1 : 0;
    if (rest_.size() > 2 && rest_[0] == '{' && is_digit(rest_[1])) {
      std::size_t end = rest_.find_first_not_of("0123456789", 1);
      if (end < rest_.size() && rest_[end] == ',') end = rest_.find_first_not_of("0123456789", end + 1);
      if (end < rest_.size() && rest_[end] == '}') size = end + 1;
    }
    const std::string_view text = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return text;
  }

  bool counts_are_legal(std::string_view repeat) const {
    const int most = engine_.most_repeats;
    int previous = 0;
    for (const std::string& digits : split(repeat.substr(1, repeat.size() - 2), ',')) {
      int count = digits.empty() ? most : most + 1;
      std::from_chars(digits.data(), digits.data() + digits.size(), count);
      if (count > most || count < std::exchange(previous, count)) return false;
    }
    return true;
  }

  bool open_group() {
    constexpr std::size_t kDeepest = 50;
    for (const std::string_view look : {"?=", "?!", "?<=", "?<!"}) {
      if (!accept(look)) continue;
      open_groups_.push_back(false);
      return (engine_.looks_behind || look.size() < 3) && emit(fmt::format("({}", look), false);
    }
    const bool is_plain = accept("?:");
    if (rest_.starts_with("?<") && rest_.find('>') != std::string_view::npos) rest_.remove_prefix(rest_.find('>') + 1);
    open_groups_.push_back(true);
    return open_groups_.size() < kDeepest && emit(is_plain ? "(?:" : "(", false);
  }

  bool close_group() {
    if (open_groups_.empty()) return false;
    emit(")", open_groups_.back());
    open_groups_.pop_back();
    return true;
  }

  bool character_class() {
    constexpr std::string_view kSpecial = "\\[]^-";
    const std::string special = std::string(kSpecial) + (engine_.nests_classes ? "&:{}$" : "");
    std::string text = accept("^") ? "[^" : "[";
    if (rest_.starts_with(']')) return false;
    while (!accept("]")) {
      const std::optional<Atom> from = atom();
      if (!from || (from->negated && from->set != "\\s")) return false;
      text += from->set.empty() ? spelled(from->code, special) : from->negated ? "\\S" : std::string(from->set);
      if (!from->set.empty() || rest_.starts_with("-]") || !accept("-")) continue;
      const std::optional<Atom> to = atom();
      if (!to || !to->set.empty() || to->code < from->code) return false;
      text += "-" + spelled(to->code, special);
    }
    return emit(text + "]", true);
  }

  std::optional<Atom> atom() {
    const bool is_escape = accept("\\");
    if (rest_.empty()) return std::nullopt;
    const std::string_view first = first_characters(rest_, 1);
    rest_.remove_prefix(first.size());
    if (!is_escape || !(is_letter(first[0]) || is_digit(first[0]))) return Atom{code_points(first)[0]};
    // The servers' own \d and \w take the digits and letters of every script.
    switch (to_lower(first[0])) {
      case 'd': return Atom{0, "0-9", is_upper(first[0])};
      case 'w': return Atom{0, "A-Za-z0-9_", is_upper(first[0])};
      case 's': return Atom{0, "\\s", is_upper(first[0])};
      default: break;
    }
    const std::size_t control = std::string_view("tnvfr").find(first[0]);
    if (control != std::string_view::npos) return Atom{static_cast<char32_t>('\t' + control)};
    return first == "x" ? hex_code(2) : first == "u" ? hex_code(4) : std::nullopt;
  }

  std::optional<Atom> hex_code(std::size_t digits) {
    unsigned code = 0;
    const std::string_view text = rest_.substr(0, digits);
    if (std::from_chars(text.data(), text.data() + text.size(), code, 16).ptr != text.data() + digits)
      return std::nullopt;
    rest_.remove_prefix(digits);
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return is_surrogate ? std::nullopt : std::optional(Atom{code});
  }

  static std::string spelled(char32_t code, std::string_view special) {
    if (code == '\n' || code == '\r' || code == '\t') return code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    if (code > 0xFFFF) return fmt::format("\\U{:08X}", static_cast<unsigned>(code));
    if (code < 0x20 || (code >= 0x7F && code <= 0xA0)) return fmt::format("\\u{:04X}", static_cast<unsigned>(code));
    std::string text = code < 0x80 && special.find(static_cast<char>(code)) != std::string_view::npos ? "\\" : "";
    append_code_point(text, code);
    return text;
  }

  std::string_view rest_;
  const Regex& engine_;
  std::string out_;
  std::vector<bool> open_groups_;  // whether each may be repeated
  bool repeatable_ = false;
};

}  // namespace

std::optional<std::string> translate_pattern(std::string_view pattern, const Regex& engine) {
  return Translator(pattern, engine).translate();
}

}  // namespace coremodels::sql
