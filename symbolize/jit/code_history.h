#ifndef PROFCONV_SYMBOLIZE_JIT_CODE_HISTORY_H_
#define PROFCONV_SYMBOLIZE_JIT_CODE_HISTORY_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/jit/jitdump.h"

namespace profconv {

// Which code was at an address when, in O(log^2 n) however the JIT reused its memory. Codes are
// known by their index, which is also their order in time. Threads may share it.
class CodeHistory {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Codes {
    uint32_t present = kNone;
    uint32_t next = kNone;
  };

  explicit CodeHistory(absl::Span<const JitDump::Code> codes);

  // As of when the first `loaded` codes had been loaded.
  Codes At(RuntimeAddress address, uint32_t loaded) const;

 private:
  template <typename Visit>
  void ForEachNode(const JitDump::Code& code, const Visit& visit) const;

  // A segment tree over the gaps between `bounds_`: node i has the children 2i and 2i + 1, and the
  // leaves come last. Each code is listed in the few nodes that together cover it.
  std::vector<RuntimeAddress> bounds_;
  std::vector<uint32_t> list_starts_;  // By node.
  std::vector<uint32_t> lists_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_JIT_CODE_HISTORY_H_
