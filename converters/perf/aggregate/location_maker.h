#ifndef PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_MAKER_H_
#define PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_MAKER_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/containers/hash_index.h"
#include "converters/perf/machine/placement.h"
#include "converters/perf/samples/address_placer.h"
#include "profile/profile.h"

namespace profconv::perf {

// Gives frames their locations, and in the end gives the profile its mappings.
//
// All processes' placements of a segment share one mapping, at the address of the first to be
// sampled, so that the same code has the same location in each.
class LocationMaker {
 public:
  explicit LocationMaker(Profile& profile) : profile_(profile) {}

  // Sets `locations` to one for each frame.
  void Locate(absl::Span<const PlacedAddress> frames, std::vector<LocationId>& locations);

  // Counts samples of a process that runs this program.
  void CountSamples(const Placement* program, uint64_t samples);

  // Until this is called, locations hold segments in place of mappings.
  void Finish(const Placements& placements, const Placement* first_started);

  // After Finish: the mappings of JIT memory.
  const std::vector<std::pair<MappingId, const Image*>>& jit_images() const { return jit_images_; }

 private:
  struct Segment {
    const Placement* home = nullptr;  // Null while it has no location.
    bool is_rebased = false;
    uint64_t size = 0;  // The longest that a placement of it was.
    HashIndex near;     // Its locations within 4 GiB of its start.
  };

  struct Program {
    const Placement* placement;
    uint64_t samples = 0;
  };

  // Where a frame's location is found.
  struct Key {
    uint32_t segment;
    RuntimeAddress address;  // In the segment's home.
    HashIndex* index;
    uint64_t hash;
  };

  Key KeyOf(const PlacedAddress& frame);
  void AddMapping(const Segment& segment, const Placements& placements);
  void NameJitCode();
  void Visit(const Placement& placement);
  const Placement* MainProgram(const Placement* first_started) const;
  std::vector<uint32_t> SegmentsInOrder(const Placement* main_program);

  Profile& profile_;
  HashIndex unmapped_near_;
  HashIndex far_;
  std::vector<Segment> segments_;
  std::vector<uint32_t> order_;  // Segments as they were first sampled.
  absl::flat_hash_map<const Image*, size_t> program_indices_;
  std::vector<Program> programs_;
  std::vector<std::pair<MappingId, const Image*>> jit_images_;
};

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_AGGREGATE_LOCATION_MAKER_H_
