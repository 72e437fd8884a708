## The menu

console-menu-manage = الإدارة
console-menu-merchants = التجار
console-menu-operators = المشغّلون
console-menu-settings = الإعدادات
console-menu-keys = مفاتيح API
console-menu-webhooks = Webhooks
console-menu-people = الفريق
console-menu-audit = سجل التدقيق
