#include "export/otlp/dictionary.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "profile/mapping_traits.h"
#include "profile/threads.h"

namespace profconv::otlp {
namespace {

absl::string_view FrameTypeOf(MappingKind kind) {
  if (kind == MappingKind::kFile || kind == MappingKind::kVdso) return "native";
  return kind == MappingKind::kJit || kind == MappingKind::kOther ? "" : "kernel";
}

// Writes the empty entry, and then `item(0)` and so on.
void Table(Encoder& out, Name name, size_t count, Encoder::Item item) {
  out.Messages(name, count + 1, [&](size_t i) {
    if (i != 0) item(i - 1);
  });
}

}  // namespace

DictionaryWriter::DictionaryWriter(const Profile& profile)
    : profile_(profile), strings_(profile.strings) {
  for (const Mapping& mapping : profile.mappings) {
    build_id_of_.push_back(AddText(kBuildIdKey, profile.strings[mapping.build_id]));
    frame_type_of_.push_back(AddText(kFrameTypeKey, FrameTypeOf(KindOf(profile, mapping))));
  }
  if (!profile.comments.empty()) comments_ = Add({strings_.Intern(kCommentKey), 0, 0, 0});
  for (const uint32_t index :
       {comments_, AddText(kDropFramesKey, profile.strings[profile.drop_frames]),
        AddText(kKeepFramesKey, profile.strings[profile.keep_frames])}) {
    if (index != 0) profile_attributes_.push_back(index);
  }
  absl::flat_hash_map<absl::Span<const LocationId>, uint32_t> known = {{{}, 0}};
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const auto [entry, is_new] = known.try_emplace(profile.samples.stack(sample), known.size());
    if (is_new) stacks_.push_back(sample);
    stack_of_.push_back(entry->second);
  }
}

uint32_t DictionaryWriter::Add(const Attribute& attribute) {
  const auto [entry, is_new] = attribute_indices_.try_emplace(attribute, attributes_.size() + 1);
  if (is_new) attributes_.push_back(attribute);
  return entry->second;
}

uint32_t DictionaryWriter::AddText(absl::string_view key, absl::string_view text) {
  return text.empty() ? 0 : Add({strings_.Intern(key), strings_.Intern(text), 0, 0});
}

std::vector<uint32_t> DictionaryWriter::AddLabels(absl::Span<const Label> labels,
                                                  const Thread& thread) {
  std::vector<Label> all(labels.begin(), labels.end());
  if (thread.pid) all.push_back({strings_.Intern(kPidLabel), 0, *thread.pid});
  if (thread.tid) all.push_back({strings_.Intern(kTidLabel), 0, *thread.tid});
  if (!thread.name.empty())
    all.push_back({strings_.Intern(kThreadNameLabel), strings_.Intern(thread.name)});
  if (!thread.process_name.empty())
    all.push_back({strings_.Intern(kProcessNameLabel), strings_.Intern(thread.process_name)});
  std::vector<uint32_t> indices;
  absl::flat_hash_set<StringId> keys;
  for (Label label : all) {
    for (const Synonym& synonym : kSynonyms) {
      if (strings_[label.key] == synonym.label)
        label = {strings_.Intern(synonym.attribute), label.str, label.num};
    }
    if (label.key != 0 && keys.insert(label.key).second)
      indices.push_back(Add({label.key, label.str, label.num, label.num_unit}));
  }
  return indices;
}

void DictionaryWriter::WriteMapping(MappingId id, Encoder& out) const {
  const Mapping& mapping = profile_.mappings[id];
  out.Unsigned(field::Mapping::kMemoryStart, mapping.start.value());
  out.Unsigned(field::Mapping::kMemoryLimit, mapping.limit.value());
  out.Unsigned(field::Mapping::kFileOffset, mapping.offset.value());
  out.Index(field::Mapping::kFilenameStrindex, mapping.file);
  if (build_id_of_[id] != 0) out.Indices(field::Mapping::kAttributeIndices, {build_id_of_[id]});
}

void DictionaryWriter::WriteLocation(LocationId id, Encoder& out) const {
  const Location& location = profile_.locations[id];
  const absl::Span<const Line> lines = profile_.locations.lines(id);
  const bool is_mapped = location.mapping != kNoMapping;
  out.Index(field::Location::kMappingIndex, is_mapped ? location.mapping + 1 : 0);
  out.Unsigned(field::Location::kAddress, location.address.value());
  out.Messages(field::Location::kLines, lines.size(), [&](size_t i) {
    out.Index(field::Line::kFunctionIndex, lines[i].function + 1);
    if (lines[i].line != 0) out.Signed(field::Line::kLine, lines[i].line);
    if (lines[i].column != 0) out.Signed(field::Line::kColumn, lines[i].column);
  });
  if (is_mapped && frame_type_of_[location.mapping] != 0)
    out.Indices(field::Location::kAttributeIndices, {frame_type_of_[location.mapping]});
}

void DictionaryWriter::WriteAttribute(const Attribute& attribute, Encoder& out) const {
  const auto write_comment = [&](size_t i) {
    out.Text(field::Value::kStringValue, strings_[profile_.comments[i]]);
  };
  out.Index(field::Attribute::kKeyStrindex, std::get<0>(attribute));
  out.Message(field::Attribute::kValue, [&] {
    if (comments_ != 0 && &attribute == &attributes_[comments_ - 1]) {
      out.Message(field::Value::kArrayValue, [&] {
        out.Messages(field::Array::kValues, profile_.comments.size(), write_comment);
      });
    } else if (std::get<1>(attribute) != 0) {
      out.Text(field::Value::kStringValue, strings_[std::get<1>(attribute)]);
    } else {
      out.Signed(field::Value::kIntValue, std::get<2>(attribute));
    }
  });
  out.Index(field::Attribute::kUnitStrindex, std::get<3>(attribute));
}

void DictionaryWriter::Write(Encoder& out) const {
  using D = field::Dictionary;
  Table(out, D::kMappingTable, profile_.mappings.size(), [&](size_t i) { WriteMapping(i, out); });
  Table(out, D::kLocationTable, profile_.locations.size(),
        [&](size_t i) { WriteLocation(i, out); });
  Table(out, D::kFunctionTable, profile_.functions.size(), [&](size_t i) {
    const Function& function = profile_.functions[i];
    out.Index(field::Function::kNameStrindex, function.name);
    out.Index(field::Function::kSystemNameStrindex, function.system_name);
    out.Index(field::Function::kFilenameStrindex, function.file);
    if (function.start_line != 0) out.Signed(field::Function::kStartLine, function.start_line);
  });
  // Strict decoders want IDs of the right lengths even here.
  out.Messages(D::kLinkTable, 1, [&](size_t /*index*/) {
    out.Bytes(field::Link::kTraceId, std::string(16, '\0'));
    out.Bytes(field::Link::kSpanId, std::string(8, '\0'));
  });
  out.Texts(D::kStringTable, strings_.size(), [&](size_t i) { return strings_[i]; });
  Table(out, D::kAttributeTable, attributes_.size(),
        [&](size_t i) { WriteAttribute(attributes_[i], out); });
  std::vector<uint32_t> locations;
  Table(out, D::kStackTable, stacks_.size(), [&](size_t i) {
    locations.clear();
    for (const LocationId id : profile_.samples.stack(stacks_[i])) locations.push_back(id + 1);
    out.Indices(field::Stack::kLocationIndices, locations);
  });
}

}  // namespace profconv::otlp
