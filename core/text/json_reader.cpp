#include <simdjson.h>

#include <iterator>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/json_comments.hpp"
#include "core/text/json_fault.hpp"
#include "core/text/json_selection.hpp"
#include "core/text/limits.hpp"
#include "core/text/peek.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace ondemand = simdjson::ondemand;

// A container's content waits on a stack until its size is known.
template <class Item>
std::vector<Item> take_from(std::vector<Item>& stack, std::size_t first) {
  const auto begin = stack.begin() + static_cast<std::ptrdiff_t>(first);
  std::vector<Item> taken(std::make_move_iterator(begin), std::make_move_iterator(stack.end()));
  stack.erase(begin, stack.end());
  return taken;
}

class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, Span start, RepeatedKeys* repeated, const JsonSelection* is_wanted = nullptr)
      : text_(text), start_(start), repeated_(repeated), is_wanted_(is_wanted) {}

  TreeBuilder(std::string_view text, Span start, const KnownObjects& known) : TreeBuilder(text, start, nullptr) {
    known_ = &known;
  }

  Value build(int most_levels = kMaxDepth) {
    depth_ = kMaxDepth - most_levels;
    // The library needs room after the text. Inside brackets, a root of any kind is read as other values are.
    padded_.reserve(text_.size() + 2 + simdjson::SIMDJSON_PADDING);
    padded_.append("[").append(text_).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::parser parser;
    if (parser.allocate(padded_.size(), std::min<std::size_t>(padded_.size(), kMaxStoredDepth) + 4) !=
        simdjson::SUCCESS)
      throw std::bad_alloc();
    ondemand::document document = checked(parser.iterate(padded_.data(), text_.size() + 2, padded_.size()));
    Value roots = read_items(checked(document.get_array()));
    const bool is_at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    if (roots.items().size() != 1 || !is_at_end) refuse_json(text_, start_);
    return std::move(roots.edit_items().front());
  }

 private:
  template <class Content>
  Content checked(simdjson::simdjson_result<Content> result) const {
    if (result.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (result.error() != simdjson::SUCCESS) refuse_json(text_, start_);
    return std::move(result).value_unsafe();
  }

  Span span_of(const char& token) const {
    return {start_.source, start_.offset + static_cast<std::size_t>(&token - padded_.data() - 1)};
  }

  Value read(ondemand::value value) {
    const std::string_view token = value.raw_json_token();
    const Span where = span_of(token.front());
    Value result = token.starts_with('{') || token.starts_with('[') ? read_container(value, token.front(), where)
                                                                    : read_scalar(value, token);
    result.where = where;
    return result;
  }

  Value read_container(ondemand::value& value, char bracket, Span where) {
    const DepthGuard guard(depth_, where);
    if (const Value* known = bracket == '{' ? known_at(where) : nullptr) return *known;
    return bracket == '{' ? read_members(checked(value.get_object())) : read_items(checked(value.get_array()));
  }

  const Value* known_at(Span where) const {
    constexpr std::size_t kLongest = 256;
    if (known_ == nullptr) return nullptr;
    const std::string_view ahead = text_.substr(where.offset - start_.offset, kLongest);
    const auto found = known_->find(ahead.substr(0, ahead.find('}') + 1));
    return found != known_->end() ? &found->second : nullptr;
  }

  Value read_scalar(ondemand::value& value, std::string_view token) const {
    if (token.starts_with('"')) return checked(value.get_string());
    token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
    if (token == "null") return {};
    if (token == "true" || token == "false") return token == "true";
    checked(value.get_double());
    return Value::number(token == "-0" ? "0" : std::string(token));
  }

  Value read_items(ondemand::array array) {
    const std::size_t first = items_.size();
    for (auto item : array) items_.push_back(read(checked(item)));
    return Value::array(take_from(items_, first));
  }

  Value read_members(ondemand::object object) {
    const std::size_t first = members_.size();
    for (auto entry : object) {
      ondemand::field field = checked(entry);
      const Span where = span_of(field.key().raw()[-1]);
      keys_.push_back(checked(field.unescaped_key()));
      if (is_wanted_ == nullptr || (*is_wanted_)(keys_))
        members_.push_back({std::string(keys_.back()), read(field.value()), where});
      keys_.pop_back();
    }
    Value result = Value::object(take_from(members_, first));
    keep_last_of_repeated_keys(result, repeated_);
    return result;
  }

  std::string_view text_;
  Span start_;
  RepeatedKeys* repeated_;
  const JsonSelection* is_wanted_;
  const KnownObjects* known_ = nullptr;
  std::string padded_;
  std::vector<std::string_view> keys_;
  std::vector<Value> items_;
  std::vector<Member> members_;
  int depth_ = 0;
};

// With blanks in their place, so that every offset stays.
std::string without_json_comments(const Source& source) {
  std::string text = source.text();
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_in_string = !is_in_string;
    if (is_in_string && text[at] == '\\') ++at;
    if (is_in_string || text[at] != '/' || !is_among(text[at + 1], "/*")) continue;
    const bool is_block = text[at + 1] == '*';
    const std::size_t end = is_block ? text.find("*/", at + 2) : end_of_line(text, at);
    if (end == std::string::npos) throw InputError({&source, at}, "The comment is never closed.");
    const std::size_t size = end + (is_block ? 2 : 0) - at;
    text.replace(at, size, size, ' ');
  }
  return text;
}

}  // namespace

Value parse_commented_json(const Source& source, RepeatedKeys* repeated) {
  return TreeBuilder(without_json_comments(source), {&source, 0}, repeated).build();
}

Value parse_json(const Source& source, RepeatedKeys* repeated) {
  if (std::optional<Value> peeked = take_peeked(source, true, repeated)) return std::move(*peeked);
  return parse_json(source, 0, source.text().size(), repeated);
}

Value parse_json(const Source& source, std::size_t begin, std::size_t end, RepeatedKeys* repeated) {
  return TreeBuilder(std::string_view(source.text()).substr(begin, end - begin), {&source, begin}, repeated).build();
}

Value parse_json(const Source& source, const JsonSelection& is_wanted) {
  return TreeBuilder(source.text(), {&source, 0}, nullptr, &is_wanted).build();
}

std::size_t end_of_object(std::string_view text, std::size_t at) {
  for (std::size_t depth = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      ++at;
      while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

Value parse_json_object(Span where, const KnownObjects& known) {
  const std::string_view text = where.source->text();
  return TreeBuilder(text.substr(0, end_of_object(text, where.offset)).substr(where.offset), where, known).build();
}

Value parse_stored_json(std::string_view text) { return TreeBuilder(text, {}, nullptr).build(kMaxStoredDepth); }

Value parse_stored_json(const Source& source, std::size_t begin, std::size_t end) {
  return TreeBuilder(std::string_view(source.text()).substr(begin, end - begin), {&source, begin}, nullptr)
      .build(kMaxStoredDepth);
}

}  // namespace coremodels
