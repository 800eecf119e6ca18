"""What a trained model gets right, and what it has learnt about characters."""
