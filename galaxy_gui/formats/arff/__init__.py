"""WEKA's ARFF format."""
