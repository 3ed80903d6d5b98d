#include "formats/protobuf/printer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/facts/reservation.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/accounting.hpp"
#include "formats/protobuf/lexer.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

std::string option_text(const Fact& fact, bool is_native) {
  if (fact.feature == Feature::Deprecated) return "deprecated = true";
  const bool is_option =
      is_native && (fact.feature == Feature::NativeNote || (fact.feature == Feature::Spelling && fact.key == kDefault));
  return is_option ? fmt::format("{} = {}", fact.key, fact.value.text()) : "";
}

// `most` is written as `max`.
std::string ranges_text(const Fact& fact, bool has_bare_names, std::optional<std::int64_t> most = std::nullopt) {
  std::vector<std::string> parts;
  for (const auto& [name, first, last] : reservations_in(fact)) {
    if (name) parts.push_back(has_bare_names ? *name : string_literal(*name));
    if (!name)
      parts.push_back(std::to_string(first) + (last == most    ? " to max"
                                               : first == last ? ""
                                                               : fmt::format(" to {}", last)));
  }
  return join(parts, ", ");
}

std::string stored_option(const Value& statement) {
  return fmt::format("{} = {}", statement["option"].text(), statement["value"].text());
}

Block stored_block(const Value& statements, const Phrasing& phrasing = {});

std::string method_text(const Value& method) {
  const auto side = [&](const std::string& name) {
    return (method[name + "Stream"].is_true() ? "stream " : "") + method[name].text();
  };
  const std::string head =
      fmt::format("rpc {}({}) returns ({})", method["rpc"].text(), side("request"), side("response"));
  return method["body"].is_array() ? stored_block(method["body"]).braced(head) : head + ";\n";
}

std::string stored_options(const Value& owner) { return bracketed(collect(owner["options"].items(), stored_option)); }

std::string extension_field_text(const Value& field, const Phrasing& phrasing) {
  const std::string label = field["label"].text().empty() ? "" : field["label"].text() + " ";
  const std::string& type = field["type"].text();
  const std::string rest = fmt::format(" = {}{}", field["number"].text(), stored_options(field));
  if (field[kGroup].is_true()) return phrasing.group(type, fmt::format("{}group {}{}", label, type, rest));
  return fmt::format("{}{} {}{};\n", label, type, field["field"].text(), rest);
}

Block stored_block(const Value& statements, const Phrasing& phrasing) {
  Block block;
  for (const Value& statement : statements.items()) {
    if (statement["comment"].is_string()) {
      block.add({}, comment_lines(statement["comment"].text()), Block::Spacing::JoinsNext);
    } else if (statement["option"].is_string()) {
      block.add({}, fmt::format("option {};\n", stored_option(statement)));
    } else {
      block.add({}, statement["rpc"].is_string() ? method_text(statement) : extension_field_text(statement, phrasing));
    }
  }
  return block;
}

}  // namespace

void Block::add(Span where, std::string text, Spacing spacing) {
  statements_.push_back({where.offset, std::move(text), spacing});
}

void Block::sort_as_in_source() {
  std::ranges::stable_sort(statements_, [](const Statement& a, const Statement& b) { return a.offset < b.offset; });
}

std::string Block::text() const {
  std::string text;
  Spacing previous = Spacing::JoinsNext;
  for (const Statement& statement : statements_) {
    const bool stands_apart =
        previous == Spacing::Apart || statement.spacing != Spacing::Tight || statement.text.starts_with("//");
    if (stands_apart && previous != Spacing::JoinsNext) text += '\n';
    text += statement.text;
    previous = statement.spacing;
  }
  return text;
}

std::string Block::braced(std::string_view head, std::string_view trailing_comment) const {
  if (statements_.empty() && trailing_comment.empty()) return fmt::format("{} {{}}\n", head);
  std::string result = fmt::format("{} {{{}\n", head, trailing_comment);
  std::vector<std::string> lines = split(text(), '\n');
  lines.pop_back();
  for (const std::string& line : lines) result.append(line.empty() ? "" : "  ").append(line).append("\n");
  return result + "}\n";
}

std::string comment_lines(std::string_view text) {
  std::string result;
  for (const std::string& line : lines_of(text)) {
    result += line.empty() ? "//\n" : "// " + printable(replace_all(line, "\t", "    ")) + "\n";
  }
  return result;
}

Comments take_comments(const Facts& facts, std::string_view name, Tally& tally) {
  std::string leading = take_documentation(facts, name, tally);
  std::string trailing;
  if (const Fact* comment = find(facts, Feature::Comment, kTrailing)) {
    trailing = comment->value.text();
    tally.keep(*comment);
  } else if (find(facts, Feature::Spelling, kTrailing) != nullptr && leading.find('\n') == std::string::npos) {
    std::swap(leading, trailing);
  }
  return {leading.empty() ? "" : comment_lines(leading),
          trailing.empty() ? "" : "  // " + printable(replace_all(trailing, "\n", " "))};
}

std::vector<std::string> take_options(const Facts& facts, bool is_native, Tally& tally) {
  std::vector<std::string> options;
  for (const Fact& fact : facts) {
    std::string option = option_text(fact, is_native);
    if (option.empty()) continue;
    options.push_back(std::move(option));
    tally.keep(fact);
  }
  return options;
}

std::string bracketed(const std::vector<std::string>& options) {
  return options.empty() ? "" : " [" + join(options, ", ") + "]";
}

std::string service_text(const Fact& service, const std::string& name, const std::vector<std::string>& messages) {
  Block body;
  auto message = messages.begin();
  for (Value method : service.value["body"].items()) {
    for (const char* side : {"request", "response"}) method.slot(side) = *message++;
    const std::string& about = method["about"].text();
    body.add({}, (about.empty() ? "" : comment_lines(about)) + method_text(method));
  }
  return stored_block(service.value["comments"]).text() + body.braced("service " + name);
}

void add_statements(const Facts& facts, const Phrasing& phrasing, Block& block, Tally& tally) {
  const bool is_native = phrasing.is_native;
  using Spacing = Block::Spacing;
  for (const Fact& fact : facts) {
    if (const std::string option = option_text(fact, is_native); !option.empty()) {
      block.add(fact.where, fmt::format("option {};\n", option));
    } else if (fact.feature == Feature::Comment && fact.key != kTrailing) {
      block.add(fact.where, comment_lines(fact.value.text()), fact.key.empty() ? Spacing::Apart : Spacing::JoinsNext);
    } else if (fact.feature == Feature::Reserved) {
      block.add(fact.where, fmt::format("reserved {};\n", ranges_text(fact, phrasing.is_edition)));
    } else if (is_native && fact.feature == Feature::Service) {
      const std::string service = stored_block(fact.value["body"]).braced("service " + fact.key);
      block.add(fact.where, stored_block(fact.value["comments"]).text() + service, Spacing::Apart);
    } else if (is_native && fact.feature == Feature::Extension && fact.key == kRange) {
      const std::string ranges = ranges_text({Feature::Reserved, fact.value["numbers"], {}}, false, kLastFieldNumber);
      block.add(fact.where, fmt::format("extensions {}{};\n", ranges, stored_options(fact.value)));
    } else if (is_native && fact.feature == Feature::Extension) {
      block.add(fact.where, stored_block(fact.value["body"], phrasing).braced("extend " + fact.value["extends"].text()),
                Spacing::Apart);
    } else {
      continue;
    }
    tally.keep(fact);
  }
}

}  // namespace coremodels::protobuf
