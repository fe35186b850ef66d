#ifndef PROFCONV_CONVERTERS_PERF_MACHINE_PLACEMENT_H_
#define PROFCONV_CONVERTERS_PERF_MACHINE_PLACEMENT_H_

#include <cstdint>
#include <deque>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "converters/perf/format/header.h"
#include "profile/address.h"

namespace profconv::perf {

class JitCode;

// What an mmap record, or a record of the kernel's generated code, says.
struct Mmap {
  RuntimeAddress start;
  RuntimeAddress limit;
  FileOffset offset;
  absl::string_view name;
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t generation = 0;
  absl::string_view build_id;  // As bytes.
};

// Something that holds code: a version of a file, the kernel, a module, or a process's JIT memory.
struct Image {
  enum class Kind : uint8_t {
    kFile,   // Shared by the processes that load it, wherever they do.
    kFixed,  // Of the kernel. It has one place.
    // The rest are addresses that belong together but are no range.
    kJit,
    kGuest,
  };

  bool IsSparse() const { return kind == Kind::kJit || kind == Kind::kGuest; }

  Kind kind;
  std::string name;
  std::string build_id;  // As far as it was known when the image was first mapped.
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t generation = 0;
  uint32_t pid = kNoTask;  // The first process to map it.
  // Of JIT memory: when its process began, or 0 if before the recording, and whose copy it began
  // as.
  uint64_t born = 0;
  const Image* parent = nullptr;
};

// One part of an image at one address. Parts of the same image from the same offset are the same
// segment, and become one mapping of the profile.
struct Placement {
  FileOffset ToFileOffset(RuntimeAddress address) const { return offset + (address - start); }

  const Image* image;
  uint32_t segment;  // Counted from 0.
  RuntimeAddress start;
  RuntimeAddress limit;
  FileOffset offset;
  const JitCode* jit_code = nullptr;  // Set if this is one function of a jitdump.
};

// Makes and owns images and placements. They never move or change, so other threads may read them
// while more are made.
class Placements {
 public:
  explicit Placements(const Header& header);

  const Placement* OfFile(const Mmap& mmap, uint32_t pid);
  const Placement* OfKernel(const Mmap& mmap);
  // A process's JIT memory. A pid that has another time of birth is another process's.
  const Placement* OfJit(uint32_t pid, uint64_t born, const Placement* parent = nullptr);
  const Placement* guest_kernel() const { return guest_kernel_; }
  const Placement* guest_user() const { return guest_user_; }

  uint32_t NewSegment() { return segment_count_++; }

  // With all that the recording has told by now. Empty if unknown.
  std::string BuildIdOf(const Image& image) const;

  // A forked child that maps JIT memory of its own may use addresses where its parent has other
  // code.
  void NoteOwnMemory(const Image& jit) {
    if (jit.parent != nullptr) with_own_memory_.insert(&jit);
  }
  // The ancestor whose perf map may list a process's code, or null.
  const Image* SourceOfCode(const Image& jit) const;
  // Whether this is JIT memory whose pid, and so its perf map, went to a later process.
  bool IsSuperseded(const Image& image) const;

  // Whether files with different inodes were mapped under this path, as in containers.
  bool IsSharedPath(absl::string_view path) const;

 private:
  const Placement* AddSparse(Image image);
  const Placement* Add(const Image* image, const Mmap& mmap);

  const Header& header_;
  std::deque<Image> images_;
  std::deque<Placement> placements_;
  // By name, build ID, device and inode. The latest generation.
  absl::flat_hash_map<std::tuple<std::string, std::string, uint64_t, uint64_t>, const Image*>
      files_;
  // By name and device: the last to be seen.
  absl::flat_hash_map<std::pair<std::string, uint64_t>, const Image*> latest_;
  absl::flat_hash_map<std::string, uint64_t> inodes_;  // By name. 0 where there are several.
  absl::flat_hash_map<std::pair<const Image*, FileOffset>, uint32_t> segments_;
  absl::flat_hash_map<uint32_t, const Placement*> jits_;
  absl::flat_hash_set<const Image*> with_own_memory_;
  // By build ID: the kernel module that claims it, or an empty name if several do.
  absl::flat_hash_map<std::string, std::string> modules_;
  uint32_t segment_count_ = 0;
  const Placement* guest_kernel_;
  const Placement* guest_user_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_MACHINE_PLACEMENT_H_
