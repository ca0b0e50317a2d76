"""Running steps: once, or again in each fold, and tracing what they make."""
