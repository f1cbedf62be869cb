// Encodes, finds and removes stamps. stamp_format.h describes them.
#include "passes/llvm/stamp.h"
#include "passes/llvm/stamp_format.h"
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace uclang {
namespace {

constexpr StringLiteral siteName = "uclang.site";

Metadata *encodeText(LLVMContext &context, const char *text) {
  return text ? MDString::get(context, text) : nullptr;
}

// The context keeps its strings in a StringMap, which ends each with a null.
const char *textAt(const MDNode &node, unsigned index) {
  const auto *text = dyn_cast_or_null<MDString>(operandAt(node, index));
  return text ? text->getString().begin() : nullptr;
}

void decodeSetting(const MDNode &node, uc_settings &settings) {
  const StringRef name = propertyName(&node);
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (name == uc_schema[key].name)
      settings.at[key] = {static_cast<uc_layer>(numberAt(node, 2)), numberAt(node, 1),
                          static_cast<unsigned>(numberAt(node, 3)), textAt(node, 4),
                          static_cast<unsigned>(numberAt(node, 5))};
}

const MDNode *listed(const NamedMDNode *list, unsigned index) {
  return list && index < list->getNumOperands() ? list->getOperand(index) : nullptr;
}

// Null too if several loops start there, as those of one macro do.
const MDNode *siteStartingAt(const DILocation &location, const NamedMDNode &starts) {
  const auto lineOf = [](const MDNode *entry) {
    return startOf(entry) ? startOf(entry)->getLine() : 0;
  };
  const auto indices = seq(starts.getNumOperands());
  const MDNode *site = nullptr;
  for (unsigned i = *partition_point(
           indices,
           [&](unsigned each) { return lineOf(starts.getOperand(each)) < location.getLine(); });
       i < indices.size(); i++) {
    const MDNode *entry = starts.getOperand(i);
    const DILocation *start = startOf(entry);
    if (!start || start->getLine() != location.getLine())
      break;
    if (start->getColumn() != location.getColumn() ||
        start->getScope()->getSubprogram() != location.getScope()->getSubprogram())
      continue;
    if (site)
      return nullptr;
    site = dyn_cast_or_null<MDNode>(operandAt(*entry, 1));
  }
  return site;
}

// The branch that tests a loop's condition has the location of its keyword.
const MDNode *siteByLocation(const Loop &loop, const NamedMDNode *starts) {
  const BasicBlock *latch = starts ? loop.getLoopLatch() : nullptr;
  const DILocation *location = latch ? latch->getTerminator()->getDebugLoc().get() : nullptr;
  return location ? siteStartingAt(*location, *starts) : nullptr;
}

MDNode *withoutStamp(MDNode *id) {
  const Properties before = propertiesOf(id);
  Properties after = before;
  if (isa_and_nonnull<DILocation>(operandAt(*id, siteLocationIndex)))
    after.erase(after.begin() + siteLocationIndex - 1);
  editProperties(after, [](Properties &list) { erase_if(list, isSite); });
  return after == before ? id : makeLoopID(id->getContext(), after);
}

} // namespace

Metadata *encodeNumber(LLVMContext &context, uint64_t value, unsigned bits) {
  return ConstantAsMetadata::get(ConstantInt::get(IntegerType::get(context, bits), value));
}

// Stamps may come back in a .ll file, so the decoders trust nothing of their shape.
const Metadata *operandAt(const MDNode &node, unsigned index) {
  return index < node.getNumOperands() ? node.getOperand(index).get() : nullptr;
}

uint64_t numberAt(const MDNode &node, unsigned index) {
  const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operandAt(node, index));
  return number ? number->getLimitedValue() : 0;
}

MDNode *encodeSettings(LLVMContext &context, const uc_settings &settings) {
  Properties list;
  for (int key = 0; key < UC_KEY_COUNT; key++)
    if (const uc_setting &setting = settings.at[key]; setting.layer != UC_UNSET)
      list.push_back(MDNode::get(
          context,
          {encodeText(context, uc_schema[key].name), encodeNumber(context, setting.value, 64),
           encodeNumber(context, setting.layer), encodeNumber(context, setting.rank),
           encodeText(context, setting.file), encodeNumber(context, setting.line)}));
  return MDNode::get(context, list);
}

MDNode *encodeSite(LLVMContext &context, const uc_site &site) {
  return MDNode::get(context,
                     {MDString::get(context, siteName), encodeNumber(context, site.id),
                      encodeText(context, site.function), encodeText(context, site.position),
                      encodeText(context, site.file), encodeNumber(context, site.line),
                      encodeNumber(context, site.column), encodeSettings(context, site.settings)});
}

uc_site decodeSite(const MDNode &node) {
  uc_site site{};
  site.id = idIn(node);
  site.function = textAt(node, 2);
  site.position = textAt(node, 3);
  site.file = textAt(node, 4);
  site.line = numberAt(node, 5);
  site.column = numberAt(node, 6);
  if (const auto *settings = dyn_cast_or_null<MDNode>(settingsIn(node)))
    for (const Metadata *operand : settings->operands())
      if (const auto *setting = dyn_cast_or_null<MDNode>(operand))
        decodeSetting(*setting, site.settings);
  return site;
}

bool isSite(const Metadata *property) { return propertyName(property) == siteName; }

unsigned idIn(const MDNode &site) { return numberAt(site, 1); }

const Metadata *settingsIn(const MDNode &site) { return operandAt(site, 7); }

const MDNode *ownSite(const MDNode *id, const NamedMDNode &sites) {
  if (!id)
    return nullptr;
  for (const Metadata *property : propertiesOf(id))
    if (isSite(property))
      return cast<MDNode>(property);
  const auto *location = dyn_cast_or_null<DILocation>(operandAt(*id, siteLocationIndex));
  return location ? listed(&sites, location->getLine() - 1) : nullptr;
}

const MDNode *functionSite(const Function &function) {
  unsigned index = 0;
  if (function.getFnAttribute(functionSiteAttribute).getValueAsString().getAsInteger(10, index))
    return nullptr;
  return listed(function.getParent()->getNamedMetadata(functionSitesName), index);
}

bool addSiteLocation(Properties &locations, unsigned id) {
  if (id == 0 || locations.size() != siteLocationIndex - 1)
    return false;
  const auto *start = cast<DILocation>(locations.front());
  locations.push_back(
      DILocation::get(start->getContext(), id, 0, start->getScope(), start->getInlinedAt()));
  return true;
}

const DILocation *startOf(const MDNode *entry) {
  return dyn_cast_or_null<DILocation>(operandAt(*entry, 0));
}

Properties propertiesOf(const MDNode *id) {
  if (!id || id->getNumOperands() == 0)
    return {};
  return {id->op_begin() + 1, id->op_end()};
}

MDNode *makeLoopID(LLVMContext &context, const Properties &properties) {
  if (properties.empty())
    return nullptr;
  Properties operands{nullptr};
  operands.append(properties);
  MDNode *id = MDNode::getDistinct(context, operands);
  id->replaceOperandWith(0, id);
  return id;
}

static void replaceLoopIDs(Function &function, function_ref<MDNode *(MDNode *)> replacement,
                           DenseMap<MDNode *, MDNode *> &replaced) {
  for (Instruction &instruction : instructions(function))
    if (MDNode *id = instruction.getMetadata(LLVMContext::MD_loop)) {
      auto [entry, isNew] = replaced.try_emplace(id);
      if (isNew)
        entry->second = replacement(id);
      instruction.setMetadata(LLVMContext::MD_loop, entry->second);
    }
}

void replaceLoopIDs(Function &function, function_ref<MDNode *(MDNode *)> replacement) {
  DenseMap<MDNode *, MDNode *> replaced;
  replaceLoopIDs(function, replacement, replaced);
}

bool onlyLocations(ArrayRef<Metadata *> properties) {
  return all_of(properties, [](Metadata *each) { return isa_and_nonnull<DILocation>(each); });
}

StringRef propertyName(const Metadata *property) {
  const auto *tuple = dyn_cast_or_null<MDTuple>(property);
  const auto *name = tuple ? dyn_cast_or_null<MDString>(operandAt(*tuple, 0)) : nullptr;
  return name ? name->getString() : StringRef();
}

uint64_t propertyValue(const Metadata *property) { return numberAt(*cast<MDNode>(property), 1); }

MDNode *makeProperty(LLVMContext &context, StringRef name, unsigned value) {
  return MDNode::get(context, {MDString::get(context, name), encodeNumber(context, value)});
}

// Only a distinct node can contain itself, and clang writes no distinct follow-up. The inner one of
// unroll-and-jam is about another loop.
bool isFollowup(const Metadata *property) {
  const StringRef name = propertyName(property);
  return name.contains(".followup") && !name.ends_with("_inner") &&
         cast<MDNode>(property)->isUniqued();
}

void editProperties(Properties &properties, function_ref<void(Properties &)> edit) {
  for (Metadata *&property : properties) {
    if (!isFollowup(property))
      continue;
    auto *followup = cast<MDNode>(property);
    Properties list = propertiesOf(followup);
    editProperties(list, edit);
    list.insert(list.begin(), followup->getOperand(0));
    property = MDNode::get(followup->getContext(), list);
  }
  edit(properties);
}

uc_site siteOf(const Loop &loop) {
  const Function &function = *loop.getHeader()->getParent();
  const NamedMDNode *sites = function.getParent()->getNamedMetadata(loopSitesName);
  if (!sites)
    return {};
  const MDNode *site = ownSite(loop.getLoopID(), *sites);
  if (!site)
    site = siteByLocation(loop, function.getParent()->getNamedMetadata(startsName));
  if (!site)
    site = functionSite(function);
  return site ? decodeSite(*site) : uc_site{};
}

// Without a location in the ID, LLVM would name the code before the loop.
const DILocation *locationOf(const Loop &loop) {
  const MDNode *id = loop.getLoopID();
  const BasicBlock *latch = loop.getLoopLatch();
  const DILocation *end = latch ? latch->getTerminator()->getDebugLoc().get() : nullptr;
  const bool isStated = id && isa_and_nonnull<DILocation>(operandAt(*id, 1));
  return !isStated && end && end->getLine() ? end : loop.getStartLoc().get();
}

// clang cuts an absolute path where it parts from the working directory.
const char *pathOf(const DILocation &location) {
  SmallString<256> path = location.getFilename();
  const DICompileUnit *unit = location.getScope()->getSubprogram()->getUnit();
  if (unit && unit->getDirectory() != location.getDirectory() && sys::path::is_relative(path)) {
    path = location.getDirectory();
    sys::path::append(path, location.getFilename());
  }
  return MDString::get(location.getContext(), path)->getString().begin();
}

std::vector<uc_site> sitesOf(const Module &module) {
  std::vector<uc_site> sites;
  if (const NamedMDNode *list = module.getNamedMetadata(loopSitesName))
    for (const MDNode *site : list->operands())
      sites.push_back(decodeSite(*site));
  return sites;
}

std::vector<uc_site> sitesSetting(const Module &module, uc_key key) {
  const auto isKey = [&](const Metadata *each) {
    return propertyName(each) == uc_schema[key].name;
  };
  std::vector<uc_site> sites;
  for (const StringRef name : {functionSitesName, loopSitesName})
    if (const NamedMDNode *list = module.getNamedMetadata(name))
      for (const MDNode *site : list->operands())
        if (const auto *settings = dyn_cast_or_null<MDNode>(settingsIn(*site));
            settings && any_of(settings->operands(), isKey))
          sites.push_back(decodeSite(*site));
  return sites;
}

std::vector<uc_site> sitesLeftIn(const Function &function) {
  std::vector<uc_site> sites;
  if (const NamedMDNode *list = function.getParent()->getNamedMetadata(loopSitesName))
    for (const BasicBlock &block : function)
      if (const MDNode *site =
              ownSite(block.getTerminator()->getMetadata(LLVMContext::MD_loop), *list))
        sites.push_back(decodeSite(*site));
  return sites;
}

bool removeStamps(Module &module) {
  if (!module.getNamedMetadata(loopSitesName))
    return false;
  for (const StringRef name : {loopSitesName, functionSitesName, startsName})
    if (NamedMDNode *list = module.getNamedMetadata(name))
      list->eraseFromParent();
  // Inlining shares IDs between functions, and bitcode shows whether they still do.
  DenseMap<MDNode *, MDNode *> stripped;
  for (Function &function : module) {
    function.removeFnAttr(functionSiteAttribute);
    replaceLoopIDs(function, withoutStamp, stripped);
  }
  return true;
}

} // namespace uclang
