"""The customisable contraction hierarchy. Dibbelt, Strasser and Wagner (2016).

`dissection` ranks the nodes, and `contraction` adds the shortcuts that this order calls for, whatever the weights.
`metric` gives them weights, and changes those for one query. `pruning` keeps only the arcs that the graph's own weights
need. `search` answers routes and tables.
"""
