"""Problems as people write them, beside the specialists. Each module is an area of its own."""
