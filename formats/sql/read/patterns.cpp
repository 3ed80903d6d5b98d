#include <array>
#include <charconv>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/read/values.hpp"

namespace coremodels::sql {
namespace {

constexpr std::string_view kSyntax = "^$\\.*+?()[]{}|/";

struct Respelling {
  std::string_view from;
  std::string_view to;
};
constexpr auto kOutsideClass = std::to_array<Respelling>({
    {"[^\\n\\r]", "."},
    {"\\A", "^"},
    {"\\z", "$"},
    {"\\Z", "$"},
    {"\\y", "\\b"},
    {"(?:", "(?:"},
    {"(?=", "(?="},
    {"(?!", "(?!"},
    {"(?<", "(?<"},
});
constexpr auto kInsideClass = std::to_array<Respelling>({
    {"[:digit:]", "0-9"},
    {"[:xdigit:]", "0-9A-Fa-f"},
    {"[:space:]", "\\s"},
    {"\\-", "\\-"},
});

bool is_syntax(char c) { return kSyntax.find(c) != std::string_view::npos; }

class Respeller {
 public:
  Respeller(std::string_view regex, const Dialect& dialect) : rest_(regex), engine_(dialect.regex) {}

  std::optional<std::string> run() {
    while (!rest_.empty()) {
      if (!respell(in_class_ ? std::span<const Respelling>(kInsideClass) : kOutsideClass) && !step())
        return std::nullopt;
    }
    return in_class_ ? std::nullopt : std::optional(out_);
  }

 private:
  bool respell(std::span<const Respelling> rows) {
    const auto row =
        std::find_if(rows.begin(), rows.end(), [&](const Respelling& one) { return rest_.starts_with(one.from); });
    return row != rows.end() && put(row->to, row->from.size());
  }

  bool put(std::string_view text, std::size_t in_place_of) {
    out_ += text;
    rest_.remove_prefix(in_place_of);
    return true;
  }
  bool copy(std::size_t size) { return put(rest_.substr(0, size), size); }

  bool step() {
    const std::string_view two = rest_.substr(0, 2);
    if (rest_[0] == '\\') return rest_.size() > 1 && escape(rest_[1]);
    if (in_class_) {
      in_class_ = rest_[0] != ']';
      const bool is_set = engine_.nests_classes ? rest_[0] == '[' || two == "&&" : is_one_of(two, {"[:", "[.", "[="});
      return !is_set && copy(1);
    }
    if (rest_[0] != '[') return !is_one_of(two, {"(?", "**", "*+", "++", "?+", "}+"}) && copy(1);
    in_class_ = true;
    copy(two == "[^" ? 2 : 1);
    return !rest_.starts_with(']') || put("\\]", 1);
  }

  bool escape(char letter) {
    if (letter == 'U' && rest_.size() >= 10) {
      unsigned code = 0;
      std::from_chars(&rest_[2], &rest_[2] + 8, code, 16);
      if (code <= 0xFFFF || code > 0x10FFFF) return false;
      append_code_point(out_, code);
      return put("", 10);
    }
    if (!is_letter(letter) && !is_digit(letter)) return is_syntax(letter) ? copy(2) : put(rest_.substr(1, 1), 2);
    return engine_.escapes.find(letter) != std::string_view::npos && copy(2);
  }

  std::string_view rest_;
  const Regex& engine_;
  bool in_class_ = false;
  std::string out_;
};

}  // namespace

std::optional<std::string> pattern_of_regex(std::string_view regex, const Dialect& dialect) {
  return Respeller(regex, dialect).run();
}

std::optional<std::string> pattern_of_like(std::string_view like, const Dialect& dialect) {
  const bool is_open_before = like.starts_with('%');
  const bool is_open_after = like.size() > 1 && like.ends_with('%');
  if (like.find('\\') != std::string_view::npos) return std::nullopt;
  like = like.substr(is_open_before ? 1 : 0);
  like.remove_suffix(is_open_after ? 1 : 0);
  std::string pattern = is_open_before ? "" : "^";
  bool in_class = false;
  for (const char c : like) {
    if (in_class || (c == '[' && dialect.has(Syntax::LikeClasses))) {
      in_class = c != ']';
      pattern += c;
    } else if (c == '%' || c == '_') {
      pattern += c == '%' ? "[\\s\\S]*" : "[\\s\\S]";
    } else {
      pattern.append(is_syntax(c) ? "\\" : "").push_back(c);
    }
  }
  if (in_class) return std::nullopt;
  return is_open_after ? pattern : pattern + "$";
}

bool is_blind_to_case(std::string_view pattern) {
  std::string rest(pattern);
  for (const std::string_view both :
       {"A-Za-z", "a-zA-Z", "A-Fa-f", "a-fA-F", "\\d", "\\D", "\\w", "\\W", "\\s", "\\S"}) {
    rest = replace_all(rest, both, "");
  }
  return std::none_of(rest.begin(), rest.end(), [](char c) { return is_letter(c) || !is_ascii(c); });
}

}  // namespace coremodels::sql
