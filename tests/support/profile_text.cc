#include "tests/support/profile_text.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "profile/builder.h"

namespace profconv {
namespace {

using Halves = std::pair<absl::string_view, absl::string_view>;

Halves Cut(absl::string_view text, absl::string_view separator) {
  return absl::StrSplit(text, absl::MaxSplits(absl::ByString(separator), 1));
}

std::string LocationText(const Profile& profile, LocationId id, StackStyle style) {
  std::vector<std::string> frames;
  for (const Line& line : profile.locations.lines(id)) {
    frames.emplace_back(profile.strings[profile.functions[line.function].name]);
    if (style.lines && line.line != 0) absl::StrAppend(&frames.back(), ":", line.line);
  }
  if (frames.empty()) return absl::StrCat("0x", absl::Hex(profile.locations[id].address.value()));
  return absl::StrJoin(frames.rbegin(), frames.rend(), "|");
}

std::string LabelText(const Profile& profile, const Label& label) {
  const StringTable& text = profile.strings;
  if (label.str != 0) return absl::StrCat(text[label.key], "=", text[label.str]);
  return absl::StrCat(text[label.key], "=", label.num, label.num_unit != 0 ? " " : "",
                      text[label.num_unit]);
}

std::string StackText(const Profile& profile, size_t sample, StackStyle style) {
  std::vector<std::string> locations;
  for (const LocationId id : profile.samples.stack(sample)) {
    locations.push_back(LocationText(profile, id, style));
  }
  std::string text = absl::StrJoin(locations.rbegin(), locations.rend(), ";");
  if (!style.labels || profile.samples.labels(sample).empty()) return text;
  std::vector<std::string> labels;
  for (const Label& label : profile.samples.labels(sample)) {
    labels.push_back(LabelText(profile, label));
  }
  return absl::StrCat(text, " {", absl::StrJoin(labels, ","), "}");
}

Line ParseLine(absl::string_view frame, ProfileBuilder& builder) {
  Line line;
  const size_t colon = frame.rfind(':');
  if (colon != absl::string_view::npos && absl::SimpleAtoi(frame.substr(colon + 1), &line.line)) {
    frame = frame.substr(0, colon);
  }
  const StringId name = builder.profile().strings.Intern(frame);
  line.function = builder.AddFunction({name, name});
  return line;
}

LocationId ParseLocation(absl::string_view text, ProfileBuilder& builder) {
  if (uint64_t address = 0; absl::StartsWith(text, "0x") && absl::SimpleHexAtoi(text, &address)) {
    return builder.AddLocation({kNoMapping, RuntimeAddress(address)});
  }
  std::vector<Line> lines;
  for (const absl::string_view frame : absl::StrSplit(text, '|')) {
    lines.push_back(ParseLine(frame, builder));
  }
  std::reverse(lines.begin(), lines.end());
  return builder.AddLocation({}, lines);
}

LabelSetId ParseLabels(absl::string_view text, ProfileBuilder& builder) {
  StringTable& strings = builder.profile().strings;
  std::vector<Label> labels;
  for (const absl::string_view item : absl::StrSplit(text, ',', absl::SkipEmpty())) {
    const auto [key, value] = Cut(item, "=");
    const auto [digits, unit] = Cut(value, " ");
    if (int64_t number = 0; absl::SimpleAtoi(digits, &number)) {
      labels.push_back({strings.Intern(key), 0, number, strings.Intern(unit)});
    } else {
      labels.push_back({strings.Intern(key), strings.Intern(value)});
    }
  }
  return builder.AddLabelSet(labels);
}

std::string Quoted(const Profile& profile, StringId id) {
  return absl::StrCat("'", absl::CEscape(profile.strings[id]), "'");
}

void DumpCode(const Profile& profile, std::string& out) {
  for (const Mapping& m : profile.mappings) {
    absl::StrAppendFormat(&out, "mapping %x-%x offset=%x %s id=%s has=%d%d%d%d\n", m.start.value(),
                          m.limit.value(), m.offset.value(), Quoted(profile, m.file),
                          Quoted(profile, m.build_id), m.has_functions, m.has_filenames,
                          m.has_line_numbers, m.has_inline_frames);
  }
  for (const Function& f : profile.functions) {
    absl::StrAppendFormat(&out, "function %s %s %s:%d\n", Quoted(profile, f.name),
                          Quoted(profile, f.system_name), Quoted(profile, f.file), f.start_line);
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const Location& location = profile.locations[id];
    absl::StrAppendFormat(&out, "location %x mapping=%d folded=%d", location.address.value(),
                          static_cast<int32_t>(location.mapping), location.is_folded);
    for (const Line& line : profile.locations.lines(id)) {
      absl::StrAppendFormat(&out, " %d:%d:%d", line.function, line.line, line.column);
    }
    out += '\n';
  }
}

void DumpSamples(const Profile& profile, std::string& out) {
  const SampleTable& samples = profile.samples;
  for (size_t i = 0; i < samples.size(); ++i) {
    absl::StrAppend(&out, "sample [", absl::StrJoin(samples.stack(i), " "), "] ",
                    absl::StrJoin(samples.values(i), " "));
    for (const Label& label : samples.labels(i)) {
      absl::StrAppendFormat(&out, " %s=%s/%d/%s", Quoted(profile, label.key),
                            Quoted(profile, label.str), label.num, Quoted(profile, label.num_unit));
    }
    out += '\n';
  }
}

}  // namespace

Stacks StacksOf(const Profile& profile, StackStyle style) {
  Stacks stacks;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const absl::Span<const int64_t> values = profile.samples.values(sample);
    std::vector<int64_t>& sums = stacks[StackText(profile, sample, style)];
    sums.resize(values.size());
    for (size_t i = 0; i < values.size(); ++i) sums[i] = SaturatingAdd(sums[i], values[i]);
  }
  return stacks;
}

std::vector<std::string> SampleTypesOf(const Profile& profile) {
  std::vector<std::string> types;
  types.reserve(profile.sample_types.size());
  for (const ValueType& type : profile.sample_types) {
    types.push_back(absl::StrCat(profile.strings[type.type], "/", profile.strings[type.unit]));
  }
  return types;
}

std::vector<std::string> CommentsOf(const Profile& profile) {
  std::vector<std::string> comments;
  comments.reserve(profile.comments.size());
  for (const StringId id : profile.comments) comments.emplace_back(profile.strings[id]);
  return comments;
}

Profile ProfileFromStacks(const std::vector<std::pair<std::string, std::vector<int64_t>>>& rows,
                          const std::vector<std::string>& sample_types) {
  Profile profile;
  for (const std::string& text : sample_types) {
    const auto [type, unit] = Cut(text, "/");
    profile.AddSampleType(type, unit);
  }
  ProfileBuilder builder(profile);
  for (const auto& [text, values] : rows) {
    if (values.size() != sample_types.size()) {
      std::fprintf(stderr, "%s: expected a value for each sample type\n", text.c_str());
      std::abort();
    }
    const auto [frames, labels] = Cut(text, " {");
    std::vector<LocationId> stack;
    for (const absl::string_view location : absl::StrSplit(frames, ';', absl::SkipEmpty())) {
      stack.push_back(ParseLocation(location, builder));
    }
    std::reverse(stack.begin(), stack.end());
    const size_t sample =
        profile.samples.Add(stack, ParseLabels(absl::StripSuffix(labels, "}"), builder));
    std::copy(values.begin(), values.end(), profile.samples.mutable_values(sample).begin());
  }
  return profile;
}

std::string DumpProfile(const Profile& profile) {
  const auto quoted = [&](StringId id) { return Quoted(profile, id); };
  std::string out = absl::StrFormat(
      "time=%d duration=%d period=%d %s/%s\ndrop=%s keep=%s default=%s doc=%s\n",
      profile.time_nanos, profile.duration_nanos, profile.period, quoted(profile.period_type.type),
      quoted(profile.period_type.unit), quoted(profile.drop_frames), quoted(profile.keep_frames),
      quoted(profile.default_sample_type), quoted(profile.doc_url));
  for (const StringId id : profile.comments) absl::StrAppend(&out, "comment ", quoted(id), "\n");
  for (const ValueType& type : profile.sample_types) {
    absl::StrAppend(&out, "type ", quoted(type.type), "/", quoted(type.unit), "\n");
  }
  DumpCode(profile, out);
  DumpSamples(profile, out);
  return out;
}

}  // namespace profconv
