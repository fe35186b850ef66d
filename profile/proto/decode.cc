#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/format.h"
#include "base/io/byte_reader.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/codec.h"
#include "profile/profile.pb.h"

namespace profconv {
namespace {

constexpr size_t kMaxFieldSize = size_t{256} << 20;
constexpr size_t kMaxFieldHeaderSize = 20;
// With inlined frames, which let a small file stand for stacks of any depth.
constexpr size_t kMaxDepth = size_t{1} << 24;
constexpr uint32_t kMissing = UINT32_MAX;

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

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

// Takes the top-level fields in any order, and links the items once it has them all.
class Decoder {
 public:
  void AddNumber(uint64_t field, uint64_t value) {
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

  // Gives false if the bytes are not what the field must hold.
  bool AddBytes(uint64_t field, absl::string_view bytes) {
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

  absl::StatusOr<Profile> Finish(absl::string_view name) && {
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
    std::copy_n(sample_.value().begin(), width, samples.mutable_values(sample).begin());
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

// Gives the next top-level field to the decoder, or false at the end.
absl::StatusOr<bool> ReadField(Input& input, Decoder& decoder) {
  const auto damaged = [&](absl::string_view how) {
    return BadInput(input.name(), "the profile is ", how, " at byte ", input.position(),
                    " of its uncompressed data; write or copy it again");
  };
  ASSIGN_OR_RETURN(absl::string_view bytes, input.Peek(kMaxFieldHeaderSize));
  if (bytes.empty()) return false;
  ByteReader header(bytes);
  const uint64_t key = header.Uleb128();
  const uint64_t field = key >> 3;
  const uint64_t type = key & 7;
  uint64_t size = 0;
  if (field == 0 || header.position() > kMaxFieldHeaderSize / 2) return damaged("damaged");
  if (type == kVarint) {
    decoder.AddNumber(field, header.Uleb128());
  } else if (type == kDelimited) {
    size = header.Uleb128();
  } else if (type == kFixed64 || type == kFixed32) {
    size = type == kFixed64 ? 8 : 4;
  } else {
    return damaged("damaged");
  }
  if (size > kMaxFieldSize) {
    return damaged(
        absl::StrCat("damaged (an item is over the limit of ", kMaxFieldSize >> 20, " MiB)"));
  }
  const size_t whole = header.position() + size;
  if (bytes.size() < whole) {
    ASSIGN_OR_RETURN(bytes, input.Peek(whole));
  }
  if (!header.ok() || bytes.size() < whole) return damaged("cut short");
  if (type == kDelimited && !decoder.AddBytes(field, bytes.substr(header.position(), size))) {
    return damaged("damaged");
  }
  input.Consume(whole);
  return true;
}

}  // namespace

absl::StatusOr<Profile> ReadProfile(Input& input) {
  if (input.is_directory()) return WrongFormatError(input, Format::kProfile);
  ASSIGN_OR_RETURN(const absl::string_view start, input.Peek(kFormatPrefixSize));
  const Format format = GuessFormat(start);
  if (start.empty() || (format != Format::kProfile && format != Format::kUnknown)) {
    return WrongFormatError(input, Format::kProfile);
  }
  // Worded now, while the start is still there to be seen.
  const absl::Status wrong_format = WrongFormatError(input, Format::kProfile);
  Decoder decoder;
  while (true) {
    const absl::StatusOr<bool> more = ReadField(input, decoder);
    if (more.ok() && *more) continue;
    if (more.ok()) break;
    const bool is_other = format == Format::kUnknown && absl::IsInvalidArgument(more.status());
    return is_other ? wrong_format : more.status();
  }
  ASSIGN_OR_RETURN(Profile profile, std::move(decoder).Finish(input.name()));
  if (HasTooDeepStack(profile)) {
    return absl::ResourceExhaustedError(
        absl::StrCat(input.name(), ": a stack is deeper than the limit of ", kMaxDepth, " frames"));
  }
  return profile;
}

}  // namespace profconv
