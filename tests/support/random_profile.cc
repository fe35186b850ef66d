#include "tests/support/random_profile.h"

#include <random>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace profconv {
namespace {

constexpr uint64_t kMappingSize = 0x100000;

// Draws only in statements and braced lists, whose order of evaluation the language defines, and
// without the standard distributions, which differ between libraries.
class Generator {
 public:
  Generator(uint64_t seed, const RandomProfileOptions& options) : dice_(seed), options_(options) {}

  Profile Generate() && {
    AddHeader();
    for (size_t i = 0, count = 1 + Below(4); i < count; ++i) AddMapping(i);
    for (size_t i = 0; i <= options_.samples / 2; ++i) AddFunction(i);
    for (size_t i = 0; i <= options_.samples; ++i) AddLocation();
    for (int i = 0; i < 6; ++i) AddLabelSet();
    for (size_t i = 0; i < options_.samples; ++i) AddSample();
    return std::move(profile_);
  }

 private:
  uint32_t Below(size_t limit) { return dice_() % limit; }
  bool OneIn(size_t count) { return Below(count) == 0; }

  int64_t Number() {
    if (!options_.extreme_numbers) return Below(1000);
    const uint64_t bits = dice_();
    return static_cast<int64_t>(OneIn(4) ? bits : bits >> Below(64));
  }

  StringId Text(absl::string_view text) { return profile_.strings.Intern(text); }
  StringId Text(absl::string_view stem, size_t number) { return Text(absl::StrCat(stem, number)); }

  void AddHeader() {
    profile_.AddSampleType("samples", "count");
    profile_.AddSampleType("cpu", "nanoseconds");
    profile_.AddSampleType("space", "bytes");
    profile_.default_sample_type = profile_.sample_types[Below(3)].type;
    profile_.period_type = profile_.sample_types[1];
    profile_.period = Number();
    profile_.time_nanos = Number();
    profile_.duration_nanos = Number();
    profile_.drop_frames = Text("dropped_.*");
    profile_.keep_frames = Text("dropped_but_kept");
    profile_.doc_url = Text("https://example.invalid/", Below(10));
    profile_.comments = {Text("comment ", Below(10)), Text("remark ", Below(10))};
  }

  void AddMapping(size_t i) {
    const RuntimeAddress start(0x7f0000000000 + (16 * i + Below(15)) * kMappingSize);
    profile_.mappings.push_back({start, start + kMappingSize, FileOffset(0x1000 * Below(4)),
                                 Text("/lib/module", i), Text("b1d0000", i), OneIn(2), OneIn(2),
                                 OneIn(2), OneIn(2)});
  }

  void AddFunction(size_t i) {
    constexpr const char* kStems[] = {"f", "ns::Type::method", "a<b, \"c\">&", "größe ",
                                      "pkg.(*T)."};
    profile_.functions.push_back({Text(kStems[Below(std::size(kStems))], i), Text("_Zsymbol", i),
                                  Text("src/file", Below(5)), Number()});
  }

  void AddLocation() {
    Location location = {kNoMapping, RuntimeAddress(1 + Below(kMappingSize - 1)), OneIn(8)};
    if (!OneIn(8)) {
      location.mapping = Below(profile_.mappings.size());
      location.address = profile_.mappings[location.mapping].start + location.address.value();
    }
    std::vector<Line> lines(OneIn(2) ? 1 : Below(4));
    for (Line& line : lines) line = {Below(profile_.functions.size()), Number(), Number()};
    profile_.locations.Add(location, lines);
  }

  void AddLabelSet() {
    std::vector<Label> labels = {{Text("comm"), Text("program", Below(3))}};
    if (OneIn(2)) labels.push_back({Text("phase"), Text("phase ", Below(3))});
    if (OneIn(2)) labels.push_back({Text("cpu"), 0, Below(2), Text("id")});
    if (OneIn(2)) labels.push_back({Text("bytes"), 0, Number(), Text("bytes")});
    profile_.samples.AddLabelSet(labels);
  }

  void AddSample() {
    if (!OneIn(5)) {
      stack_.resize(Below(options_.max_depth + 1));
      for (LocationId& id : stack_) id = Below(profile_.locations.size());
    }
    SampleTable& samples = profile_.samples;
    const size_t sample = samples.Add(stack_, Below(samples.label_set_count()));
    for (int64_t& value : samples.mutable_values(sample)) value = OneIn(6) ? 0 : Number();
  }

  std::mt19937_64 dice_;
  RandomProfileOptions options_;
  Profile profile_;
  std::vector<LocationId> stack_;  // Of the last sample.
};

}  // namespace

Profile RandomProfile(uint64_t seed, const RandomProfileOptions& options) {
  return Generator(seed, options).Generate();
}

}  // namespace profconv
