"""Five reinforcement-learning gridworlds on one batched C++ core."""
