#include "profile/builder.h"

#include <algorithm>
#include <optional>
#include <tuple>

namespace profconv {
namespace {

// What makes two items equal.
auto Fields(const Function& f) { return std::tuple(f.name, f.system_name, f.file, f.start_line); }
auto Fields(const Location& l) { return std::tuple(l.mapping, l.address.value(), l.is_folded); }
auto Fields(const Line& l) { return std::tuple(l.function, l.line, l.column); }
auto Fields(const Label& l) { return std::tuple(l.key, l.str, l.num, l.num_unit); }

template <typename T>
uint64_t Hash(uint64_t hash, const T& item) {
  std::apply([&](auto... fields) { ((hash = HashWord(hash, fields)), ...); }, Fields(item));
  return hash;
}

template <typename T>
uint64_t Hash(uint64_t hash, absl::Span<const T> items) {
  for (const T& item : items) hash = Hash(hash, item);
  return hash;
}

template <typename T>
bool Same(absl::Span<const T> a, absl::Span<const T> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const T& x, const T& y) { return Fields(x) == Fields(y); });
}

uint64_t Hash(const ProfileBuilder::SampleKey& key) { return HashWord(key.stack_hash, key.labels); }

}  // namespace

FunctionId ProfileBuilder::AddFunction(const Function& function) {
  std::vector<Function>& table = profile_.functions;
  const FunctionId id = functions_.FindOrAdd(
      Hash(0, function), table.size(),
      [&](FunctionId other) { return Fields(table[other]) == Fields(function); });
  if (id == table.size()) table.push_back(function);
  return id;
}

LocationId ProfileBuilder::AddLocation(const Location& location, absl::Span<const Line> lines) {
  LocationTable& table = profile_.locations;
  const LocationId id =
      locations_.FindOrAdd(Hash(Hash(0, location), lines), table.size(), [&](LocationId other) {
        return Fields(table[other]) == Fields(location) && Same(table.lines(other), lines);
      });
  if (id == table.size()) table.Add(location, lines);
  return id;
}

LabelSetId ProfileBuilder::AddLabelSet(absl::Span<const Label> labels) {
  if (labels.empty()) return kNoLabels;
  SampleTable& table = profile_.samples;
  const LabelSetId id =
      label_sets_.FindOrAdd(Hash(0, labels), table.label_set_count(),
                            [&](LabelSetId other) { return Same(table.label_set(other), labels); });
  if (id == table.label_set_count()) table.AddLabelSet(labels);
  return id;
}

size_t ProfileBuilder::FindOrAddSample(absl::Span<const LocationId> stack, LabelSetId labels) {
  return FindOrAddSample({stack, HashStack(stack), labels});
}

// Finding a sample takes three loads from memory, of which each needs the one before: its slot, its
// row and its stack. Each is started for a whole portion before the first is waited for.
void ProfileBuilder::FindOrAddSamples(absl::Span<const SampleKey> keys,
                                      std::vector<size_t>& samples) {
  constexpr size_t kPortion = 64;
  constexpr size_t kIdsInCacheLine = 16;
  const SampleTable& table = profile_.samples;
  samples.clear();
  std::vector<absl::Span<const LocationId>> likely;
  for (size_t begin = 0; begin < keys.size(); begin += kPortion) {
    const absl::Span<const SampleKey> portion = keys.subspan(begin, kPortion);
    for (const SampleKey& key : portion) samples_.Prefetch(Hash(key));
    likely.clear();
    for (const SampleKey& key : portion) {
      const std::optional<uint32_t> guess = samples_.Guess(Hash(key));
      if (guess && table.label_set_of(*guess) == key.labels) likely.push_back(table.stack(*guess));
    }
    for (const absl::Span<const LocationId> stack : likely) {
      for (size_t at = 0; at < stack.size(); at += kIdsInCacheLine) Prefetch(&stack[at]);
    }
    for (const SampleKey& key : portion) samples.push_back(FindOrAddSample(key));
  }
}

size_t ProfileBuilder::FindOrAddSample(const SampleKey& key) {
  SampleTable& table = profile_.samples;
  const size_t sample = samples_.FindOrAdd(Hash(key), table.size(), [&](size_t other) {
    return table.label_set_of(other) == key.labels && table.stack(other) == key.stack;
  });
  if (sample == table.size()) table.Add(key.stack, key.labels);
  return sample;
}

void ProfileBuilder::AddSample(absl::Span<const LocationId> stack, absl::Span<const int64_t> values,
                               LabelSetId labels) {
  const size_t sample = FindOrAddSample(stack, labels);
  for (size_t type = 0; type < profile_.samples.width(); ++type)
    AddValue(sample, type, values[type]);
}

}  // namespace profconv
