"""A knowledge base of entailment rules, and extraction through them."""
