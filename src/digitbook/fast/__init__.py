"""What is there only for speed. It knows arrays, not layers. Chapter 9."""
