## The menu

console-menu-manage = Manage
console-menu-merchants = Merchants
console-menu-operators = Operators
console-menu-settings = Settings
console-menu-keys = API keys
console-menu-webhooks = Webhooks
console-menu-people = People
console-menu-audit = Audit log
