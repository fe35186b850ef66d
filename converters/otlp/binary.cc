#include "converters/otlp/binary.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/casts.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/protobuf/field_reader.h"
#include "converters/otlp/schema.h"

namespace profconv::otlp {
namespace {

using protobuf::Field;
using protobuf::FindStart;
using protobuf::kDelimited;

constexpr size_t kLengthSize = 4;

bool Is(const Field& field, Name name) {
  return field.number == static_cast<uint64_t>(name.number);
}

// No message starts with a field numbered 0.
bool HasLength(absl::string_view bytes) {
  return bytes.size() > kLengthSize && static_cast<uint8_t>(bytes[0]) < 8;
}

class Parser {
 public:
  explicit Parser(bool keep_times) : keep_times_(keep_times) {}

  std::optional<Message> Parse(absl::string_view bytes) && {
    Each(bytes, [&](const Field& f) {
      if (Is(f, field::Data::kDictionary)) ParseDictionary(f.bytes, message_.dictionary.emplace());
    });
    if (!message_.dictionary) return ok_ ? std::optional(Message()) : std::nullopt;
    is_release_9_ = IsRelease9(bytes);
    Each(bytes, [&](const Field& f) {
      if (Is(f, field::Data::kResourceProfiles))
        ParseResource(f.bytes, message_.resources.emplace_back());
    });
    return ok_ ? std::optional(std::move(message_)) : std::nullopt;
  }

 private:
  template <typename Visit>
  void Each(absl::string_view message, const Visit& visit) {
    if (!protobuf::ForEachField(message, visit)) ok_ = false;
  }

  // The messages of one repeated field.
  template <typename Visit>
  void Each(absl::string_view message, Name name, const Visit& visit) {
    Each(message, [&](const Field& f) {
      if (Is(f, name)) visit(f.bytes);
    });
  }

  template <typename T>
  void Take(const Field& f, Name name, T& number) {
    if (!Is(f, name)) return;
    number = static_cast<T>(f.value);
    if (f.type == kDelimited || static_cast<uint64_t>(number) != f.value) ok_ = false;
  }

  template <typename T>
  void Take(const Field& f, Name name, std::vector<T>& numbers,
            protobuf::WireType packing = protobuf::kVarint) {
    if (Is(f, name) && !protobuf::AppendNumbers(f, numbers, packing)) ok_ = false;
  }

  void ParseValue(absl::string_view bytes, Attribute& to) {
    using V = field::Value;
    Each(bytes, [&](const Field& f) {
      if (Is(f, V::kStringValue)) to.texts.emplace_back(f.bytes);
      if (Is(f, V::kBoolValue)) to.texts.emplace_back(f.value != 0 ? "true" : "false");
      if (Is(f, V::kIntValue)) to.number = static_cast<int64_t>(f.value);
      if (Is(f, V::kDoubleValue)) to.texts.push_back(absl::StrCat(absl::bit_cast<double>(f.value)));
      Take(f, V::kStringValueStrindex, to.text_index);
      if (!Is(f, V::kArrayValue)) return;
      Each(f.bytes, field::Array::kValues, [&](absl::string_view item) {
        Each(item, V::kStringValue, [&](absl::string_view text) { to.texts.emplace_back(text); });
      });
    });
  }

  void ParseKeyValues(absl::string_view bytes, Name name, std::vector<Attribute>& attributes) {
    Each(bytes, name, [&](absl::string_view pair) {
      Attribute& to = attributes.emplace_back();
      Each(pair, [&](const Field& f) {
        if (Is(f, field::KeyValue::kKey)) to.key = std::string(f.bytes);
        if (Is(f, field::KeyValue::kValue)) ParseValue(f.bytes, to);
        Take(f, field::KeyValue::kKeyStrindex, to.key_index);
      });
    });
  }

  void ParseItem(const Field& f, Dictionary::Mapping& to) {
    Take(f, field::Mapping::kMemoryStart, to.start);
    Take(f, field::Mapping::kMemoryLimit, to.limit);
    Take(f, field::Mapping::kFileOffset, to.offset);
    Take(f, field::Mapping::kFilenameStrindex, to.file);
    Take(f, field::Mapping::kAttributeIndices, to.attributes);
  }
  void ParseItem(const Field& f, Dictionary::Line& to) {
    Take(f, field::Line::kFunctionIndex, to.function);
    Take(f, field::Line::kLine, to.line);
    Take(f, field::Line::kColumn, to.column);
  }
  void ParseItem(const Field& f, Dictionary::Location& to) {
    Take(f, field::Location::kMappingIndex, to.mapping);
    Take(f, field::Location::kAddress, to.address);
    AddItem(f, field::Location::kLines, to.lines);
  }
  void ParseItem(const Field& f, Dictionary::Function& to) {
    Take(f, field::Function::kNameStrindex, to.name);
    Take(f, field::Function::kSystemNameStrindex, to.system_name);
    Take(f, field::Function::kFilenameStrindex, to.file);
    Take(f, field::Function::kStartLine, to.start_line);
  }
  static void ParseItem(const Field& f, Dictionary::Link& to) {
    if (Is(f, field::Link::kTraceId)) to.trace = absl::BytesToHexString(f.bytes);
    if (Is(f, field::Link::kSpanId)) to.span = absl::BytesToHexString(f.bytes);
  }
  void ParseItem(const Field& f, Attribute& to) {
    Take(f, field::Attribute::kKeyStrindex, to.key_index);
    Take(f, field::Attribute::kUnitStrindex, to.unit);
    if (Is(f, field::Attribute::kValue)) ParseValue(f.bytes, to);
  }
  void ParseItem(const Field& f, std::vector<Index>& stack) {
    Take(f, field::Stack::kLocationIndices, stack);
  }

  template <typename Item>
  void AddItem(const Field& entry, Name name, std::vector<Item>& table) {
    if (!Is(entry, name)) return;
    Item& item = table.emplace_back();
    Each(entry.bytes, [&](const Field& f) { ParseItem(f, item); });
  }

  void ParseDictionary(absl::string_view bytes, Dictionary& to) {
    using D = field::Dictionary;
    Each(bytes, [&](const Field& f) {
      AddItem(f, D::kMappingTable, to.mappings);
      AddItem(f, D::kLocationTable, to.locations);
      AddItem(f, D::kFunctionTable, to.functions);
      AddItem(f, D::kLinkTable, to.links);
      AddItem(f, D::kStackTable, to.stacks);
      if (Is(f, D::kStringTable)) to.strings.emplace_back(f.bytes);
      // Before release 1.8, which brought the table of stacks, attributes had another layout.
      if (Is(f, D::kStackTable)) has_stacks_ = true;
    });
    if (has_stacks_)
      Each(bytes, [&](const Field& f) { AddItem(f, D::kAttributeTable, to.attributes); });
  }

  template <typename Visit>
  void EachProfile(absl::string_view resource, const Visit& visit) {
    Each(resource, field::ResourceProfiles::kScopeProfiles,
         [&](absl::string_view scope) { Each(scope, field::ScopeProfiles::kProfiles, visit); });
  }

  // Whether numbers can be the attributes of one sample: each in the table, and no key twice.
  bool CanBeAttributes(const std::vector<int64_t>& numbers) const {
    const std::vector<Attribute>& table = message_.dictionary->attributes;
    absl::flat_hash_set<Index> keys;
    return std::all_of(numbers.begin(), numbers.end(), [&](int64_t index) {
      return index > 0 && static_cast<size_t>(index) < table.size() &&
             keys.insert(table[index].key_index).second;
    });
  }

  // What one sample shows. Up to release 1.9 its fields 2 to 4 are values, attributes and link.
  std::optional<bool> IsOfRelease9(absl::string_view sample) {
    std::optional<bool> verdict;
    std::vector<int64_t> second;
    bool has_times = false;
    Each(sample, [&](const Field& f) {
      Take(f, field::Sample::kAttributeIndices, second);
      if (Is(f, field::Sample::kLinkIndex)) verdict = f.type == kDelimited;
      if (Is(f, field::Sample::kValues)) verdict = f.type != kDelimited;
      if (Is(f, field::Sample::kTimestampsUnixNano)) has_times = true;
    });
    if (verdict || second.empty()) return verdict;
    return has_times && CanBeAttributes(second) ? std::nullopt : std::optional(true);
  }

  bool IsRelease9(absl::string_view bytes) {
    std::optional<bool> verdict;
    Each(bytes, field::Data::kResourceProfiles, [&](absl::string_view resource) {
      EachProfile(resource, [&](absl::string_view profile) {
        Each(profile, field::Profile::kSamples, [&](absl::string_view sample) {
          if (!verdict && has_stacks_) verdict = IsOfRelease9(sample);
        });
      });
    });
    return verdict.value_or(false);
  }

  void ParseSample(absl::string_view bytes, Series& series) {
    using S = field::Sample;
    Sample sample;
    Each(bytes, [&](const Field& f) {
      Take(f, S::kStackIndex, sample.stack);
      Take(f, is_release_9_ ? S::kAttributeIndices : S::kValues, sample.values);
      Take(f, is_release_9_ ? S::kLinkIndex : S::kAttributeIndices, sample.attributes);
      Take(f, is_release_9_ ? S::kValues : S::kLinkIndex, sample.link);
      Take(f, S::kTimestampsUnixNano, sample.times, protobuf::kFixed64);
    });
    series.Add(sample, keep_times_);
  }

  void ParseType(absl::string_view bytes, Series::Type& to) {
    Each(bytes, [&](const Field& f) {
      Take(f, field::ValueType::kTypeStrindex, to.name);
      Take(f, field::ValueType::kUnitStrindex, to.unit);
    });
  }

  void ParseSeries(absl::string_view bytes, Series& to) {
    using P = field::Profile;
    if (FindStart(bytes, P::kTimeUnixNano.number)) message_.is_release_7 = true;
    if (message_.is_release_7) return;
    Each(bytes, [&](const Field& f) {
      if (Is(f, P::kSampleType)) ParseType(f.bytes, to.type);
      if (Is(f, P::kPeriodType)) ParseType(f.bytes, to.period_type);
      if (Is(f, P::kSamples)) ParseSample(f.bytes, to);
      Take(f, P::kTimeUnixNano, to.time);
      Take(f, P::kDurationNano, to.duration);
      Take(f, P::kPeriod, to.period);
      // In release 1.8 this field is another.
      if (!is_release_9_) Take(f, P::kAttributeIndices, to.attributes);
    });
  }

  void ParseResource(absl::string_view bytes, Resource& to) {
    Each(bytes, field::ResourceProfiles::kResource, [&](absl::string_view resource) {
      ParseKeyValues(resource, field::Resource::kAttributes, to.attributes);
    });
    Each(bytes, field::ResourceProfiles::kScopeProfiles, [&](absl::string_view profiles) {
      Each(profiles, field::ScopeProfiles::kScope, [&](absl::string_view scope) {
        ParseKeyValues(scope, field::Scope::kAttributes, to.scope_attributes);
      });
    });
    EachProfile(bytes,
                [&](absl::string_view profile) { ParseSeries(profile, to.series.emplace_back()); });
  }

  const bool keep_times_;
  Message message_;
  bool has_stacks_ = false;
  bool is_release_9_ = false;
  bool ok_ = true;
};

// Messages that were joined have a dictionary each, which comes first in all of them or last.
size_t SizeOfFirstMessage(absl::string_view bytes) {
  protobuf::FieldReader reader(bytes);
  bool opens_with_dictionary = false;
  size_t start = 0;
  for (Field f; reader.Next(f); start = reader.position()) {
    if (!Is(f, field::Data::kDictionary)) continue;
    if (start != 0) return opens_with_dictionary ? start : reader.position();
    opens_with_dictionary = true;
  }
  return bytes.size();
}

// Whether the fields, as far as they go, are all messages or texts with numbers up to `last`.
bool HasOnlyDelimited(absl::string_view bytes, uint64_t last) {
  protobuf::FieldReader reader(bytes);
  for (Field f; reader.Next(f);) {
    if (f.type != kDelimited || f.number > last) return false;
  }
  return true;
}

}  // namespace

bool LooksBinary(absl::string_view head) {
  if (HasLength(head)) head.remove_prefix(kLengthSize);
  if (head.empty() || !HasOnlyDelimited(head, field::Data::kDictionary.number)) return false;
  if (head[0] == (field::Data::kDictionary.number << 3 | kDelimited)) {
    // Each table opens with an empty entry.
    const absl::string_view tables = FindStart(head, field::Data::kDictionary.number).value_or("");
    return HasOnlyDelimited(tables, field::Dictionary::kStackTable.number) &&
           (FindStart(tables, field::Dictionary::kStringTable.number) == "" ||
            FindStart(tables, field::Dictionary::kStackTable.number) == "" ||
            (FindStart(tables, field::Dictionary::kMappingTable.number) == "" &&
             FindStart(tables, field::Dictionary::kLocationTable.number) == ""));
  }
  absl::string_view inner = head;
  for (const Name name : {field::Data::kResourceProfiles, field::ResourceProfiles::kScopeProfiles,
                          field::ScopeProfiles::kProfiles}) {
    const std::optional<absl::string_view> found = FindStart(inner, name.number);
    if (!found || !HasOnlyDelimited(inner, 3)) return false;
    inner = *found;
  }
  return FindStart(inner, field::Profile::kSampleType.number) ||
         FindStart(inner, field::Profile::kSamples.number);
}

std::optional<Message> TakeBinaryMessage(absl::string_view& rest, bool keep_times) {
  ByteReader reader(rest, ByteOrder::kBig);
  const absl::string_view bytes =
      reader.Bytes(HasLength(rest) ? reader.U32() : SizeOfFirstMessage(rest));
  std::optional<Message> message = reader.ok() ? Parser(keep_times).Parse(bytes) : std::nullopt;
  if (message) rest = reader.rest();
  return message;
}

}  // namespace profconv::otlp
