"""The `kb` command. Each command parses options, calls one function and prints."""
