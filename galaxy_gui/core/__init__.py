"""What every layer shares: data, options, base classes, views, errors and jobs."""
