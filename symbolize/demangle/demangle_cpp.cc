// LLVM parses the symbol. The short styles are printed from its tree, because cutting brackets out
// of the full text is slower and is misled by operators and lambdas.

#include "symbolize/demangle/demangle_cpp.h"

#include <cstdlib>
#include <memory_resource>
#include <string_view>
#include <type_traits>
#include <utility>

#include "llvm/Demangle/ItaniumDemangle.h"

namespace profconv {
namespace {

namespace itanium = llvm::itanium_demangle;
using itanium::Node;

// The allocator that LLVM's parser wants, hence the names.
class NodeArena {
 public:
  void reset() { memory_.release(); }

  template <typename T, typename... Arguments>
  T* makeNode(Arguments&&... arguments) {
    return new (memory_.allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  void* allocateNodeArray(size_t count) { return memory_.allocate(count * sizeof(void*)); }

 private:
  char first_block_[8192];
  std::pmr::monotonic_buffer_resource memory_{first_block_, sizeof first_block_};
};

// LLVM's parser, and what it lacks for the symbols of real programs. It calls the methods that are
// named in its style.
class Parser : public itanium::AbstractManglingParser<Parser, NodeArena> {
 public:
  Parser() : AbstractManglingParser(nullptr, nullptr) {}

  // The tree lives until the next call. Null if the symbol is in neither compiler's form.
  const Node* Parse(absl::string_view symbol, bool with_parameters) {
    for (const bool is_gcc : {false, true}) {
      is_gcc_ = is_gcc;
      reset(symbol.data(), symbol.data() + symbol.size());
      ForwardTemplateRefs.clear();
      if (const Node* tree = parse(with_parameters)) return tree;
    }
    return nullptr;
  }

  // GCC writes the scope of a dependent name as any other type. The ABI's forms start alike and
  // mean something else.
  Node* parseUnresolvedName(bool is_global) {
    if (!is_gcc_ || !consumeIf("sr")) return AbstractManglingParser::parseUnresolvedName(is_global);
    Node* scope = parseType();
    Node* name = scope != nullptr ? parseBaseUnresolvedName() : nullptr;
    return name != nullptr ? make<itanium::QualifiedName>(scope, name) : nullptr;
  }

  Node* parseTemplateArg() {
    // LLVM turns this off for all of a conversion operator's type, and so fails on one to a string.
    const itanium::ScopedOverride<bool> nested(TryToParseTemplateArgs, true);
    // GCC's older form of a pack, for which libstdc++ still has aliases.
    if (!consumeIf('I')) return AbstractManglingParser::parseTemplateArg();
    const size_t first = Names.size();
    while (!consumeIf('E')) {
      Node* argument = parseTemplateArg();
      if (argument == nullptr) return nullptr;
      Names.push_back(argument);
    }
    return make<itanium::TemplateArgumentPack>(popTrailingNodeArray(first));
  }

  // Clang writes a parameter's concept or type before the argument. That may refer to parameters
  // which LLVM does not keep track of, such as those of the enclosing class.
  Node* parseTemplateParamDecl(TemplateParamList* parameters) {
    const itanium::ScopedOverride<bool> declaring(is_in_declaration_, true);
    return AbstractManglingParser::parseTemplateParamDecl(parameters);
  }

  Node* parseTemplateParam() {
    const char* start = First;
    Node* known = AbstractManglingParser::parseTemplateParam();
    if (known != nullptr || !is_in_declaration_) return known;
    First = start;
    const itanium::ScopedOverride<bool> by_number(InConstraintExpr, true);
    return AbstractManglingParser::parseTemplateParam();
  }

  Node* parseSpecialName() {
    if (!consumeIf("GTt")) return AbstractManglingParser::parseSpecialName();
    Node* function = parseEncoding();
    return function ? make<itanium::SpecialName>("transaction clone for ", function) : nullptr;
  }

 private:
  bool is_gcc_ = false;
  bool is_in_declaration_ = false;
};

// A symbol can refer to its own parts, so that a few hundred bytes print as gigabytes. This walks
// the tree as printing would, and gives up past a number of nodes.
class SizeCheck {
 public:
  bool Fits(const Node& node) {
    Visit(&node);
    return left_ > 0;
  }

 private:
  static constexpr int kMaxDepth = 1000;

  void Visit(const Node* node) {
    if (node == nullptr || left_ == 0) return;
    left_ = depth_ < kMaxDepth ? left_ - 1 : 0;
    ++depth_;
    node->visit([&](const auto* typed) { VisitChildren(*typed); });
    --depth_;
  }

  void VisitChildren(const itanium::ForwardTemplateReference& node) {
    if (std::exchange(node.Printing, true)) return;
    Visit(node.Ref);
    node.Printing = false;
  }

  template <typename T>
  void VisitChildren(const T& node) {
    node.match([&](const auto&... parts) { (VisitPart(parts), ...); });
  }

  template <typename T>
  void VisitPart([[maybe_unused]] const T& part) {
    if constexpr (std::is_convertible_v<T, const Node*>) Visit(part);
    if constexpr (std::is_same_v<T, itanium::NodeArray>) {
      for (const Node* item : part) Visit(item);
    }
  }

  int left_ = 100'000;
  int depth_ = 0;
};

class NamePrinter {
 public:
  explicit NamePrinter(DemangleStyle style) : style_(style) {}
  NamePrinter(const NamePrinter&) = delete;
  NamePrinter& operator=(const NamePrinter&) = delete;
  ~NamePrinter() { std::free(out_.getBuffer()); }

  std::optional<std::string> Print(const Node& symbol) {
    style_ == DemangleStyle::kFull ? Whole(symbol) : Name(symbol);
    if (too_large_ || out_.empty()) return std::nullopt;
    return std::string(out_.getBuffer(), out_.getCurrentPosition());
  }

 private:
  template <typename T, typename Use>
  static void Parts(const Node& node, const Use& use) {
    static_cast<const T&>(node).match(use);
  }

  void Whole(const Node& node) {
    too_large_ = too_large_ || !size_check_.Fits(node);
    if (!too_large_) node.print(out_);
  }

  void Join(const Node& scope, std::string_view separator, const Node& name) {
    Name(scope);
    out_ += separator;
    Name(name);
  }

  void Name(const Node& node) {
    if (too_large_ || ++names_ > kMaxNames) {
      too_large_ = true;
      return;
    }
    switch (node.getKind()) {
      case Node::KFunctionEncoding:
        return Name(*static_cast<const itanium::FunctionEncoding&>(node).getName());
      case Node::KDotSuffix:
        return Parts<itanium::DotSuffix>(node, [&](const Node* name, auto) { Name(*name); });
      case Node::KNestedName:
        return Parts<itanium::NestedName>(node, [&](auto* a, auto* b) { Join(*a, "::", *b); });
      case Node::KMemberLikeFriendName:
        return Parts<itanium::MemberLikeFriendName>(
            node, [&](auto* a, auto* b) { Join(*a, "::friend ", *b); });
      case Node::KLocalName:
        return Parts<itanium::LocalName>(node, [&](auto* a, auto* b) { Join(*a, "()::", *b); });
      case Node::KSpecialName:
        return Parts<itanium::SpecialName>(node, [&](std::string_view what, const Node* name) {
          out_ += what;
          Name(*name);
        });
      case Node::KNameWithTemplateArgs:
        return Parts<itanium::NameWithTemplateArgs>(node, [&](auto* name, auto* arguments) {
          Name(*name);
          if (style_ == DemangleStyle::kTemplates) Whole(*arguments);
        });
      case Node::KExpandedSpecialSubstitution:
        if (style_ == DemangleStyle::kTemplates) return Whole(node);
        out_ += "std::";
        out_ += node.getBaseName();
        return;
      case Node::KConversionOperatorType:
        out_ += "operator ";
        return Parts<itanium::ConversionOperatorType>(node, [&](auto* type) { Name(*type); });
      case Node::KCtorDtorName:
        return Parts<itanium::CtorDtorName>(node, [&](const Node* type, bool is_destructor, int) {
          if (is_destructor) out_ += "~";
          // Lambdas and unnamed types have no base name.
          out_ += type->getBaseName().empty() ? "{unnamed}" : type->getBaseName();
        });
      case Node::KClosureTypeName:
        return Closure(static_cast<const itanium::ClosureTypeName&>(node));
      default:
        return Whole(node);
    }
  }

  // "{lambda#2}". The number tells the lambdas of one function apart.
  void Closure(const itanium::ClosureTypeName& node) {
    node.match([&](auto, auto, auto, auto, std::string_view count) {
      out_ += "{lambda#";
      // The first has no number, and the second has 0.
      out_ << (count.empty() ? 1 : std::strtoull(std::string(count).c_str(), nullptr, 10) + 2);
      out_ += "}";
    });
  }

  static constexpr int kMaxNames = 1000;

  DemangleStyle style_;
  itanium::OutputBuffer out_;
  SizeCheck size_check_;
  int names_ = 0;
  bool too_large_ = false;
};

}  // namespace

std::optional<std::string> DemangleCpp(absl::string_view symbol, DemangleStyle style) {
  Parser parser;
  const Node* tree = parser.Parse(symbol, /*with_parameters=*/style == DemangleStyle::kFull);
  if (tree == nullptr) return std::nullopt;
  return NamePrinter(style).Print(*tree);
}

}  // namespace profconv
