#include "converters/perf/unwind/dwarf_stacks.h"

#include <elf.h>

#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/io/file.h"
#include "converters/perf/machine/placement.h"
#include "converters/perf/unwind/endings.h"
#include "converters/perf/unwind/user_state.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/locate/paths.h"
#include "unwind/step/power_frames.h"
#include "unwind/step/unwinder.h"

namespace profconv::perf {
namespace {

using Cause = Endings::Cause;
using unwind::Code;
using unwind::Ending;
using unwind::InstructionSet;
using unwind::PowerFrames;

bool IsGenerated(const Image& image) { return image.IsSparse() || IsInjectedCode(image.name); }

RecordedFile FileOf(const Placement& placement, const Origin& origin) {
  const Image& image = *placement.image;
  RecordedFile file;
  file.path = image.name;
  if (image.build_id.find_first_not_of('0') != std::string::npos) file.build_id = image.build_id;
  file.inode = image.inode;
  file.inode_generation = image.generation;
  file.origin = origin;
  file.offset = placement.offset;
  file.size = placement.limit - placement.start;
  file.is_32_bit = placement.limit.value() <= UINT32_MAX;
  file.pid = image.pid == kNoTask ? 0 : image.pid;
  return file;
}

}  // namespace

class DwarfStacks::Shared {
 public:
  explicit Shared(BinaryStore& binaries) : binaries_(binaries) {}

  void Start(const Header& header, int64_t modified_nanos) {
    if (std::exchange(is_started_, true)) return;
    arch_ = header.arch;
    is_power_ = absl::StartsWith(arch_, "ppc");
    origin_ = {header.host, modified_nanos};
  }

  const std::string& arch() const { return arch_; }
  const bool& is_power() const { return is_power_; }

  // Null if the file was not found, or is of another processor.
  const PowerFrames* PowerFramesOf(const Placement& placement) {
    const Binary* binary = placement.image->IsSparse() ? nullptr : BinaryOf(placement);
    if (binary == nullptr || (binary->machine() != EM_PPC64 && binary->machine() != EM_PPC)) {
      return nullptr;
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    return &power_frames_.try_emplace(binary, *binary).first->second;
  }

  Code CodeOf(const Placement& placement, const InstructionSet& instructions) {
    Code code = {placement.start, placement.limit, placement.offset};
    code.is_generated = IsGenerated(*placement.image);
    const Binary* binary = placement.image->IsSparse() ? nullptr : BinaryOf(placement);
    if (binary == nullptr || binary->machine() != instructions.convention().elf_machine ||
        binary->file().is_64_bit() != (instructions.convention().word_size == 8) ||
        (code.is_generated && binary->eh_frame().bytes.empty())) {
      return code;
    }
    const std::lock_guard<std::mutex> lock(mutex_);
    code.module = &modules_.try_emplace(binary, *binary, instructions).first->second;
    return code;
  }

  // Each worker counts on its own. The counts outlive it.
  Endings& AddEndings() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return endings_.emplace_back();
  }

  Endings AllEndings() const {
    Endings all;
    for (const Endings& endings : endings_) all.Merge(endings);
    return all;
  }

 private:
  const Binary* BinaryOf(const Placement& placement) {
    RecordedFile file = FileOf(placement, origin_);
    if (ListedIdIsOfAnother(file)) file.build_id.clear();
    return binaries_.Find(file).binary;
  }

  BinaryStore& binaries_;
  bool is_power_ = false;
  bool is_started_ = false;
  std::string arch_;  // Empty in a killed recording.
  Origin origin_;

  std::mutex mutex_;
  std::map<const Binary*, unwind::Module> modules_;
  std::map<const Binary*, PowerFrames> power_frames_;
  std::deque<Endings> endings_;
};

class DwarfStacks::Worker::State {
 public:
  explicit State(Shared& shared) : shared_(shared), endings_(shared.AddEndings()) {}

  void Unwind(const Event& event, const Sample& sample, const AddressSpace& user,
              std::vector<RuntimeAddress>& out) {
    // A sample in a guest has the state of the host's thread that runs the guest.
    const bool is_guest =
        sample.mode == CpuMode::kGuestKernel || sample.mode == CpuMode::kGuestUser;
    if (sample.user_registers.empty() || is_guest) return;
    const InstructionSet* instructions = InstructionSetOf(shared_.arch(), event);
    if (instructions == &InstructionSet::X86_64() && sample.user_is_32_bit) {
      instructions = &InstructionSet::I386();
    }
    unwind::Snapshot snapshot;
    const bool in_kernel = sample.mode != CpuMode::kUser;
    if (instructions == nullptr || !ReadUserState(*instructions, event, sample, snapshot)) {
      endings_.AddStack();
      endings_.AddEnd(Cause::kArchitecture, shared_.arch());
      return;
    }
    // Inside execve, the registers are still those of the program that is gone.
    if (in_kernel && PlacementAt(user, snapshot.pc) == nullptr) return;
    if (sample.user_is_32_bit && instructions->convention().word_size != 4) {
      out.push_back(snapshot.pc);
      endings_.AddStack();
      endings_.AddEnd(Cause::k32BitTask);
      return;
    }
    const Ending ending =
        UnwinderFor(*instructions).Unwind(snapshot, CodeInSpace{*this, user}, out);
    // A task that is exiting has no memory left, and so no stack that could end early.
    if (in_kernel && sample.user_stack.empty()) return;
    endings_.AddStack();
    if (ending == Ending::kCopyEnds && IsCopyFull(event, sample)) {
      endings_.AddEndOfFullCopy(sample.user_stack.size());
    } else if (ending != Ending::kComplete) {
      CountEnd(ending, PlacementAt(user, out.back()), *instructions);
    }
  }

  std::optional<RuntimeAddress> SkippedCaller(const Event& event, const Sample& sample,
                                              const AddressSpace& user, RuntimeAddress pc) {
    const InstructionSet& aarch64 = InstructionSet::Aarch64();
    // A killed recording has no architecture. Another's binaries would not pass for AArch64's.
    const bool may_be_aarch64 =
        shared_.arch().empty() || InstructionSetOf(shared_.arch(), event) == &aarch64;
    if (!may_be_aarch64 || sample.user_is_32_bit) return std::nullopt;
    return UnwinderFor(aarch64).CallerInLinkRegister(pc, LinkRegisterOf(event, sample),
                                                     CodeInSpace{*this, user});
  }

  std::optional<int> FalsePowerCaller(const AddressSpace& user, RuntimeAddress pc, bool are_equal) {
    const Placement* placement = PlacementAt(user, pc);
    const PowerFrames* frames = nullptr;
    if (placement != nullptr) {
      if (power_frames_.size() > kMostPlacements) power_frames_.clear();
      const auto [entry, is_new] = power_frames_.try_emplace(placement);
      if (is_new) entry->second = shared_.PowerFramesOf(*placement);
      frames = entry->second;
    }
    const PowerFrames::Link link = frames == nullptr ? PowerFrames::Link::kUnknown
                                                     : frames->LinkAt(placement->ToFileOffset(pc));
    if (link == PowerFrames::Link::kUnsaved) return 1;
    const bool is_repeated = link == PowerFrames::Link::kUnknown && are_equal;
    return link == PowerFrames::Link::kSaved || is_repeated ? std::optional(0) : std::nullopt;
  }

 private:
  // Bounds the memory for recordings of very many processes.
  static constexpr size_t kMostPlacements = 1 << 14;

  static const Placement* PlacementAt(const AddressSpace& space, RuntimeAddress address) {
    const Region* region = space.Find(address);
    return region != nullptr ? region->placement : nullptr;
  }

  // An unwind::CodeFinder for one sample.
  struct CodeInSpace {
    const Code* operator()(RuntimeAddress address) const {
      if (last.Contains(address)) return last_code;
      const Region* region = space.Find(address);
      if (region == nullptr || region->placement == nullptr) return nullptr;
      last = *region;
      return last_code = &state.CodeOf(*region->placement, *state.instructions_);
    }

    State& state;
    const AddressSpace& space;
    mutable Region last = {};
    mutable const Code* last_code = nullptr;
  };

  unwind::Unwinder& UnwinderFor(const InstructionSet& instructions) {
    instructions_ = &instructions;
    if (codes_.size() > kMostPlacements) codes_.clear();
    return unwinders_.try_emplace(&instructions, instructions).first->second;
  }

  const Code& CodeOf(const Placement& placement, const InstructionSet& instructions) {
    const auto [entry, is_new] = codes_.try_emplace({&placement, &instructions});
    if (is_new) entry->second = shared_.CodeOf(placement, instructions);
    return entry->second;
  }

  void CountEnd(Ending ending, const Placement* last, const InstructionSet& instructions) {
    if (last == nullptr) return endings_.AddEnd(Cause::kUnmapped);
    if (ending == Ending::kOtherStack || ending == Ending::kCopyEnds) {
      return endings_.AddEnd(Cause::kNotCopied);
    }
    const Code& code = CodeOf(*last, instructions);
    if (code.is_generated) return endings_.AddEnd(Cause::kGeneratedCode);
    const Cause cause = ending == Ending::kNoRules ? Cause::kNoTable : Cause::kBadRules;
    const bool is_missing = code.module == nullptr || !code.module->has_code();
    endings_.AddEnd(is_missing ? Cause::kMissingFile : cause, last->image->name);
  }

  Shared& shared_;
  Endings& endings_;
  const InstructionSet* instructions_ = &InstructionSet::X86_64();
  std::map<const InstructionSet*, unwind::Unwinder> unwinders_;
  absl::node_hash_map<std::pair<const Placement*, const InstructionSet*>, Code> codes_;
  absl::flat_hash_map<const Placement*, const PowerFrames*> power_frames_;
};

DwarfStacks::DwarfStacks(BinaryStore& binaries) : shared_(std::make_unique<Shared>(binaries)) {}

DwarfStacks::~DwarfStacks() = default;

void DwarfStacks::Start(const Header& header, int64_t modified_nanos) {
  shared_->Start(header, modified_nanos);
}

void DwarfStacks::Report(absl::string_view input_name, Diagnostics& diagnostics) const {
  const Endings endings = shared_->AllEndings();
  const std::string text = endings.Describe();
  if (!text.empty()) diagnostics.NoteFor(endings.reason(), absl::StrCat(input_name, ": ", text));
}

DwarfStacks::Worker::Worker(DwarfStacks& stacks)
    : is_power_(&stacks.shared_->is_power()), state_(std::make_unique<State>(*stacks.shared_)) {}
DwarfStacks::Worker::Worker(Worker&&) noexcept = default;
DwarfStacks::Worker& DwarfStacks::Worker::operator=(Worker&&) noexcept = default;
DwarfStacks::Worker::~Worker() = default;

void DwarfStacks::Worker::Unwind(const Event& event, const Sample& sample, const AddressSpace& user,
                                 std::vector<RuntimeAddress>& out) {
  state_->Unwind(event, sample, user, out);
}

std::optional<int> DwarfStacks::Worker::FalsePowerCaller(const AddressSpace& user,
                                                         RuntimeAddress pc, bool are_equal) {
  return state_->FalsePowerCaller(user, pc, are_equal);
}

std::optional<RuntimeAddress> DwarfStacks::Worker::SkippedCaller(const Event& event,
                                                                 const Sample& sample,
                                                                 const AddressSpace& user,
                                                                 RuntimeAddress pc) {
  return state_->SkippedCaller(event, sample, user, pc);
}

}  // namespace profconv::perf
