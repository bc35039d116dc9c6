"""The multilayer perceptron of `self_play` and `td_learning`: its forward pass and its gradients."""
