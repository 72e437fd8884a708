console-bills = الفواتير
