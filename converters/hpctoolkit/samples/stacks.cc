#include "converters/hpctoolkit/samples/stacks.h"

#include <string>

#include "converters/hpctoolkit/samples/names.h"

namespace profconv::hpctoolkit {

Stacks::Stacks(const Tree& tree, const Folder& folder, const HpctoolkitOptions& options,
               ProfileBuilder& builder)
    : tree_(tree),
      folder_(folder),
      detail_(options.detail),
      demangle_(options.demangle),
      builder_(builder),
      nodes_(tree.contexts.size()),
      files_(tree.strings.size(), kNone),
      mappings_(tree.strings.size(), kNoMapping) {
  for (ContextId id = 1; id < nodes_.size(); ++id) {
    const Context& context = tree.contexts[id];
    Node& node = nodes_[id];
    node = nodes_[context.parent];
    // Code that is outside every frame begins one, however it was reached.
    const bool is_code = context.construct != Construct::kScope || context.procedure != 0 ||
                         context.relation != Relation::kNested;
    if (node.physical == kRoot) {
      if (is_code) node = {id, id, kRoot};
    } else if (context.relation == Relation::kCall) {
      node = {id, id, context.parent};
    } else if (context.relation == Relation::kInlinedCall) {
      node.procedure = id;
    }
  }
  MappingOf(MainModule(tree));
}

absl::Span<const LocationId> Stacks::Of(ContextId context) {
  stack_.clear();
  do {
    Node& node = nodes_[context];
    const bool is_leaf = stack_.empty();
    LocationId& location = is_leaf ? node.as_leaf : node.as_caller;
    if (location == kNone) location = AddLocation(context, is_leaf);
    stack_.push_back(location);
    context = node.caller;
  } while (context != kRoot);
  work_ += stack_.size();
  return stack_;
}

LocationId Stacks::AddLocation(ContextId context, bool is_leaf) {
  lines_.clear();
  const ContextId physical = nodes_[context].physical;
  if (physical == kRoot) {
    AddLine(Invented("[no procedure]", {}), nullptr);
    return builder_.AddLocation({}, lines_);
  }
  const Place* at = nullptr;
  const Place* instruction = nullptr;
  for (ContextId id = context;; id = tree_.contexts[id].parent) {
    const Context& here = tree_.contexts[id];
    work_ += sizeof(Line) / sizeof(LocationId);
    if (here.construct == Construct::kInstruction && id == context) instruction = &here.place;
    if (here.construct == Construct::kLoop && detail_ >= HpctoolkitDetail::kLoop) {
      AddLoop(id, at);
      at = &here.place;
    } else if (at == nullptr && (here.place.file != 0 || here.place.line != 0)) {
      at = &here.place;
      const bool is_own_line = is_leaf && lines_.empty() && here.construct != Construct::kLoop;
      if (is_own_line && detail_ == HpctoolkitDetail::kLine) AddSourceLine(here.place);
    }
    if (nodes_[id].procedure == id) AddLine(FunctionAt(id), std::exchange(at, nullptr));
    if (id == physical) break;
  }
  if (instruction == nullptr) {
    return builder_.AddLocation({MappingOf(ProcedureAt(physical).start.module)}, lines_);
  }
  // Each mapping starts at zero, as though its module was loaded where it was linked.
  return builder_.AddLocation(
      {MappingOf(instruction->module), RuntimeAddress(instruction->address.value())}, lines_);
}

Procedure Stacks::ProcedureAt(ContextId start) const {
  const Context& context = tree_.contexts[start];
  return context.procedure == 0 ? Procedure{0, context.place} : tree_.procedures[context.procedure];
}

const Function& Stacks::FunctionAt(ContextId start) {
  const auto [found, is_new] = functions_.try_emplace(start);
  Function& function = found->second;
  if (!is_new) return function;
  const Procedure procedure = ProcedureAt(start);
  function = Invented(ProcedureName(tree_, procedure, demangle_), procedure.start);
  // pprof takes a name that equals its system name for mangled, and erases its brackets.
  const StringId stored = Intern(tree_.strings[procedure.name]);
  if (stored != function.name) function.system_name = stored;
  return function;
}

void Stacks::AddLine(Function function, const Place* at) {
  // A profile has files only for functions, so one with code from two files is two functions.
  if (const StringId file = at == nullptr ? 0 : FileOf(at->file);
      file != 0 && file != function.file) {
    function.file = file;
    function.start_line = 0;
  }
  lines_.push_back({builder_.AddFunction(function), at == nullptr ? 0 : at->line});
}

void Stacks::AddLoop(ContextId loop, const Place* at) {
  const Place& header = tree_.contexts[loop].place;
  const absl::string_view procedure =
      builder_.profile().strings[FunctionAt(nodes_[loop].procedure).name];
  AddLine(Invented(LoopName(tree_, header, procedure), header), at == nullptr ? &header : at);
}

void Stacks::AddSourceLine(const Place& place) {
  const std::string name = LineName(tree_, place);
  if (!name.empty()) AddLine(Invented(name, place), &place);
}

Function Stacks::Invented(absl::string_view name, const Place& start) {
  return {Intern(name), 0, FileOf(start.file), start.line};
}

StringId Stacks::FileOf(StringId file) {
  if (files_[file] == kNone) {
    const absl::string_view path = tree_.strings[file];
    files_[file] =
        IsSourceFile(path) ? Intern(folder_.FindSource(path).value_or(std::string(path))) : 0;
  }
  return files_[file];
}

MappingId Stacks::MappingOf(StringId module) {
  if (module == 0 || mappings_[module] != kNoMapping) return mappings_[module];
  Mapping mapping;
  mapping.limit = RuntimeAddress(UINT64_MAX);
  mapping.file = Intern(tree_.strings[module]);
  // The database has all that is known, so a viewer must not look for the binary.
  mapping.has_functions = mapping.has_filenames = true;
  mapping.has_line_numbers = mapping.has_inline_frames = true;
  std::vector<Mapping>& mappings = builder_.profile().mappings;
  mappings_[module] = mappings.size();
  mappings.push_back(mapping);
  return mappings_[module];
}

StringId Stacks::Intern(absl::string_view text) {
  work_ += text.size() / sizeof(LocationId);
  return builder_.profile().strings.Intern(text);
}

}  // namespace profconv::hpctoolkit
