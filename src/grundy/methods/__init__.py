"""The methods of proof, one folder each."""
