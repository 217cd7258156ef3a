"""Each analysis's figure, as a Vega or Vega-Lite specification made from its ``Findings`` alone."""
