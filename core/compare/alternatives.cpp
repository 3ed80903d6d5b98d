// Pairs the branches of two places by what they match, wherever they stand.
#include <algorithm>

#include "core/compare/comparer.hpp"
#include "core/compare/wording.hpp"

namespace coremodels::comparison {
namespace {

using Branches = std::vector<const Branch*>;

Branches branches_of(const Values& values) {
  Branches branches;
  for (const Branch& branch : values.branches) branches.push_back(&branch);
  return branches;
}

template <class Predicate>
Branches take_if(Branches& branches, Predicate wanted) {
  const auto rest =
      std::stable_partition(branches.begin(), branches.end(), [&](const Branch* branch) { return !wanted(*branch); });
  Branches taken(rest, branches.end());
  branches.erase(rest, branches.end());
  return taken;
}

// Its digest, if the type is one that was not found.
std::string unknown_type_of(Side& side, const Values& values) {
  if (!values.is_untyped || values.branches.empty()) return "";
  const auto* found =
      find_where(values.branches.front().facts, [](const auto& fact) { return fact->feature == Feature::Unresolved; });
  return found != nullptr ? digest_of(side, *found->node) : "";
}

// A bare boolean has a listing too, and is no enumeration.
bool are_enumerations(Side& side, const Branches& branches) {
  return std::all_of(branches.begin(), branches.end(), [&](const Branch* branch) {
    return side.listing_of(*branch) != nullptr && (branch->sort != Sort::Boolean || !branch->facts.empty());
  });
}

Listing values_of(Side& side, const Branches& branches) {
  Listing all;
  for (const Branch* branch : branches) all.insert(side.listing_of(*branch)->begin(), side.listing_of(*branch)->end());
  return all;
}

// Values that are listed in several branches are compared one by one, and not branch against branch.
void set_listed_aside(Side& before, Branches& lost, Side& after, Branches& gained, Versions<Branches>& aside) {
  const auto was_listed = [&](const Branch* branch) { return are_enumerations(before, {branch}); };
  const auto is_listed = [&](const Branch* branch) { return are_enumerations(after, {branch}); };
  if (std::ranges::count_if(lost, was_listed) < 2 && std::ranges::count_if(gained, is_listed) < 2) return;
  std::ranges::copy_if(lost, std::back_inserter(aside.before), was_listed);
  std::ranges::copy_if(gained, std::back_inserter(aside.after), is_listed);
  std::erase_if(lost, was_listed);
  std::erase_if(gained, is_listed);
}

std::size_t count_common_names(Side& one, const Branch& its, Side& other, const Branch& others) {
  std::size_t count = 0;
  for (const Layer& layer : one.layers_of(its)) {
    for (const Element& element : layer.record->elements)
      count += other.property(others, element.name).element != nullptr ? 1U : 0U;
  }
  return count;
}

}  // namespace

void Comparer::compare_values(const Values& was, const Values& now, const Place& place, bool with_null) {
  const auto report_types = [&](Effect effect) {
    report(Kind::TypeChanged, effect, place, "type", {text_of(old_.schema, was), text_of(new_.schema, now)});
  };
  if (unknown_type_of(old_, was) != unknown_type_of(new_, now)) return report_types(kEither);
  if ((is_any(was) && !now.is_untyped) || (is_any(now) && !was.is_untyped)) {
    const bool is_gain = is_any(was);
    Side& side = is_gain ? new_ : old_;
    const Branches branches = branches_of(is_gain ? now : was);
    const Effect effect{is_gain, !is_gain};
    if (branches.empty() || !are_enumerations(side, branches)) return report_types(effect);
    Versions<std::string> text{
        listed(collect(values_of(side, branches), [](const auto& value) { return value.first; })), "any value"};
    if (is_gain) std::swap(text.before, text.after);
    report(is_gain ? Kind::EnumNarrowed : Kind::EnumRemoved, effect, place, "values", std::move(text));
    return;
  }

  // Whether null is one of "any value" is not a thing that formats agree on.
  const bool says_null = was.is_untyped == now.is_untyped && !(was.is_untyped && context_.is_across_formats);
  if (with_null && says_null && was.nullable != now.nullable) {
    report(now.nullable ? Kind::NowOptional : Kind::NowRequired, now.nullable ? kRelaxes : kTightens, place, "type",
           {text_of(old_.schema, was), text_of(new_.schema, now)});
  }
  note_inlining(was, now);
  compare_alternatives(was, now, place);
  compare_overlaps(was, now, place);
}

void Comparer::compare_alternatives(const Values& was, const Values& now, const Place& place) {
  Branches lost = branches_of(was);
  Branches gained = branches_of(now);
  pair_shared(lost, gained, place);
  Versions<Branches> unpaired;
  if (context_.pairing.is_nominal) {
    pair_named(lost, gained, place);
    const auto is_named = [](const Branch& branch) { return branch.named != nullptr; };
    unpaired = {take_if(lost, is_named), take_if(gained, is_named)};
  }
  for (const Sort sort : {Sort::Boolean, Sort::Number, Sort::Text, Sort::List, Sort::Object}) {
    const auto is_of_sort = [&](const Branch& branch) { return branch.sort == sort; };
    Branches olds = take_if(lost, is_of_sort);
    Branches news = take_if(gained, is_of_sort);
    const auto is_alone = [&](const Values& values) {
      return std::count_if(values.branches.begin(), values.branches.end(), is_of_sort) == 1;
    };
    if (olds.size() == 1 && news.size() == 1 && is_alone(was) && is_alone(now)) {
      enqueue({olds.front(), news.front()}, place);
      continue;
    }
    if (!are_enumerations(old_, olds) || !are_enumerations(new_, news)) {
      if (sort == Sort::Object) pair_by(tag_of, olds, news, place);
      pair_by([](Side& side, const Branch& branch) { return digest_of(side, branch); }, olds, news, place);
      set_listed_aside(old_, olds, new_, news, unpaired);
      pair_by_cover(was, now, olds, news, place);
    }
    unpaired.before.insert(unpaired.before.end(), olds.begin(), olds.end());
    unpaired.after.insert(unpaired.after.end(), news.begin(), news.end());
  }
  report_unpaired(was, now, unpaired.before, unpaired.after, place);
}

void Comparer::pair_shared(Branches& lost, Branches& gained, const Place& place) {
  if (purpose_ != Purpose::List) return;
  std::set<TypeId> offered;
  for (const Branch* branch : gained) offered.insert(branch->sole_via());
  std::set<TypeId> shared;
  std::erase_if(lost, [&](const Branch* branch) {
    const TypeId via = branch->sole_via();
    if (via == kNoType || partners_[via] == kNoType || !offered.contains(partners_[via])) return false;
    if (shared.insert(partners_[via]).second) note_use(via, place);
    return true;
  });
  std::erase_if(gained, [&](const Branch* branch) { return shared.contains(branch->sole_via()); });
}

void Comparer::pair_named(Branches& lost, Branches& gained, const Place& place) {
  const auto is_named = [](const Branch& branch) { return branch.named != nullptr; };
  const auto types_of = [](const Branches& branches) {
    std::vector<const Type*> types;
    for (const Branch* branch : branches) types.push_back(branch->named);
    return types;
  };
  const Branches olds = take_if(lost, is_named);
  const Branches news = take_if(gained, is_named);
  const auto heirs = pair_by_name(types_of(olds), types_of(news), true);
  std::set<const Branch*> paired;
  for (std::size_t at = 0; at < olds.size(); ++at) {
    const Branch* heir =
        heirs[at] && news[*heirs[at]]->named->kind == olds[at]->named->kind ? news[*heirs[at]] : nullptr;
    heir != nullptr ? enqueue({olds[at], *paired.insert(heir).first}, place) : lost.push_back(olds[at]);
  }
  std::copy_if(news.begin(), news.end(), std::back_inserter(gained),
               [&](const Branch* branch) { return !paired.contains(branch); });
}

// Pairs those that have a key which no other of their side has, or that are all alike.
void Comparer::pair_by(const std::function<std::string(Side&, const Branch&)>& key_of, Branches& lost, Branches& gained,
                       const Place& place) {
  if (lost.empty() || gained.empty()) return;
  std::map<std::string, Versions<Branches>> groups;
  for (const Branch* branch : lost) groups[key_of(old_, *branch)].before.push_back(branch);
  for (const Branch* branch : gained) groups[key_of(new_, *branch)].after.push_back(branch);
  groups.erase("");
  std::map<const Branch*, const Branch*> partners;
  std::set<const Branch*> paired;
  for (const auto& [key, group] : groups) {
    if (group.before.empty() || group.after.empty()) continue;
    const auto is_like_first = [&, &key = key](Side& side, const Branches& branches) {
      return branches.size() == 1 || key == digest_of(side, *branches.front());
    };
    if (!is_like_first(old_, group.before) || !is_like_first(new_, group.after)) continue;
    for (const Branch* branch : group.before) partners[branch] = group.after.front();
    paired.insert(group.after.begin(), group.after.end());
  }
  std::erase_if(lost, [&](const Branch* branch) {
    const auto partner = partners.find(branch);
    if (partner != partners.end()) enqueue({branch, partner->second}, place);
    return partner != partners.end();
  });
  std::erase_if(gained, [&](const Branch* branch) { return paired.contains(branch); });
}

// A branch is covered if the other side has all its values in one branch. Then it is no loss or gain, and it pairs
// only with a branch that covers it, so that no comparison of the two can make it look like one.
void Comparer::pair_by_cover(const Values& was, const Values& now, Branches& lost, Branches& gained,
                             const Place& place) {
  constexpr std::size_t kMostPairs = 10'000;
  if (lost.size() * now.branches.size() + gained.size() * was.branches.size() > kMostPairs) return;
  const auto relation = [&](const Branch& one, const Branch& other) {
    const bool are_named = context_.pairing.is_nominal && (one.named != nullptr || other.named != nullptr);
    return are_named ? kEither : relate(context_, old_, one, new_, other);
  };
  std::set<const Branch*> covered;
  std::ranges::copy_if(lost, std::inserter(covered, covered.end()), [&](const Branch* one) {
    return std::ranges::any_of(now.branches, [&](const Branch& other) { return !relation(*one, other).tightens; });
  });
  std::ranges::copy_if(gained, std::inserter(covered, covered.end()), [&](const Branch* other) {
    return std::ranges::any_of(was.branches, [&](const Branch& one) { return !relation(one, *other).relaxes; });
  });
  const bool is_only_pair = lost.size() == 1 && gained.size() == 1;
  const auto are_strangers = [&](const Branch& one, const Branch& other, std::size_t common) {
    return one.sort == Sort::Object && (common == 0 || (!is_only_pair && tag_of(old_, one) != tag_of(new_, other)));
  };
  std::multimap<std::pair<int, std::size_t>, Pair, std::greater<>> candidates;  // the nearest first
  for (const Branch* one : lost) {
    for (const Branch* other : gained) {
      const Effect effect = relation(*one, *other);
      if ((effect.tightens && covered.contains(one)) || (effect.relaxes && covered.contains(other))) continue;
      const std::size_t common = count_common_names(old_, *one, new_, *other);
      // Unrelated records are one lost and one gained, and their open ends must not hide that.
      if (effect == kEither && are_strangers(*one, *other, common)) continue;
      candidates.emplace(std::pair(!effect.tightens + !effect.relaxes, common), Pair{one, other});
    }
  }
  std::set<const Branch*> paired;
  for (const auto& [rank, pair] : candidates) {
    if (paired.contains(pair.before) || paired.contains(pair.after)) continue;
    paired.insert({pair.before, pair.after});
    enqueue(pair, place);
  }
  const auto is_settled = [&](const Branch* branch) { return paired.contains(branch) || covered.contains(branch); };
  std::erase_if(lost, is_settled);
  std::erase_if(gained, is_settled);
}

void Comparer::report_unpaired(const Values& was, const Values& now, const Branches& lost, const Branches& gained,
                               const Place& place) {
  if (lost.empty() && gained.empty()) return;
  Versions<Branches> rest{lost, gained};
  if (!context_.pairing.is_nominal) {
    // Listed values are compared one by one, however they are spread over branches.
    const auto take_listed = [](Side& side, Branches& branches) {
      return values_of(side,
                       take_if(branches, [&](const Branch& branch) { return are_enumerations(side, {&branch}); }));
    };
    Versions<Listing> values{take_listed(old_, rest.before), take_listed(new_, rest.after)};
    const Listing all_before = values.before;
    std::erase_if(values.before, [&](const auto& one) {
      return !values.after.contains(one.first) && new_.fit(now, one.second) == Fit::Yes;
    });
    std::erase_if(values.after, [&](const auto& one) {
      return !all_before.contains(one.first) && old_.fit(was, one.second) == Fit::Yes;
    });
    const auto has_more = [](const Listing& one, const Listing& other) {
      return std::any_of(one.begin(), one.end(), [&](const auto& value) { return !other.contains(value.first); });
    };
    if (rest.before.empty() && rest.after.empty()) return compare_listings(values.before, values.after, {}, place);
    if (has_more(values.before, values.after)) rest.before = lost;
    if (has_more(values.after, values.before)) rest.after = gained;
  }
  const Effect on_null = was.is_untyped != now.is_untyped
                             ? Effect{was.nullable && !now.nullable, now.nullable && !was.nullable}
                             : Effect{};
  const Effect effect = Effect{!rest.before.empty(), !rest.after.empty()} | on_null;
  Versions<std::string> text{text_of(old_.schema, was), text_of(new_.schema, now)};
  const auto names_of = [](Side& side, const Branches& branches) {
    std::vector<std::string> names;
    for (const Branch* branch : branches)
      names.push_back(text_of(side.schema, *branch) + (branch->sort == Sort::Object ? tag_of(side, *branch) : ""));
    return listed(names, " or ");
  };
  const bool says_nothing = text.before == text.after;
  if (says_nothing) text = {names_of(old_, rest.before), names_of(new_, rest.after)};
  Change& change = report(effect.relaxes || context_.pairing.is_nominal ? Kind::TypeChanged : Kind::TypeNarrowed,
                          effect, place, says_nothing ? "alternative" : "type", std::move(text));
  change.type = {rest.before.empty() ? nullptr : rest.before.front()->named,
                 rest.after.empty() ? nullptr : rest.after.front()->named};
}

void Comparer::compare_names(const Type& before, const Type& after, const Place& place) {
  if (before.name == after.name) return;
  report(Kind::TypeRenamed, {!answers_to(after, before), !answers_to(before, after)}, place, "name",
         {before.name, after.name})
      .type = {&before, &after};
}

}  // namespace coremodels::comparison
