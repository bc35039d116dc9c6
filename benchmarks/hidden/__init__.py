"""Games with hidden information: cards, bluffs and sealed bids."""
