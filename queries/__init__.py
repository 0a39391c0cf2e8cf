"""The Cypher of the product, as package data."""
