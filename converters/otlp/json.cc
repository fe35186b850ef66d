#include "converters/otlp/json.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "converters/otlp/schema.h"

namespace profconv::otlp {
namespace {

using json::Pattern;

Pattern& At(Pattern& parent, Name name) { return parent[name.json]; }

// The pattern of the items of a list. Each is read into `item`, and then moved to `table`.
template <typename Item>
Pattern& ItemsInto(Pattern& list, Item& item, std::vector<Item>& table) {
  return list.Items().OnEnd([&item, &table] { table.push_back(std::exchange(item, {})); });
}

template <typename T>
void Append(Pattern& list, std::vector<T>& numbers) {
  list.Items().OnScalar([&numbers](const json::Scalar& value) {
    int64_t wide = 0;
    return value.Get(wide) && numbers.emplace_back(static_cast<T>(wide)) == wide;
  });
}

void Into(Pattern& pattern, Index& index) {
  pattern.OnScalar([&index](const json::Scalar& value) {
    int64_t wide = 0;
    if (!value.Get(wide)) return value.is_null();
    index = static_cast<Index>(wide);
    return index == wide;
  });
}

// The format asks for hex, and protobuf's own encoder writes base64.
void IntoHex(Pattern& pattern, std::string& hex) {
  pattern.OnScalar([&hex](const json::Scalar& value) {
    std::string bytes;
    const bool is_base64 =
        absl::EndsWith(value.text, "=") && absl::Base64Unescape(value.text, &bytes);
    hex = is_base64 ? absl::BytesToHexString(bytes) : absl::AsciiStrToLower(value.text);
    return true;
  });
}

class Parser {
 public:
  explicit Parser(bool keep_times) : keep_times_(keep_times) {
    DescribeResource(
        ItemsInto(At(root_, field::Data::kResourceProfiles), resource_, message_.resources));
    DescribeDictionary(At(root_, field::Data::kDictionary).OnEnd([this] {
      message_.dictionary = std::exchange(tables_, {});
    }));
  }

  absl::StatusOr<Message> Read(json::Reader& reader) {
    RETURN_IF_ERROR(reader.Read(root_));
    return std::move(message_);
  }

 private:
  void DescribeValue(Pattern& value) {
    using V = field::Value;
    const auto add_text = [this](const json::Scalar& scalar) {
      using Kind = json::Scalar::Kind;
      std::string& text = attribute_.texts.emplace_back();
      if (scalar.kind == Kind::kBool) text = scalar.integer != 0 ? "true" : "false";
      if (scalar.kind == Kind::kReal) text = absl::StrCat(scalar.real);
      return !text.empty() || scalar.Get(text);
    };
    for (const Name name : {V::kStringValue, V::kBoolValue, V::kDoubleValue})
      At(value, name).OnScalar(add_text);
    At(value, V::kIntValue).Into(attribute_.number);
    Into(At(value, V::kStringValueStrindex), attribute_.text_index);
    At(At(At(value, V::kArrayValue), field::Array::kValues).Items(), V::kStringValue)
        .OnScalar(add_text);
  }

  void DescribeAttributes(Pattern& list, std::vector<Attribute>& table) {
    Pattern& pair = ItemsInto(list, attribute_, table);
    At(pair, field::KeyValue::kKey).Into(attribute_.key);
    Into(At(pair, field::Attribute::kKeyStrindex), attribute_.key_index);
    Into(At(pair, field::Attribute::kUnitStrindex), attribute_.unit);
    DescribeValue(At(pair, field::Attribute::kValue));
  }

  static void DescribeType(Pattern& pattern, Series::Type& type) {
    Into(At(pattern, field::ValueType::kTypeStrindex), type.name);
    Into(At(pattern, field::ValueType::kUnitStrindex), type.unit);
  }

  void DescribeSeries(Pattern& profile) {
    using P = field::Profile;
    using S = field::Sample;
    const auto mark_old = [this] { message_.is_release_7 = true; };
    DescribeType(At(profile, P::kSampleType).OnMismatch(mark_old), series_.type);
    DescribeType(At(profile, P::kPeriodType), series_.period_type);
    At(profile, P::kTimeUnixNano).Into(series_.time);
    At(profile, P::kDurationNano).Into(series_.duration);
    At(profile, P::kPeriod).Into(series_.period);
    Append(At(profile, P::kAttributeIndices), series_.attributes);
    profile["locationIndices"].OnBegin(mark_old);
    profile["sample"].SameAs(At(profile, P::kSamples));  // Release 1.8.
    Pattern& sample = At(profile, P::kSamples).Items();
    sample.OnEnd([this] { series_.Add(std::exchange(sample_, {}), keep_times_); });
    Into(At(sample, S::kStackIndex), sample_.stack);
    Into(At(sample, S::kLinkIndex), sample_.link);
    Append(At(sample, S::kAttributeIndices), sample_.attributes);
    Append(At(sample, S::kValues), sample_.values);
    Append(At(sample, S::kTimestampsUnixNano), sample_.times);
  }

  void DescribeResource(Pattern& resource) {
    DescribeAttributes(
        At(At(resource, field::ResourceProfiles::kResource), field::Resource::kAttributes),
        resource_.attributes);
    Pattern& scope = At(resource, field::ResourceProfiles::kScopeProfiles).Items();
    DescribeAttributes(At(At(scope, field::ScopeProfiles::kScope), field::Scope::kAttributes),
                       resource_.scope_attributes);
    DescribeSeries(
        ItemsInto(At(scope, field::ScopeProfiles::kProfiles), series_, resource_.series));
  }

  void DescribeDictionary(Pattern& dictionary) {
    using D = field::Dictionary;
    Pattern& mapping = ItemsInto(At(dictionary, D::kMappingTable), mapping_, tables_.mappings);
    At(mapping, field::Mapping::kMemoryStart).Into(mapping_.start);
    At(mapping, field::Mapping::kMemoryLimit).Into(mapping_.limit);
    At(mapping, field::Mapping::kFileOffset).Into(mapping_.offset);
    Into(At(mapping, field::Mapping::kFilenameStrindex), mapping_.file);
    Append(At(mapping, field::Mapping::kAttributeIndices), mapping_.attributes);

    Pattern& location = ItemsInto(At(dictionary, D::kLocationTable), location_, tables_.locations);
    Into(At(location, field::Location::kMappingIndex), location_.mapping);
    At(location, field::Location::kAddress).Into(location_.address);
    location["line"].SameAs(At(location, field::Location::kLines));  // Release 1.8.
    Pattern& line = ItemsInto(At(location, field::Location::kLines), line_, location_.lines);
    Into(At(line, field::Line::kFunctionIndex), line_.function);
    At(line, field::Line::kLine).Into(line_.line);
    At(line, field::Line::kColumn).Into(line_.column);

    Pattern& function = ItemsInto(At(dictionary, D::kFunctionTable), function_, tables_.functions);
    Into(At(function, field::Function::kNameStrindex), function_.name);
    Into(At(function, field::Function::kSystemNameStrindex), function_.system_name);
    Into(At(function, field::Function::kFilenameStrindex), function_.file);
    At(function, field::Function::kStartLine).Into(function_.start_line);

    Pattern& link = ItemsInto(At(dictionary, D::kLinkTable), link_, tables_.links);
    IntoHex(At(link, field::Link::kTraceId), link_.trace);
    IntoHex(At(link, field::Link::kSpanId), link_.span);

    At(dictionary, D::kStringTable).AppendTo(tables_.strings);
    DescribeAttributes(At(dictionary, D::kAttributeTable), tables_.attributes);
    Append(At(ItemsInto(At(dictionary, D::kStackTable), stack_, tables_.stacks),
              field::Stack::kLocationIndices),
           stack_);
  }

  const bool keep_times_;
  Pattern root_;
  Message message_;
  // The parts that are being read.
  Resource resource_;
  Series series_;
  Sample sample_;
  Attribute attribute_;
  Dictionary tables_;
  Dictionary::Mapping mapping_;
  Dictionary::Location location_;
  Dictionary::Line line_;
  Dictionary::Function function_;
  Dictionary::Link link_;
  std::vector<Index> stack_;
};

}  // namespace

bool LooksLikeJson(absl::string_view head) {
  return !json::FindPaths(head, {"resourceProfiles", "dictionary/mappingTable",
                                 "dictionary/stringTable", "dictionary/stackTable"})
              .empty();
}

absl::StatusOr<Message> ReadJsonMessage(json::Reader& reader, bool keep_times) {
  return Parser(keep_times).Read(reader);
}

}  // namespace profconv::otlp
