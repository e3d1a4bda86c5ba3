"""What a method of proof is, and the scheduler that shares the fuel between methods."""
