// Makes a fact of each channel and direction, in the terms of version 3: the application sends, or receives.
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/asyncapi/asyncapi.hpp"
#include "formats/asyncapi/messages.hpp"
#include "formats/common/api/description.hpp"
#include "formats/common/repeated_keys.hpp"

namespace coremodels::asyncapi {
namespace {

using api::Operation;
using Kind = Value::Kind;

std::string last_step(const Value& reference) {
  return reference["$ref"].text().substr(reference["$ref"].text().rfind('/') + 1);
}

class Decoder {
 public:
  Decoder(const Value& root, DecodeContext& context, Schema& schema)
      : root_(root),
        schema_(schema),
        schemas_(schema, root, context, jsonschema::Draft::V7),
        messages_(root, schemas_, context, schema) {}

  void run() {
    api::read_heading(
        root_,
        {"asyncapi", "channels", "operations", "defaultContentType", "components/schemas", "components/messages",
         "components/channels", "components/operations", "components/parameters", "components/messageTraits",
         "components/operationTraits", "components/replies", "components/correlationIds"},
        schema_);
    const Value& components = object(root_["components"], "'components'");
    messages_.read_named_schemas(object(components["schemas"], "'schemas'"));
    for (const Member& entry : object(components["messages"], "'messages'").members()) {
      std::vector<api::Content> unused;
      add_message(entry.value, entry.key, unused);
    }
    const bool is_version_2 = root_["asyncapi"].text().starts_with('2');
    const Value& channels = object(root_["channels"], "'channels'");
    for (const Member& entry : channels.members()) keys_[&object(entry.value, "A channel")] = entry.key;
    for (const Member& entry : object(root_["operations"], "'operations'").members()) read_operation(entry);
    for (const Member& entry : channels.members()) {
      const Value& channel = object(entry.value, "A channel");
      if (is_version_2) read_channel_of_version_2(entry, channel);
      if (used_.contains(address_of(channel, entry.key))) continue;
      start("CHANNEL", channel, entry.key, entry.where);
      messages_of(channel, {});
    }
    for (Operation& operation : operations_) schema_.facts.push_back(std::move(operation).to_fact());
    schemas_.finish();
  }

 private:
  // Behind any reference; empty if there is none.
  const Value& object(const Value& node, std::string_view what) {
    const Value* found = schemas_.resolve(node);
    api::require(found != nullptr ? *found : none_, Kind::Object, what);
    return found != nullptr ? *found : none_;
  }

  static std::string address_of(const Value& channel, const std::string& key) {
    return channel["address"].is_string() ? channel["address"].text() : key;
  }

  // Operations of one direction on one address are one to whoever is at the other end.
  Operation& start(const std::string& method, const Value& channel, const std::string& key, Span where) {
    const std::string address = *used_.insert(address_of(channel, key)).first;
    const auto [place, is_new] = places_.try_emplace({method, address}, operations_.size());
    if (!is_new) return operations_[place->second];
    Operation& operation = operations_.emplace_back(Operation{{where}, method, address});
    operation.is_of_messages = true;
    operation.is_outbound = method == "SEND";
    operation.rest = api::rest_of(
        channel, {"address", "messages", "parameters", "servers", "publish", "subscribe", "bindings", "deprecated"});
    operation.is_deprecated = channel["deprecated"].is_true();
    if (const Value& bindings = object(channel["bindings"], "'bindings'"); bindings.is_object())
      operation.rest.add("channel bindings", bindings);
    for (const Member& entry : channel["parameters"].members()) {
      const Value& parameter = object(entry.value, "A parameter");
      Value text = api::rest_of(parameter, {"location", "schema"});
      text.where = entry.where;
      text.slot("type") = "string";
      const Value& schema = parameter["schema"].is_null() ? schemas_.keep(std::move(text)) : parameter["schema"];
      operation.parameters.push_back({{entry.where},
                                      entry.key,
                                      "path",
                                      true,
                                      "simple",
                                      false,
                                      "",
                                      schemas_.read(schema, nested_type_name(pascal_case(key), entry.key))});
    }
    add_servers(channel, operation);
    return operation;
  }

  // With none named, a channel is on all. Any one of them will do, and each has its own security.
  void add_servers(const Value& channel, Operation& operation) {
    const Value& all = object(root_["servers"], "'servers'");
    std::vector<const Value*> servers;
    for (const Value& named : channel["servers"].items())
      servers.push_back(&object(named.is_string() ? all[named.text()] : named, "A server"));
    for (const Member& entry : servers.empty() ? std::span(all.members()) : std::span<const Member>())
      servers.push_back(&object(entry.value, "A server"));
    operation.servers.where = all.where;
    for (const Value* found : servers) {
      const Value& server = *found;
      const std::string url =
          server["url"].is_string() ? server["url"].text() : server["host"].text() + server["pathname"].text();
      operation.servers.push(Value::object(
          {{"url",
            url.find("://") != std::string::npos ? url : fmt::format("{}://{}", server["protocol"].text(), url)}}));
      const api::Security own = security_of(server["security"]);
      if (own.alternatives.empty()) operation.security.alternatives.emplace_back();
      if (!own.alternatives.empty()) operation.security.where = own.where;
      std::ranges::copy(own.alternatives, std::back_inserter(operation.security.alternatives));
    }
  }

  api::Security security_of(const Value& requirements) {
    api::Security security{requirements.where};
    for (const Value& requirement : requirements.items()) {
      std::vector<api::Credential>& together = security.alternatives.emplace_back();
      if (root_["asyncapi"].text().starts_with('2')) {
        for (const Member& need : requirement.members())
          together.push_back(api::credential_of(
              need.key, &object(root_["components"]["securitySchemes"][need.key], "A security scheme"), need.value));
      } else {
        const Value& scheme = object(requirement, "A security scheme");
        together.push_back(api::credential_of(last_step(requirement), &scheme, scheme["scopes"]));
      }
    }
    return security;
  }

  // An operation's security comes on top of its server's.
  void add_details(const Value& node, Operation& operation) {
    const api::Security own = security_of(messages_.with_traits(node, "security"));
    if (!own.alternatives.empty()) {
      auto of_servers = std::exchange(operation.security, {own.where}).alternatives;
      if (of_servers.empty()) of_servers.emplace_back();
      for (const auto& first : of_servers) {
        for (const auto& second : own.alternatives) {
          budget_.charge(1 + first.size() + second.size(), own.where);
          std::ranges::copy(second, std::back_inserter(operation.security.alternatives.emplace_back(first)));
        }
      }
    }
    operation.is_deprecated |= node["deprecated"].is_true();
    const Value rest = api::rest_of(node, {"action", "channel", "messages", "message", "reply", "traits", "security",
                                           "operationId", "bindings", "deprecated"});
    for (const Member& member : rest.members()) operation.rest.slot(member.key) = member.value;
    if (const Value& bindings = object(messages_.with_traits(node, "bindings"), "'bindings'"); bindings.is_object())
      operation.rest.slot("bindings") = bindings;
  }

  void add_message(const Value& node, const std::string& name, std::vector<api::Content>& contents) {
    const Value& message = object(node, "A message");
    if (!message.is_object()) return;
    if (message["oneOf"].is_array()) {
      const DepthGuard guard(depth_, message.where);
      budget_.charge(message["oneOf"].items().size(), message.where);
      for (const Value& one : message["oneOf"].items())
        add_message(one, last_step(one).empty() ? name : last_step(one), contents);
      return;
    }
    const api::Content& content =
        messages_.read(message, message["messageId"].is_string() ? message["messageId"].text() : name);
    const auto is_it = [&](const api::Content& known) {
      return known.where.source == content.where.source && known.where.offset == content.where.offset;
    };
    if (std::ranges::none_of(contents, is_it)) contents.push_back(content);
  }

  // With none listed, all of the channel's.
  std::vector<api::Content> messages_of(const Value& channel, const Value& listed,
                                        std::vector<api::Content> contents = {}) {
    std::vector<api::Content> all;
    for (const Member& entry : channel["messages"].members())
      add_message(entry.value, entry.key, listed.items().empty() ? contents : all);
    for (const Value& reference : listed.items()) add_message(reference, last_step(reference), contents);
    return contents;
  }

  void read_operation(const Member& entry) {
    const Value& node = object(entry.value, "An operation");
    const Value& channel = object(node["channel"], "A channel");
    if (!node.is_object()) return;
    if (!is_one_of(node["action"].text(), {"send", "receive"}))
      throw InputError(node.where, "An operation needs the key 'action', with 'send' or 'receive'.");
    const auto key_of = [&](const Value& found, const Value& reference) {
      return keys_.contains(&found) ? keys_.at(&found) : last_step(reference);
    };
    Operation& operation =
        start(upper_case(node["action"].text()), channel, key_of(channel, node["channel"]), entry.where);
    operation.contents = messages_of(channel, node["messages"], std::move(operation.contents));
    add_details(node, operation);
    const Value& reply = object(node["reply"], "A reply");
    if (!reply.is_object()) return;
    const Value& back = reply["channel"].is_null() ? none_ : object(reply["channel"], "A channel");
    if (operation.responses.empty()) operation.responses.push_back({{reply.where}, "reply"});
    api::Response& response = operation.responses.front();
    response.contents = messages_of(back, reply["messages"], std::move(response.contents));
    if (back["address"].is_string()) response.rest.slot("reply address") = back["address"];
    if (const Value& address = object(reply["address"], "'address'"); address.is_object())
      response.rest.slot("reply address") = address["location"];
    if (back.is_object()) used_.insert(address_of(back, key_of(back, reply["channel"])));
  }

  // It speaks from outside: one subscribes to what the application sends.
  void read_channel_of_version_2(const Member& entry, const Value& channel) {
    for (const auto& [verb, method] : {std::pair("subscribe", "SEND"), {"publish", "RECEIVE"}}) {
      const Value& node = object(channel[verb], "An operation");
      if (!node.is_object()) continue;
      Operation& operation = start(method, channel, entry.key, node.where);
      operation.id = messages_.with_traits(node, "operationId").text();
      const std::string name = last_step(node["message"]);
      add_message(node["message"],
                  !name.empty()           ? name
                  : !operation.id.empty() ? operation.id
                                          : entry.key,
                  operation.contents);
      add_details(node, operation);
    }
  }

  const Value none_;
  const Value& root_;
  Schema& schema_;
  jsonschema::EmbeddedSchemas schemas_;
  MessageReader messages_;
  std::deque<Operation> operations_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
  std::map<const Value*, std::string> keys_;  // of channels
  std::set<std::string> used_;                // addresses
  GrowthBudget budget_;
  int depth_ = 0;
};

}  // namespace

bool recognises(const Source& /*source*/, const Value& tree) {
  const std::string& version = tree["asyncapi"].text();
  return !version.empty() && is_digit(version.front()) && tree.find("type") == nullptr;
}

Schema decode(const Source& source, DecodeContext& context) {
  RepeatedKeys repeated;
  const Value root = parse_json_or_yaml(source, &repeated);
  const Value& version = root["asyncapi"];
  if (version.text().empty())
    throw InputError(root.where, "The document has no key 'asyncapi', so it is no AsyncAPI description.");
  if (!is_among(version.text().front(), "23"))
    throw InputError(version.where,
                     fmt::format("AsyncAPI {} is not known. Versions 2 and 3 are read.", version.text()));
  Schema schema;
  Decoder(root, context, schema).run();
  note_repeated_keys(repeated, schema);
  return schema;
}

}  // namespace coremodels::asyncapi
