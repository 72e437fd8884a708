console-links = Links
