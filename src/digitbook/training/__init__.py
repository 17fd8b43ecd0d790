"""The training loop and what it drives. Chapters 4 and 5."""
