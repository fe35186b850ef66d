#include "converters/perf/machine/placement.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "profile/mapping_traits.h"

namespace profconv::perf {

Placements::Placements(const Header& header) : header_(header) {
  guest_kernel_ = AddSparse({Image::Kind::kGuest, std::string(kGuestKernelName)});
  guest_user_ = AddSparse({Image::Kind::kGuest, "[guest.user]"});
}

const Placement* Placements::OfFile(const Mmap& mmap, uint32_t pid) {
  const std::string name(mmap.name);
  const std::string own_id = absl::BytesToHexString(mmap.build_id);
  const Image*& image = files_[{name, own_id, mmap.device, mmap.inode}];
  // perf does not know the generation of what was mapped before it started.
  const bool inode_is_reused = image != nullptr && image->generation != 0 && mmap.generation != 0 &&
                               image->generation != mmap.generation;
  if (image == nullptr || inode_is_reused) {
    image = &images_.emplace_back(Image{Image::Kind::kFile, name,
                                        own_id.empty() ? header_.BuildIdOf(name) : own_id,
                                        mmap.device, mmap.inode, mmap.generation, pid});
    if (mmap.inode != 0) {
      latest_[{name, mmap.device}] = image;
      uint64_t& inode = inodes_.try_emplace(name, mmap.inode).first->second;
      if (inode != mmap.inode) inode = 0;
    }
  }
  return Add(image, mmap);
}

const Placement* Placements::OfKernel(const Mmap& mmap) {
  const Image& image = images_.emplace_back(
      Image{Image::Kind::kFixed, std::string(mmap.name), absl::BytesToHexString(mmap.build_id)});
  const std::string id = image.build_id.empty() ? header_.BuildIdOf(image.name) : image.build_id;
  if (!id.empty() && !absl::StartsWith(image.name, kKernelName)) {
    std::string& claimant = modules_.try_emplace(id, image.name).first->second;
    if (claimant != image.name) claimant.clear();
  }
  return Add(&image, mmap);
}

const Placement* Placements::OfJit(uint32_t pid, uint64_t born, const Placement* parent) {
  const Placement*& placement = jits_[pid];
  if (placement != nullptr && placement->image->born == born) return placement;
  Image image = {Image::Kind::kJit, JitMappingName(pid)};
  image.pid = pid;
  image.born = born;
  image.parent = parent != nullptr ? parent->image : nullptr;
  return placement = AddSparse(std::move(image));
}

const Image* Placements::SourceOfCode(const Image& jit) const {
  // The one that had no parent in the recording compiled what they all share.
  const Image* root = &jit;
  for (; root->parent != nullptr; root = root->parent) {
    if (with_own_memory_.contains(root)) return nullptr;
  }
  return root == &jit || IsSuperseded(*root) ? nullptr : root;
}

bool Placements::IsSuperseded(const Image& image) const {
  return image.kind == Image::Kind::kJit && jits_.at(image.pid)->image != &image;
}

std::string Placements::BuildIdOf(const Image& image) const {
  // perf reads the IDs in its header from the files that are there when it ends. If a path was
  // replaced before that, its earlier files must not get the last one's.
  if (image.inode != 0 && latest_.at({image.name, image.device}) != &image) return "";
  const absl::string_view name =
      absl::StartsWith(image.name, kKernelName) ? kKernelName : image.name;
  std::string id = image.build_id.empty() ? header_.BuildIdOf(name) : image.build_id;
  // perf 6.17 to 6.19 gives every module the first one's.
  const auto module = modules_.find(id);
  return module != modules_.end() && module->second.empty() && name != kKernelName ? "" : id;
}

bool Placements::IsSharedPath(absl::string_view path) const {
  const auto found = inodes_.find(path);
  return found != inodes_.end() && found->second == 0;
}

const Placement* Placements::AddSparse(Image image) {
  return Add(&images_.emplace_back(std::move(image)), {});
}

const Placement* Placements::Add(const Image* image, const Mmap& mmap) {
  const auto [segment, is_new] = segments_.try_emplace({image, mmap.offset});
  if (is_new) segment->second = NewSegment();
  return &placements_.emplace_back(
      Placement{image, segment->second, mmap.start, mmap.limit, mmap.offset});
}

}  // namespace profconv::perf
