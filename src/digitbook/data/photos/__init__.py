"""The steps of `read_digit`, a module for each, and sample pictures to try it on."""
