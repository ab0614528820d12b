"""What is learnt from one or many runs."""
