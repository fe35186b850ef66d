#include "report/top/rows.h"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"

namespace profconv {

using Granularity = TopOptions::Granularity;

struct RowCounter::Key {
  StringId name = 0;    // In StackTable::names().
  StringId file = 0;    // In the profile's strings.
  StringId binary = 0;  // In StackTable::binaries().
  int64_t line = 0;
  uint64_t place = 0;  // An offset in a file, or else an address.

  auto Fields() const { return std::tuple(name, file, binary, line, place); }
};

std::vector<Amount> AmountsOf(const Profile& profile, size_t sample_type) {
  std::vector<Amount> amounts;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const int64_t value = profile.samples.value(sample, sample_type);
    if (value != 0) amounts.push_back({sample, value});
  }
  return amounts;
}

StackTable::Detail DetailFor(Granularity granularity) {
  return granularity == Granularity::kAddress ? StackTable::Detail::kAddresses
                                              : StackTable::Detail::kLines;
}

bool IsLarger(const TopTable::Cost& a, const TopTable::Cost& b, bool by_cum) {
  const auto rank = [&](const TopTable::Cost& cost) {
    return std::pair(Magnitude(by_cum ? cost.cum : cost.flat),
                     Magnitude(by_cum ? cost.flat : cost.cum));
  };
  return rank(a) > rank(b);
}

RowCounter::RowCounter(const Profile& profile, const StackTable& stacks, Granularity granularity)
    : profile_(profile), stacks_(stacks), granularity_(granularity) {
  if (granularity == Granularity::kAddress) {
    for (const Mapping& mapping : profile.mappings) {
      const MappingKind kind = KindOf(profile, mapping);
      is_file_.push_back((kind == MappingKind::kFile || kind == MappingKind::kVdso) &&
                         mapping.offset.value() != kUnknownOffset);
    }
  }
  absl::flat_hash_map<decltype(Key().Fields()), uint32_t> rows;
  std::vector<uint32_t> row_of_name(stacks.names().size(), UINT32_MAX);  // The usual case's map.
  row_of_frame_.reserve(stacks.frames().size());
  for (FrameId id = 0; id < stacks.frames().size(); ++id) {
    uint32_t& row = granularity == Granularity::kFunction
                        ? row_of_name[stacks.frames()[id].name]
                        : rows.try_emplace(KeyOf(id).Fields(), UINT32_MAX).first->second;
    if (row == UINT32_MAX) {
      row = row_count();
      frame_of_row_.push_back(id);
    }
    row_of_frame_.push_back(row);
  }
  tallies_.resize(row_count());
}

RowCounter::Key RowCounter::KeyOf(FrameId id) const {
  const StackFrame& frame = stacks_.frames()[id];
  switch (granularity_) {
    case Granularity::kFunction:
      return {frame.name};
    case Granularity::kLine:
      return {frame.name, frame.file_id, 0, frame.line};
    case Granularity::kBinary:
      return {0, 0, frame.binary};
    case Granularity::kFile:
      return {0, frame.file_id, frame.file_id == 0 ? frame.binary : 0};
    case Granularity::kAddress:
      break;
  }
  const RuntimeAddress address =
      frame.location == kNoLocation ? RuntimeAddress() : profile_.locations[frame.location].address;
  if (address == RuntimeAddress()) return {frame.name, frame.file_id, frame.binary, frame.line};
  // An instruction is one row, whatever is inlined there and wherever a process loaded its file.
  const StackFrame& inner = stacks_.frames()[stacks_.end_frame(frame.location) - 1];
  const bool is_in_file = frame.mapping != kNoMapping && is_file_[frame.mapping];
  return {inner.name, inner.file_id, frame.binary, inner.line,
          is_in_file ? profile_.mappings[frame.mapping].ToFileOffset(address).value()
                     : address.value()};
}

std::vector<RowCounter::Entry> RowCounter::Count(absl::Span<const Amount> amounts) {
  std::vector<Entry> entries;
  for (size_t i = 0; i < amounts.size(); ++i) {
    constexpr size_t kLookAhead = 8;
    if (i + kLookAhead < amounts.size()) stacks_.PrefetchStack(amounts[i + kLookAhead].sample);
    const int64_t value = amounts[i].value;
    const auto pass_through = [&](FrameId frame) {
      Tally& tally = tallies_[row_of_frame_[frame]];
      if (tally.last_amount == SIZE_MAX) entries.push_back({row_of_frame_[frame]});
      tally.cost.cum = SaturatingAdd(tally.cost.cum, tally.last_amount == i ? 0 : value);
      tally.last_amount = i;
    };
    const absl::Span<const LocationId> stack = stacks_.locations(amounts[i].sample);
    for (const LocationId location : stack) {
      const FrameId end = stacks_.end_frame(location);
      for (FrameId frame = stacks_.first_frame(location); frame < end; ++frame) pass_through(frame);
    }
    const FrameId leaf = stack.empty() ? stacks_.no_stack_frame() : stacks_.end_frame(stack[0]) - 1;
    pass_through(leaf);
    int64_t& flat = tallies_[row_of_frame_[leaf]].cost.flat;
    flat = SaturatingAdd(flat, value);
  }
  for (Entry& entry : entries) entry.cost = std::exchange(tallies_[entry.row], {}).cost;
  const auto is_idle = [](const Entry& e) { return e.cost.flat == 0 && e.cost.cum == 0; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_idle), entries.end());
  return entries;
}

bool RowCounter::ComesFirst(uint32_t a, uint32_t b) const {
  const Key x = KeyOf(frame_of_row_[a]);
  const Key y = KeyOf(frame_of_row_[b]);
  if (x.name != y.name) return stacks_.names()[x.name] < stacks_.names()[y.name];
  if (x.file != y.file) return profile_.strings[x.file] < profile_.strings[y.file];
  if (x.binary != y.binary) return stacks_.binaries()[x.binary] < stacks_.binaries()[y.binary];
  return std::pair(x.line, x.place) < std::pair(y.line, y.place);
}

size_t RowCounter::KeepLargest(size_t limit, bool by_cum, std::vector<Entry>& entries) const {
  const auto comes_first = [&](const Entry& a, const Entry& b) {
    if (IsLarger(a.cost, b.cost, by_cum)) return true;
    return !IsLarger(b.cost, a.cost, by_cum) && ComesFirst(a.row, b.row);
  };
  const size_t left_out = limit == 0 ? 0 : entries.size() - std::min(entries.size(), limit);
  const auto end = entries.end() - static_cast<ptrdiff_t>(left_out);
  std::nth_element(entries.begin(), end, entries.end(), comes_first);
  entries.erase(end, entries.end());
  std::sort(entries.begin(), entries.end(), comes_first);
  return left_out;
}

TopTable::Row RowCounter::Describe(const Entry& entry) const {
  const StackFrame& frame = stacks_.frames()[frame_of_row_[entry.row]];
  const Key key = KeyOf(frame_of_row_[entry.row]);
  const absl::string_view binary = stacks_.binaries()[key.binary];
  const absl::string_view file = profile_.strings[key.file];
  TopTable::Row row;
  row.cost = entry.cost;
  if (granularity_ == Granularity::kBinary) {
    row.name = std::string(binary);
  } else if (granularity_ == Granularity::kFile) {
    row.name = file.empty() ? NameWithoutSymbol(binary) : std::string(file);
  } else {
    row.name = std::string(stacks_.names()[key.name]);
    row.file = std::string(file);
    row.line = key.line;
  }
  if (granularity_ == Granularity::kAddress && frame.location != kNoLocation) {
    row.address = profile_.locations[frame.location].address;
    if (frame.mapping == kNoMapping) return row;
    row.binary = std::string(binary);
    if (is_file_[frame.mapping] && row.address != RuntimeAddress()) {
      row.offset = FileOffset(key.place);
    }
  }
  return row;
}

}  // namespace profconv
