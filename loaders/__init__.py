"""Making knowledge: rule bases learned from corpora or read from files."""
