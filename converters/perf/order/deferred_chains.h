#ifndef PROFCONV_CONVERTERS_PERF_ORDER_DEFERRED_CHAINS_H_
#define PROFCONV_CONVERTERS_PERF_ORDER_DEFERRED_CHAINS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "converters/perf/format/event.h"
#include "converters/perf/format/record_stream.h"

namespace profconv::perf {

// With `--call-graph fp,defer`, a sample in the kernel ends in a cookie, and the user's part of its
// call chain comes in a record of its own when the thread leaves the kernel. This joins the two
// into an ordinary sample.
class DeferredChains {
 public:
  using Emit = std::function<void(const Event&, const Record&, const BlockOwner&)>;

  explicit DeferredChains(Emit emit) : emit_(std::move(emit)) {}

  // Gives false if the sample is whole as it is. Otherwise it is emitted, now or later.
  bool TakeSample(const Event& event, const Record& record);

  void AddChain(const Event& event, const Record& record);
  void EndRound();

  // Emits the samples whose chains never came.
  void Finish();

 private:
  struct Waiting {
    const Event* event;
    uint16_t misc;
    std::string bytes;
    size_t chain_start;
    size_t chain_end;
  };

  void Join(const Waiting& sample, absl::string_view user_chain);

  Emit emit_;
  // By cookie, which the kernel makes unique.
  std::map<uint64_t, std::vector<Waiting>> waiting_;
  // If its thread moved to another CPU, a chain can precede its samples by up to a round.
  std::map<uint64_t, std::string> chains_;
  std::map<uint64_t, std::string> last_round_chains_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_ORDER_DEFERRED_CHAINS_H_
