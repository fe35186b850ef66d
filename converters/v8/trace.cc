#include "converters/v8/trace.h"

#include <algorithm>

#include "absl/strings/string_view.h"

namespace profconv::v8 {
namespace {

template <typename T>
void Append(const std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

void TraceParser::Describe(json::Pattern& event) {
  event["name"].Into(event_.name);
  event["pid"].Into(event_.pid);
  event["tid"].Into(event_.tid);
  event["ts"].Into(event_.time);
  event["id"].Into(event_.id);
  event["args"]["name"].Into(event_.given_name);
  content_.DescribeTimes(event["args"]["data"]);
  content_.Describe(event["args"]["data"]["cpuProfile"]);
  event.OnMismatch([this] { event_.is_bad = true; });
  event.OnBegin([this] { event_ = {}; });
  event.OnEnd([this] { EndEvent(); });
}

void TraceParser::EndEvent() {
  has_events_ = true;
  const bool is_bad = event_.is_bad || content_.is_inside_tree();
  Recording content = content_.Take();
  const absl::string_view name = event_.name;
  if (name == "thread_name") thread_names_[{event_.pid, event_.tid}] = event_.given_name;
  if (name == "process_name") process_names_[event_.pid] = event_.given_name;
  if (name != "Profile" && name != "ProfileChunk" && name != "CpuProfile") return;
  if (is_bad) {
    ++bad_events_;
    return;
  }
  content.thread = {event_.pid, event_.tid};
  if (name == "CpuProfile") {
    whole_.push_back(std::move(content));
    return;
  }
  Chunked& profile = chunked_[{event_.pid, event_.id}];
  if (name == "Profile") {
    profile.head = std::move(content);
  } else {
    profile.head.thread.pid = event_.pid;
    profile.chunks.push_back({event_.time, std::move(content)});
  }
}

Recording TraceParser::Join(Chunked profile) {
  std::stable_sort(profile.chunks.begin(), profile.chunks.end(),
                   [](const Chunk& a, const Chunk& b) { return a.time < b.time; });
  Recording& joined = profile.head;
  for (Chunk& chunk : profile.chunks) {
    Recording part = std::move(chunk.content);
    if (part.is_nested) continue;
    part.deltas.resize(part.samples.size());
    Append(part.nodes, joined.nodes);
    Append(part.links, joined.links);
    Append(part.samples, joined.samples);
    Append(part.deltas, joined.deltas);
    if (part.end) joined.end = part.end;
  }
  return std::move(joined);
}

std::vector<Recording> TraceParser::Finish() {
  for (auto& [key, profile] : chunked_) {
    if (!profile.chunks.empty()) whole_.push_back(Join(std::move(profile)));
  }
  for (Recording& recording : whole_) {
    Thread& thread = recording.thread;
    thread.name = thread_names_[{thread.pid, thread.tid}];
    thread.process_name = process_names_[thread.pid];
  }
  return std::move(whole_);
}

}  // namespace profconv::v8
