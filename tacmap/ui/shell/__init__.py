"""The frame of the program: start-up, the GM's window, commands, theme, language and errors."""
