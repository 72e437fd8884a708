console-action-merchant-exported = Merchant exported
console-action-merchant-imported = Merchant imported
console-action-merchant-removed = Merchant removed
