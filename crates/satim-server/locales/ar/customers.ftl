console-customers = الزبائن
