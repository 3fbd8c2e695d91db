"""What keeps the widget live: controls → fit → what is shown, each off the kernel's thread."""
