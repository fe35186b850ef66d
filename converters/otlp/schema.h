#ifndef PROFCONV_CONVERTERS_OTLP_SCHEMA_H_
#define PROFCONV_CONVERTERS_OTLP_SCHEMA_H_

#include "absl/strings/string_view.h"

namespace profconv::otlp {

// The fields of opentelemetry.proto.profiles.v1development 1.11 that are read or written, and the
// attributes that its conventions name.

struct Name {
  int number;
  const char* json;
};

namespace field {

struct Data {
  static constexpr Name kResourceProfiles = {1, "resourceProfiles"};
  static constexpr Name kDictionary = {2, "dictionary"};
};

struct ResourceProfiles {
  static constexpr Name kResource = {1, "resource"};
  static constexpr Name kScopeProfiles = {2, "scopeProfiles"};
};

struct Resource {
  static constexpr Name kAttributes = {1, "attributes"};
};

struct ScopeProfiles {
  static constexpr Name kScope = {1, "scope"};
  static constexpr Name kProfiles = {2, "profiles"};
};

struct Scope {
  static constexpr Name kName = {1, "name"};
  static constexpr Name kAttributes = {3, "attributes"};
};

struct Profile {
  static constexpr Name kSampleType = {1, "sampleType"};
  static constexpr Name kSamples = {2, "samples"};
  static constexpr Name kTimeUnixNano = {3, "timeUnixNano"};
  static constexpr Name kDurationNano = {4, "durationNano"};
  static constexpr Name kPeriodType = {5, "periodType"};
  static constexpr Name kPeriod = {6, "period"};
  static constexpr Name kAttributeIndices = {11, "attributeIndices"};
};

struct ValueType {
  static constexpr Name kTypeStrindex = {1, "typeStrindex"};
  static constexpr Name kUnitStrindex = {2, "unitStrindex"};
};

struct Sample {
  static constexpr Name kStackIndex = {1, "stackIndex"};
  static constexpr Name kAttributeIndices = {2, "attributeIndices"};
  static constexpr Name kLinkIndex = {3, "linkIndex"};
  static constexpr Name kValues = {4, "values"};
  static constexpr Name kTimestampsUnixNano = {5, "timestampsUnixNano"};
};

struct Dictionary {
  static constexpr Name kMappingTable = {1, "mappingTable"};
  static constexpr Name kLocationTable = {2, "locationTable"};
  static constexpr Name kFunctionTable = {3, "functionTable"};
  static constexpr Name kLinkTable = {4, "linkTable"};
  static constexpr Name kStringTable = {5, "stringTable"};
  static constexpr Name kAttributeTable = {6, "attributeTable"};
  static constexpr Name kStackTable = {7, "stackTable"};
};

struct Mapping {
  static constexpr Name kMemoryStart = {1, "memoryStart"};
  static constexpr Name kMemoryLimit = {2, "memoryLimit"};
  static constexpr Name kFileOffset = {3, "fileOffset"};
  static constexpr Name kFilenameStrindex = {4, "filenameStrindex"};
  static constexpr Name kAttributeIndices = {5, "attributeIndices"};
};

struct Location {
  static constexpr Name kMappingIndex = {1, "mappingIndex"};
  static constexpr Name kAddress = {2, "address"};
  static constexpr Name kLines = {3, "lines"};
  static constexpr Name kAttributeIndices = {4, "attributeIndices"};
};

struct Line {
  static constexpr Name kFunctionIndex = {1, "functionIndex"};
  static constexpr Name kLine = {2, "line"};
  static constexpr Name kColumn = {3, "column"};
};

struct Function {
  static constexpr Name kNameStrindex = {1, "nameStrindex"};
  static constexpr Name kSystemNameStrindex = {2, "systemNameStrindex"};
  static constexpr Name kFilenameStrindex = {3, "filenameStrindex"};
  static constexpr Name kStartLine = {4, "startLine"};
};

struct Link {
  static constexpr Name kTraceId = {1, "traceId"};
  static constexpr Name kSpanId = {2, "spanId"};
};

struct Stack {
  static constexpr Name kLocationIndices = {1, "locationIndices"};
};

struct Attribute {
  static constexpr Name kKeyStrindex = {1, "keyStrindex"};
  static constexpr Name kValue = {2, "value"};
  static constexpr Name kUnitStrindex = {3, "unitStrindex"};
};

struct KeyValue {
  static constexpr Name kKey = {1, "key"};
  static constexpr Name kValue = {2, "value"};
  static constexpr Name kKeyStrindex = {3, "keyStrindex"};
};

struct Value {
  static constexpr Name kStringValue = {1, "stringValue"};
  static constexpr Name kBoolValue = {2, "boolValue"};
  static constexpr Name kIntValue = {3, "intValue"};
  static constexpr Name kDoubleValue = {4, "doubleValue"};
  static constexpr Name kArrayValue = {5, "arrayValue"};
  static constexpr Name kStringValueStrindex = {8, "stringValueStrindex"};
};

struct Array {
  static constexpr Name kValues = {1, "values"};
};

}  // namespace field

inline constexpr absl::string_view kBuildIdKey = "process.executable.build_id.gnu";
inline constexpr absl::string_view kFrameTypeKey = "profile.frame.type";
inline constexpr absl::string_view kDefaultTypeKey = "pprof.scope.default_sample_type";
inline constexpr absl::string_view kCommentKey = "pprof.profile.comment";
inline constexpr absl::string_view kDropFramesKey = "pprof.profile.drop_frames";
inline constexpr absl::string_view kKeepFramesKey = "pprof.profile.keep_frames";

// Any other label is an attribute of the same key.
struct Synonym {
  absl::string_view label;
  absl::string_view attribute;
};
inline constexpr Synonym kSynonyms[] = {
    {"pid", "process.pid"},         {"tid", "thread.id"},
    {"thread_comm", "thread.name"}, {"comm", "process.executable.name"},
    {"cpu", "cpu.logical_number"},
};

}  // namespace profconv::otlp

#endif  // PROFCONV_CONVERTERS_OTLP_SCHEMA_H_
