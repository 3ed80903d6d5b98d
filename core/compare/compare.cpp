#include "core/compare/compare.hpp"

#include "core/compare/comparer.hpp"
#include "core/compare/examples.hpp"

namespace coremodels {

struct Comparison::State {
  State(const Estate& before, const Estate& after, const Pairing& pairing, Versions<BearingOf> bearing)
      : was(before, bearing.before),
        now(after, bearing.after),
        context{pairing},
        comparer(was, now, context, comparison::Comparer::Purpose::List) {
    context.is_across_formats = before.schema.format != after.schema.format;
    context.absence_is_null =
        context.is_across_formats && !(before.schema.tells_absent_from_null && after.schema.tells_absent_from_null);
  }

  comparison::Side was;
  comparison::Side now;
  comparison::Context context;
  comparison::Comparer comparer;
};

Comparison::Comparison(const Estate& before, const Estate& after, const Pairing& pairing, Versions<BearingOf> bearing)
    : state_(std::make_unique<State>(before, after, pairing, bearing)), changes_(state_->comparer.list_changes()) {
  constexpr std::int64_t kChecksForExamples = 500'000;
  state_->was.checks_left = state_->now.checks_left = kChecksForExamples;
}

Comparison::~Comparison() = default;

std::optional<Example> Comparison::example_of(const Change& change, Effect shown) {
  if (state_->was.checks_left < 0 || state_->now.checks_left < 0) return std::nullopt;
  for (const bool is_valid_before : {true, false}) {
    if (change.route == nullptr || !(change.effect & shown & (is_valid_before ? kTightens : kRelaxes)).any()) continue;
    if (std::optional<Value> value = comparison::find_example(state_->was, state_->now, change, is_valid_before))
      return Example{std::move(*value), is_valid_before};
  }
  return std::nullopt;
}

}  // namespace coremodels
