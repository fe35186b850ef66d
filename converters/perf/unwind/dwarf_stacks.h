#ifndef PROFCONV_CONVERTERS_PERF_UNWIND_DWARF_STACKS_H_
#define PROFCONV_CONVERTERS_PERF_UNWIND_DWARF_STACKS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "base/diagnostics.h"
#include "base/io/byte_reader.h"
#include "converters/perf/format/event.h"
#include "converters/perf/format/header.h"
#include "converters/perf/format/sample.h"
#include "converters/perf/machine/address_space.h"
#include "profile/address.h"
#include "symbolize/binary_store.h"

namespace profconv::perf {

// Unwinds the registers and stack copies of one `perf record --call-graph dwarf`. Threads share it,
// each through a Worker.
class DwarfStacks {
 public:
  explicit DwarfStacks(BinaryStore& binaries);
  ~DwarfStacks();

  // Whether the event's samples have user registers and a stack copy.
  static bool AppliesTo(const Event& event) {
    return event.Has(kSampleRegsUser) && event.Has(kSampleStackUser);
  }

  // On AArch64, `perf record --call-graph fp` samples the link register too. 0 if it is not there.
  static uint64_t LinkRegisterOf(const Event& event, const Sample& sample) {
    constexpr uint64_t kBit = uint64_t{1} << 30;
    if ((event.user_registers & kBit) == 0 || sample.user_registers.empty()) return 0;
    const size_t at = size_t{8} * __builtin_popcountll(event.user_registers & (kBit - 1));
    return Load<uint64_t>(sample.user_registers.data() + at, event.order);
  }

  // Call this before any worker unwinds, but no sooner than the first sample is read: pipe mode
  // sends its header as records. Only the first call counts. `modified_nanos` is the input's.
  void Start(const Header& header, int64_t modified_nanos);

  // One thread's caches. The DwarfStacks, and all placements that it is shown, must outlive it.
  class Worker {
   public:
    explicit Worker(DwarfStacks& stacks);
    Worker(Worker&&) noexcept;
    Worker& operator=(Worker&&) noexcept;
    ~Worker();

    // Appends the user stack, leaf first: interrupted instructions and signal trampolines as they
    // are, return addresses less one. Appends nothing if the sample has no user state, or that of a
    // program which execve has replaced.
    void Unwind(const Event& event, const Sample& sample, const AddressSpace& user,
                std::vector<RuntimeAddress>& out);

    // The caller that frame pointers skip, if the function at `pc` has not saved the link register.
    std::optional<RuntimeAddress> SkippedCaller(const Event& event, const Sample& sample,
                                                const AddressSpace& user, RuntimeAddress pc);

    // On PowerPC, a chain's first caller is the link register, and its second the slot where the
    // function would save that. Which of the two is stale, 0 or 1, at `pc`.
    bool is_power() const { return *is_power_; }
    std::optional<int> FalsePowerCaller(const AddressSpace& user, RuntimeAddress pc,
                                        bool are_equal);

   private:
    const bool* is_power_;
    class State;
    std::unique_ptr<State> state_;
  };

  // Once no worker runs: a note on the stacks that ended early, unless they are very few.
  void Report(absl::string_view input_name, Diagnostics& diagnostics) const;

 private:
  class Shared;
  std::unique_ptr<Shared> shared_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_UNWIND_DWARF_STACKS_H_
