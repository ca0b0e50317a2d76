"""Forms made from the options that algorithms declare."""
