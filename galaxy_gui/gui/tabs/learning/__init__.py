"""The arrangement that Classify, Cluster and Associate share."""
