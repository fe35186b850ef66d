#include "profile/merge/merge_mappings.h"

#include <algorithm>
#include <set>

#include "profile/mapping_traits.h"

namespace profconv {
namespace {

constexpr uint64_t kPageSize = 4096;

bool HasBuildId(const Profile& profile, const Mapping& mapping) {
  return profile.strings[mapping.build_id].find_first_not_of('0') != absl::string_view::npos;
}

Placing PlacingOf(const Profile& profile, const Mapping& mapping) {
  const MappingKind kind = KindOf(profile, mapping);
  if (kind == MappingKind::kJit || kind == MappingKind::kGuestKernel) {
    return mapping.offset.value() == mapping.start.value() ? Placing::kSparse : Placing::kFixed;
  }
  const bool is_file = kind == MappingKind::kFile || kind == MappingKind::kVdso ||
                       (mapping.file == 0 && HasBuildId(profile, mapping));
  // Writers that do not know where a file was loaded start it at 0.
  return is_file && mapping.start != RuntimeAddress() ? Placing::kMovable : Placing::kFixed;
}

uint64_t SizeOf(const Mapping& mapping) {
  return mapping.start < mapping.limit ? mapping.limit - mapping.start : 0;
}

void Widen(const Mapping& other, Placing placing, Mapping& mapping) {
  if (placing == Placing::kSparse) {
    mapping.start = std::min(mapping.start, other.start);
    mapping.limit = std::max(mapping.limit, other.limit);
    mapping.offset = FileOffset(mapping.start.value());
  } else if (SizeOf(other) > SizeOf(mapping)) {
    mapping.limit = mapping.start + std::min(SizeOf(other), UINT64_MAX - mapping.start.value());
  }
  mapping.has_functions |= other.has_functions;
  mapping.has_filenames |= other.has_filenames;
  mapping.has_line_numbers |= other.has_line_numbers;
  mapping.has_inline_frames |= other.has_inline_frames;
}

}  // namespace

MappingMerger::Place MappingMerger::AddMapping(const Mapping& mapping) {
  const Placing placing = PlacingOf(sum_, mapping);
  const uint64_t offset = mapping.offset.value();
  Key key = {placing, mapping.build_id, mapping.file, offset, mapping.start.value()};
  if (placing == Placing::kSparse) {
    key = {placing, mapping.build_id, mapping.file, 0, 0};
  } else if (placing == Placing::kMovable && HasBuildId(sum_, mapping)) {
    key = {placing, mapping.build_id, 0, offset, 0};
  } else if (placing == Placing::kMovable) {
    // Its size is all that can tell two builds at one path apart.
    key = {placing, 0, mapping.file, offset, (SizeOf(mapping) + kPageSize - 1) / kPageSize};
  }
  const auto [entry, is_new] = ids_.try_emplace(key, sum_.mappings.size());
  if (is_new) {
    sum_.mappings.push_back(mapping);
    is_rebased_.push_back(false);
  }
  Mapping& merged = sum_.mappings[entry->second];
  Widen(mapping, placing, merged);
  return {entry->second, placing == Placing::kMovable ? merged.start - mapping.start : 0};
}

void MappingMerger::Add(Profile& input) {
  std::set<absl::string_view> marked;
  for (const StringId id : input.comments) {
    if (const auto file = MarkedFile(sum_.strings[id], Mark::kRebased)) marked.insert(*file);
  }
  std::vector<Place> places;
  for (const Mapping& mapping : input.mappings) {
    const Place place = places.emplace_back(AddMapping(mapping));
    if (place.shift != 0 || marked.count(sum_.strings[mapping.file]) != 0) {
      is_rebased_[place.mapping] = true;
    }
  }
  for (LocationId id = 0; id < input.locations.size(); ++id) {
    Location& location = input.locations[id];
    if (location.mapping == kNoMapping) continue;
    const Place& place = places[location.mapping];
    location.mapping = place.mapping;
    // 0 is no address.
    if (location.address != RuntimeAddress()) location.address = location.address + place.shift;
  }
}

void MappingMerger::Finish() {
  const auto is_mark = [&](StringId id) {
    return MarkedFile(sum_.strings[id], Mark::kRebased).has_value();
  };
  std::vector<StringId>& comments = sum_.comments;
  comments.erase(std::remove_if(comments.begin(), comments.end(), is_mark), comments.end());
  for (MappingId id = 0; id < is_rebased_.size(); ++id) {
    if (is_rebased_[id]) AddMark(sum_, sum_.mappings[id], Mark::kRebased);
  }
}

}  // namespace profconv
