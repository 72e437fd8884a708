console-action-preferences-changed = Actions automatiques modifiées
