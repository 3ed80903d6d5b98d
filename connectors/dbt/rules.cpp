#include <array>

#include "connectors/dbt/dbt.hpp"
#include "connectors/dbt/project.hpp"

namespace coremodels::dbt {
namespace {

void flag_models(bool (*is_at_fault)(const Facts&), const char* message, const Estate& estate, const Rule::Flag& flag) {
  for (const Dataset& dataset : estate.datasets) {
    const Type& model = estate.type_of(dataset);
    if (kind_of(model.path) == "model" && is_at_fault(model.facts)) flag(model, message, "");
  }
}

constexpr std::array kRules{
    Rule{"model-no-key-test", Severity::Warning,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_models(
               [](const Facts& facts) { return !has(facts, Feature::PrimaryKey) && !has(facts, Feature::UniqueKey); },
               "Model has no uniqueness test or key — duplicate rows go unnoticed.", estate, flag);
         }},
    Rule{"public-model-no-contract", Severity::Warning,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_models(
               [](const Facts& facts) {
                 return metadata_of(facts)["access"].is_text("public") && !has(facts, Feature::Contract);
               },
               "Public model has no enforced contract — its columns can change under those who read it.", estate, flag);
         }},
    Rule{"model-no-description", Severity::Info,
         [](const Estate& estate, const Rule::Flag& flag) {
           flag_models([](const Facts& facts) { return !has(facts, Feature::Description); },
                       "Model has no description.", estate, flag);
         }},
};

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace coremodels::dbt
