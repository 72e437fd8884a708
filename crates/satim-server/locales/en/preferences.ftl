console-action-preferences-changed = Automatic actions changed
