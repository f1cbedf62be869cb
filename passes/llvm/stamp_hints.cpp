// Reads LLVM's own hints on a loop, and edits them to agree with its settings.
#include "passes/llvm/stamp_hints.h"
#include "passes/hints.h"

using namespace llvm;

namespace uclang {
namespace {

constexpr StringLiteral unrollPrefix = "llvm.loop.unroll.";
constexpr StringLiteral unrollDisable = "llvm.loop.unroll.disable";
constexpr StringLiteral vectorizePrefix = "llvm.loop.vectorize.";
constexpr StringLiteral vectorizeWidth = "llvm.loop.vectorize.width";
constexpr StringLiteral interleaveCount = "llvm.loop.interleave.count";

void readHint(const Metadata *property, uc_hints &hints) {
  const StringRef name = propertyName(property);
  if (name == unrollDisable) {
    hints.unroll = std::max(hints.unroll, UC_HINT_OFF);
  } else if (name == "llvm.loop.unroll.full" || name == "llvm.loop.unroll.enable") {
    hints.unroll = std::max(hints.unroll, UC_HINT_FULL);
  } else if (name == "llvm.loop.unroll.count") {
    hints.unroll = UC_HINT_COUNT;
    hints.count = propertyValue(property);
  } else if (name == vectorizeWidth) {
    (propertyValue(property) == 1 ? hints.no_vectorize : hints.vectorize) = true;
  } else if (name == "llvm.loop.vectorize.enable") {
    (propertyValue(property) ? hints.vectorize : hints.no_vectorize) = true;
  } else if (name == interleaveCount) {
    hints.interleave = true;
  }
}

// clang 19 wraps the hints of a follow-up in a loop ID of their own.
Properties unwrapped(Properties list) {
  for (Metadata *property : Properties(list))
    if (const auto *id = dyn_cast_or_null<MDTuple>(property); id && id->isDistinct())
      list.append(propertiesOf(id));
  return list;
}

bool isDropped(StringRef name, const uc_resolution &resolution) {
  return (resolution.drop_unroll_hints && name.starts_with(unrollPrefix)) ||
         (resolution.drop_vectorize_hints && name.starts_with(vectorizePrefix)) ||
         (resolution.drop_interleave_hint && name == interleaveCount);
}

void dropHints(Properties &list, const uc_resolution &resolution) {
  Properties kept;
  for (Metadata *property : list) {
    if (!isDropped(propertyName(property), resolution))
      kept.push_back(property);
    else if (isFollowup(property)) // An unroll hint may wait there for the vectorizer.
      copy_if(unwrapped(propertiesOf(cast<MDNode>(property))), std::back_inserter(kept),
              [&](Metadata *inner) {
                return propertyName(inner).starts_with(unrollPrefix) && !is_contained(list, inner);
              });
  }
  list = kept;
}

void addHints(LLVMContext &context, Properties &list, const uc_resolution &resolution) {
  if (resolution.disable_unrolling)
    list.push_back(MDNode::get(context, MDString::get(context, unrollDisable)));
  // Unlike vectorize.enable, these force nothing, so LLVM never warns that they failed.
  if (resolution.disable_vectorizing)
    list.push_back(makeProperty(context, vectorizeWidth, 1));
  if (resolution.interleave)
    list.push_back(makeProperty(context, interleaveCount, resolution.interleave));
  if (resolution.obeys_nounroll)
    list.push_back(MDNode::get(context, MDString::get(context, UC_HINT_NOUNROLL)));
}

} // namespace

uc_hints hintsOf(Properties properties, const char *file, unsigned line, bool offByDefault) {
  uc_hints hints{};
  hints.file = file;
  hints.line = line;
  editProperties(properties, [&](const Properties &list) {
    for (const Metadata *property : unwrapped(list))
      readHint(property, hints);
  });
  if (offByDefault && hints.unroll == UC_HINT_OFF)
    hints.unroll = UC_HINT_OFF_BY_DEFAULT;
  return hints;
}

void editHints(LLVMContext &context, Properties &properties, const uc_resolution &resolution) {
  editProperties(properties, [&](Properties &list) { dropHints(list, resolution); });
  editProperties(properties, [&](Properties &list) { addHints(context, list, resolution); });
}

} // namespace uclang
