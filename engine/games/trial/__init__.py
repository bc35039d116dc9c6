"""Which search suits a set of rules. No method is best everywhere, so a short tournament finds out."""
