#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "base/containers/hash_index.h"
#include "base/io/gzip_writer.h"
#include "base/protobuf/field_writer.h"
#include "base/status.h"
#include "profile/codec.h"
#include "profile/profile.pb.h"
#include "profile/proto/time_labels.h"
#include "profile/threads.h"

namespace profconv {
namespace {

using protobuf::FieldWriter;

constexpr size_t kPieceSize = size_t{256} << 10;

void WriteValueType(int field, const ValueType& type, FieldWriter& out) {
  out.Nested(field, [&] {
    out.Number(pb::ValueType::kTypeFieldNumber, type.type);
    out.Number(pb::ValueType::kUnitFieldNumber, type.unit);
  });
}

void WriteSampleType(const Profile& profile, size_t i, FieldWriter& out) {
  WriteValueType(pb::Profile::kSampleTypeFieldNumber, profile.sample_types[i], out);
}

void WriteLabel(const Label& label, FieldWriter& out) {
  out.Nested(pb::Sample::kLabelFieldNumber, [&] {
    out.Number(pb::Label::kKeyFieldNumber, label.key);
    out.Number(pb::Label::kStrFieldNumber, label.str);
    out.Number(pb::Label::kNumFieldNumber, label.num);
    out.Number(pb::Label::kNumUnitFieldNumber, label.num_unit);
  });
}

// Sample `i` with the values that `for_each_value` gives, and perhaps with a time.
template <typename ForEachValue>
void WriteSampleWith(const Profile& profile, size_t i, const ForEachValue& for_each_value,
                     const std::optional<Label>& time, FieldWriter& out) {
  absl::InlinedVector<int64_t, 8> values(profile.samples.width());
  for_each_value([&](size_t type, int64_t value) { values[type] = value; });
  out.Nested(pb::Profile::kSampleFieldNumber, [&] {
    out.Packed(pb::Sample::kLocationIdFieldNumber, profile.samples.stack(i), 1);
    out.Packed(pb::Sample::kValueFieldNumber, absl::MakeConstSpan(values));
    for (const Label& label : profile.samples.labels(i)) WriteLabel(label, out);
    if (time) WriteLabel(*time, out);
  });
}

void WriteSample(const Profile& profile, size_t i, FieldWriter& out) {
  const auto values = [&](const auto& visit) { profile.samples.ForEachValue(i, visit); };
  WriteSampleWith(profile, i, values, std::nullopt, out);
}

void WriteMapping(const Profile& profile, size_t i, FieldWriter& out) {
  const Mapping& mapping = profile.mappings[i];
  out.Nested(pb::Profile::kMappingFieldNumber, [&] {
    out.Number(pb::Mapping::kIdFieldNumber, i + 1);
    out.Number(pb::Mapping::kMemoryStartFieldNumber, mapping.start.value());
    out.Number(pb::Mapping::kMemoryLimitFieldNumber, mapping.limit.value());
    out.Number(pb::Mapping::kFileOffsetFieldNumber, mapping.offset.value());
    out.Number(pb::Mapping::kFilenameFieldNumber, mapping.file);
    out.Number(pb::Mapping::kBuildIdFieldNumber, mapping.build_id);
    out.Number(pb::Mapping::kHasFunctionsFieldNumber, mapping.has_functions);
    out.Number(pb::Mapping::kHasFilenamesFieldNumber, mapping.has_filenames);
    out.Number(pb::Mapping::kHasLineNumbersFieldNumber, mapping.has_line_numbers);
    out.Number(pb::Mapping::kHasInlineFramesFieldNumber, mapping.has_inline_frames);
  });
}

void WriteLocation(const Profile& profile, size_t i, FieldWriter& out) {
  constexpr size_t kLookAhead = 16;  // A symbolizer stores lines in the order of addresses.
  if (i + kLookAhead < profile.locations.size())
    Prefetch(profile.locations.lines(i + kLookAhead).data());
  const Location& location = profile.locations[i];
  out.Nested(pb::Profile::kLocationFieldNumber, [&] {
    out.Number(pb::Location::kIdFieldNumber, i + 1);
    out.Number(pb::Location::kMappingIdFieldNumber,
               location.mapping == kNoMapping ? 0 : location.mapping + 1);
    out.Number(pb::Location::kAddressFieldNumber, location.address.value());
    for (const Line& line : profile.locations.lines(i)) {
      out.Nested(pb::Location::kLineFieldNumber, [&] {
        out.Number(pb::Line::kFunctionIdFieldNumber, line.function + 1);
        out.Number(pb::Line::kLineFieldNumber, line.line);
        out.Number(pb::Line::kColumnFieldNumber, line.column);
      });
    }
    out.Number(pb::Location::kIsFoldedFieldNumber, location.is_folded);
  });
}

void WriteFunction(const Profile& profile, size_t i, FieldWriter& out) {
  const Function& function = profile.functions[i];
  out.Nested(pb::Profile::kFunctionFieldNumber, [&] {
    out.Number(pb::Function::kIdFieldNumber, i + 1);
    out.Number(pb::Function::kNameFieldNumber, function.name);
    out.Number(pb::Function::kSystemNameFieldNumber, function.system_name);
    out.Number(pb::Function::kFilenameFieldNumber, function.file);
    out.Number(pb::Function::kStartLineFieldNumber, function.start_line);
  });
}

void WriteString(const Profile& profile, size_t i, FieldWriter& out) {
  out.Bytes(pb::Profile::kStringTableFieldNumber, profile.strings[i]);
}

void WriteScalars(const Profile& profile, size_t /*i*/, FieldWriter& out) {
  out.Number(pb::Profile::kDropFramesFieldNumber, profile.drop_frames);
  out.Number(pb::Profile::kKeepFramesFieldNumber, profile.keep_frames);
  out.Number(pb::Profile::kTimeNanosFieldNumber, profile.time_nanos);
  out.Number(pb::Profile::kDurationNanosFieldNumber, profile.duration_nanos);
  // Even if empty: older versions of pprof crash when they merge profiles that have none.
  WriteValueType(pb::Profile::kPeriodTypeFieldNumber, profile.period_type, out);
  out.Number(pb::Profile::kPeriodFieldNumber, profile.period);
  out.Packed(pb::Profile::kCommentFieldNumber, absl::MakeConstSpan(profile.comments));
  out.Number(pb::Profile::kDefaultSampleTypeFieldNumber, profile.default_sample_type);
  out.Number(pb::Profile::kDocUrlFieldNumber, profile.doc_url);
}

using ItemWriter = std::function<void(const Profile&, size_t, FieldWriter&)>;

// The profile, cut into pieces of about kPieceSize that can be encoded independently.
class Pieces {
 public:
  explicit Pieces(const Profile& profile) : profile_(profile) {
    Add(WriteSampleType, profile.sample_types.size(), [](size_t) { return 6; });
    if (profile.timeline.empty()) {
      Add(WriteSample, profile.samples.size(), [&](size_t i) { return SampleSize(i); });
    } else {
      AddTimedSamples();
    }
    Add(WriteMapping, profile.mappings.size(), [](size_t) { return 32; });
    Add(WriteLocation, profile.locations.size(),
        [&](size_t i) { return 16 + 8 * profile.locations.lines(i).size(); });
    Add(WriteFunction, profile.functions.size(), [](size_t) { return 16; });
    Add(WriteString, profile.strings.size(),
        [&](size_t i) { return 2 + profile.strings[i].size(); });
    const auto write_added = [this](const Profile&, size_t i, FieldWriter& out) {
      out.Bytes(pb::Profile::kStringTableFieldNumber, added_strings_[i]);
    };
    Add(write_added, added_strings_.size(), [](size_t) { return 16; });
    Add(WriteScalars, 1, [](size_t) { return 0; });
  }

  size_t size() const { return pieces_.size(); }

  std::string Encode(size_t piece) const {
    FieldWriter out(pieces_.size() > 1 ? 2 * kPieceSize : 0);
    for (const Range& range : pieces_[piece]) {
      for (size_t i = range.begin; i < range.end; ++i) range.write(profile_, i, out);
    }
    return std::move(out).Finish();
  }

 private:
  struct Range {
    ItemWriter write;
    size_t begin;
    size_t end;
  };

  size_t SampleSize(size_t i) const {
    return 12 + 2 * (profile_.samples.stack(i).size() + profile_.samples.width());
  }

  StringId IdOf(absl::string_view text) {
    for (StringId id = 0; id < profile_.strings.size(); ++id) {
      if (profile_.strings[id] == text) return id;
    }
    added_strings_.push_back(text);
    return profile_.strings.size() + added_strings_.size() - 1;
  }

  void AddTimedSamples() {
    const StringId key = IdOf(kTimeLabel);
    const StringId unit = IdOf(kTimeUnit);
    const std::vector<Timeline::Event>& events = profile_.timeline.events();
    const auto write_event = [key, unit](const Profile& profile, size_t i, FieldWriter& out) {
      const Timeline::Event& event = profile.timeline.events()[i];
      const auto values = [&](const auto& visit) { profile.timeline.ForEachValue(event, visit); };
      WriteSampleWith(profile, event.sample, values, Label{key, 0, event.time, unit}, out);
    };
    Add(write_event, events.size(), [&](size_t i) { return 16 + SampleSize(events[i].sample); });

    untimed_ = UntimedPart(profile_);
    const auto write_rest = [this](const Profile& profile, size_t i, FieldWriter& out) {
      const size_t sample = untimed_.samples[i];
      const auto values = [&](const auto& visit) { untimed_.values.ForEach(sample, visit); };
      WriteSampleWith(profile, sample, values, std::nullopt, out);
    };
    Add(write_rest, untimed_.samples.size(),
        [&](size_t i) { return SampleSize(untimed_.samples[i]); });
  }

  template <typename Estimate>
  void Add(const ItemWriter& write, size_t count, const Estimate& estimate) {
    for (size_t i = 0; i < count;) {
      if (filled_ >= kPieceSize) {
        pieces_.emplace_back();
        filled_ = 0;
      }
      const size_t begin = i;
      while (i < count && filled_ < kPieceSize) filled_ += estimate(i++);
      pieces_.back().push_back({write, begin, i});
    }
  }

  const Profile& profile_;
  Untimed untimed_;
  std::vector<absl::string_view> added_strings_;  // After the profile's own.
  std::vector<std::vector<Range>> pieces_;
  size_t filled_ = kPieceSize;  // Of the last piece.
};

}  // namespace

absl::Status WriteProfile(const Profile& profile, Sink& sink, const WriteOptions& options) {
  const Pieces pieces(profile);
  GzipWriter gzip(sink, options.threads);
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto encode = [&pieces, i] { return pieces.Encode(i); };
    RETURN_IF_ERROR(options.gzip ? gzip.WritePiece(encode) : sink.Write(encode()));
  }
  return options.gzip ? gzip.Finish() : absl::OkStatus();
}

}  // namespace profconv
