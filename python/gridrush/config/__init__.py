"""Options, spaces and file loading: what the core's games share with the reference."""
