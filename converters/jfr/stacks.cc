#include "converters/jfr/stacks.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "converters/named_code/named_code.h"
#include "profile/mapping_traits.h"

namespace profconv::jfr {
namespace {

constexpr uint32_t kLostRoot = 0;
// The JVM inlines 15 levels, and more only for method handles.
constexpr size_t kMaxInlined = 64;

// Java code has no binary, so a mapping is free to say how the code ran.
absl::string_view ModuleOfKind(absl::string_view kind) {
  if (kind == "Interpreted") return "[interpreted]";
  if (kind == "JIT compiled" || kind == "Inlined") return "[compiled]";
  if (kind == "C1 compiled") return "[compiled by C1]";
  return kind == "Kernel" ? kKernelName : "[native]";
}

absl::string_view PrimitiveName(absl::string_view code) {
  constexpr absl::string_view kCodes = "ZBCSIJFD";
  constexpr absl::string_view kNames[] = {"boolean", "byte", "char",  "short",
                                          "int",     "long", "float", "double"};
  const size_t at = code.size() == 1 ? kCodes.find(code[0]) : absl::string_view::npos;
  return at == absl::string_view::npos ? code : kNames[at];
}

// The JVM ends a hidden class's name in an address, a hash or both: "A$$Lambda$7+0x8000002b/1276".
absl::string_view WithoutAddress(absl::string_view name) {
  for (size_t at = name.find_last_of("/.+"); at != absl::string_view::npos;
       at = name.find_last_of("/.+")) {
    absl::string_view part = name.substr(at + 1);
    const char* const digits = absl::ConsumePrefix(&part, "0x") ? "0123456789abcdef" : "0123456789";
    if (part.empty() || part.find_first_not_of(digits) != absl::string_view::npos) break;
    name = name.substr(0, at);
  }
  return name;
}

}  // namespace

std::string ClassName(absl::string_view internal_name) {
  const size_t dimensions = std::min(internal_name.find_first_not_of('['), internal_name.size());
  absl::string_view rest = internal_name.substr(dimensions);
  if (dimensions > 0) {
    rest = absl::ConsumeSuffix(&rest, ";") ? absl::StripPrefix(rest, "L") : PrimitiveName(rest);
  }
  std::string name(WithoutAddress(rest));
  std::replace(name.begin(), name.end(), '/', '.');
  for (size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

uint32_t ChunkStacks::Add(const Chunk& chunk, uint64_t key) {
  const auto [entry, is_new] = stack_numbers_.try_emplace(key, stack_ends_.size());
  if (is_new) {
    if (stack_ends_.empty()) trace_type_ = chunk.types().Find("jdk.types.StackTrace");
    const Value trace = chunk.Constant(trace_type_, key);
    ReadFrames(chunk, trace);
    if (trace["truncated"].Number() != 0) frames_.push_back(kLostRoot);
    stack_ends_.push_back(frames_.size());
  }
  return entry->second;
}

void ChunkStacks::ReadFrames(const Chunk& chunk, const Value& trace) {
  const Field* frames = nullptr;
  Cursor cursor = trace.Seek("frames", frames);
  if (frames == nullptr || !frames->is_array || frames->encoding != Encoding::kFields) return;
  const Type& frame = *frames->type;
  const size_t method_at = frame.Find("method");
  const size_t line_at = frame.Find("lineNumber");
  const size_t kind_at = frame.Find("type");
  const auto constant = [&](size_t at) {
    return chunk.Constant(at < frame.fields.size() ? frame.fields[at].type : nullptr, numbers_[at]);
  };
  numbers_.assign(frame.fields.size() + 1, 0);

  uint32_t inner = 0;
  size_t inlined = 0;
  for (uint64_t left = cursor.Count(); left > 0; --left) {
    ReadNumbers(frame, cursor, numbers_.data());
    const auto line = static_cast<uint32_t>(numbers_[line_at]);
    const auto [entry, is_new] = place_numbers_.try_emplace(
        {numbers_[method_at], numbers_[kind_at], uint64_t{inner} << 32 | line}, places_.size());
    if (is_new) {
      const std::string kind = constant(kind_at).Text();
      places_.push_back({inner, AddMethod(constant(method_at), numbers_[method_at]),
                         std::max(static_cast<int32_t>(line), 0), kind == "Inlined",
                         ModuleOfKind(kind)});
    }
    inner = entry->second;
    if (places_[inner].is_inlined && left > 1 && ++inlined < kMaxInlined) continue;
    frames_.push_back(inner);
    inner = 0;
    inlined = 0;
  }
}

uint32_t ChunkStacks::AddMethod(const Value& method, uint64_t key) {
  const auto [entry, is_new] = method_numbers_.try_emplace(key, methods_.size());
  if (!is_new) return entry->second;
  const std::string owner = method["type"]["name"].Text();
  const std::string name = method["name"].Text();
  const std::string descriptor = method["descriptor"].Text();
  // async-profiler gives native code a descriptor that Java cannot have, and its library as a
  // class.
  if (!owner.empty() && !absl::EndsWith(descriptor, ")L;")) {
    methods_.push_back(
        {absl::StrCat(ClassName(owner), ".", name), absl::StrCat(owner, ".", name, descriptor)});
  } else if (absl::StartsWith(name, "/")) {
    methods_.push_back({"", "", name});  // It found the library, but no symbol.
  } else {
    methods_.push_back({FunctionAlone(absl::StripSuffix(name, "_[k]")), name, owner});
  }
  return entry->second;
}

LocationId ChunkStacks::AddLocation(NamedBuilder& builder, uint32_t place) const {
  if (place == kLostRoot) return builder.AddFrame({"[truncated]"});
  std::vector<NamedFrame> frames;
  for (uint32_t at = place; at != 0; at = places_[at].inner) {
    const Method& method = methods_[places_[at].method];
    if (method.name.empty()) continue;
    frames.push_back({method.name, method.system_name, "", places_[at].line});
  }
  std::reverse(frames.begin(), frames.end());
  const std::string& library = methods_[places_[place].method].library;
  return builder.AddFrames(
      frames, {AddUnplacedModule(builder, library.empty() ? places_[place].module : library)});
}

std::vector<StackId> ChunkStacks::AddTo(NamedBuilder& builder) const {
  std::vector<std::optional<LocationId>> locations(places_.size());
  std::vector<StackId> ids;
  ids.reserve(stack_ends_.size());
  size_t begin = 0;
  for (const size_t end : stack_ends_) {
    StackId stack = kEmptyStack;
    for (size_t at = end; at > begin; --at) {
      std::optional<LocationId>& location = locations[frames_[at - 1]];
      if (!location) location = AddLocation(builder, frames_[at - 1]);
      stack = builder.AddStack(stack, *location);
    }
    ids.push_back(stack);
    begin = end;
  }
  return ids;
}

}  // namespace profconv::jfr
