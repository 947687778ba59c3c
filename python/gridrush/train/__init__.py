"""`gridrush train`: small networks trained on a CPU. Only the learners need JAX."""
