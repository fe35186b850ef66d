#include "export/firefox/thread_tables.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/types/span.h"

namespace profconv::firefox {
namespace {

constexpr int32_t kNone = -1;

// Writes an object of equally long arrays.
template <typename Row>
class Columns {
 public:
  Columns(json::Writer& out, absl::string_view name, const std::vector<Row>& rows)
      : out_(out), rows_(rows) {
    out.Key(name).BeginObject().Key("length").Uint(rows.size());
  }
  ~Columns() { out_.EndObject(); }

  // The values below `least` are null.
  template <size_t kIndex>
  Columns& Part(absl::string_view name, int64_t least = INT64_MIN) {
    out_.Key(name).BeginArray();
    for (const Row& row : rows_)
      std::get<kIndex>(row) < least ? out_.Null() : out_.Int(std::get<kIndex>(row));
    out_.EndArray();
    return *this;
  }

  Columns& Same(absl::string_view name, absl::string_view json) {
    out_.Key(name).BeginArray();
    for (size_t i = 0; i < rows_.size(); ++i) out_.Raw(json);
    out_.EndArray();
    return *this;
  }

 private:
  json::Writer& out_;
  const std::vector<Row>& rows_;
};

}  // namespace

ThreadTables::ThreadTables(const Profile& profile, const StackTable& stacks,
                           const std::vector<int32_t>& library_of)
    : stacks_(stacks),
      library_of_(library_of),
      kinds_(profile, stacks),
      tree_(stacks, [this](FrameId id) { return AddFrame(id); }),
      known_samples_(profile.samples.size()) {}

int32_t ThreadTables::AddFrame(FrameId id) {
  const StackFrame& frame = stacks_.frames()[id];
  const FrameId outermost = frame.is_inlined ? stacks_.first_frame(frame.location) : id;
  const auto name_of = [&](FrameId of) {
    return AddText(stacks_.names()[stacks_.frames()[of].name]);
  };
  int32_t resource = kNone;
  int32_t symbol = kNone;
  if (frame.mapping != kNoMapping) {
    const int32_t library = library_of_[frame.mapping];
    resource = tables_.resources.Add({library, AddText(stacks_.binaries()[frame.binary])});
    if (frame.is_inlined) symbol = tables_.symbols.Add({library, name_of(outermost)});
  }
  const int32_t function = tables_.functions.Add(
      {name_of(id), frame.file.empty() ? kNone : AddText(frame.file), resource, frame.start_line});
  const FrameKind kind = kinds_.Of(stacks_.frames()[outermost]);
  const Category category = kind == FrameKind::kKernel      ? kKernel
                            : kind == FrameKind::kJit       ? kJit
                            : frame.location == kNoLocation ? kOther
                                                            : kUser;
  return tables_.frames.Add({function, frame.line, category, id - outermost, symbol});
}

int32_t ThreadTables::Add(size_t sample) {
  Known& known = known_samples_[sample];
  if (known.stamp != stamp_) known = {stamp_, static_cast<int32_t>(tree_.Add(sample)) - 1};
  return known.row;
}

void ThreadTables::Flush(json::Writer& out) {
  std::vector<std::pair<int32_t, int32_t>> stacks;
  stacks.reserve(tree_.nodes().size());
  for (const flame::StackTree::Node& node : absl::MakeConstSpan(tree_.nodes()).subspan(1)) {
    stacks.emplace_back(static_cast<int32_t>(node.parent) - 1, node.key);
  }
  Columns(out, "stackTable", stacks).Part<0>("prefix", 0).Part<1>("frame");
  Columns(out, "frameTable", tables_.frames.keys)
      .Part<0>("func")
      .Part<1>("line", 1)
      .Part<2>("category")
      .Part<3>("inlineDepth")
      .Part<4>("nativeSymbol", 0)
      .Same("address", "-1")
      .Same("subcategory", "0")
      .Same("innerWindowID", "0")
      .Same("column", "null");
  Columns(out, "funcTable", tables_.functions.keys)
      .Part<0>("name")
      .Part<1>("fileName", 0)
      .Part<2>("resource")
      .Part<3>("lineNumber", 1)
      .Same("isJS", "false")
      .Same("relevantForJS", "false")
      .Same("columnNumber", "null");
  Columns(out, "resourceTable", tables_.resources.keys)
      .Part<0>("lib")
      .Part<1>("name")
      .Same("host", "null")
      .Same("type", "1");
  Columns(out, "nativeSymbols", tables_.symbols.keys)
      .Part<0>("libIndex")
      .Part<1>("name")
      .Same("address", "0")
      .Same("functionSize", "null");
  out.Key("stringArray").BeginArray();
  for (const auto& [data, size] : tables_.strings.keys) out.String({data, size});
  out.EndArray();
  tables_ = {};
  tree_.Clear();
  ++stamp_;
}

}  // namespace profconv::firefox
