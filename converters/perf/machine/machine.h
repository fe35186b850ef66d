#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_MACHINE_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_MACHINE_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "converters/perf/format/header.h"
#include "converters/perf/format/record_stream.h"
#include "converters/perf/machine/address_space.h"
#include "converters/perf/machine/history.h"
#include "converters/perf/machine/placement.h"
#include "converters/perf/machine/switch.h"

namespace profconv::perf {

class JitDumps;

struct Process {
  std::string comm;
  AddressSpace space;
  const Placement* program = nullptr;  // The first file that it mapped, libraries aside.
  uint64_t born = 0;                   // When it was forked or executed. 0 if before the recording.
  // Stands for all its JIT memory, also for that in `space` which was its parent's.
  const Placement* jit = nullptr;
  const JitCode* jit_code = nullptr;
  uint64_t jit_code_until = UINT64_MAX;  // A parent's jitdump holds only up to the fork.
  // Just after execve has mapped the new program, the kernel still has the old one's registers.
  std::optional<AddressSpace> before_exec;
  uint64_t exec_ends = 0;
};

// All that a sample needs to know of its surroundings. It owns what it refers to, or refers to what
// never changes, so another thread may use it.
struct Context {
  uint32_t pid = kNoTask;
  uint32_t tid = kNoTask;
  Process process;
  std::string thread_comm;
  AddressSpace kernel;
};

// The profiled machine's tasks and their memory over time. Keeping the past means that only the few
// records that change something need sorting: a sample looks up its own moment.
class Machine {
 public:
  Machine(const Header& header, JitDumps& jit_dumps);

  // Whether Apply has a use for records of this type.
  static bool IsChange(uint32_t type);

  // Whether the record is an mmap that announces a jitdump.
  bool AnnouncesJitDump(const Record& record) const;

  // Changes come in order of time; one that is late takes effect as early as it still can.
  void Apply(const Record& record, Moment moment);

  // Says that the changes of time 0 show the tasks as they were when the recording ended.
  void ExpectFinalSnapshot() { snapshot_is_final_ = true; }

  // Says that no change is left to apply.
  void Finish();

  // Promises that few samples from before this moment are left. Those get a later state.
  void ForgetBefore(Moment horizon);

  // Also narrows `unchanged` to when the thread had the same context.
  Context ContextAt(uint32_t pid, uint32_t tid, Moment moment, Interval& unchanged) const;

  // Those that were applied since the last call, in order.
  std::vector<Switch> TakeSwitches() { return std::exchange(switches_, {}); }

  bool IsProcess(uint32_t id) const { return processes_.contains(id); }

  const Placements& placements() const { return placements_; }

  // The first program to be started during the recording, which is perf's command if it had one.
  const Placement* first_started() const { return first_started_; }

 private:
  // An execve that has announced the new program, and is still loading it.
  struct Exec {
    Moment began;
    AddressSpace old_space;
  };

  struct Exit {
    Moment moment;
    uint32_t pid;
    uint32_t tid;
  };

  const Process* InFinalSnapshot(uint32_t pid) const;
  void EndExec(uint32_t pid, Process& process);
  void ApplySwitch(const Record& record, uint64_t time);
  void ApplyExit(const Record& record);
  void ApplyFork(const Record& record, bool has_time);
  void ApplyComm(const Record& record);
  Process Reborn(uint32_t pid, const std::string& comm, Process otherwise) const;
  void ApplyMmap(const Record& record);
  void ApplyKsymbol(const Record& record);
  void MapInKernel(Mmap mmap);
  void ChangeKernel(const Region& region);
  void MapInProcess(Mmap mmap, uint32_t pid, bool is_code);

  const Header& header_;
  JitDumps& jit_dumps_;
  Placements placements_;
  History<AddressSpace> kernel_;
  absl::node_hash_map<uint32_t, History<Process>> processes_;
  absl::node_hash_map<uint32_t, History<std::string>> thread_comms_;
  absl::flat_hash_map<uint32_t, Exec> execs_;
  // Tasks stay for a while after they exit, since kernel samples follow.
  std::deque<Exit> exits_;
  absl::flat_hash_map<uint32_t, absl::flat_hash_set<uint32_t>> other_threads_;  // By pid.
  std::vector<Switch> switches_;
  bool kernel_is_assumed_ = false;
  bool snapshot_is_final_ = false;
  Moment now_;
  Moment horizon_;
  uint32_t first_to_exec_ = kNoTask;
  const Placement* first_started_ = nullptr;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_MACHINE_H_
