"""Maps of square cells, with walls or terrain costs."""
