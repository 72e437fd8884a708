## The menu

console-menu-manage = Gestion
console-menu-merchants = Commerçants
console-menu-operators = Opérateurs
console-menu-settings = Paramètres
console-menu-keys = Clés d’API
console-menu-webhooks = Webhooks
console-menu-people = Équipe
console-menu-audit = Journal d’audit
