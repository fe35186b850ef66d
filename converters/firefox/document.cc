#include "converters/firefox/document.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status.h"

namespace profconv::firefox {
namespace {

using json::Pattern;

constexpr size_t kMaxNesting = 16;

class Parser {
 public:
  Parser(Input& input, const ReadOptions& options)
      : name_(input.name()), reader_(input, options.threads), with_times_(options.timeline) {
    root_.OnBegin([this] {
      if (outer_.size() == kMaxNesting) reader_.Fail("has processes nested too deeply");
      outer_.push_back(std::exchange(process_, {}));
    });
    root_.OnEnd([this] {
      if (!process_.threads.empty() || process_.interval != 0) done_.push_back(std::move(process_));
      Leave();
    });
    root_["profile"].SameAs(root_);
    root_["processes"].Items().SameAs(root_);
    // OnBegin has been called for the string, and OnEnd will not be.
    root_.OnScalar([this](const json::Scalar& value) {
      if (value.is_null()) return true;
      Leave();
      return !outer_.empty() && ReadQuoted(value, root_);
    });
    Pattern& meta = root_["meta"];
    meta["preprocessedProfileVersion"].Into(process_.version);
    meta["startTime"].Into(process_.start_time);
    meta["interval"].Into(process_.interval);
    meta["sampleUnits"]["threadCPUDelta"].Into(process_.cpu_unit);
    DescribeLibraries(root_["libs"], process_.libraries);
    DescribeTables(root_["shared"], process_.shared);
    DescribeThread(root_["threads"].Items());
  }

  absl::StatusOr<std::vector<Process>> Read() && {
    RETURN_IF_ERROR(reader_.ReadLast(root_));
    std::reverse(done_.begin(), done_.end());
    return std::move(done_);
  }

 private:
  void Leave() {
    process_ = std::move(outer_.back());
    outer_.pop_back();
  }

  // Very old files have libraries and child processes as JSON inside strings.
  bool ReadQuoted(const json::Scalar& value, const Pattern& pattern) {
    if (!value.is_text()) return value.is_null();
    return outer_.size() < kMaxNesting && json::Reader(value.text, name_).ReadLast(pattern).ok();
  }

  void DescribeLibraries(Pattern& list, std::vector<Library>& libraries) {
    list.OnScalar([this, &list](const json::Scalar& value) { return ReadQuoted(value, list); });
    Pattern& item = list.Items().OnEnd(
        [this, &libraries] { libraries.push_back(std::exchange(library_, {})); });
    item["name"].Into(library_.name);
    item["path"].Into(library_.path);
    item["codeId"].Into(library_.code_id);
    item["breakpadId"].Into(library_.breakpad_id);
    // JavaScript writes a kernel's addresses as rounded numbers, which may not fit.
    const auto ignore = [] {};
    item["start"].Into(library_.start).OnMismatch(ignore);
    item["end"].Into(library_.end).OnMismatch(ignore);
    item["offset"].Into(library_.offset).OnMismatch(ignore);
  }

  void DescribeRows(Pattern& table, Rows& rows) {
    table["schema"].OtherMembers(key_).OnScalar(
        [this, &rows](const json::Scalar& value) { return value.Get(rows.schema[key_]); });
    Pattern& cell =
        table["data"].Items().OnEnd([&rows] { rows.ends.push_back(rows.cells.size()); }).Items();
    cell.OnScalar([&rows](const json::Scalar& value) {
      value.Get(rows.cells.emplace_back(NAN));
      return true;
    });
    cell.OnMismatch([&rows] { rows.cells.push_back(NAN); });
  }

  void DescribeTables(Pattern& holder, Tables& to) {
    holder["stringArray"].AppendTo(to.strings);
    holder["stringTable"].AppendTo(to.strings).OnMismatch([] {});
    Pattern& stacks = holder["stackTable"];
    stacks["frame"].AppendTo(to.stack_frame, kNone);
    stacks["prefix"].AppendTo(to.stack_prefix, kNone);
    stacks["prefixOffset"].AppendTo(to.stack_prefix_offset);
    DescribeRows(stacks, to.stack_rows);
    Pattern& frames = holder["frameTable"];
    frames["func"].AppendTo(to.frame_function, kNone);
    frames["lib"].AppendTo(to.frame_library, kNone);
    frames["inlineDepth"].AppendTo(to.frame_depth);
    frames["line"].AppendTo(to.frame_line);
    frames["column"].AppendTo(to.frame_column);
    frames["address"].Items().OnScalar([&to](const json::Scalar& value) {
      value.Get(to.frame_address.emplace_back(kNone));
      return true;
    });
    DescribeRows(frames, to.frame_rows);
    Pattern& functions = holder["funcTable"];
    functions["name"].AppendTo(to.function_name, kNone);
    functions["resource"].AppendTo(to.function_resource, kNone);
    functions["fileName"].AppendTo(to.function_file, kNone);
    functions["source"].AppendTo(to.function_source, kNone);
    functions["lineNumber"].AppendTo(to.function_line);
    holder["resourceTable"]["lib"].AppendTo(to.resource_library, kNone);
    holder["sources"]["filename"].AppendTo(to.source_file, kNone);
  }

  void DescribeSamples(Pattern& table, Samples& to) {
    table["stack"].AppendTo(to.stack, kNone);
    table["weight"].AppendTo(to.weight);
    table["weightType"].Into(to.weight_type);
    table["threadCPUDelta"].AppendTo(to.cpu_delta);
    if (with_times_) {
      table["time"].AppendTo(to.time);
      table["timeDeltas"].AppendTo(to.time_delta);
    }
    DescribeRows(table, to.rows);
  }

  void DescribeThread(Pattern& thread) {
    thread.OnEnd([this] { process_.threads.push_back(std::exchange(thread_, {})); });
    thread.OnScalar([this](const json::Scalar& value) { return ReadQuoted(value, root_); });
    thread["name"].Into(thread_.name);
    thread["processName"].Into(thread_.process_name);
    thread["pid"].Into(thread_.pid);
    thread["tid"].Into(thread_.tid);
    DescribeLibraries(thread["libs"], thread_.libraries);
    DescribeTables(thread, thread_.tables);
    DescribeSamples(thread["samples"], thread_.samples);
    DescribeSamples(thread["nativeAllocations"], thread_.native_allocations);
    DescribeSamples(thread["jsAllocations"], thread_.js_allocations);
  }

  const std::string name_;
  json::Reader reader_;
  const bool with_times_;
  Pattern root_;
  std::vector<Process> done_;
  // The parts that are being read.
  std::vector<Process> outer_;
  Process process_;
  ThreadData thread_;
  Library library_;
  std::string key_;
};

}  // namespace

std::vector<double> Rows::Column(absl::string_view name) const {
  const auto found = schema.find(name);
  if (found == schema.end()) return {};
  const auto position = static_cast<size_t>(found->second);
  std::vector<double> column;
  size_t start = 0;
  for (const size_t end : ends) {
    column.push_back(position < end - start ? cells[start + position] : NAN);
    start = end;
  }
  return column;
}

absl::StatusOr<std::vector<Process>> ReadDocument(Input& input, const ReadOptions& options) {
  return Parser(input, options).Read();
}

}  // namespace profconv::firefox
