#include "converters/perf/machine/machine.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "converters/perf/format/event_names.h"
#include "converters/perf/machine/jit_dumps.h"
#include "profile/mapping_traits.h"

namespace profconv::perf {
namespace {

constexpr uint16_t kKsymbolUnregister = 1;
constexpr uint64_t kLongestEndOfExec = 1'000'000;
constexpr uint64_t kLongestExit = 2'000'000'000;  // Freeing much memory takes long.

// Old perf gives the kernel a length that runs past the end of the address space.
RuntimeAddress LimitOf(RuntimeAddress start, uint64_t size) {
  return start + std::min(size, UINT64_MAX - start.value());
}

void ReadFileIdentity(const Record& record, ByteReader& body, Mmap& mmap) {
  if ((record.misc & kMiscMmapBuildId) != 0) {
    const uint8_t size = body.U8();
    body.Skip(3);
    mmap.build_id = body.Bytes(20).substr(0, size);
  } else {
    mmap.device = body.U64();
    mmap.inode = body.U64();
    mmap.generation = body.U64();
  }
  body.Skip(8);  // The protection and flags. The misc field says whether it is code.
}

bool ReadMmap(const Record& record, ByteOrder order, Mmap& mmap, uint32_t& pid) {
  if (record.type != kRecordMmap && record.type != kRecordMmap2) return false;
  ByteReader body = record.Body(order);
  pid = body.U32();
  body.Skip(4);
  mmap.start = RuntimeAddress(body.U64());
  mmap.limit = LimitOf(mmap.start, body.U64());
  mmap.offset = FileOffset(body.U64());
  if (record.type == kRecordMmap2) ReadFileIdentity(record, body, mmap);
  mmap.name = body.CString();
  return body.ok();
}

// perf lists a running process's files by address, and `ld.so ./program` maps the loader first.
bool IsBetterProgram(absl::string_view path, const Placement* known) {
  return absl::StartsWith(path, "/") &&
         (known == nullptr || (IsSharedLibrary(known->image->name) && !IsSharedLibrary(path)));
}

bool IsInHugePages(RuntimeAddress start, RuntimeAddress limit) {
  constexpr uint64_t kHugePageSize = uint64_t{2} << 20;
  return (start.value() | limit.value()) % kHugePageSize == 0;
}

// Large servers copy their code into anonymous huge pages at the same addresses. Unmapping is not
// recorded, so only over the program, which stays loaded, can this be told from generated code.
bool IsCopyOfProgram(const Mmap& anonymous, const Process& process) {
  if (process.program == nullptr || !IsInHugePages(anonymous.start, anonymous.limit)) return false;
  const Region* region = process.space.Find(anonymous.start);
  return region != nullptr && region->placement != nullptr &&
         region->placement->image == process.program->image && anonymous.limit <= region->limit;
}

// If such a copy was made before perf started, it shows as a hole between two parts of the file.
void ExtendOverHugePages(Mmap& file, const AddressSpace& space) {
  if (!IsInHugePages(file.start, file.start)) return;
  const Region* hole = space.Find(file.start - 1);
  if (hole == nullptr || hole->placement == nullptr || hole->limit != file.start ||
      hole->placement->image->kind != Image::Kind::kJit || !IsInHugePages(hole->start, hole->limit))
    return;
  const Region* before = space.Find(hole->start - 1);
  const Placement* head = before != nullptr ? before->placement : nullptr;
  if (head == nullptr || head->image->name != file.name || head->image->inode != file.inode ||
      head->ToFileOffset(file.start) != file.offset)
    return;
  file.start = before->start;
  file.offset = head->ToFileOffset(before->start);
}

}  // namespace

Machine::Machine(const Header& header, JitDumps& jit_dumps)
    : header_(header), jit_dumps_(jit_dumps), placements_(header) {
  // The idle task gets no record.
  processes_[0].Set({}, {"swapper"}, {});
  thread_comms_[0].Set({}, "swapper", {});
  // Nor does the kernel, if kptr_restrict hides its address from perf.
  Mmap kernel;
  kernel.name = kKernelName;
  MapInKernel(kernel);
  kernel_is_assumed_ = true;
}

bool Machine::IsChange(uint32_t type) {
  return type == kRecordFork || type == kRecordComm || type == kRecordMmap ||
         type == kRecordMmap2 || type == kRecordKsymbol || type == kRecordExit;
}

bool Machine::AnnouncesJitDump(const Record& record) const {
  Mmap mmap;
  uint32_t pid = 0;
  return ReadMmap(record, header_.order, mmap, pid) && IsJitDumpPath(mmap.name);
}

void Machine::Apply(const Record& record, Moment moment) {
  now_ = std::max(now_, moment);
  if (record.type == kRecordFork) ApplyFork(record, moment.time != 0);
  if (record.type == kRecordSwitch || record.type == kRecordSwitchCpuWide)
    ApplySwitch(record, moment.time);
  if (record.type == kRecordExit) ApplyExit(record);
  if (record.type == kRecordComm) ApplyComm(record);
  if (record.type == kRecordMmap || record.type == kRecordMmap2) ApplyMmap(record);
  if (record.type == kRecordKsymbol) ApplyKsymbol(record);
}

Context Machine::ContextAt(uint32_t pid, uint32_t tid, Moment moment, Interval& unchanged) const {
  Context context = {pid, tid};
  context.kernel = kernel_.At(moment, unchanged);
  if (const auto found = processes_.find(pid); found != processes_.end()) {
    context.process = found->second.At(moment, unchanged);
  }
  if (Process& process = context.process; process.before_exec) {
    const Moment end = {process.exec_ends, 0};
    if (moment < end) {
      unchanged.until = std::min(unchanged.until, end);
    } else {
      unchanged.from = std::max(unchanged.from, end);
      process.before_exec.reset();
    }
  }
  if (const auto found = thread_comms_.find(tid); found != thread_comms_.end()) {
    context.thread_comm = found->second.At(moment, unchanged);
  }
  return context;
}

void Machine::ApplyFork(const Record& record, bool has_time) {
  ByteReader body = record.Body(header_.order);
  const uint32_t pid = body.U32();
  const uint32_t parent_pid = body.U32();
  const uint32_t tid = body.U32();
  const uint32_t parent_tid = body.U32();
  has_time = body.U64() != 0 || has_time;
  if (!body.ok()) return;
  const std::string comm = thread_comms_[parent_tid].latest();
  thread_comms_[tid].Set(now_, comm, horizon_);
  // Some versions of perf give a thread that already runs the parent of its process.
  if (pid != tid) other_threads_[pid].insert(tid);
  if (pid == parent_pid || pid != tid) return;
  // perf makes up a fork for each task that already runs. Before 4.20 only the time showed that.
  const bool is_real = (record.misc & kMiscForkSynthetic) == 0 && has_time;
  Process child = is_real ? Reborn(pid, comm, processes_[parent_pid].latest()) : Process();
  execs_.erase(pid);
  other_threads_.erase(pid);
  child.comm = comm;
  if (is_real) {
    child.born = now_.time;
    child.before_exec.reset();
    child.jit_code_until = std::min(child.jit_code_until, now_.time);
    if (child.jit != nullptr && child.jit->image->pid != pid) {
      child.jit = placements_.OfJit(pid, child.born, child.jit);
    }
  }
  processes_[pid].Set(now_, std::move(child), horizon_);
}

void Machine::ApplySwitch(const Record& record, uint64_t time) {
  ByteReader body = record.Body(header_.order);
  // The other task, if the record has it, and then this one's pid.
  body.Skip(record.type == kRecordSwitchCpuWide ? 12 : 4);
  const uint32_t tid = body.U32();
  Switch::Kind kind = Switch::Kind::kIn;
  if ((record.misc & kMiscSwitchOut) != 0) {
    kind = (record.misc & kMiscSwitchPreempted) != 0 ? Switch::Kind::kPreempted
                                                     : Switch::Kind::kBlocked;
  }
  if (body.ok() && time != 0) switches_.push_back({time, tid, kind});
}

void Machine::ApplyExit(const Record& record) {
  ByteReader body = record.Body(header_.order);
  const uint32_t pid = body.U32();
  body.Skip(4);
  const uint32_t tid = body.U32();
  if (body.ok() && now_.time != 0) exits_.push_back({now_, pid, tid});
}

void Machine::ForgetBefore(Moment horizon) {
  horizon_ = horizon;
  // The totals of time off the CPU come last, and are about any task that ever ran.
  for (size_t i = 0; i < header_.events.size(); ++i) {
    if (IsOffCpu(header_.events[i])) exits_.clear();
  }
  for (; !exits_.empty(); exits_.pop_front()) {
    const auto [moment, pid, tid] = exits_.front();
    if (horizon.time < kLongestExit || moment.time > horizon.time - kLongestExit) return;
    const auto thread = thread_comms_.find(tid);
    if (thread != thread_comms_.end() && moment < thread->second.last_change())
      continue;  // Reused.
    if (thread != thread_comms_.end()) thread_comms_.erase(thread);
    // The main thread may be the first to leave.
    if (const auto others = other_threads_.find(pid); others != other_threads_.end()) {
      others->second.erase(tid);
      if (!others->second.empty()) continue;
      other_threads_.erase(others);
    }
    if (thread_comms_.contains(pid)) continue;
    processes_.erase(pid);
    execs_.erase(pid);
  }
}

void Machine::ApplyComm(const Record& record) {
  ByteReader body = record.Body(header_.order);
  const uint32_t pid = body.U32();
  const uint32_t tid = body.U32();
  const std::string comm(body.CString());
  if (!body.ok()) return;
  thread_comms_[tid].Set(now_, comm, horizon_);
  const bool is_exec = (record.misc & kMiscCommExec) != 0;
  if (pid != tid && !is_exec) {
    other_threads_[pid].insert(tid);
    return;
  }
  Process process = processes_[pid].latest();
  if (is_exec) {
    if (now_.time != 0) execs_[pid] = {now_, process.space};
    process = Reborn(pid, comm, {});
    process.born = now_.time;
  }
  process.comm = comm;
  if (is_exec && first_to_exec_ == kNoTask) {
    first_to_exec_ = pid;
    first_started_ = process.program;
  }
  processes_[pid].Set(now_, std::move(process), horizon_);
}

// The vdso is the last that execve maps. Until then only the kernel ran, for the old program.
void Machine::EndExec(uint32_t pid, Process& process) {
  const auto exec = execs_.extract(pid);
  if (exec.empty()) return;
  processes_[pid].ChangeSince(exec.mapped().began,
                              [&](Process& earlier) { earlier.space = exec.mapped().old_space; });
  process.before_exec = exec.mapped().old_space;
  process.exec_ends = now_.time + kLongestEndOfExec;
}

const Process* Machine::InFinalSnapshot(uint32_t pid) const {
  const auto found = processes_.find(pid);
  if (!snapshot_is_final_ || found == processes_.end()) return nullptr;
  Interval unused;
  const Process& at_end = found->second.At({0, UINT64_MAX}, unused);
  return at_end.program != nullptr ? &at_end : nullptr;
}

// One CPU's buffer may still have a fork or an exec while another's has overwritten the mmaps that
// followed. If the program ran to the end, the snapshot has them.
Process Machine::Reborn(uint32_t pid, const std::string& comm, Process otherwise) const {
  const Process* at_end = InFinalSnapshot(pid);
  if (at_end != nullptr && at_end->comm == comm) return *at_end;
  return otherwise;
}

// Where a process's records do not lead to the snapshot, its last exec was overwritten.
void Machine::Finish() {
  if (!snapshot_is_final_ || !header_.events.any_writes_backward()) return;
  for (auto& [pid, history] : processes_) {
    const Process* at_end = InFinalSnapshot(pid);
    if (at_end == nullptr || at_end->comm == history.latest().comm) continue;
    thread_comms_[pid].ReplaceLatest(at_end->comm);
    history.ReplaceLatest(*at_end);
  }
  snapshot_is_final_ = false;
}

void Machine::ApplyMmap(const Record& record) {
  Mmap mmap;
  uint32_t pid = 0;
  const CpuMode mode = ModeOf(record.misc);
  if (!ReadMmap(record, header_.order, mmap, pid) || mode == CpuMode::kGuestKernel ||
      mode == CpuMode::kGuestUser)
    return;
  if (mode == CpuMode::kKernel || pid == kNoTask) {
    MapInKernel(mmap);
  } else {
    MapInProcess(mmap, pid, (record.misc & kMiscMmapData) == 0);
  }
}

void Machine::ApplyKsymbol(const Record& record) {
  ByteReader body = record.Body(header_.order);
  Mmap mmap;
  mmap.start = RuntimeAddress(body.U64());
  mmap.limit = LimitOf(mmap.start, body.U32());
  body.Skip(2);
  const bool is_removal = (body.U16() & kKsymbolUnregister) != 0;
  mmap.name = body.CString();
  if (!body.ok()) return;
  ChangeKernel({mmap.start, mmap.limit, is_removal ? nullptr : placements_.OfKernel(mmap)});
}

void Machine::MapInKernel(Mmap mmap) {
  // Where kernel addresses are hidden from perf, it records zeros.
  const bool is_text = absl::StartsWith(mmap.name, kKernelName);
  if (is_text && mmap.limit == RuntimeAddress()) mmap.limit = RuntimeAddress(UINT64_MAX);
  if (is_text && kernel_is_assumed_) kernel_.Set(now_, {}, horizon_);
  ChangeKernel({mmap.start, mmap.limit, placements_.OfKernel(mmap)});
}

void Machine::ChangeKernel(const Region& region) {
  AddressSpace space = kernel_.latest();
  space.Insert(region);
  kernel_.Set(now_, std::move(space), horizon_);
  kernel_is_assumed_ = false;
}

void Machine::MapInProcess(Mmap mmap, uint32_t pid, bool is_code) {
  History<Process>& history = processes_[pid];
  const bool is_anonymous = IsAnonymousMemory(mmap.name);
  // A JIT makes its code writable for a moment, while it is still on other threads' stacks.
  if (is_anonymous && !is_code) return;
  Process process = history.latest();
  // What is not code, such as [vvar], may still be execve's work.
  if (is_code) process.before_exec.reset();
  const Placement* placement = nullptr;
  if (is_anonymous) {
    if (IsCopyOfProgram(mmap, process)) return;
    if (process.jit == nullptr) process.jit = placements_.OfJit(pid, process.born);
    placement = process.jit;
    const Region* there = process.space.Find(mmap.start);
    if (there == nullptr || there->placement == nullptr ||
        there->placement->image->kind != Image::Kind::kJit)
      placements_.NoteOwnMemory(*placement->image);
  } else if (IsJitDumpPath(mmap.name)) {
    if (process.jit == nullptr) process.jit = placements_.OfJit(pid, process.born);
    process.jit_code = jit_dumps_.Open(mmap, *process.jit, now_.time, placements_);
    process.jit_code_until = UINT64_MAX;
  } else if (is_code) {
    if (mmap.name == "[vdso]") {
      mmap.offset = {};  // It is no file, and some kernels give its address here.
      const bool is_compat =
          mmap.start.value() <= UINT32_MAX && absl::StrContains(header_.arch, "64");
      if (is_compat) mmap.name = "[vdso32]";
    }
    ExtendOverHugePages(mmap, process.space);
    placement = placements_.OfFile(mmap, pid);
    if (IsBetterProgram(mmap.name, process.program)) {
      if (pid == first_to_exec_ &&
          (first_started_ == nullptr || first_started_ == process.program)) {
        first_started_ = placement;
      }
      process.program = placement;
    }
  }
  if (IsVdso(mmap.name)) EndExec(pid, process);
  process.space.Insert({mmap.start, mmap.limit, placement});
  history.Set(now_, std::move(process), horizon_);
}

}  // namespace profconv::perf
