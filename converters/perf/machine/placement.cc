#include "converters/perf/machine/placement.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "profile/mapping_traits.h"

namespace profconv::perf {

Placements::Placements(const Header& header) : header_(header) {
  guest_kernel_ = AddSparse(Image::Kind::kGuest, std::string(kGuestKernelName), kNoTask);
  guest_user_ = AddSparse(Image::Kind::kGuest, "[guest.user]", kNoTask);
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
  return Add(&images_.emplace_back(Image{Image::Kind::kFixed, std::string(mmap.name),
                                         absl::BytesToHexString(mmap.build_id)}),
             mmap);
}

const Placement* Placements::OfJit(uint32_t pid) {
  const Placement*& placement = jits_[pid];
  if (placement == nullptr) placement = AddSparse(Image::Kind::kJit, JitMappingName(pid), pid);
  return placement;
}

std::string Placements::BuildIdOf(const Image& image) const {
  // perf reads the IDs in its header from the files that are there when it ends. If a path was
  // replaced before that, its earlier files must not get the last one's.
  if (image.inode != 0 && latest_.at({image.name, image.device}) != &image) return "";
  if (!image.build_id.empty()) return image.build_id;
  return header_.BuildIdOf(absl::StartsWith(image.name, kKernelName) ? kKernelName : image.name);
}

bool Placements::IsSharedPath(absl::string_view path) const {
  const auto found = inodes_.find(path);
  return found != inodes_.end() && found->second == 0;
}

const Placement* Placements::AddSparse(Image::Kind kind, std::string name, uint32_t pid) {
  Image& image = images_.emplace_back(Image{kind, std::move(name)});
  image.pid = pid;
  return Add(&image, {});
}

const Placement* Placements::Add(const Image* image, const Mmap& mmap) {
  const auto [segment, is_new] = segments_.try_emplace({image, mmap.offset});
  if (is_new) segment->second = NewSegment();
  return &placements_.emplace_back(Placement{image, segment->second, mmap.start, mmap.limit,
                                             mmap.offset, nullptr, ++placement_count_});
}

}  // namespace profconv::perf
