"""The variables' domains during a search, and the inference that narrows them."""
