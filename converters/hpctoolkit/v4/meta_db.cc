// The layout is specified in the FORMATS.md that hpcprof puts in each database. The offsets here
// are those of its tables.

#include "converters/hpctoolkit/v4/meta_db.h"

#include <utility>

#include "base/status.h"
#include "converters/hpctoolkit/v4/db_file.h"

namespace profconv::hpctoolkit {
namespace {

enum Section { kGeneral, kIdNames, kMetrics, kContexts, kStrings, kModules, kFiles, kFunctions };
enum ContextFlag { kHasFunction = 1, kHasSourceLine = 2, kHasPoint = 4 };

constexpr uint8_t kExecutionScope = 2;
constexpr uint8_t kCombinedBySum = 0;
constexpr uint64_t kContextHeaderSize = 0x20;
constexpr uint64_t kWordSize = 8;

std::optional<HpctoolkitLabel> LabelOfKind(absl::string_view name) {
  if (name == "RANK") return HpctoolkitLabel::kRank;
  if (name == "THREAD") return HpctoolkitLabel::kThread;
  if (name == "NODE") return HpctoolkitLabel::kNode;
  if (name == "CORE") return HpctoolkitLabel::kCore;
  if (name == "GPUDEVICE") return HpctoolkitLabel::kGpuDevice;
  if (name == "GPUCONTEXT") return HpctoolkitLabel::kGpuContext;
  if (name == "GPUSTREAM") return HpctoolkitLabel::kGpuStream;
  return std::nullopt;
}

// A later minor version may add values to these two enumerations. An unknown relation is taken for
// a call, so that its cost is not credited to the parent.
Relation ToRelation(uint8_t stored) {
  if (stored == 0) return Relation::kNested;
  return stored == 2 ? Relation::kInlinedCall : Relation::kCall;
}

Construct ToConstruct(uint8_t stored) {
  constexpr Construct kKnown[] = {Construct::kScope, Construct::kLoop, Construct::kLine,
                                  Construct::kInstruction};
  return stored < std::size(kKnown) ? kKnown[stored] : Construct::kScope;
}

class Parser {
 public:
  explicit Parser(DbFile file) : file_(std::move(file)) {}

  absl::StatusOr<MetaDb> Parse() && {
    meta_.tree.title = Intern(file_.Section(kGeneral));
    ReadIdNames();
    ReadMetrics();
    modules_ = ReadPaths(kModules);
    files_ = ReadPaths(kFiles);
    ReadFunctions();
    ReadEntryPoints();
    RETURN_IF_ERROR(file_.status());
    return std::move(meta_);
  }

 private:
  // What each record of a table became, by its offset in the file.
  using Records = absl::flat_hash_map<uint64_t, uint32_t>;

  // The children of one context that are still to be read.
  struct Siblings {
    ContextId parent;
    uint64_t next;
    uint64_t end;
  };

  StringId Intern(uint64_t pointer_offset) {
    return meta_.tree.strings.Intern(file_.StringAt(pointer_offset));
  }

  // A null pointer gives 0.
  uint32_t Follow(uint64_t pointer_offset, const Records& records) {
    const uint64_t pointer = file_.U64(pointer_offset);
    if (const auto found = records.find(pointer); found != records.end()) return found->second;
    if (pointer != 0) file_.Fail(pointer_offset, "a pointer leads to no module, file or function");
    return 0;
  }

  // The sections of modules, files and functions start alike.
  Table TableOf(Section section, uint64_t least_stride) {
    const uint64_t at = file_.Section(section);
    return file_.Check({file_.U64(at), file_.U32(at + 0x08), file_.U16(at + 0x0c)}, least_stride);
  }

  void ReadIdNames() {
    const uint64_t at = file_.Section(kIdNames);
    const Table names = file_.Check({file_.U64(at), file_.U8(at + 0x08), kWordSize}, kWordSize);
    for (uint64_t i = 0; i < names.count; ++i) {
      meta_.labels_by_kind.push_back(LabelOfKind(file_.StringAt(names[i])));
    }
  }

  void ReadMetrics() {
    const uint64_t at = file_.Section(kMetrics);
    const Table metrics =
        file_.Check({file_.U64(at), file_.U32(at + 0x08), file_.U8(at + 0x0c)}, 0x1c);
    uint64_t columns = 0;
    for (uint64_t i = 0; i < metrics.count && file_.ok(); ++i) {
      const uint64_t metric = metrics[i];
      const Table scopes = file_.Check(
          {file_.U64(metric + 0x08), file_.U16(metric + 0x18), file_.U8(at + 0x0d)}, 0x0a);
      const Table statistics = file_.Check(
          {file_.U64(metric + 0x10), file_.U16(metric + 0x1a), file_.U8(at + 0x0e)}, 0x14);
      columns += scopes.count + statistics.count;
      if (columns > uint64_t{2} << 16) file_.Fail(metric, "the metrics outnumber their ids");
      meta_.metrics.push_back({std::string(file_.StringAt(metric))});
      meta_.metrics[i].in_threads = FindThreadId(scopes, i);
      meta_.metrics[i].in_summary = FindSummaryId(statistics, i);
    }
  }

  // Both kinds of record start with a pointer to their scope. The "point" scope would seem to be
  // the own cost that we want, but much of it is on contexts that meta.db does not list.
  bool IsInclusive(uint64_t record) {
    return file_.U8(file_.U64(record) + 0x08) == kExecutionScope;
  }

  bool FindThreadId(const Table& scopes, uint32_t metric) {
    for (uint64_t i = 0; i < scopes.count; ++i) {
      if (!IsInclusive(scopes[i])) continue;
      return meta_.metrics_by_thread_id.emplace(file_.U16(scopes[i] + 0x08), metric).second;
    }
    return false;
  }

  bool FindSummaryId(const Table& statistics, uint32_t metric) {
    for (uint64_t i = 0; i < statistics.count; ++i) {
      const uint64_t at = statistics[i];
      if (IsInclusive(at) && file_.StringAt(at + 0x08) == "$$" &&
          file_.U8(at + 0x10) == kCombinedBySum) {
        return meta_.metrics_by_summary_id.emplace(file_.U16(at + 0x12), metric).second;
      }
    }
    return false;
  }

  Records ReadPaths(Section section) {
    const Table table = TableOf(section, 0x10);
    Records paths;
    for (uint64_t i = 0; i < table.count; ++i) paths[table[i]] = Intern(table[i] + 0x08);
    return paths;
  }

  void ReadFunctions() {
    const Table table = TableOf(kFunctions, 0x24);
    for (uint64_t i = 0; i < table.count; ++i) {
      const uint64_t at = table[i];
      functions_[at] = meta_.tree.procedures.size();
      meta_.tree.procedures.push_back(
          {Intern(at),
           {Follow(at + 0x18, files_), file_.U32(at + 0x20), Follow(at + 0x08, modules_),
            ElfAddress(file_.U64(at + 0x10))}});
    }
  }

  // An entry point, such as "main thread", is a root and no frame.
  void ReadEntryPoints() {
    meta_.contexts_by_id[0] = kRoot;
    const uint64_t at = file_.Section(kContexts);
    const Table entries =
        file_.Check({file_.U64(at), file_.U16(at + 0x08), file_.U8(at + 0x0a)}, 0x14);
    for (uint64_t i = 0; i < entries.count; ++i) ReadDescendants(Add(entries[i], Context{}));
  }

  // An entry point's record starts as a context's does. Since no id may come twice, no record is
  // read twice, and pointers that form a cycle end in an error.
  Siblings Add(uint64_t at, const Context& context) {
    const auto added = static_cast<ContextId>(meta_.tree.contexts.size());
    meta_.tree.contexts.push_back(context);
    if (!meta_.contexts_by_id.emplace(file_.U32(at + 0x10), added).second) {
      file_.Fail(at, "two contexts have one id");
    }
    const Table bytes = file_.Check({file_.U64(at + 0x08), file_.U64(at), 1}, 1);
    return {added, bytes.offset, bytes.offset + bytes.count};
  }

  void ReadDescendants(const Siblings& children) {
    std::vector<Siblings> open = {children};
    while (!open.empty() && file_.ok()) {
      Siblings& siblings = open.back();
      const uint64_t at = siblings.next;
      if (at == siblings.end) {
        open.pop_back();
        continue;
      }
      siblings.next += kContextHeaderSize + kWordSize * file_.U8(at + 0x17);
      if (siblings.next > siblings.end) file_.Fail(at, "a context overruns its parent's list");
      if (open.size() > kMaxDepth) {
        file_.Fail(at, absl::StrCat("contexts nest more than ", kMaxDepth, " deep"));
      }
      open.push_back(Add(at, ReadContext(at, siblings)));
    }
  }

  Context ReadContext(uint64_t at, const Siblings& siblings) {
    Context context = {siblings.parent, ToRelation(file_.U8(at + 0x15)),
                       ToConstruct(file_.U8(at + 0x16))};
    const uint8_t flags = file_.U8(at + 0x14);
    uint64_t word = at + kContextHeaderSize;
    const auto next_word = [&word] { return std::exchange(word, word + kWordSize); };
    if ((flags & kHasFunction) != 0) context.procedure = Follow(next_word(), functions_);
    if ((flags & kHasSourceLine) != 0) {
      context.place.file = Follow(next_word(), files_);
      context.place.line = file_.U32(next_word());
    }
    if ((flags & kHasPoint) != 0) {
      context.place.module = Follow(next_word(), modules_);
      context.place.address = ElfAddress(file_.U64(next_word()));
    }
    if (word > siblings.next) file_.Fail(at, "a context is too short for its fields");
    return context;
  }

  DbFile file_;
  MetaDb meta_;
  Records modules_;
  Records files_;
  Records functions_;
};

}  // namespace

absl::StatusOr<MetaDb> ParseMetaDb(absl::string_view bytes, const std::string& name) {
  ASSIGN_OR_RETURN(DbFile file, DbFile::Open(bytes, name, "meta"));
  return Parser(std::move(file)).Parse();
}

}  // namespace profconv::hpctoolkit
