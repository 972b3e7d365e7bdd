"""What the GM's window can do. Each module has an `install` that adds its commands, tools and widgets."""
