"""Local and continuous search, each method written once against `Landscape`."""
