#include "converters/perf/aggregate/location_maker.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "profile/mapping_traits.h"

namespace profconv::perf {
namespace {

constexpr uint64_t kPageMask = 4095;

// perf's command is the main program unless it is a mere launcher, such as `timeout` or `sh`, which
// shows in that another program has this many times its samples.
constexpr uint64_t kLauncherRatio = 20;

// A sparse image's mapping covers just the pages that were sampled.
void Cover(RuntimeAddress address, Mapping& mapping) {
  const RuntimeAddress start(address.value() & ~kPageMask);
  const RuntimeAddress limit(std::min(address.value() | kPageMask, UINT64_MAX - 1) + 1);
  mapping.start = mapping.limit == RuntimeAddress() ? start : std::min(mapping.start, start);
  mapping.limit = std::max(mapping.limit, limit);
  mapping.offset = FileOffset(mapping.start.value());
}

// No two numbers have the same.
uint32_t PerfectHash(uint32_t number) {
  number *= 0x9e3779b1;
  return number ^ number >> 15;
}

}  // namespace

// This is the most frequent look-up of a conversion, and the tables outgrow the caches. So nearly
// all keys fit in the part of the hash that an index keeps, and a look-up reads nothing else.
inline LocationMaker::Key LocationMaker::KeyOf(const PlacedAddress& frame) {
  Key key = {kNoMapping, frame.address, &unmapped_near_, 0};
  uint64_t distance = frame.address.value();
  if (frame.placement != nullptr) {
    Segment& segment = segments_[frame.placement->segment];
    distance = frame.address - frame.placement->start;
    key = {frame.placement->segment, segment.home->start + distance, &segment.near, 0};
  }
  if (distance <= UINT32_MAX) {
    key.hash = PerfectHash(distance);
  } else {
    key.index = &far_;
    key.hash = HashWord(uint64_t{key.segment} << 32, distance);
  }
  return key;
}

void LocationMaker::Locate(absl::Span<const PlacedAddress> frames,
                           std::vector<LocationId>& locations) {
  constexpr size_t kLookAhead = 16;
  const Placement* last = nullptr;
  for (const PlacedAddress& frame : frames) {
    if (frame.placement != last && frame.placement != nullptr) Visit(*(last = frame.placement));
  }
  LocationTable& table = profile_.locations;
  locations.resize(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    if (i + kLookAhead < frames.size()) {
      const Key ahead = KeyOf(frames[i + kLookAhead]);
      ahead.index->Prefetch(ahead.hash);
    }
    const Key key = KeyOf(frames[i]);
    locations[i] = key.index->FindOrAdd(key.hash, table.size(), [&](LocationId id) {
      return key.index != &far_ ||
             (table[id].address == key.address && table[id].mapping == key.segment);
    });
    if (locations[i] == table.size()) table.Add({key.segment, key.address});
  }
}

void LocationMaker::Visit(const Placement& placement) {
  if (placement.segment >= segments_.size()) segments_.resize(placement.segment + 1);
  Segment& segment = segments_[placement.segment];
  if (segment.home == nullptr) {
    segment.home = &placement;
    order_.push_back(placement.segment);
  }
  segment.size = std::max(segment.size, placement.limit - placement.start);
  segment.is_rebased = segment.is_rebased || placement.start != segment.home->start;
}

void LocationMaker::CountSamples(const Placement* program, uint64_t samples) {
  if (program == nullptr) return;
  const auto [entry, is_new] = program_indices_.try_emplace(program->image, programs_.size());
  if (is_new) programs_.push_back({program});
  programs_[entry->second].samples += samples;
}

const Placement* LocationMaker::MainProgram(const Placement* first_started) const {
  if (programs_.empty()) return first_started;
  const Program& busiest =
      *std::max_element(programs_.begin(), programs_.end(),
                        [](const Program& a, const Program& b) { return a.samples < b.samples; });
  const auto first =
      program_indices_.find(first_started != nullptr ? first_started->image : nullptr);
  const bool is_launcher = first == program_indices_.end() ||
                           programs_[first->second].samples * kLauncherRatio < busiest.samples;
  return is_launcher ? busiest.placement : first_started;
}

// The main program comes first, even if no sample fell in it.
std::vector<uint32_t> LocationMaker::SegmentsInOrder(const Placement* main_program) {
  if (main_program == nullptr) return order_;
  const auto is_main = [&](uint32_t segment) {
    return segments_[segment].home->image == main_program->image;
  };
  if (std::none_of(order_.begin(), order_.end(), is_main)) Visit(*main_program);
  std::vector<uint32_t> order = order_;
  std::stable_partition(order.begin(), order.end(), is_main);
  return order;
}

void LocationMaker::Finish(const Placements& placements, const Placement* first_started) {
  NameJitCode();
  const std::vector<uint32_t> order = SegmentsInOrder(MainProgram(first_started));
  std::vector<MappingId> mapping_of(segments_.size());
  absl::flat_hash_map<const Image*, MappingId> sparse_mappings;
  for (const uint32_t index : order) {
    const Image* image = segments_[index].home->image;
    const MappingId next = profile_.mappings.size();
    mapping_of[index] =
        image->IsSparse() ? sparse_mappings.try_emplace(image, next).first->second : next;
    if (mapping_of[index] == next) AddMapping(segments_[index], placements);
  }
  for (LocationId id = 0; id < profile_.locations.size(); ++id) {
    Location& location = profile_.locations[id];
    if (location.mapping == kNoMapping) continue;
    const Placement& home = *segments_[location.mapping].home;
    location.mapping = mapping_of[location.mapping];
    if (home.image->IsSparse()) Cover(location.address, profile_.mappings[location.mapping]);
  }
  if (!profile_.functions.empty()) DescribeMappings(profile_);
}

void LocationMaker::AddMapping(const Segment& segment, const Placements& placements) {
  const Image& image = *segment.home->image;
  Mapping& mapping = profile_.mappings.emplace_back();
  mapping.start = segment.home->start;
  mapping.limit = mapping.start + segment.size;
  mapping.offset = segment.home->offset;
  mapping.file =
      profile_.strings.Intern(placements.IsSuperseded(image) ? "[anon:jit]" : image.name);
  mapping.build_id = profile_.strings.Intern(placements.BuildIdOf(image));
  mapping.inode = image.inode;
  mapping.inode_generation = image.generation;
  if (segment.is_rebased) AddMark(profile_, mapping, Mark::kRebased);
  if (image.kind == Image::Kind::kJit) {
    if (placements.IsSuperseded(image)) return;
    jit_images_.emplace_back(profile_.mappings.size() - 1, &image);
    if (const Image* source = placements.SourceOfCode(image))
      AddJitLink(profile_, mapping, source->pid);
  } else if (image.kind == Image::Kind::kFile && mapping.build_id == 0 && !segment.is_rebased &&
             absl::StartsWith(image.name, "/") && !IsSharedLibrary(image.name)) {
    AddJitLink(profile_, mapping, image.pid);  // A snapshot, or a file behind generated code.
  }
}

void LocationMaker::NameJitCode() {
  const auto is_jit_code = [&](uint32_t segment) {
    return segment != kNoMapping && segments_[segment].home->jit_code != nullptr;
  };
  if (std::none_of(order_.begin(), order_.end(), is_jit_code)) return;
  std::map<uint32_t, std::vector<LocationId>> by_segment;
  for (LocationId id = 0; id < profile_.locations.size(); ++id) {
    const uint32_t segment = profile_.locations[id].mapping;
    if (is_jit_code(segment)) by_segment[segment].push_back(id);
  }
  ProfileBuilder builder(profile_);
  for (const auto& [segment, locations] : by_segment) {
    const Placement& placement = *segments_[segment].home;
    placement.jit_code->Name(placement, locations, builder);
  }
}

}  // namespace profconv::perf
