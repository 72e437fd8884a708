console-action-merchant-exported = تصدير تاجر
console-action-merchant-imported = استيراد تاجر
console-action-merchant-removed = حذف تاجر
