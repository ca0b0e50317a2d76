"""One file for each type of layer: its drawing, legend, tooltips and CSV rows."""
