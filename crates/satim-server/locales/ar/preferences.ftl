console-action-preferences-changed = تغيير الإجراءات التلقائية
