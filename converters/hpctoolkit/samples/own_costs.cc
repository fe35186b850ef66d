#include "converters/hpctoolkit/samples/own_costs.h"

#include <cmath>

namespace profconv::hpctoolkit {
namespace {

// What summing doubles over contexts and threads, in an order that we do not know, can be off by.
constexpr double kSummingError = 1e-13;

double ErrorOf(double number, bool six_digits) {
  const double size = std::abs(number);
  if (!six_digits || size == 0) return size * kSummingError;
  // Half a unit of the sixth digit.
  return 0.5 * std::pow(10, std::floor(std::log10(size)) - 5) + size * kSummingError;
}

}  // namespace

OwnCosts::OwnCosts(const Tree& tree) : balances_(tree.contexts.size()) {
  for (size_t i = 0; i < balances_.size(); ++i) balances_[i].parent = tree.contexts[i].parent;
}

absl::Span<const Value> OwnCosts::Of(const Column& column) {
  if (!column.inclusive) return column.values;
  for (const auto& [context, number] : column.values) {
    const double error = ErrorOf(number, column.six_digits);
    Book(context, number, error);
    if (context != kRoot) Book(balances_[context].parent, -number, error);
  }
  costs_.clear();
  for (const ContextId context : touched_) {
    Balance& balance = balances_[context];
    // Not every database gives the root a value.
    const double size = context == kRoot ? balance.cost : std::abs(balance.cost);
    if (size > balance.error) costs_.push_back({context, balance.cost});
    balance = {0, 0, balance.parent};
  }
  touched_.clear();
  return costs_;
}

void OwnCosts::Book(ContextId context, double cost, double error) {
  Balance& balance = balances_[context];
  if (!balance.touched) touched_.push_back(context);
  balance.touched = true;
  balance.cost += cost;
  balance.error += error;
}

}  // namespace profconv::hpctoolkit
