"""The papers' experiments, rerun beside ours. They use the library and nothing uses them."""
