#include "profile/proto/decoder.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/io/byte_reader.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/origin.h"
#include "profile/profile.pb.h"
#include "profile/proto/time_labels.h"

namespace profconv {
namespace {

// With inlined frames, which let a small file stand for stacks of any depth.
constexpr size_t kMaxDepth = size_t{1} << 24;
constexpr uint32_t kMissing = UINT32_MAX;

// The file's ids of one kind of item, which are any 64-bit numbers and may be used before they are
// defined. Until the end, the model holds a 32-bit handle for each.
class IdTable {
 public:
  uint32_t Handle(uint64_t id) {
    if (id < kFirstSparse) return id;
    return sparse_.try_emplace(id, kFirstSparse + sparse_.size()).first->second;
  }

  // The next item has this id.
  void Define(uint64_t id) {
    in_order_ = in_order_ && id == handles_.size() + 1;
    handles_.push_back(Handle(id));
  }

  // Gives false if an id is zero or defined twice.
  bool Finish() {
    for (uint32_t i = 0; !in_order_ && i < handles_.size(); ++i) {
      if (handles_[i] == 0 || !indices_.emplace(handles_[i], i).second) return false;
    }
    return true;
  }

  uint32_t Index(uint32_t handle) const {
    if (in_order_) return handle - 1 < handles_.size() ? handle - 1 : kMissing;
    const auto found = indices_.find(handle);
    return found == indices_.end() ? kMissing : found->second;
  }

 private:
  static constexpr uint32_t kFirstSparse = uint32_t{1} << 31;

  absl::flat_hash_map<uint64_t, uint32_t> sparse_;
  std::vector<uint32_t> handles_;
  bool in_order_ = true;  // The ids are 1, 2, 3 and so on, as most writers make them.
  absl::flat_hash_map<uint32_t, uint32_t> indices_;
};

bool HasTooDeepStack(const Profile& profile) {
  size_t most_lines = 1;
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    most_lines = std::max(most_lines, profile.locations.lines(id).size());
  }
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const absl::Span<const LocationId> stack = profile.samples.stack(sample);
    if (stack.size() * most_lines <= kMaxDepth) continue;
    size_t depth = 0;
    for (const LocationId id : stack)
      depth += std::max<size_t>(profile.locations.lines(id).size(), 1);
    if (depth > kMaxDepth) return true;
  }
  return false;
}

class ItemDecoder : public Decoder {
 public:
  void AddNumber(uint64_t field, uint64_t value) override {
    if (field == pb::Profile::kDropFramesFieldNumber) profile_.drop_frames = Text(value);
    if (field == pb::Profile::kKeepFramesFieldNumber) profile_.keep_frames = Text(value);
    if (field == pb::Profile::kTimeNanosFieldNumber) profile_.time_nanos = value;
    if (field == pb::Profile::kDurationNanosFieldNumber) profile_.duration_nanos = value;
    if (field == pb::Profile::kPeriodFieldNumber) profile_.period = value;
    if (field == pb::Profile::kCommentFieldNumber) profile_.comments.push_back(Text(value));
    if (field == pb::Profile::kDocUrlFieldNumber) profile_.doc_url = Text(value);
    if (field == pb::Profile::kDefaultSampleTypeFieldNumber) {
      profile_.default_sample_type = Text(value);
    }
  }

  bool AddBytes(uint64_t field, absl::string_view bytes) override {
    switch (field) {
      case pb::Profile::kSampleTypeFieldNumber:
        return ReadValueType(bytes, profile_.sample_types.emplace_back());
      case pb::Profile::kPeriodTypeFieldNumber:
        return ReadValueType(bytes, profile_.period_type);
      case pb::Profile::kSampleFieldNumber:
        return AddSample(bytes);
      case pb::Profile::kMappingFieldNumber:
        return AddMapping(bytes);
      case pb::Profile::kLocationFieldNumber:
        return AddLocation(bytes);
      case pb::Profile::kFunctionFieldNumber:
        return AddFunction(bytes);
      case pb::Profile::kStringTableFieldNumber:
        strings_.push_back(profile_.strings.Intern(bytes));
        return true;
      case pb::Profile::kCommentFieldNumber: {
        ByteReader packed(bytes);
        while (!packed.empty()) AddNumber(field, packed.Uleb128());
        return packed.ok();
      }
      default:
        return true;
    }
  }

  bool SeemsWhole() const override {
    const std::vector<ValueType>& types = profile_.sample_types;
    if (types.empty() || std::max(types.back().type, types.back().unit) >= strings_.size())
      return false;
    return profile_.samples.size() == 0 || profile_.samples.width() == types.size();
  }

  bool has_samples() const override { return profile_.samples.size() > 0; }

  absl::StatusOr<Profile> Finish(absl::string_view name) override {
    const auto invalid = [&](absl::string_view problem) {
      return BadInput(name, "not a valid profile.proto: ", problem);
    };
    if (strings_.empty()) return invalid("it has no string table; is it cut short?");
    if (strings_.front() != 0) return invalid("its first string is not the empty one");
    if (profile_.samples.size() == 0) SetWidth(profile_.sample_types.size());
    if (uneven_ || profile_.samples.width() != profile_.sample_types.size()) {
      return invalid("a sample does not have one value for each sample type");
    }
    if (!mapping_ids_.Finish() || !location_ids_.Finish() || !function_ids_.Finish()) {
      return invalid("an id is zero or is given to two items");
    }
    if (!LinkStrings()) return invalid("it refers to a string that it lacks");
    if (!LinkItems()) return invalid("it refers to a location or function that it lacks");
    if (HasTooDeepStack(profile_)) {
      return absl::ResourceExhaustedError(
          absl::StrCat(name, ": a stack is deeper than the limit of ", kMaxDepth, " frames"));
    }
    LiftTimeLabels(profile_);
    RestoreOrigin(profile_);
    return std::move(profile_);
  }

 private:
  // The file's index of a string, until LinkStrings.
  static StringId Text(uint64_t index) { return std::min<uint64_t>(index, kMissing); }

  template <typename Message>
  static bool Parse(absl::string_view bytes, Message& message) {
    return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  }

  static bool ReadValueType(absl::string_view bytes, ValueType& type) {
    pb::ValueType message;
    if (!Parse(bytes, message)) return false;
    type = {Text(message.type()), Text(message.unit())};
    return true;
  }

  void SetWidth(size_t width) {
    profile_.samples.SelectColumns(std::vector<size_t>(width, kMissing));
  }

  bool AddSample(absl::string_view bytes) {
    if (!Parse(bytes, sample_)) return false;
    SampleTable& samples = profile_.samples;
    const auto width = static_cast<size_t>(sample_.value_size());
    if (samples.size() == 0) SetWidth(width);
    uneven_ = uneven_ || width != samples.width();
    if (uneven_) return true;
    stack_.resize(sample_.location_id_size());
    std::transform(sample_.location_id().begin(), sample_.location_id().end(), stack_.begin(),
                   [&](uint64_t id) { return location_ids_.Handle(id); });
    labels_.clear();
    for (const pb::Label& label : sample_.label()) {
      labels_.push_back(
          {Text(label.key()), Text(label.str()), label.num(), Text(label.num_unit())});
    }
    const size_t sample = samples.Add(stack_, builder_.AddLabelSet(labels_));
    for (int type = 0; type < sample_.value_size(); ++type) {
      builder_.AddValue(sample, type, sample_.value(type));
    }
    return true;
  }

  bool AddMapping(absl::string_view bytes) {
    pb::Mapping m;
    if (!Parse(bytes, m)) return false;
    mapping_ids_.Define(m.id());
    profile_.mappings.push_back({RuntimeAddress(m.memory_start()), RuntimeAddress(m.memory_limit()),
                                 FileOffset(m.file_offset()), Text(m.filename()),
                                 Text(m.build_id()), m.has_functions(), m.has_filenames(),
                                 m.has_line_numbers(), m.has_inline_frames()});
    return true;
  }

  bool AddLocation(absl::string_view bytes) {
    if (!Parse(bytes, location_)) return false;
    location_ids_.Define(location_.id());
    lines_.clear();
    for (const pb::Line& line : location_.line()) {
      lines_.push_back({function_ids_.Handle(line.function_id()), line.line(), line.column()});
    }
    profile_.locations.Add({mapping_ids_.Handle(location_.mapping_id()),
                            RuntimeAddress(location_.address()), location_.is_folded()},
                           lines_);
    return true;
  }

  bool AddFunction(absl::string_view bytes) {
    pb::Function f;
    if (!Parse(bytes, f)) return false;
    function_ids_.Define(f.id());
    profile_.functions.push_back(
        {Text(f.name()), Text(f.system_name()), Text(f.filename()), f.start_line()});
    return true;
  }

  bool LinkStrings() {
    bool linked = true;
    const auto link = [&](auto&... ids) {
      for (StringId* id : {&ids...}) {
        linked = linked && *id < strings_.size();
        *id = linked ? strings_[*id] : 0;
      }
    };
    for (ValueType& type : profile_.sample_types) link(type.type, type.unit);
    for (Mapping& mapping : profile_.mappings) link(mapping.file, mapping.build_id);
    for (Function& f : profile_.functions) link(f.name, f.system_name, f.file);
    for (StringId& comment : profile_.comments) link(comment);
    profile_.samples.ForEachLabel(
        [&](Label& label) { link(label.key, label.str, label.num_unit); });
    link(profile_.drop_frames, profile_.keep_frames, profile_.period_type.type,
         profile_.period_type.unit, profile_.default_sample_type, profile_.doc_url);
    return linked;
  }

  bool LinkItems() {
    bool linked = true;
    const auto link = [&](const IdTable& ids, uint32_t& id) {
      id = ids.Index(id);
      linked = linked && id != kMissing;
    };
    profile_.samples.ForEachLocation([&](LocationId& id) { link(location_ids_, id); });
    // As in pprof, a mapping that is missing is no mapping.
    static_assert(kMissing == kNoMapping);
    for (LocationId id = 0; id < profile_.locations.size(); ++id) {
      profile_.locations[id].mapping = mapping_ids_.Index(profile_.locations[id].mapping);
    }
    // Function id 0 is a line without a function, which gets one without a name.
    std::optional<FunctionId> nameless;
    profile_.locations.ForEachLine([&](Line& line) {
      if (line.function != 0) return link(function_ids_, line.function);
      if (!nameless) nameless = builder_.AddFunction({});
      line.function = *nameless;
    });
    return linked;
  }

  Profile profile_;
  ProfileBuilder builder_{profile_};
  std::vector<StringId> strings_;  // By the file's index.
  IdTable mapping_ids_;
  IdTable location_ids_;
  IdTable function_ids_;
  bool uneven_ = false;

  // Scratch, kept for its memory.
  pb::Sample sample_;
  pb::Location location_;
  std::vector<LocationId> stack_;
  std::vector<Label> labels_;
  std::vector<Line> lines_;
};

}  // namespace

std::unique_ptr<Decoder> Decoder::New() { return std::make_unique<ItemDecoder>(); }

}  // namespace profconv
