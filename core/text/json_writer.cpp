#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text/collections.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

enum class Layout : std::uint8_t { Pretty, Compact, Canonical };

class Writer {
 public:
  explicit Writer(Layout layout) : layout_(layout) {}

  std::string finish(const Value& value) {
    write(value);
    return std::move(out_);
  }

 private:
  void write(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::Null: out_ += "null"; break;
      case Value::Kind::Boolean: out_ += value.is_true() ? "true" : "false"; break;
      case Value::Kind::Number:
        out_ += layout_ == Layout::Canonical ? Number(value.text()).canonical() : value.text();
        break;
      case Value::Kind::String: append_json_string(out_, value.text()); break;
      case Value::Kind::Array: write_list('[', value.items(), ']', [&](const Value& item) { write(item); }); break;
      case Value::Kind::Object: write_object(value); break;
    }
  }

  void write_object(const Value& object) {
    const auto write_member = [&](const Member& member) {
      append_json_string(out_, member.key);
      out_ += layout_ == Layout::Pretty ? ": " : ":";
      write(member.value);
    };
    if (layout_ != Layout::Canonical) return write_list('{', object.members(), '}', write_member);
    auto members = collect<const Member*>(object.members(), [](const Member& member) { return &member; });
    std::sort(members.begin(), members.end(), [](const Member* a, const Member* b) { return a->key < b->key; });
    write_list('{', members, '}', [&](const Member* member) { write_member(*member); });
  }

  template <class Entries, class WriteEntry>
  void write_list(char open, const Entries& entries, char close, WriteEntry write_entry) {
    out_ += open;
    ++depth_;
    for (const auto& entry : entries) {
      if (&entry != entries.data()) out_ += ',';
      break_line();
      write_entry(entry);
    }
    --depth_;
    if (!entries.empty()) break_line();
    out_ += close;
  }

  void break_line() {
    if (layout_ == Layout::Pretty) out_.append(1, '\n').append(2 * depth_, ' ');
  }

  Layout layout_;
  std::size_t depth_ = 0;
  std::string out_;
};

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  static constexpr auto kIsEscaped = [] {
    std::array<bool, 256> table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte)
      table[byte] = byte == '"' || byte == '\\' || is_control(static_cast<char>(byte));
    return table;
  }();
  out += '"';
  while (true) {
    const auto* special = std::find_if(text.begin(), text.end(), [](unsigned char c) { return kIsEscaped[c]; });
    out += text.substr(0, static_cast<std::size_t>(special - text.begin()));
    if (special == text.end()) break;
    switch (*special) {
      case '"': out += "\\\""; break;
      case '\\': out += "\\\\"; break;
      case '\n': out += "\\n"; break;
      case '\r': out += "\\r"; break;
      case '\t': out += "\\t"; break;
      default: out += fmt::format("\\u{:04x}", static_cast<int>(*special));
    }
    text = {special + 1, text.end()};
  }
  out += '"';
}

std::string pretty_json(const Value& value) { return Writer(Layout::Pretty).finish(value) + '\n'; }
std::string compact_json(const Value& value) { return Writer(Layout::Compact).finish(value); }
std::string canonical_json(const Value& value) { return Writer(Layout::Canonical).finish(value); }

}  // namespace coremodels
