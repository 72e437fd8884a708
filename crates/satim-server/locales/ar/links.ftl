console-links = الروابط
