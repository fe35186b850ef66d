#ifndef PROFCONV_CONVERTERS_PERF_FORMAT_ABI_H_
#define PROFCONV_CONVERTERS_PERF_FORMAT_ABI_H_

// The numbers of the perf.data format: see linux/perf_event.h, and perf.data-file-format.txt in the
// kernel's tools/perf/Documentation. The system's header is not used, since it may be older than a
// recording.

#include <cstddef>
#include <cstdint>

namespace profconv::perf {

inline constexpr size_t kRecordHeaderSize = 8;  // Type (32 bits), misc (16), size (16).

enum RecordType : uint32_t {
  kRecordMmap = 1,
  kRecordLost = 2,
  kRecordComm = 3,
  kRecordExit = 4,
  kRecordFork = 7,
  kRecordSample = 9,
  kRecordMmap2 = 10,
  kRecordLostSamples = 13,
  kRecordSwitch = 14,
  kRecordSwitchCpuWide = 15,
  kRecordKsymbol = 17,
  kRecordCgroup = 19,
  kRecordCallchainDeferred = 22,
  // From here on they are perf's, not the kernel's, and have no time.
  kRecordAttr = 64,
  kRecordEventType = 65,
  kRecordTracingData = 66,
  kRecordBuildId = 67,
  kRecordFinishedRound = 68,
  kRecordIdIndex = 69,
  kRecordAuxtraceInfo = 70,
  kRecordAuxtrace = 71,
  kRecordStatConfig = 75,
  kRecordEventUpdate = 78,
  kRecordTimeConv = 79,
  kRecordFeature = 80,
  kRecordCompressed = 81,
  kRecordCompressed2 = 83,
};

// The low bits of a record's misc field.
enum class CpuMode : uint8_t { kUnknown, kKernel, kUser, kHypervisor, kGuestKernel, kGuestUser };

inline CpuMode ModeOf(uint16_t misc) { return static_cast<CpuMode>(misc & 7); }

// The high bits, whose meaning depends on the type.
inline constexpr uint16_t kMiscMapsTimedOut = 1 << 12;
inline constexpr uint16_t kMiscMmapData = 1 << 13;
inline constexpr uint16_t kMiscCommExec = 1 << 13;
inline constexpr uint16_t kMiscForkSynthetic = 1 << 13;
inline constexpr uint16_t kMiscSwitchOut = 1 << 13;
inline constexpr uint16_t kMiscSwitchPreempted = 1 << 14;
inline constexpr uint16_t kMiscMmapBuildId = 1 << 14;
inline constexpr uint16_t kMiscBuildIdSize = 1 << 15;
inline constexpr uint16_t kMiscLostByFilter = 1 << 15;

enum SampleField : uint64_t {
  kSampleIp = 1 << 0,
  kSampleTid = 1 << 1,
  kSampleTime = 1 << 2,
  kSampleAddr = 1 << 3,
  kSampleRead = 1 << 4,
  kSampleCallchain = 1 << 5,
  kSampleId = 1 << 6,
  kSampleCpu = 1 << 7,
  kSamplePeriod = 1 << 8,
  kSampleStreamId = 1 << 9,
  kSampleRaw = 1 << 10,
  kSampleBranchStack = 1 << 11,
  kSampleRegsUser = 1 << 12,
  kSampleStackUser = 1 << 13,
  kSampleWeight = 1 << 14,
  kSampleDataSrc = 1 << 15,
  kSampleIdentifier = 1 << 16,
  kSampleTransaction = 1 << 17,
  kSampleRegsIntr = 1 << 18,
  kSamplePhysAddr = 1 << 19,
  kSampleCgroup = 1 << 21,
  kSampleDataPageSize = 1 << 22,
  kSampleCodePageSize = 1 << 23,
  kSampleWeightStruct = 1 << 24,
  kKnownSampleFields = (1 << 25) - 1,
};

enum ReadField : uint64_t {
  kReadTimeEnabled = 1 << 0,
  kReadTimeRunning = 1 << 1,
  kReadId = 1 << 2,
  kReadGroup = 1 << 3,
  kReadLost = 1 << 4,
  kKnownReadFields = (1 << 5) - 1,
};

enum BranchOption : uint64_t {
  kBranchCallStack = 1 << 11,
  kBranchHardwareIndex = 1 << 17,
  kBranchCounters = 1 << 19,
  kKnownBranchOptions = (1 << 20) - 1,
};

inline constexpr size_t kBranchEntrySize = 24;  // From, to, flags.

// Entries of a call chain that say whose addresses follow.
enum ChainMarker : uint64_t {
  kChainHypervisor = -uint64_t{32},
  kChainKernel = -uint64_t{128},
  kChainUser = -uint64_t{512},
  kChainUserDeferred = -uint64_t{640},  // A cookie follows, and the addresses come in a record.
  kChainGuestKernel = -uint64_t{2176},
  kChainGuestUser = -uint64_t{2560},
  kFirstChainMarker = -uint64_t{4095},
};

enum EventType : uint32_t {
  kTypeHardware = 0,
  kTypeSoftware = 1,
  kTypeTracepoint = 2,
  kTypeCache = 3,
  kTypeRaw = 4,
};

enum SoftwareEvent : uint64_t {
  kCpuClock = 0,
  kTaskClock = 1,
  kContextSwitches = 3,
  kDummy = 9,
  kBpfOutput = 10
};

enum Feature : uint64_t {
  kFeatureTracingData = 1,
  kFeatureBuildId = 2,
  kFeatureHostname = 3,
  kFeatureOsRelease = 4,
  kFeatureVersion = 5,
  kFeatureArch = 6,
  kFeatureCmdline = 11,
  kFeatureEventDesc = 12,
  kFeatureGroupDesc = 17,
  kFeatureDirFormat = 24,
  kFeatureClockData = 29,
};

// perf stamps the off-CPU totals that it appends to a recording with times from here up.
inline constexpr uint64_t kFirstFakeTime = ~uint64_t{0} << 32;

// The pid and tid of a sample that has none.
inline constexpr uint32_t kNoTask = UINT32_MAX;

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_FORMAT_ABI_H_
