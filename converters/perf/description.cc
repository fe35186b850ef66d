#include "converters/perf/description.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "converters/perf/command/command_comment.h"
#include "converters/perf/format/event_names.h"
#include "converters/perf/samples/context_finder.h"
#include "profile/mapping_traits.h"
#include "profile/origin.h"
#include "symbolize/locate/live_system.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv::perf {
namespace {

// Past this, as with -e 'syscalls:*', events without samples get no columns: every stack would
// carry their zeros.
constexpr size_t kManyEvents = 64;

// The same event on the different kinds of core of a hybrid CPU.
bool AreTwins(const Event& a, const Event& b) {
  if (a.type == kTypeSoftware || a.type == kTypeTracepoint) return false;
  const std::string a_name = NameOf(a);
  const std::string b_name = NameOf(b);
  const auto pmu = [](absl::string_view name) { return name.substr(0, name.find('/')); };
  const bool by_config = a.type == b.type && (a.type == kTypeHardware || a.type == kTypeCache) &&
                         a.config != b.config && static_cast<uint32_t>(a.config ^ b.config) == 0;
  return by_config ||
         (absl::StrContains(a_name, '/') && absl::StrContains(b_name, '/') &&
          pmu(a_name) != pmu(b_name) && BareEventName(a_name) == BareEventName(b_name));
}

const Event* DefaultEvent(const std::vector<const Event*>& events,
                          const std::vector<EventTotal>& totals) {
  const Event* chosen = nullptr;
  for (const Event* event : events) {
    const uint64_t to_beat = chosen == nullptr ? 0 : totals[chosen->index].samples;
    if (totals[event->index].samples > to_beat && (chosen == nullptr || AreTwins(*chosen, *event)))
      chosen = event;
  }
  return chosen != nullptr ? chosen : events.front();
}

int64_t NominalPeriod(const Event& event) {
  const auto value = static_cast<int64_t>(event.period_or_frequency & INT64_MAX);
  if (!event.by_frequency) return value;
  return UnitOf(event) == "nanoseconds" && value > 0 ? 1'000'000'000 / value : 0;
}

}  // namespace

bool WalksFramePointers(const EventTable& events) {
  return events.size() > 0 && events[0].Has(kSampleCallchain) && !events[0].excludes_user_chain &&
         !events[0].Has(kSampleStackUser | kSampleBranchStack);
}

void SetSampleTypes(const EventTable& events, std::vector<EventTotal> totals, size_t waits_column,
                    const PerfSelection& keep, Profile& profile) {
  totals.resize(events.size());
  std::vector<const Event*> shown;
  for (size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    const bool could_have_samples = IsSelected(event, keep) && events.size() <= kManyEvents &&
                                    (event.period_or_frequency != 0 || event.Has(kSampleRead));
    if (totals[i].samples > 0 || could_have_samples) shown.push_back(&event);
  }
  // pprof refuses a profile without sample types.
  for (size_t i = 0; i < events.size() && shown.empty(); ++i) {
    if (IsSelected(events[i], keep)) shown.push_back(&events[i]);
  }
  if (shown.empty()) return;

  const Event* default_event = DefaultEvent(shown, totals);
  absl::flat_hash_set<std::string> names;
  std::vector<size_t> columns;
  for (const Event* event : shown) {
    std::string name = NameOf(*event);
    for (int copy = 2; !names.insert(name).second; ++copy)
      name = absl::StrCat(NameOf(*event), "#", copy);
    StringTable& strings = profile.strings;
    profile.sample_types.push_back({strings.Intern(name + "_sample"), strings.Intern("count")});
    profile.sample_types.push_back(
        {strings.Intern(name + "_event"), strings.Intern(UnitOf(*event))});
    const size_t column = totals[event->index].column;
    columns.insert(columns.end(), {column, column == SIZE_MAX ? column : column + 1});
    if (event != default_event) continue;
    profile.period_type = profile.sample_types.back();
    profile.period = NominalPeriod(*event);
    profile.default_sample_type = profile.period_type.type;
  }
  if (const Event* switches = EventOfWaits(events, keep)) {
    profile.sample_types.push_back(
        {profile.strings.Intern("off_cpu"), profile.strings.Intern("nanoseconds")});
    columns.push_back(waits_column);
    if (switches == default_event) profile.default_sample_type = profile.sample_types.back().type;
  }
  bool is_in_order = columns.size() == profile.samples.width();
  for (size_t i = 0; i < columns.size(); ++i) is_in_order = is_in_order && columns[i] == i;
  if (is_in_order) return;
  profile.samples.SelectColumns(columns);
  profile.timeline.SelectTypes(columns);
}

void DropDoubtfulBuildIds(const Placements& placements, Profile& profile) {
  std::vector<Mapping*> doubtful;
  for (Mapping& mapping : profile.mappings) {
    if (mapping.build_id != 0 && mapping.inode != 0 &&
        placements.IsSharedPath(profile.strings[mapping.file]))
      doubtful.push_back(&mapping);
  }
  if (doubtful.empty()) return;
  absl::flat_hash_set<std::pair<StringId, uint64_t>> sampled;
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    const absl::Span<const LocationId> stack = profile.samples.stack(i);
    const MappingId leaf = stack.empty() ? kNoMapping : profile.locations[stack.front()].mapping;
    if (leaf != kNoMapping)
      sampled.emplace(profile.mappings[leaf].file, profile.mappings[leaf].inode);
  }
  for (Mapping* mapping : doubtful) {
    if (!sampled.contains({mapping->file, mapping->inode})) mapping->build_id = 0;
  }
}

void DropBuildIdsOfSuccessors(Profile& profile) {
  if (!IsThisHost(profile.origin)) return;
  const RecordedFiles recorded(profile);
  for (Mapping& mapping : profile.mappings) {
    // An mmap record has either an inode or an ID of its own.
    if (mapping.build_id == 0 || mapping.inode == 0) continue;
    if (ListedIdIsOfAnother(recorded.Of(mapping))) mapping.build_id = 0;
  }
}

void MarkStaleMaps(absl::Span<const std::pair<MappingId, const Image*>> jit_images,
                   const Header& header, const Input& input, uint64_t first_time,
                   uint64_t last_time, Profile& profile) {
  // Without a clock, the file's time stands for the last sample's, though perf takes a while to
  // end.
  constexpr int64_t kSlack = 60'000'000'000;
  if (jit_images.empty() || !IsThisHost(profile.origin) || first_time > last_time) return;
  auto to_wall = static_cast<int64_t>(input.modified_nanos() - last_time);
  const std::optional<FileFacts> recording = FileFacts::Of(input.path());
  const auto duration = static_cast<int64_t>(last_time - first_time);
  if (header.clock) {
    to_wall = static_cast<int64_t>(header.clock->wall_nanos - header.clock->sample_nanos);
  } else if (!recording || recording->modified - recording->born < duration / 2) {
    // A pipe or a copy tells no time. If the recording is of this boot, its clock still runs.
    const int64_t boot = BootNanos();
    to_wall = input.modified_nanos() == 0 ? boot : std::min(to_wall, boot);
  }
  for (const auto& [id, image] : jit_images) {
    const std::optional<FileFacts> map = FileFacts::Of(image->name);
    const auto born = static_cast<int64_t>(image->born + static_cast<uint64_t>(to_wall));
    if (image->born != 0 && map && SaturatingAdd(map->modified, kSlack) < born) {
      AddMark(profile, profile.mappings[id], Mark::kReplaced);
    }
  }
}

void SetTimes(const Header& header, const PerfSelection& keep, uint64_t first_time,
              uint64_t last_time, int64_t modified_nanos, Profile& profile) {
  const bool has_times = first_time <= last_time;
  if (has_times) profile.duration_nanos = std::min<uint64_t>(last_time - first_time, INT64_MAX);
  profile.origin.written_nanos = modified_nanos;
  if (header.clock && has_times) {
    const uint64_t to_wall = header.clock->wall_nanos - header.clock->sample_nanos;
    profile.time_nanos = static_cast<int64_t>(first_time + to_wall);
    profile.origin.written_nanos = static_cast<int64_t>(last_time + to_wall);
  } else if (modified_nanos > profile.duration_nanos) {
    // Without -k, the samples' clock counts from boot. perf report too goes by the file's time.
    profile.time_nanos = modified_nanos - profile.duration_nanos;
  }
  if (!has_times || (!keep.from && !keep.to)) return;
  const auto [from, to] = SelectedSpan(keep, first_time);
  const uint64_t start = std::clamp(from, first_time, last_time);
  profile.duration_nanos = std::min<uint64_t>(std::clamp(to, start, last_time) - start, INT64_MAX);
  if (profile.time_nanos != 0) {
    profile.time_nanos = static_cast<int64_t>(profile.time_nanos + (start - first_time));
  }
}

void AddComments(const Header& header, bool keep_arguments, Profile& profile) {
  AddCommandComment(header.command_line, keep_arguments, profile);
  AddHost(profile, header.host);
  AddKernelRelease(profile, header.kernel_release);
  if (!header.perf_version.empty()) profile.AddComment("perf: " + header.perf_version);
}

}  // namespace profconv::perf
