"""Counterfactual regret minimisation: strategies that an opponent cannot exploit."""
