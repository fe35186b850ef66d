#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_OWN_COSTS_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_OWN_COSTS_H_

#include <vector>

#include "absl/types/span.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/tree.h"

namespace profconv::hpctoolkit {

// A context's own cost is its inclusive value less those of its children. So whatever hpcprof
// measured below it but pruned or did not list is counted once, on the nearest listed context.
class OwnCosts {
 public:
  explicit OwnCosts(const Tree& tree);

  // The own costs that are more than rounding errors, in time linear in the column's values. They
  // live until the next call. One is negative only if the database contradicts itself.
  absl::Span<const Value> Of(const Column& column);

 private:
  struct Balance {
    double cost = 0;
    double error = 0;  // How far off `cost` may be.
    ContextId parent = kRoot;
    bool touched = false;
  };

  void Book(ContextId context, double cost, double error);

  std::vector<Balance> balances_;  // By context. Zero between calls.
  std::vector<ContextId> touched_;
  std::vector<Value> costs_;
};

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_SAMPLES_OWN_COSTS_H_
