// LLVM moves constants between contexts only as bitcode, which spells out each element. Arrays of
// numbers go across as one block of memory here.
#include "passes/llvm/tables.h"
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace uclang {

Type *Tables::importType(Type *type) {
  if (type->isIntegerTy())
    return IntegerType::get(context, type->getIntegerBitWidth());
  if (type->isFloatingPointTy())
    return Type::getPrimitiveType(context, type->getTypeID());
  SmallVector<Type *> parts;
  for (Type *part : type->subtypes())
    if (!parts.emplace_back(importType(part)))
      return nullptr;
  if (type->isArrayTy())
    return ArrayType::get(parts[0], type->getArrayNumElements());
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return FixedVectorType::get(parts[0], vector->getNumElements());
  auto *record = dyn_cast<StructType>(type);
  return record ? StructType::get(context, parts, record->isPacked()) : nullptr;
}

Constant *Tables::rebuild(Constant *contents) {
  Type *type = importType(contents->getType());
  if (!type)
    return nullptr;
  if (isa<UndefValue>(contents))
    return UndefValue::get(type);
  if (contents->isNullValue())
    return Constant::getNullValue(type);
  if (auto *number = dyn_cast<ConstantInt>(contents))
    return ConstantInt::get(type, number->getValue());
  if (auto *number = dyn_cast<ConstantFP>(contents))
    return ConstantFP::get(type, number->getValue());
  if (auto *data = dyn_cast<ConstantDataSequential>(contents))
    return (type->isArrayTy() ? ConstantDataArray::getRaw : ConstantDataVector::getRaw)(
        data->getRawDataValues(), data->getNumElements(), type->getContainedType(0));
  if (!isa<ConstantAggregate>(contents))
    return nullptr;
  SmallVector<Constant *> parts;
  for (Value *part : contents->operand_values())
    if (!parts.emplace_back(rebuild(cast<Constant>(part))))
      return nullptr;
  if (auto *array = dyn_cast<ArrayType>(type))
    return ConstantArray::get(array, parts);
  auto *record = dyn_cast<StructType>(type);
  return record ? ConstantStruct::get(record, parts) : ConstantVector::get(parts);
}

Constant *Tables::import(Constant *contents) {
  auto [entry, isNew] = imported.insert({contents, nullptr});
  if (isNew)
    entry->second = rebuild(contents);
  return entry->second;
}

} // namespace uclang
