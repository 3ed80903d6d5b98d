#include "formats/common/api/endpoints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/model/naming.hpp"
#include "core/text/calendar.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/pairs.hpp"
#include "formats/common/api/security.hpp"
#include "formats/common/api/wire.hpp"

namespace coremodels::api {
namespace {

constexpr const char* kRole = "role";
constexpr const char* kEndpoint = "endpoint";
constexpr const char* kUnused = "CHANNEL";

Effect reversed(Effect direction) { return {direction.relaxes, direction.tightens}; }

void note(Facts& facts, const char* key, Value value, Span where) {
  if (!value.text().empty() || !value.items().empty() || !value.members().empty())
    facts.emplace_back(Feature::Extension, std::move(value), where, key);
}

void note_rest(const Part& part, Facts& facts) {
  for (const Member& member : part.rest.members()) {
    const bool is_told =
        is_one_of(member.key, {"description", "encoding", "x-sunset", "allowReserved", "allowEmptyValue"});
    if (!is_told) facts.emplace_back(Feature::NativeNote, member.value, member.where, member.key);
  }
}

Element field_for(std::string name, std::string_view role, Shape shape, const Part& part) {
  Element field{.name = std::move(name), .shape = std::move(shape)};
  field.where = part.where;
  field.facts.emplace_back(Feature::Spelling, role, part.where, kRole);
  note_rest(part, field.facts);
  return field;
}

Shape going(Effect direction, Shape shape) {
  shape.facts.emplace_back(Feature::NativeNote, true, Span{}, direction == kRequest ? "writeOnly" : "readOnly");
  return shape;
}

std::string sunset_of(const Operation& operation) {
  const std::string date = operation.rest["x-sunset"].text().substr(0, 10);
  return parse_date(date) ? date : "";
}

std::vector<Operation> take_operations(Schema& schema) {
  Facts facts = take_if(schema.facts, Operation::is);
  return collect(facts, [](Fact& fact) { return Operation::from(std::move(fact)); });
}

std::set<std::string> schemes_in(const std::vector<Operation>& operations) {
  std::set<std::string> names;
  for (const Operation& operation : operations) {
    for (const std::vector<Credential>& together : operation.security.alternatives) {
      for (const Credential& credential : together) names.insert(credential.scheme);
    }
  }
  return names;
}

// Without a 2XX, a client takes a redirection or the default for success.
bool is_success(const Response& response, const Operation& operation) {
  const auto is_2xx = [](const Response& one) { return one.status.starts_with('2'); };
  return is_2xx(response) || (!is_among(response.status.empty() ? '4' : response.status.front(), "45") &&
                              std::ranges::none_of(operation.responses, is_2xx));
}

template <class Thing>
const Thing& either(Versions<const Thing*> pair) {
  return *(pair.after != nullptr ? pair.after : pair.before);
}

// The fields of the two versions of one record.
using Fields = Versions<std::vector<Element>>;

class Builder {
 public:
  Builder(Estate& before, Estate& after) : before_(before), after_(after) {}

  void run() {
    const Versions<std::vector<Operation>> all{take_operations(before_.schema), take_operations(after_.schema)};
    std::ranges::set_intersection(schemes_in(all.before), schemes_in(all.after),
                                  std::inserter(lasting_, lasting_.end()));
    std::set<std::string> addresses;
    for (const Operation& operation : all.after) addresses.insert(without_variables(operation.path));
    Pairs pairs(all.before, all.after);
    pairs.by([](const Operation& operation) { return operation.subject(); }).by([](const Operation& operation) {
      return without_variables(operation.subject()) + (operation.caller.empty() ? "" : operation.path);
    });
    pairs.by([](const Operation& one) {
      return one.caller.empty() ? "" : without_variables(one.caller) + one.method + one.path;
    });
    for (const auto pair : pairs) {
      const bool has_come_into_use = pair.after == nullptr && pair.before->method == kUnused &&
                                     addresses.contains(without_variables(pair.before->path));
      if (!has_come_into_use) add_endpoint(pair);
    }
  }

 private:
  // Calls `make` for each side that has the thing, with that side's schema, and adds the field that it gives.
  template <class Thing>
  void add(Fields& fields, Versions<const Thing*> pair, auto make) {
    if (pair.before != nullptr) fields.before.push_back(make(*pair.before, before_.schema));
    if (pair.after != nullptr) fields.after.push_back(make(*pair.after, after_.schema));
  }

  bool is_old(const Schema& side) const { return &side == &before_.schema; }
  template <class Thing>
  Thing& of(Versions<Thing>& versions, const Schema& side) const {
    return is_old(side) ? versions.before : versions.after;
  }

  Shape record_of(Fields& fields, Schema& side, Span where) const {
    Type record = Type::open_record("", where);
    record.anonymous = true;
    record.elements = std::move(of(fields, side));
    return Shape::reference(side.add(std::move(record)), where);
  }

  void add_endpoint(Versions<const Operation*> pair) {
    static const Operation absent;
    const Versions<const Operation*> both{pair.before != nullptr ? pair.before : &absent,
                                          pair.after != nullptr ? pair.after : &absent};
    const Effect direction = either(pair).is_outbound ? kResponse : kRequest;
    Fields fields;
    Fields parameters = pair_parameters(both);
    Fields contents =
        pair_contents({&both.before->contents, &both.after->contents}, direction, either(pair).is_of_messages);
    const auto add_group = [&](const char* name, std::string_view role, Fields& inside) {
      if (inside.before.empty() && inside.after.empty()) return;
      add(fields, pair, [&](const Operation& operation, Schema& side) {
        const bool is_body = role == kBody && operation.body.where.source != nullptr;
        Element group = field_for(name, role, going(direction, record_of(inside, side, operation.where)),
                                  role == kBody ? operation.body : Part{});
        if (!is_body) group.where = operation.where;
        group.required = role == kBody && operation.needs_body;
        return group;
      });
    };
    add_group("parameters", "parameters", parameters);
    add_group(either(pair).is_of_messages ? "messages" : "body", kBody, contents);
    add_responses(both, reversed(direction), fields);
    for (Estate* side : {&before_, &after_}) {
      const Operation* operation = of(pair, side->schema);
      if (operation == nullptr) continue;
      const TypeId id = record_of(fields, side->schema, operation->where).target;
      Type& endpoint = side->schema.types[side->datasets.emplace_back(Dataset{id}).type];
      endpoint.anonymous = false;
      endpoint.path = endpoint.name = either(pair).subject();
      add_notes(*operation, *(operation == pair.before ? both.after : both.before), endpoint.facts);
    }
  }

  void add_notes(const Operation& operation, const Operation& other, Facts& facts) const {
    facts.emplace_back(Feature::Spelling,
                       Value::array({operation.is_outbound, operation.is_deprecated ? sunset_of(operation) : ""}),
                       Span{}, kEndpoint);
    if (operation.is_deprecated) facts.emplace_back(Feature::Deprecated, true, operation.where);
    note(facts, kSecurity, ways_of(operation.security, lasting_), operation.security.where);
    note(facts, kTokenUrls, token_urls_of(operation.security, other.security), operation.security.where);
    note(facts, kServers, urls_of(operation.servers), operation.servers.where);
    if (!operation.is_of_messages) note(facts, kOperationId, operation.id, operation.where);
    note(facts, kSunset, sunset_of(operation), operation.rest["x-sunset"].where);
    note_rest(operation, facts);
  }

  Fields pair_parameters(Versions<const Operation*> operations) {
    // One of the path is known by its position there, and is sent whether it is declared or not.
    std::map<const Parameter*, std::size_t> positions;
    for (const Operation* operation : {operations.before, operations.after}) {
      std::vector<std::string> names;
      without_variables(operation->path, &names);
      for (const Parameter& parameter : operation->parameters) {
        const auto found = parameter.place == "path" ? std::ranges::find(names, parameter.name) : names.end();
        if (found != names.end()) positions[&parameter] = static_cast<std::size_t>(found - names.begin());
      }
    }
    Pairs pairs(operations.before->parameters, operations.after->parameters);
    pairs.by([&](const Parameter& one) { return positions.contains(&one) ? std::to_string(positions.at(&one)) : ""; })
        .by([](const Parameter& one) {
          return one.place + " " + (one.place == "header" ? lower_case(one.name) : one.name);
        })
        .by([](const Parameter& one) { return one.place == "path" ? "" : one.name; });
    return fields_for(pairs, kParameter);
  }

  Fields fields_for(const Pairs<Parameter>& pairs, std::string_view role) {
    Fields fields;
    NameScope names;
    for (const auto pair : pairs) {
      const bool is_paired = pair.before != nullptr && pair.after != nullptr;
      if (!is_paired && either(pair).place == "path") continue;
      const std::string name = names.claim(either(pair).name);
      const bool keeps_place = is_paired && pair.before->place == pair.after->place;
      const auto is_plain = [](const Schema& side, const Parameter* one) {
        return side.is_plain(side.resolved(one->shape));
      };
      const bool is_scalar =
          keeps_place && (is_plain(before_.schema, pair.before) || is_plain(after_.schema, pair.after));
      add(fields, pair, [&](const Parameter& parameter, const Schema& side) {
        Element field = field_for(name, role, parameter.shape, parameter);
        field.required = parameter.is_required;
        note(field.facts, kPlace, parameter.place, parameter.where);
        if (keeps_place) note(field.facts, kStyle, style_of(side, parameter, is_scalar), parameter.where);
        Value allowances;
        for (const char* key : {"allowEmptyValue", "allowReserved"}) {
          if (parameter.rest[key].is_true()) allowances.push(key);
        }
        note(field.facts, kAllowances, std::move(allowances), parameter.where);
        return field;
      });
    }
    return fields;
  }

  Fields pair_contents(Versions<const std::vector<Content>*> contents, Effect direction, bool are_messages) {
    if (are_messages) return pair_messages(contents);
    Pairs pairs(*contents.before, *contents.after);
    pairs.by([](const Content& content) { return content.media_type; })
        .by([](const Content& content) { return plain_media_type(content.media_type); })
        .by_cover([&](const Content& now, const Content& was) {
          return covers_media_type(now.media_type, was.media_type) ||
                 (direction == kResponse && covers_media_type(was.media_type, now.media_type));
        });
    Fields fields;
    NameScope names;
    for (const auto pair : pairs) {
      const std::string name = names.claim((pair.before != nullptr ? pair.before : pair.after)->media_type);
      const std::set<std::string> composite = lasting_composites(pair);
      add(fields, pair, [&](const Content& content, const Schema& /*side*/) {
        Element field = field_for(
            name, kMediaType, content.is_of_items ? Shape::list(content.shape, content.where) : content.shape, content);
        note(field.facts, kPartTypes, media_types_of_fields(content.rest["encoding"]), content.where);
        note(field.facts, kStyle, styles_of_fields(content.rest["encoding"], composite), content.where);
        return field;
      });
    }
    return fields;
  }

  // The fields of a form whose style matters.
  std::set<std::string> lasting_composites(Versions<const Content*> pair) const {
    std::set<std::string> names;
    const auto has_encoding = [](const Content* content) { return content->rest.find("encoding") != nullptr; };
    if (pair.before == nullptr || pair.after == nullptr || (!has_encoding(pair.before) && !has_encoding(pair.after)))
      return names;
    std::ranges::set_intersection(composite_fields(before_.schema, pair.before->shape),
                                  composite_fields(after_.schema, pair.after->shape),
                                  std::inserter(names, names.end()));
    return names;
  }

  // No name of a message is on the wire, so those that are left pair by their payloads, and then in their order.
  Fields pair_messages(Versions<const std::vector<Content>*> messages) {
    const auto fields_in = [&](const Content& message) {
      const bool is_new = std::ranges::any_of(*messages.after, [&](const Content& one) { return &one == &message; });
      const Schema& side = is_new ? after_.schema : before_.schema;
      const Type* record = side.record_of(side.resolved(message.shape));
      std::vector<std::string> names =
          record != nullptr ? collect(record->elements, &Element::name) : std::vector{side.describe(message.shape)};
      std::sort(names.begin(), names.end());
      return join(names, " ");
    };
    Pairs pairs(*messages.before, *messages.after);
    pairs.by([](const Content& message) { return message.message; }).by(fields_in).by([](const Content& /*any*/) {
      return "any";
    });
    Fields fields;
    NameScope names;
    for (const auto pair : pairs) {
      const std::string name = names.claim(either(pair).message.empty() ? "message" : either(pair).message);
      const bool say_their_type = pair.before != nullptr && pair.after != nullptr && !pair.before->media_type.empty() &&
                                  !pair.after->media_type.empty();
      Fields parts;
      add(parts, pair, [](const Content& message, const Schema& /*side*/) {
        return field_for("payload", "payload", message.shape, {message.where});
      });
      add(parts, pair, [](const Content& message, const Schema& /*side*/) {
        return field_for("headers", "headers",
                         message.headers.value_or(Shape::map(Shape::any(message.where), message.where)),
                         {message.where});
      });
      add(parts, pair, [](const Content& message, const Schema& /*side*/) {
        return field_for("key", "key", message.key.value_or(Shape()), {message.where});
      });
      add(fields, pair, [&](const Content& message, Schema& side) {
        Element field = field_for(name, kMessage, record_of(parts, side, message.where), message);
        if (say_their_type) note(field.facts, kContentType, plain_media_type(message.media_type), message.where);
        return field;
      });
    }
    return fields;
  }

  void add_responses(Versions<const Operation*> operations, Effect direction, Fields& fields) {
    Pairs pairs(operations.before->responses, operations.after->responses);
    pairs.by([](const Response& response) { return response.status; })
        .by_cover([](const Response& now, const Response& was) {
          return (now.status.ends_with("XX") || was.status.ends_with("XX")) && now.status.front() == was.status.front();
        });
    NameScope names;
    for (const char* taken : {"parameters", "body", "messages"}) names.reserve(taken);
    for (const auto pair : pairs) {
      static const Response absent;
      const Response& was = pair.before != nullptr ? *pair.before : absent;
      const Response& now = pair.after != nullptr ? *pair.after : absent;
      const std::string name = names.claim((pair.before != nullptr ? was : now).status);
      Fields inside =
          pair_contents({&was.contents, &now.contents}, direction, was.status == "reply" || now.status == "reply");
      Pairs header_pairs(was.headers, now.headers);
      header_pairs.by([](const Parameter& header) { return header.name; });
      Fields headers =
          fields_for(header_pairs.by([](const Parameter& header) { return lower_case(header.name); }), kHeader);
      add(fields, pair, [&](const Response& response, Schema& side) {
        if (!was.headers.empty() || !now.headers.empty())
          of(inside, side)
              .push_back(field_for("headers", "headers", record_of(headers, side, response.where), {response.where}));
        return field_for(name, is_success(response, *of(operations, side)) ? kSuccess : kFailure,
                         going(direction, record_of(inside, side, response.where)), response);
      });
    }
  }

  Estate& before_;
  Estate& after_;
  std::set<std::string> lasting_;
};

}  // namespace

Effect directions_of(const Shape& shape) {
  const auto is_only = [&](const char* key) { return find(shape.facts, Feature::NativeNote, key) != nullptr; };
  const Effect directions{!is_only("readOnly"), !is_only("writeOnly")};
  return directions.any() ? directions : kEither;
}

std::string_view role_of(const Element& field) {
  const Fact* role = find(field.facts, Feature::Spelling, kRole);
  return role != nullptr ? std::string_view(role->value.text()) : "";
}

bool Endpoint::is(const Type& dataset) { return find(dataset.facts, Feature::Spelling, kEndpoint) != nullptr; }

Endpoint::Endpoint(const Type& dataset) {
  const std::vector<Value>& parts = find(dataset.facts, Feature::Spelling, kEndpoint)->value.items();
  direction = parts.front().is_true() ? kResponse : kRequest;
  sunset = parts.back().text();
}

void add_endpoints(Estate& before, Estate& after) { Builder(before, after).run(); }

}  // namespace coremodels::api
