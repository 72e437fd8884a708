console-action-merchant-exported = Commerçant exporté
console-action-merchant-imported = Commerçant importé
console-action-merchant-removed = Commerçant supprimé
