"""Counterfactual regret minimisation, which solves small games of hidden information."""
