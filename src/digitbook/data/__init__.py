"""Images and labels: reading, tiling and distorting them. Chapters 1, 2 and 10."""
